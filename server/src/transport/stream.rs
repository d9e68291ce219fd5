//! A socket's bytes, with TLS if it has that, and a bound on what is read at a time.

use std::io::{self, ErrorKind, IoSlice, Read, Write};

use pincer_node::{Traffic, is_not_ready};
use rustls::ServerConnection;

/// Bytes read from one client in one turn. The rest wait in the kernel, and hold up no one else.
pub(super) const READ_PER_TURN: usize = 32 << 10;
/// Bytes that are encrypted at once, and so the most that wait here for a client that is not reading.
pub(super) const MAX_ENCRYPTED: usize = 32 << 10;

/// Reads and writes plain text, and never waits.
pub(super) struct Stream<S> {
    raw: Metered<S>,
    tls: Option<Box<ServerConnection>>,
}

/// The socket, with a count of its bytes. It lies under TLS, so that records which carry no text
/// use up a client's turn too.
struct Metered<S> {
    socket: S,
    traffic: Traffic,
    /// What this turn may still read.
    read_budget: usize,
}

impl<S: Read + Write> Stream<S> {
    /// A session must have finished its handshake.
    pub(super) fn new(socket: S, mut tls: Option<Box<ServerConnection>>) -> Self {
        if let Some(tls) = &mut tls {
            tls.set_buffer_limit(Some(MAX_ENCRYPTED));
        }
        Self {
            raw: Metered { socket, traffic: Traffic::default(), read_budget: READ_PER_TURN },
            tls,
        }
    }

    pub(super) fn socket(&mut self) -> &mut S {
        &mut self.raw.socket
    }

    /// For a caller whose last turn did not read to the end.
    pub(super) fn begin_turn(&mut self) {
        self.raw.read_budget = READ_PER_TURN;
    }

    pub(super) fn traffic(&mut self) -> &mut Traffic {
        &mut self.raw.traffic
    }

    /// Whether bytes that a write accepted have yet to reach the kernel.
    pub(super) fn holds_bytes(&self) -> bool {
        self.tls.as_ref().is_some_and(|tls| tls.wants_write())
    }

    /// Tells a TLS peer that the stream ends here, and was not cut.
    pub(super) fn end_tls(&mut self) -> io::Result<()> {
        if let Some(tls) = &mut self.tls {
            tls.send_close_notify();
        }
        self.flush()
    }
}

fn push(tls: &mut ServerConnection, raw: &mut impl Write) -> io::Result<()> {
    while tls.wants_write() {
        match tls.write_tls(raw) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(_) => {}
            Err(error) if is_not_ready(&error) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

impl<S: Read> Read for Stream<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.raw.read(buffer) };
        loop {
            match tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            if tls.read_tls(&mut self.raw)? == 0 {
                return Ok(0);
            }
            tls.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl<S: Write> Write for Stream<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.tls {
            None => self.raw.write(bytes),
            Some(_) => self.write_vectored(&[IoSlice::new(bytes)]),
        }
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.raw.write_vectored(slices) };
        push(tls, &mut self.raw)?;
        if tls.wants_write() {
            return Err(ErrorKind::WouldBlock.into());
        }
        let accepted = tls.writer().write_vectored(slices)?;
        push(tls, &mut self.raw)?;
        Ok(accepted)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.tls.as_mut().map_or(Ok(()), |tls| push(tls, &mut self.raw))
    }
}

impl<S: Read> Read for Metered<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = match self.read_budget {
            0 => Err(ErrorKind::WouldBlock.into()),
            _ => self.socket.read(buffer),
        };
        // The caller's turn ends with the first error.
        let read = outcome.inspect_err(|_| self.read_budget = READ_PER_TURN)?;
        self.traffic.received += read;
        // A short read emptied the kernel's buffer: spare the system call that would say so.
        let is_emptied = read < buffer.len();
        self.read_budget = if is_emptied { 0 } else { self.read_budget.saturating_sub(read) };
        Ok(read)
    }
}

impl<S: Write> Write for Metered<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes).inspect(|written| self.traffic.sent += written)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.socket.write_vectored(slices).inspect(|written| self.traffic.sent += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
