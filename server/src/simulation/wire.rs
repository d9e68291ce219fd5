//! A TCP connection in virtual time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::fate::{Fate, Fault};

/// One direction.
#[derive(Default)]
struct Pipe {
    /// Written, and not yet under way.
    written: Vec<u8>,
    under_way: VecDeque<(Instant, Vec<u8>)>,
    arrived: VecDeque<u8>,
    /// The bytes in all three.
    held: usize,
}

struct State {
    pipes: [Pipe; 2],
    /// What a pipe holds before a write would block.
    capacity: usize,
    latency: Duration,
    jitter_ms: u64,
    is_broken: bool,
    is_black_hole: bool,
}

/// The network's hold on a connection.
#[derive(Clone)]
pub(super) struct Wire(Rc<RefCell<State>>);

/// The client's or the server's hold on it.
pub(super) struct End {
    state: Rc<RefCell<State>>,
    writes_to: usize,
}

impl Wire {
    /// With the client's end, and the server's.
    pub(super) fn new(fate: &mut Fate) -> (Self, End, End) {
        let (capacity, latency, jitter_ms) = match fate.strikes(Fault::BadLink, 0.5) {
            true => (fate.pick(&[300, 2_000, 10_000]).unwrap(), fate.up_to(200), 200),
            false => (16 << 10, Duration::ZERO, 0),
        };
        let (pipes, is_broken, is_black_hole) = Default::default();
        let state = State { pipes, capacity, latency, jitter_ms, is_broken, is_black_hole };
        let state = Rc::new(RefCell::new(state));
        let end = |writes_to| End { state: state.clone(), writes_to };
        (Self(state.clone()), end(0), end(1))
    }

    /// Moves bytes along, in order.
    pub(super) fn carry(&self, fate: &mut Fate) {
        let state = &mut *self.0.borrow_mut();
        if state.is_black_hole {
            return;
        }
        for pipe in &mut state.pipes {
            if !pipe.written.is_empty() {
                let arrival = fate.within(state.jitter_ms) + state.latency;
                pipe.under_way.push_back((arrival, std::mem::take(&mut pipe.written)));
            }
            while let Some((_, bytes)) = pipe.under_way.pop_front_if(|(at, _)| *at <= fate.now) {
                pipe.arrived.extend(bytes);
            }
        }
    }

    /// Both ends read what has arrived, and then an error.
    pub(super) fn cut(&self) {
        self.0.borrow_mut().is_broken = true;
    }

    pub(super) fn swallow_everything(&self) {
        self.0.borrow_mut().is_black_hole = true;
    }

    pub(super) fn is_black_hole(&self) -> bool {
        self.0.borrow().is_black_hole
    }

    /// Lets a farewell through, which the real server would wait to write.
    pub(super) fn widen(&self) {
        self.0.borrow_mut().capacity = usize::MAX;
    }
}

impl Read for End {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let state = &mut *self.state.borrow_mut();
        let pipe = &mut state.pipes[1 - self.writes_to];
        pipe.arrived.make_contiguous();
        match pipe.arrived.read(buffer)? {
            0 if state.is_broken => Err(ErrorKind::ConnectionReset.into()),
            0 => Err(ErrorKind::WouldBlock.into()),
            read => {
                pipe.held -= read;
                Ok(read)
            }
        }
    }
}

impl Write for End {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let state = &mut *self.state.borrow_mut();
        let pipe = &mut state.pipes[self.writes_to];
        match bytes.len().min(state.capacity - pipe.held) {
            _ if state.is_broken => Err(ErrorKind::BrokenPipe.into()),
            0 => Err(ErrorKind::WouldBlock.into()),
            taken => {
                pipe.written.extend(&bytes[..taken]);
                pipe.held += taken;
                Ok(taken)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
