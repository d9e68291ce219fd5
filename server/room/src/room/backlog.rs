//! Work for the script that waits for a later tick, and whose turn it is.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pincer_protocol::message::PartyTarget;

use crate::limits::{MAX_SCRIPT_STEPS, MAX_WAITING_BYTES, MAX_WAITING_MESSAGES};
use crate::{Command, SeatId};

/// The most that a quota carries over, so that one burst is not paid for without end.
const MAX_DEBT: u64 = 8 * MAX_SCRIPT_STEPS;

/// The steps that one sort of work may take in a tick. A call that begins within the quota runs to
/// its end, and later ticks pay for the excess.
#[derive(Default)]
pub(super) struct Quota {
    spent: u64,
}

impl Quota {
    pub(super) fn is_spent(&self) -> bool {
        self.spent >= MAX_SCRIPT_STEPS
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.spent >= MAX_DEBT
    }

    pub(super) fn charge(&mut self, steps: u64) {
        self.spent = (self.spent + steps).min(MAX_DEBT);
    }

    pub(super) fn refill(&mut self) {
        self.spent = self.spent.saturating_sub(MAX_SCRIPT_STEPS);
    }
}

/// Players' messages, in a fair queue: the next is from whoever has had the fewest steps while
/// others waited. So a player's cheap messages never wait behind another's many costly ones.
#[derive(Default)]
pub(super) struct Backlog {
    queues: BTreeMap<SeatId, Queue>,
    /// Each queue, by the steps that it has had.
    turns: BTreeSet<(u64, SeatId)>,
    /// The steps of the queue that was served last. A new one starts from there.
    virtual_time: u64,
}

#[derive(Default)]
struct Queue {
    commands: VecDeque<Queued>,
    bytes: usize,
    served: u64,
}

pub(super) struct Queued {
    pub(super) command: Command,
    /// False once the connection that sent it has gone.
    pub(super) wants_reply: bool,
}

impl Backlog {
    pub(super) fn is_empty(&self) -> bool {
        self.queues.is_empty()
    }

    pub(super) fn memory(&self) -> usize {
        self.queues.values().map(|it| it.bytes + it.commands.len() * size_of::<Queued>()).sum()
    }

    /// False if the seat has too much waiting already.
    pub(super) fn push(&mut self, seat: SeatId, command: Command) -> bool {
        let queue = self.queues.entry(seat).or_insert_with(|| {
            self.turns.insert((self.virtual_time, seat));
            Queue { served: self.virtual_time, ..Queue::default() }
        });
        let bytes = queue.bytes + size(&command);
        let fits = queue.commands.len() < MAX_WAITING_MESSAGES && bytes <= MAX_WAITING_BYTES;
        if fits {
            queue.bytes = bytes;
            queue.commands.push_back(Queued { command, wants_reply: true });
        }
        fits
    }

    pub(super) fn waiting(&self, seat: SeatId) -> impl Iterator<Item = &Command> {
        self.queues.get(&seat).into_iter().flat_map(|it| &it.commands).map(|it| &it.command)
    }

    pub(super) fn next_seat(&self, may_run: impl Fn(SeatId) -> bool) -> Option<SeatId> {
        self.turns.iter().map(|&(_, seat)| seat).find(|&seat| may_run(seat))
    }

    /// A seat's oldest. Once it has run, it must be [charged](Self::charge).
    pub(super) fn pop(&mut self, seat: SeatId) -> Option<Queued> {
        let queue = self.queues.get_mut(&seat)?;
        self.virtual_time = self.virtual_time.max(queue.served);
        queue.commands.pop_front().inspect(|waiting| queue.bytes -= size(&waiting.command))
    }

    pub(super) fn charge(&mut self, seat: SeatId, steps: u64) {
        let Some(queue) = self.queues.get_mut(&seat) else { return };
        if queue.commands.is_empty() {
            return self.remove(seat);
        }
        self.turns.remove(&(queue.served, seat));
        queue.served = queue.served.max(self.virtual_time) + steps;
        self.turns.insert((queue.served, seat));
    }

    /// A new connection numbers its requests afresh, so it must not get an old one's replies.
    pub(super) fn forget_replies(&mut self, seat: SeatId) {
        let waiting = self.queues.get_mut(&seat).into_iter().flat_map(|it| &mut it.commands);
        waiting.for_each(|waiting| waiting.wants_reply = false);
    }

    pub(super) fn remove(&mut self, seat: SeatId) {
        if let Some(queue) = self.queues.remove(&seat) {
            self.turns.remove(&(queue.served, seat));
        }
    }
}

fn size(command: &Command) -> usize {
    match command {
        Command::Message { name, data, .. } | Command::Request { name, data, .. } => {
            name.len() + data.len()
        }
        Command::Chat { text, .. } => text.len(),
        Command::Party { request, .. } => match &request.target {
            Some(PartyTarget::Name(name)) => name.len(),
            _ => 0,
        },
        _ => 0,
    }
}
