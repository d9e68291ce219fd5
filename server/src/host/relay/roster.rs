//! The players that one relay serves. No task and no clock: the relay says when.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem::take;
use std::time::Instant;

use bytes::Bytes;
use pincer_protocol::message::{Notice, ServerMessage};
use pincer_room::{Command, Credentials, SeatId, Tick};

use crate::connection::{HasLine, Line};
use crate::host::keeper::Keeper;
use crate::host::player::{Player, Scratch, Sent};
use crate::session::{Dialect, Ending};
use crate::socket::Traffic;

/// A player with its connection.
pub(crate) struct Seated<C> {
    connection: C,
    player: Player,
}

impl<C> Seated<C> {
    pub(crate) fn new(seat: SeatId, connection: C, credentials: Credentials) -> Self {
        Self { connection, player: Player::new(seat, credentials) }
    }
}

/// What all of a room's relays are given after a tick.
pub(crate) struct Outbound {
    pub(crate) tick: Tick,
    pub(crate) dialect: Dialect,
    pub(crate) errands: Errands,
}

/// What the keeper, rather than the room, has for some seats.
#[derive(Default)]
pub(crate) struct Errands {
    notices: BTreeMap<SeatId, Vec<Bytes>>,
    recalls: BTreeSet<SeatId>,
}

impl Errands {
    pub(crate) fn notify(&mut self, seat: SeatId, notice: Notice) {
        self.notices.entry(seat).or_default().push(ServerMessage::Notice(notice).to_json().into());
    }

    /// The seat's connection goes back to the keeper once the tick is written.
    pub(crate) fn recall(&mut self, seat: SeatId) {
        self.recalls.insert(seat);
    }
}

/// What relays have for the room's next tick.
pub(crate) struct Inbound<C> {
    commands: Vec<Command>,
    /// Connections that have ended or, with no ending, were recalled. No more comes from them.
    parted: VecDeque<(SeatId, C, Option<Ending>)>,
}

impl<C> Default for Inbound<C> {
    fn default() -> Self {
        Self { commands: Vec::new(), parted: VecDeque::new() }
    }
}

impl<C> Inbound<C> {
    pub(super) fn partings(&self) -> usize {
        self.parted.len()
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.commands.extend(later.commands);
        self.parted.extend(later.parted);
    }

    /// Commands go first, so that a player's last words count. Connections that the room has no
    /// time to part with stay for the next tick.
    pub(crate) fn deliver(&mut self, keeper: &mut Keeper<C>, now: Instant) {
        for command in self.commands.drain(..) {
            keeper.apply(command);
        }
        while !keeper.is_busy()
            && let Some((seat, connection, ending)) = self.parted.pop_front()
        {
            keeper.parted(seat, connection, ending, now);
        }
    }
}

/// For the metrics.
#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) snapshots: u64,
    pub(crate) skipped_snapshots: u64,
    pub(crate) traffic: Traffic,
}

pub(crate) struct Roster<C> {
    players: Vec<Seated<C>>,
    inbound: Inbound<C>,
    counts: Counts,
}

impl<C: HasLine> Roster<C> {
    pub(crate) fn new() -> Self {
        Self { players: Vec::new(), inbound: Inbound::default(), counts: Counts::default() }
    }

    /// Their first snapshot is the next that is written.
    pub(crate) fn add(&mut self, newcomers: Vec<Seated<C>>) {
        self.players.extend(newcomers);
    }

    /// Reads every socket once.
    pub(crate) fn read(&mut self, now: Instant) -> Inbound<C> {
        self.inbound.commands.reserve(self.players.len());
        self.serve_each(|player, line, commands| player.read(line, now, commands));
        take(&mut self.inbound)
    }

    /// Sends each player its part of a tick. Says whether [`Self::drain`] is worth calling soon.
    pub(crate) fn write(&mut self, Outbound { tick, dialect, errands }: &Outbound) -> bool {
        let (mut sent, mut skipped, mut is_draining) = (0, 0, false);
        let mut scratch = Scratch::default();
        self.serve_each(|player, line, _| {
            // A seat that has just been emptied has none, and is being recalled.
            let Some(view) = tick.seat(player.seat) else { return Ok(()) };
            player.post(line, &view.mail, dialect);
            for notice in errands.notices.get(&player.seat).into_iter().flatten() {
                line.post(vec![notice.clone()]);
            }
            is_draining |= line.drain()?;
            match player.write(line, view, &mut scratch)? {
                Sent::Whole => sent += 1,
                Sent::Part => (sent, is_draining) = (sent + 1, true),
                Sent::Nothing => skipped += 1,
            }
            Ok(())
        });
        self.counts.snapshots += sent;
        self.counts.skipped_snapshots += skipped;
        self.recall(|seat| errands.recalls.contains(&seat));
        is_draining
    }

    /// Writes more of what waits. Says whether some socket is taking bytes but has more to take.
    pub(crate) fn drain(&mut self) -> bool {
        let mut is_draining = false;
        self.serve_each(|_, line, _| line.drain().map(|more| is_draining |= more));
        is_draining
    }

    pub(crate) fn recall_all(&mut self) -> Inbound<C> {
        self.recall(|_| true);
        take(&mut self.inbound)
    }

    pub(crate) fn take_counts(&mut self) -> Counts {
        take(&mut self.counts)
    }

    fn recall(&mut self, is_wanted: impl Fn(SeatId) -> bool) {
        let recalled = self.players.extract_if(.., |seated| is_wanted(seated.player.seat));
        self.inbound.parted.extend(recalled.map(|it| (it.player.seat, it.connection, None)));
    }

    /// Runs `serve` on each player, and parts with those for whom it fails.
    fn serve_each(
        &mut self,
        mut serve: impl FnMut(
            &mut Player,
            &mut Line<C::Stream>,
            &mut Vec<Command>,
        ) -> Result<(), Ending>,
    ) {
        let mut index = 0;
        while let Some(Seated { player, connection }) = self.players.get_mut(index) {
            let line = connection.line();
            let outcome = serve(player, line, &mut self.inbound.commands);
            self.counts.traffic += line.socket.take_traffic();
            match outcome {
                Ok(()) => index += 1,
                Err(ending) => {
                    let Seated { connection, player } = self.players.swap_remove(index);
                    self.inbound.parted.push_back((player.seat, connection, Some(ending)));
                }
            }
        }
    }
}
