//! A TCP connection in virtual time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use pincer_node::pipe::{End, ends};

use super::faults::{Fate, Fault};

/// The network's hold on a connection.
pub(super) struct Link {
    end: End,
    /// For each direction, when so many bytes arrive.
    under_way: [VecDeque<(Instant, usize)>; 2],
    latency: Duration,
    jitter_ms: u64,
    /// It carries nothing more, and neither end is told.
    pub(super) is_black_hole: bool,
}

impl Link {
    /// With the client's end, and the server's.
    pub(super) fn new(fate: &mut Fate) -> (Self, End, End) {
        let (capacity, latency, jitter_ms) = match fate.strikes(Fault::BadLink, 0.5) {
            true => (fate.pick(&[300, 2_000, 10_000]).unwrap(), fate.up_to(200), 200),
            false => (16 << 10, Duration::ZERO, 0),
        };
        let (client, server) = ends();
        for mut pipe in [client.incoming.lock().unwrap(), client.outgoing.lock().unwrap()] {
            (pipe.capacity, pipe.in_flight) = (capacity, Some(0));
        }
        let (end, under_way) = (client.clone(), Default::default());
        (Self { end, under_way, latency, jitter_ms, is_black_hole: false }, client, server)
    }

    /// Moves bytes along, in order.
    pub(super) fn carry(&mut self, fate: &mut Fate) {
        let pipes = [&self.end.incoming, &self.end.outgoing].into_iter().zip(&mut self.under_way);
        for (pipe, under_way) in pipes.filter(|_| !self.is_black_hole) {
            let mut pipe = pipe.lock().unwrap();
            let in_flight = pipe.in_flight.as_mut().unwrap();
            let written = *in_flight - under_way.iter().map(|(_, bytes)| bytes).sum::<usize>();
            if written > 0 {
                under_way.push_back((fate.within(self.jitter_ms) + self.latency, written));
            }
            while let Some((_, bytes)) = under_way.pop_front_if(|(at, _)| *at <= fate.now) {
                *in_flight -= bytes;
            }
        }
    }

    pub(super) fn cut(&self) {
        self.end.cut();
    }
}
