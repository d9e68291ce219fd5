//! The state of a room, and every change that a command or a script can make to it.
//!
//! Nothing here calls the script. What it should hear of waits in the worlds until the room asks.

mod ability_numbers;
mod backend;
mod characters;
mod chat;
mod entities;
mod fields;
mod find;
mod ground;
mod image;
mod maps;
mod messages;
mod metadata;
mod parties;
mod patch;
mod pending;
mod places;
mod reload;
mod seat_image;
mod seats;
mod spells;
mod stats;
mod throttle;
mod timers;
mod undo;
pub(crate) mod units;
mod visibility;

use std::sync::Arc;

use pincer_content::{Game, MapId, Mode};
use pincer_sim::rules::Rules;
use rand_core::SeedableRng;
use rand_pcg::Pcg64Mcg;

pub(crate) use self::ability_numbers::AbilityNumbers;
pub(crate) use self::backend::Backend;
use self::characters::Departed;
pub(crate) use self::entities::EntityType;
pub(crate) use self::ground::point_near_map;
pub(crate) use self::image::StateImage;
pub(crate) use self::maps::Maps;
pub(crate) use self::messages::{encode, notice, short_line};
pub(crate) use self::metadata::{Audience, Metadata};
pub(crate) use self::pending::{Pending, StoreCallback};
pub use self::seats::NO_DATA;
pub(crate) use self::seats::{Access, Occupant, Reaching, Seat, Seats};
pub(crate) use self::stats::Stats;
pub(crate) use self::throttle::Throttle;
pub(crate) use self::timers::Timers;
pub(crate) use self::undo::UndoEntry;
pub(crate) use self::visibility::{Vantage, Vantages};
use crate::game_info::GameInfo;
use crate::{JsonText, Opening, Output, RateLimiter};

/// Why a script's call makes no sense. It becomes an error at the script's line.
pub(crate) type UsageError = String;
pub(crate) type Checked<T> = Result<T, UsageError>;

pub(crate) struct RoomState {
    pub(crate) info: Arc<GameInfo>,
    pub(crate) code: String,
    /// An index into the game's modes.
    pub(crate) mode: usize,
    /// Steps so far. Clients know only this count.
    pub(crate) tick: u32,
    /// Steps so far that were not paused. Worlds and timers know only this one.
    pub(crate) clock: u32,
    /// The clock when the tick rate last changed, and the seconds played by then.
    epoch: (u32, f64),
    pub(crate) is_private: bool,
    pub(crate) is_paused: bool,
    /// The host has paused it, around a restart.
    pub(crate) is_waiting: bool,
    pub(crate) is_locked: bool,
    /// Why the script has ended the room, if it has.
    pub(crate) closing: Option<String>,
    pub(crate) maps: Maps,
    pub(crate) seats: Seats,
    departed: Departed,
    former_heroes: visibility::FormerHeroes,
    pub(crate) metadata: Metadata,
    pub(crate) timers: Timers,
    pub(crate) pending: Pending,
    pub(crate) parties: parties::Memberships,
    pub(crate) backend: Backend,
    /// The script's own stream of random numbers.
    pub(crate) rng: Pcg64Mcg,
    pub(crate) outputs: Vec<Output>,
    /// What the running listener has changed. `None` between listeners.
    undo_log: Option<Vec<UndoEntry>>,
    /// Lines of chat that the whole room may yet be sent.
    chat: RateLimiter<u64>,
    /// Lines that the script may yet log.
    log: RateLimiter<u64>,
    /// The script's latest error, for players who come after it.
    pub(crate) last_error: Option<String>,
}

impl RoomState {
    pub(crate) fn new(info: Arc<GameInfo>, opening: &Opening) -> Self {
        let game = &info.game;
        let mode = game.modes.iter().position(|mode| mode.name == opening.mode).unwrap_or(0);
        Self {
            code: opening.code.clone(),
            mode,
            tick: 0,
            clock: 0,
            epoch: (0, 0.0),
            is_private: opening.is_private,
            is_paused: false,
            is_waiting: false,
            is_locked: false,
            closing: None,
            maps: Maps::new(opening.seed),
            seats: Seats::default(),
            departed: Departed::default(),
            former_heroes: Default::default(),
            metadata: Metadata::default(),
            timers: Timers::default(),
            pending: Pending::default(),
            parties: Default::default(),
            backend: Backend::new(opening.date),
            rng: Pcg64Mcg::seed_from_u64(opening.seed),
            outputs: Vec::new(),
            undo_log: None,
            chat: RateLimiter::default(),
            log: RateLimiter::default(),
            last_error: None,
            info,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.info.game
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.game().rules
    }

    pub(crate) fn stands_still(&self) -> bool {
        self.is_paused || self.is_waiting
    }

    pub(crate) fn mode(&self) -> &Mode {
        &self.game().modes[self.mode]
    }

    /// Seconds played.
    pub(crate) fn time(&self) -> f64 {
        let (since, before) = self.epoch;
        before + f64::from(self.clock - since) / f64::from(self.rules().tick_rate)
    }

    /// What to add to a world's tick to get a client's.
    pub(crate) fn paused_ticks(&self) -> u32 {
        self.tick - self.clock
    }

    /// The host is told at once, so that it sends nobody else. The seats are emptied later.
    pub(crate) fn close(&mut self, why: &str) {
        if self.closing.is_none() {
            self.closing = Some(why.into());
            self.outputs.push(Output::Closed);
        }
    }

    pub(crate) fn lock(&mut self, is_locked: bool) {
        if std::mem::replace(&mut self.is_locked, is_locked) != is_locked {
            self.outputs.retain(|output| !matches!(output, Output::Locked(_)));
            self.outputs.push(Output::Locked(is_locked));
        }
    }
}

/// The index of `name` among `names`, or an error that lists some of them.
pub(crate) fn named<'a, Id>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = (Id, &'a str)> + Clone,
) -> Checked<Id> {
    const LISTED: usize = 12;
    let exactly = names.clone().find(|(_, other)| *other == name);
    let found = exactly.or_else(|| names.clone().find(|(_, it)| it.eq_ignore_ascii_case(name)));
    found.map(|(id, _)| id).ok_or_else(|| {
        let known: Vec<_> = names.take(LISTED).map(|(_, name)| name).collect();
        match known[..] {
            [] => format!("there is no {what} {name:?}, nor any other"),
            _ => format!("there is no {what} {name:?}; try {}", known.join(", ")),
        }
    })
}

/// An image's count of the things that a script knows by number, which has 53 bits.
fn counter(what: &str, count: u64) -> Checked<u64> {
    if count < 1 << 53 { Ok(count) } else { Err(format!("it has used all its numbers for {what}")) }
}
