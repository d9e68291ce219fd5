//! The bytes under a websocket: a stream, perhaps with TLS over it.
//!
//! The TLS session belongs to the link and not to the stream, so it goes along when the stream
//! passes from the runtime to a relay and back.

use std::io::{self, ErrorKind, IoSlice, Read, Write};

use rustls::ServerConnection;

use super::{Traffic, is_not_ready};

/// Bytes read from one client in one turn. The rest wait in the kernel, and hold up no one else.
pub(super) const READ_PER_TURN: usize = 32 << 10;
/// Bytes that are encrypted at once, and so the most that wait here for a client that is not reading.
pub(super) const MAX_ENCRYPTED: usize = 32 << 10;

/// Reads and writes plain text, and never waits.
pub(super) struct Link<S> {
    pub(super) wire: Wire<S>,
    tls: Option<Box<ServerConnection>>,
}

/// The stream, with a count of its bytes. It lies under TLS, so that records which carry no text
/// use up a client's turn too.
pub(super) struct Wire<S> {
    pub(super) stream: S,
    pub(super) traffic: Traffic,
    /// What this turn may still read.
    read_budget: usize,
}

impl<S: Read + Write> Link<S> {
    /// A session must have finished its handshake.
    pub(super) fn new(stream: S, mut tls: Option<Box<ServerConnection>>) -> Self {
        if let Some(tls) = &mut tls {
            tls.set_buffer_limit(Some(MAX_ENCRYPTED));
        }
        Self { wire: Wire { stream, traffic: Traffic::default(), read_budget: READ_PER_TURN }, tls }
    }

    pub(super) fn end_turn(&mut self) {
        self.wire.read_budget = READ_PER_TURN;
    }

    /// Whether bytes that a write accepted have yet to reach the kernel.
    pub(super) fn holds_bytes(&self) -> bool {
        self.tls.as_ref().is_some_and(|tls| tls.wants_write())
    }

    /// Writes what the kernel will take of those bytes.
    pub(super) fn push(&mut self) -> io::Result<()> {
        self.tls.as_mut().map_or(Ok(()), |tls| push(tls, &mut self.wire))
    }

    /// Tells a TLS peer that the stream ends here, and was not cut.
    pub(super) fn say_goodbye(&mut self) -> io::Result<()> {
        if let Some(tls) = &mut self.tls {
            tls.send_close_notify();
        }
        self.push()
    }

    pub(super) fn map_stream<T>(
        self,
        convert: impl FnOnce(S) -> io::Result<T>,
    ) -> io::Result<Link<T>> {
        let Wire { stream, traffic, .. } = self.wire;
        let wire = Wire { stream: convert(stream)?, traffic, read_budget: READ_PER_TURN };
        Ok(Link { wire, tls: self.tls })
    }
}

fn push(tls: &mut ServerConnection, wire: &mut impl Write) -> io::Result<()> {
    while tls.wants_write() {
        match tls.write_tls(wire) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(_) => {}
            Err(error) if is_not_ready(&error) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

impl<S: Read> Read for Link<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.wire.read(buffer) };
        loop {
            match tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            if tls.read_tls(&mut self.wire)? == 0 {
                return Ok(0);
            }
            tls.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl<S: Write> Write for Link<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.tls {
            None => self.wire.write(bytes),
            Some(_) => self.write_vectored(&[IoSlice::new(bytes)]),
        }
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.wire.write_vectored(slices) };
        push(tls, &mut self.wire)?;
        if tls.wants_write() {
            return Err(ErrorKind::WouldBlock.into());
        }
        let accepted = tls.writer().write_vectored(slices)?;
        push(tls, &mut self.wire)?;
        Ok(accepted)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<S: Read> Read for Wire<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read_budget == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        let read = self.stream.read(buffer)?;
        self.traffic.received += read;
        // A short read emptied the kernel's buffer: spare the system call that would say so.
        let is_emptied = read < buffer.len();
        self.read_budget = if is_emptied { 0 } else { self.read_budget.saturating_sub(read) };
        Ok(read)
    }
}

impl<S: Write> Write for Wire<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|written| self.traffic.sent += written)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.stream.write_vectored(slices).inspect(|written| self.traffic.sent += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
