//! What a gait asks of the crowd, and what the crowd remembers of each body.

use pincer_protocol::{TILE, Vec2};

/// A move this short is too small to see.
const CREEP: i32 = TILE / 40;

/// How the crowd may move a body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Footing {
    /// Not at all: a hero, or a monster that winds up or reels.
    #[default]
    Planted,
    Free,
    OneAxis,
    /// Along its wish and no other way.
    Railed,
}

/// A gait's wish for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stride {
    pub(crate) wish: Vec2,
    pub(crate) footing: Footing,
    /// The lower has the right of way.
    pub(crate) rank: i32,
}

/// A short departure from the gait's wish.
#[derive(Clone, Copy)]
pub(super) struct Swerve {
    pub(super) wish: Vec2,
    pub(super) until: u32,
    /// When it gives way to another, the rank that it borrows from that one.
    pub(super) rank: Option<i32>,
    pub(super) side: i32,
}

#[derive(Default)]
pub(crate) struct Footwork {
    pub(crate) stride: Stride,
    /// On tiles, the centre that it is walking to, which no other may take.
    pub(crate) bound_for: Option<Vec2>,
    /// For how many ticks it has wished to move and got next to nowhere.
    pub(crate) stalled: u32,
    pub(crate) last_move: Vec2,
    pub(super) swerve: Option<Swerve>,
    /// Swerves round obstacles since it last walked freely, and the side that they took.
    pub(super) tries: u8,
    pub(super) side: i32,
    unhindered: u8,
}

impl Footwork {
    pub(crate) fn is_swerving(&self) -> bool {
        self.swerve.is_some()
    }

    pub(crate) fn set_stride(&mut self, stride: Stride) {
        self.stride = stride;
        if stride.footing == Footing::Planted {
            (self.swerve, self.last_move) = (None, Vec2::ZERO);
        } else if stride.wish == Vec2::ZERO {
            self.swerve.take_if(|swerve| swerve.rank.is_none());
        }
    }

    pub(super) fn wish(&self) -> Vec2 {
        self.swerve.map_or(self.stride.wish, |swerve| swerve.wish)
    }

    pub(super) fn rank(&self) -> i32 {
        self.swerve
            .and_then(|swerve| swerve.rank)
            .map_or(self.stride.rank, |borrowed| borrowed.min(self.stride.rank))
    }

    /// A body has weight: it takes a tick to stop before it goes back the way it came.
    pub(super) fn braked(&self, offset: Vec2) -> Vec2 {
        let turns_back = || {
            offset.dot(self.last_move) * -3
                > i64::from(offset.length()) * i64::from(self.last_move.length())
        };
        let is_moving = !Vec2::ZERO.is_within(self.last_move, CREEP);
        if is_moving && offset.dot(self.last_move) < 0 && turns_back() {
            Vec2::ZERO
        } else {
            offset
        }
    }

    pub(super) fn record(&mut self, moved: Vec2, swerve: Option<Swerve>, tick: u32) {
        self.last_move = moved;
        let wish = self.stride.wish;
        if wish != Vec2::ZERO && moved.dot(wish) * 4 < wish.dot(wish) {
            (self.stalled, self.unhindered) = (self.stalled.saturating_add(1), 0);
        } else {
            (self.stalled, self.unhindered) = (0, self.unhindered.saturating_add(1));
            if self.unhindered > 16 {
                self.tries = 0;
            }
        }
        if let Some(swerve) = swerve {
            if swerve.rank.is_none() {
                (self.tries, self.side, self.stalled) =
                    (self.tries.saturating_add(1), swerve.side, 0);
            }
            self.swerve = Some(swerve);
        }
        self.swerve.take_if(|swerve| swerve.until <= tick);
    }
}
