//! A game's rules, already validated. Distances are units, times are ticks, and a speed is a
//! `step`: units a tick.

mod ability;
mod effect;
mod tactic;
mod terrain;

use pincer_protocol::Surfaces;
use pincer_protocol::movement::HeroGait;

pub use self::ability::{Ability, Affects, Origin, Shape};
pub(crate) use self::effect::stacked;
pub use self::effect::{Effect, EffectId, NamedEffect, Stacking};
pub(crate) use self::tactic::Params;
pub use self::tactic::{Tactic, TacticOptions};
pub use self::terrain::{Blocks, Terrain};

/// An index into [`Rules::kinds`].
pub type KindId = u16;
/// An index into [`Rules::abilities`].
pub type AbilityId = u16;
/// An index into [`Rules::teams`].
pub type TeamId = u8;

/// The plain hero: the kind of a hero with no class.
pub const HERO: KindId = 0;

/// The largest numbers that rules may have, which keep 32-bit arithmetic from overflowing, and the
/// most that a world holds.
pub mod limits {
    /// Any distance, in tiles.
    pub const MAX_DISTANCE: i32 = 10_000;
    /// Any time, in seconds.
    pub const MAX_SECONDS: u32 = 86_400;
    /// The speed of a walk or a dash, in tiles a second.
    pub const MAX_SPEED: u32 = 100;
    /// The speed of a bolt, in tiles a second.
    pub const MAX_BOLT_SPEED: u32 = 500;
    /// A bolt's `count`.
    pub const MAX_BOLTS_A_SHOT: u32 = 64;
    /// A bolt's `pierce`.
    pub const MAX_PIERCE: u32 = 1000;
    /// A bolt's `homing`, in degrees a second.
    pub const MAX_HOMING: u32 = 3_600;
    /// A circle's `radius` and a line's `width`, in tiles.
    pub const MAX_AREA_SIZE: i32 = 64;
    /// An ability's `delay`, `linger`, `channel` and `every`, in seconds.
    pub const MAX_AREA_SECONDS: u32 = 600;
    /// Abilities in one chain of `on_end`.
    pub const MAX_CHAIN: usize = 8;
    /// Bolts and areas that one use of an ability makes, with all that it sets off.
    pub const MAX_FAN_OUT: u64 = 10_000;
    /// Mana, any cost in mana, and what comes back in a second.
    pub const MAX_MANA: u32 = 1_000_000;
    /// An effect's `max_stacks`.
    pub const MAX_STACKS: u16 = 100;
    /// What effects multiply a speed by, in thousandths.
    pub const MAX_HASTE: u32 = 4_000;
    /// What effects multiply damage by, in thousandths.
    pub const MAX_DAMAGE_FACTOR: u32 = 100_000;
    /// Effects in one list.
    pub const MAX_EFFECTS: usize = 8;

    /// Effects on one body. One more replaces that which would end first.
    pub const MAX_EFFECTS_ON_A_BODY: usize = 16;
    /// Items that drops and scripts put on one map. One past it does not appear.
    pub const MAX_ITEMS: usize = 20_000;
    /// Uses of abilities under way on one map, past which a script cannot begin another.
    pub const MAX_CASTS: usize = 50_000;
    /// Different sizes and `crosses` that scripts may give the bodies on one map.
    pub const MAX_EXTRA_LAYERS: usize = 16;
    /// Events on one map in one tick. Those past it take effect, but are not told.
    pub const MAX_EVENTS: usize = 1 << 20;
}

/// A proportion, in thousandths.
pub type Permille = u32;

/// All that a game says about its heroes, monsters and items.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Ticks a second.
    pub tick_rate: u32,
    /// How far a client sees each way.
    pub view: i32,
    /// How far into the past a hero's blow may be judged, to make up for its player's lag.
    pub rewind: u32,
    /// Every team.
    pub teams: Vec<Team>,
    /// Every terrain.
    pub terrains: Vec<Terrain>,
    /// Every ability.
    pub abilities: Vec<Ability>,
    /// Every effect that has a name.
    pub effects: Vec<NamedEffect>,
    /// Every kind: [`HERO`], then classes, monsters and items in any order.
    pub kinds: Vec<Kind>,
}

impl Rules {
    /// The kind with this index.
    pub fn kind(&self, kind: KindId) -> &Kind {
        &self.kinds[usize::from(kind)]
    }

    /// The ability with this index.
    pub fn ability(&self, ability: AbilityId) -> &Ability {
        &self.abilities[usize::from(ability)]
    }

    pub(crate) fn ability_named(&self, name: &str) -> Option<AbilityId> {
        (0..).zip(&self.abilities).find(|(_, it)| it.name == name).map(|(id, _)| id)
    }

    pub(crate) fn team_named(&self, name: &str) -> Option<TeamId> {
        (0..).zip(&self.teams).find(|(_, it)| it.name == name).map(|(id, _)| id)
    }

    /// Whether `team` hunts and can hurt `other`.
    #[inline]
    pub fn is_hostile(&self, team: TeamId, other: TeamId) -> bool {
        self.teams[usize::from(team)].hostile >> other & 1 == 1
    }

