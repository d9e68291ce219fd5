//! What a gait asks of the crowd, and what the crowd remembers of each body.

use pincer_protocol::{TILE, Vec2};

use super::passing::Precedence;

/// A move this short is too small to see.
const CREEP: i32 = TILE / 40;

/// Swerves or about-turns that it makes with no wait between. After those, the wait doubles.
const FREE_TRIES: u8 = 3;
const MAX_DOUBLINGS: u8 = 3;

/// How the crowd may move a body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// Not at all: a hero, or a monster that winds up or reels.
    #[default]
    Fixed,
    Free,
    OneAxis,
    /// Along its wish and no other way.
    Railed,
}

/// A gait's wish for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveRequest {
    pub(crate) wish: Vec2,
    pub(crate) mobility: Mobility,
    /// The lower has the right of way. Never negative.
    pub(crate) rank: i32,
}

/// A short departure from the gait's wish.
#[derive(Clone, Copy)]
pub(crate) struct Swerve {
    pub(crate) wish: Vec2,
    pub(crate) until: u32,
    /// When it gives way to another, the rank that it borrows from that one.
    pub(crate) rank: Option<i32>,
    pub(crate) side: i8,
}

/// What the crowd makes of a request.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    /// The move that other bodies leave room for.
    pub(crate) offset: Vec2,
    pub(crate) is_pushed: bool,
    pub(crate) swerve: Option<Swerve>,
    /// Whether it is up against a body that is going nowhere.
    pub(crate) is_held_up: bool,
    /// Whether that body is busy with another target, and so will not get out of the way by itself.
    pub(crate) is_hemmed_in: bool,
    /// Whether all that is in its way is bodies that it may squeeze past, and whether it is inside one.
    pub(crate) is_plugged: bool,
    pub(crate) is_passing: bool,
}

#[derive(Default)]
pub(crate) struct Steering {
    pub(crate) request: MoveRequest,
    /// On tiles, the centre that it is walking to, which no other may take.
    pub(crate) bound_for: Option<Vec2>,
    /// For how many ticks it has wished to move and got next to nowhere.
    pub(crate) stalled: u32,
    /// Its last move that could be seen, and the tick of it.
    last_move: Vec2,
    last_moved: u32,
    last_turned: u32,
    about_turns: u8,
    pub(crate) swerve: Option<Swerve>,
    /// The side on which it is working round an obstacle, or zero.
    pub(crate) side: i8,
    /// Rises while it is held up, and falls while it is not.
    frustration: u32,
    is_queueing: bool,
    last_held_up: u32,
    /// For how many more ticks it has the right of way over all, to get out of another pack.
    barging: u32,
    tries: u8,
    next_try: u32,
    pub(crate) precedence: Precedence,
    /// For how many ticks it has lately been plugged, and the last of them.
    plugged: u32,
    last_plugged: u32,
    pub(crate) is_squeezing: bool,
}

impl Steering {
    pub(crate) fn is_swerving(&self) -> bool {
        self.swerve.is_some()
    }

    /// Whether other bodies are keeping it from its way.
    pub(crate) fn is_hindered(&self) -> bool {
        self.stalled > 1 || self.is_swerving()
    }

    pub(crate) fn request_move(&mut self, request: MoveRequest) {
        self.request = request;
        if request.mobility == Mobility::Fixed {
            self.swerve = None;
        } else if request.wish == Vec2::ZERO {
            self.swerve.take_if(|swerve| swerve.rank.is_none());
        }
    }

    pub(crate) fn gives_way_until(&self) -> Option<u32> {
        self.swerve.filter(|swerve| swerve.rank.is_some()).map(|swerve| swerve.until)
    }

    pub(crate) fn wish(&self) -> Vec2 {
        self.swerve.map_or(self.request.wish, |swerve| swerve.wish)
    }

    pub(crate) fn rank(&self) -> i32 {
        let own = if self.barging > 0 { self.request.rank + i32::MIN } else { self.request.rank };
        self.swerve.and_then(|swerve| swerve.rank).map_or(own, |borrowed| borrowed.min(own))
    }

    /// A body has weight: it stops before it goes back the way it came. One that has turned about
    /// again and again stops for longer, unless it is making way for another.
    pub(crate) fn braked(&self, outcome: &Outcome, tick: u32) -> Vec2 {
        let Outcome { offset, is_pushed, .. } = *outcome;
        let pause =
            if is_pushed || self.gives_way_until().is_some() { 1 } else { self.hesitation() };
        if tick <= self.last_moved + pause && is_about_turn(self.last_move, offset) {
            Vec2::ZERO
        } else {
            offset
        }
    }

