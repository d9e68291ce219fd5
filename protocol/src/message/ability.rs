//! Abilities and effects, as a welcome describes them. Distances are tiles and times are seconds.

use serde::{Deserialize, Serialize};

use super::Appearance;

/// An attack, a spell or a dash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Ability {
    /// Its name.
    pub name: String,
    /// What it touches.
    pub shape: Shape,
    /// How far it reaches, from the user's edge to the target's.
    pub range: f64,
    /// The health that a blow takes.
    #[serde(default)]
    pub damage: u32,
    /// The time from its start to the blow.
    pub windup: f64,
    /// The time from the blow to the next start.
    pub cooldown: f64,
    /// How long after the blow it goes on hitting.
    pub active: f64,
    /// Whom it touches.
    pub affects: Affects,
    /// Whether a hero uses it unasked.
    pub auto: bool,
    /// The width of an arc, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    /// The width and height of a box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[f64; 2]>,
    /// How far a bolt or a dash goes in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// How many bolts are shot at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The angle between the outermost two bolts, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    /// How many bodies a bolt passes through before the next stops it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pierce: Option<u32>,
    /// The radius of a circle, where that is not its range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    /// The width of a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
    /// How fast a bolt turns toward its prey, in degrees a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub homing: Option<f64>,
    /// Whether a dash is a roll, whose user cannot be hit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub dodge: bool,
    /// The mana that it takes as it begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u32>,
    /// The mana that each blow of a channel takes, after the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upkeep: Option<u32>,
    /// Where it lands, unless that is at its user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The time from the blow to its landing, for which the ground shows a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<f64>,
    /// How long it stays where it landed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linger: Option<f64>,
    /// How long its user goes on repeating the blow. The cooldown runs from the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<f64>,
    /// Whether a channel ends at the first input that does not name it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub hold: bool,
    /// The time between two blows while it lingers or is channelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<f64>,
    /// The degrees by which each of those blows is turned from the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<f64>,
    /// The ability that lands where this one ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_end: Option<String>,
    /// The named effects that it lays on those whom it touches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub effects: Vec<String>,
    /// Whether it lays them on its user too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub include_self: bool,
    /// How to draw it, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
    /// The id of the asset that describes its look's `sprite`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub sprite: Option<String>,
}

/// The area that an ability touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A slice of a circle, toward the aim.
    #[default]
    Arc,
    /// All round the user, or round the point where it lands.
    Circle,
    /// A rectangle centred on the user.
    Box,
    /// Projectiles.
    Bolt,
    /// A rush toward the aim.
    Dash,
    /// A beam toward the aim.
    Line,
    /// A shape from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// Whom an ability touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affects {
    /// Those to whom the user's team is hostile.
    #[default]
    Enemies,
    /// The user's own team.
    Allies,
    /// The user alone.
    #[serde(rename = "self")]
    User,
    /// A choice from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// Where an ability lands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// At its user.
    #[default]
    User,
    /// At the aimed point or target, at most its range away.
    Aim,
    /// A choice from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// A named effect, as far as a client needs it to show it and to predict a hero under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Effect {
    /// Its name.
    pub name: String,
    /// How long it lasts. Without it, until it is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// What happens when it is laid again.
    pub stacking: Stacking,
    /// How high it stacks, or to how many times its own time it can be extended.
    pub max_stacks: u32,
    /// The factor by which it changes speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// The factor by which it changes the damage that its bearer deals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage_dealt: Option<f64>,
    /// The factor by which it changes the damage that its bearer takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage_taken: Option<f64>,
    /// The health that it takes in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<u32>,
    /// The health that it gives in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heal: Option<u32>,
    /// The damage that it absorbs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shield: Option<u32>,
    /// Whether its bearer can do nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub stun: bool,
    /// Whether its bearer can neither walk nor dash.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub root: bool,
    /// Whether its bearer must fight whoever laid it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub taunt: bool,
    /// How to draw it, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
    /// The id of the asset that describes its look's `sprite`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub sprite: Option<String>,
}

/// What happens when an effect is laid on one who has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stacking {
    /// Its time starts again.
    #[default]
    Refresh,
    /// Its time is added to what is left.
    Extend,
    /// It gains a stack, and its time starts again.
    Stack,
    /// Nothing.
    Ignore,
    /// A choice from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}
