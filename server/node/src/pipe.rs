//! A [`Transport`] in memory, for tests.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use crate::close::CloseReason;
use crate::transport::{Traffic, Transport};

/// One direction of a connection.
pub struct Pipe {
    bytes: VecDeque<u8>,
    /// What it holds before a write would block.
    pub capacity: usize,
    /// How many of its latest bytes cannot be read yet. With `None`, bytes arrive at once.
    pub in_flight: Option<usize>,
    /// Its reader gets what has arrived, and then an error.
    pub is_broken: bool,
    /// Reads and writes so far.
    pub calls: usize,
}

/// One end of a connection.
#[derive(Clone)]
pub struct End {
    pub incoming: Arc<Mutex<Pipe>>,
    pub outgoing: Arc<Mutex<Pipe>>,
    traffic: Traffic,
}

pub fn ends() -> (End, End) {
    let pipe = || {
        let (bytes, in_flight, is_broken, calls) = Default::default();
        Arc::new(Mutex::new(Pipe { bytes, capacity: usize::MAX, in_flight, is_broken, calls }))
    };
    let end = |incoming, outgoing| End { incoming, outgoing, traffic: Traffic::default() };
    let (up, down) = (pipe(), pipe());
    (end(up.clone(), down.clone()), end(down, up))
}

impl End {
    /// Breaks both directions.
    pub fn cut(&self) {
        [&self.incoming, &self.outgoing].iter().for_each(|it| it.lock().unwrap().is_broken = true);
    }
}

impl Read for End {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let pipe = &mut *self.incoming.lock().unwrap();
        pipe.calls += 1;
        let arrived = (pipe.bytes.len() - pipe.in_flight.unwrap_or(0)).min(buffer.len());
        match arrived {
            0 if pipe.is_broken => return Err(ErrorKind::ConnectionReset.into()),
            0 => return Err(ErrorKind::WouldBlock.into()),
            _ => pipe.bytes.read_exact(&mut buffer[..arrived])?,
        }
        self.traffic.received += arrived;
        Ok(arrived)
    }
}

impl Write for End {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let pipe = &mut *self.outgoing.lock().unwrap();
        pipe.calls += 1;
        if pipe.is_broken {
            return Err(ErrorKind::BrokenPipe.into());
        }
        let held = pipe.bytes.len();
        for slice in slices {
            let space = pipe.capacity.saturating_sub(pipe.bytes.len());
            pipe.bytes.extend(&slice[..slice.len().min(space)]);
        }
        let written = pipe.bytes.len() - held;
        pipe.in_flight = pipe.in_flight.map(|bytes| bytes + written);
        self.traffic.sent += written;
        if written == 0 { Err(ErrorKind::WouldBlock.into()) } else { Ok(written) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Transport for End {
    fn traffic(&mut self) -> &mut Traffic {
        &mut self.traffic
    }

    fn holds_bytes(&self) -> bool {
        false
    }

    fn close(&mut self, unsent: VecDeque<Bytes>, _: CloseReason) {
        self.outgoing.lock().unwrap().capacity = usize::MAX;
        let _ = unsent.iter().try_for_each(|bytes| self.write_all(bytes));
    }
}