    fn hesitation(&self) -> u32 {
        1 << self.about_turns.saturating_sub(FREE_TRIES)
    }

    /// Whether it has been held up for so long that it only takes the room that it is left.
    pub(crate) fn is_queueing(&self) -> bool {
        self.is_queueing
    }

    /// It tries to get round an obstacle at once, and then less and less often.
    pub(crate) fn may_swerve(&self, tick: u32) -> bool {
        // On one axis, it has tried the other first.
        let patience = if self.request.mobility == Mobility::OneAxis { 3 } else { 0 };
        self.swerve.is_none() && self.stalled > patience && tick >= self.next_try
    }

    /// `second` is the ticks in one.
    pub(crate) fn record(&mut self, moved: Vec2, outcome: &Outcome, tick: u32, second: u32) {
        let wish = self.request.wish;
        let is_stalled = wish != Vec2::ZERO && moved.dot(wish) * 4 < wish.dot(wish);
        self.stalled = if is_stalled { self.stalled.saturating_add(1) } else { 0 };
        self.count_about_turns(moved, tick, second);
        self.lose_patience(outcome, tick, second);
        self.take_up(outcome.swerve, tick, second);
        self.squeeze(moved, outcome, tick, second);
    }

    fn count_about_turns(&mut self, moved: Vec2, tick: u32, second: u32) {
        if !Vec2::ZERO.is_within(moved, CREEP) {
            if is_about_turn(self.last_move, moved) {
                let is_again = tick <= self.last_turned + 2 * second;
                let doubles = is_again && self.hesitation() < second;
                self.about_turns = if is_again { self.about_turns + u8::from(doubles) } else { 0 };
                self.last_turned = tick;
            }
            (self.last_move, self.last_moved) = (moved, tick);
        }
        if tick > self.last_turned + 2 * second {
            self.about_turns = 0;
        }
    }

    fn lose_patience(&mut self, outcome: &Outcome, tick: u32, second: u32) {
        self.frustration = if outcome.is_held_up {
            (self.frustration + 1).min(second)
        } else {
            self.frustration.saturating_sub(1)
        };
        self.is_queueing = self.frustration == second || (self.is_queueing && self.frustration > 0);
        self.barging = if outcome.is_hemmed_in && self.frustration == second {
            2 * second
        } else {
            self.barging.saturating_sub(1)
        };
        if outcome.is_held_up {
            self.last_held_up = tick;
        } else if tick > self.last_held_up + 2 * second {
            (self.tries, self.side, self.next_try) = (0, 0, 0);
        }
    }

    /// It squeezes past a plug that it has not got round, until it is clear or is held up again.
    fn squeeze(&mut self, moved: Vec2, outcome: &Outcome, tick: u32, second: u32) {
        let wish = self.request.wish;
        if self.is_squeezing {
            if outcome.is_plugged || outcome.is_passing {
                self.last_plugged = tick;
            }
            // On four ways it may first have to line up with the gap.
            let grace = if self.request.mobility == Mobility::OneAxis { second / 2 } else { 0 };
            self.is_squeezing = tick <= self.last_plugged + grace && self.stalled < second;
        } else if outcome.is_plugged && moved.dot(wish) * 3 < wish.dot(wish) * 2 {
            let is_again = tick <= self.last_plugged + 2 * second;
            // A swerve takes it off the plug for a while, and counts as that long.
            let ticks = if outcome.swerve.is_some() { second / 4 + 1 } else { 1 };
            (self.plugged, self.last_plugged) =
                (ticks + if is_again { self.plugged } else { 0 }, tick);
            if self.plugged > second * 3 / 4 {
                (self.is_squeezing, self.plugged, self.stalled, self.swerve) = (true, 0, 0, None);
            }
        }
    }

    fn take_up(&mut self, swerve: Option<Swerve>, tick: u32, second: u32) {
        if let Some(swerve) = swerve {
            if swerve.rank.is_none() {
                (self.side, self.tries) =
                    (swerve.side, (self.tries + 1).min(FREE_TRIES + MAX_DOUBLINGS));
                self.next_try = tick
                    + self.tries.checked_sub(FREE_TRIES).map_or(0, |failures| second << failures);
            }
            self.swerve = Some(swerve);
        }
        self.swerve.take_if(|swerve| swerve.until <= tick);
    }
}

fn is_about_turn(last: Vec2, next: Vec2) -> bool {
    next.dot(last) < 0 && next.dot(last) * -3 > i64::from(next.length()) * i64::from(last.length())
}