    /// The most that any of the game's effects multiplies a speed by, and at least 1,000.
    pub(crate) fn top_haste(&self) -> Permille {
        let effects = self.effects.iter().map(|it| &it.effect);
        effects.map(|effect| effect.speed_with(effect.max_stacks())).fold(1000, Ord::max)
    }

    /// The ticks in so many milliseconds, and at least one.
    pub(crate) fn ticks(&self, milliseconds: u32) -> u32 {
        (milliseconds * self.tick_rate / 1000).max(1)
    }
}

/// A side in the fight.
#[derive(Clone, Debug)]
pub struct Team {
    /// Its name in the game file.
    pub name: String,
    /// One bit for each team that this one hunts and can hurt.
    pub hostile: u64,
}

/// What the entities of one kind have in common. An item has a use only for `name` and `radius`.
#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    /// Its name in the game file: that of the class, the monster or the item, or else "hero".
    pub name: String,
    /// Its team.
    pub team: TeamId,
    /// How far it walks in a tick; may be zero.
    pub step: i32,
    /// The size of its round body.
    pub radius: i32,
    /// The terrains that neither stop nor slow nor harm it.
    pub crosses: Surfaces,
    /// Its full health.
    pub health: u32,
    /// Its full mana.
    pub mana: u32,
    /// The thousandths of mana that come back in a second.
    pub mana_regen: u32,
    /// What it can use, the most preferred first.
    pub abilities: Vec<AbilityId>,
    /// How many monsters may wind up on it at once.
    pub max_attackers: Option<u32>,
    /// What it may leave where it dies.
    pub drops: Vec<Drop>,
    /// Whether it is a hero, a monster or an item.
    pub role: Role,
}

impl Kind {
    /// `None` unless it is the plain hero or a class.
    pub fn hero(&self) -> Option<&HeroRules> {
        if let Role::Hero(hero) = &self.role { Some(hero) } else { None }
    }

    /// `None` unless it is a monster.
    pub fn brain(&self) -> Option<&Brain> {
        if let Role::Monster(brain) = &self.role { Some(brain) } else { None }
    }

    /// `None` unless it is an item.
    pub fn item(&self) -> Option<&ItemRules> {
        if let Role::Item(item) = &self.role { Some(item) } else { None }
    }
}

/// What a [`Kind`] is, with the rules that hold for that sort of thing alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A player steers it.
    Hero(HeroRules),
    /// It thinks for itself.
    Monster(Brain),
    /// It lies on the ground.
    Item(ItemRules),
}

/// The rules for something that lies on the ground until a hero takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemRules {
    /// Health that it gives the hero who takes it.
    pub heal: u32,
    /// How long it lies; `None` for good.
    pub lifetime: Option<u32>,
    /// Whether walking onto it takes it, rather than interacting with it.
    pub by_touch: bool,
}

/// Items that a death may leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drop {
    /// Their kind.
    pub item: KindId,
    /// How often they fall, all together.
    pub chance: Permille,
    /// How many.
    pub count: u32,
}

/// The rules for heroes that monsters have no use for.
#[derive(Clone, Debug, PartialEq)]
pub struct HeroRules {
    /// How input moves them.
    pub gait: HeroGait,
    /// How long one stays down; `None` for good.
    pub respawn: Option<u32>,
    /// Monsters that come and go with each hero, and follow it.
    pub pets: Vec<KindId>,
}

/// A monster's senses and ways.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Brain {
    /// How far it senses along a clear line.
    pub sight: i32,
    /// Half the width of its sight, in 65,536ths of a turn; `None` for all round.
    pub half_view: Option<i32>,
    /// How far it senses through walls.
    pub hearing: i32,
    /// How long it hunts what it no longer senses, or cannot reach.
    pub memory: u32,
    /// How far from home it strolls when idle.
    pub wander: i32,
    /// How far from home it will go.
    pub leash: Option<i32>,
    /// The share of its health below which it evades; zero for never.
    pub flee_below: Permille,
    /// Points that it walks in a loop when idle.
    pub patrol: Vec<pincer_protocol::Vec2>,
    /// How far away its team joins its fights; zero for not at all.
    pub call: i32,
    /// Where it wants to be.
    pub tactic: Tactic,
    /// How it finds the way.
    pub route: Route,
    /// How its body moves.
    pub gait: Gait,
}

/// How a monster finds its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Straight on, sliding along walls.
    Direct,
    /// Round one obstacle in three straight legs.
    Survey,
    /// By the shortest way that its body fits through.
    Shortest,
}

/// How a monster's body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gait {
    /// In any direction.
    Free,
    /// Along one axis at a time.
    FourWay {
        /// The axis that it closes first; `None` draws one for each monster.
        first: Option<Axis>,
    },
    /// From tile centre to tile centre.
    Tile {
        /// Whether it has eight directions rather than four.
        diagonals: bool,
    },
    /// In jumps, with a rest after each.
    Hop(Hop),
}

/// One of the map's two axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Left and right.
    X,
    /// Up and down.
    Y,
}

/// The shape and rhythm of [`Gait::Hop`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    /// The top of the parabola.
    pub height: i32,
    /// How long a hop lasts; at least 2.
    pub air: u32,
    /// The shortest and the longest rest.
    pub rest: [u32; 2],
    /// The share of its speed that it keeps between hops.
    pub ground: Permille,
}
