//! What a world holds, with names in place of indices and seconds in place of ticks, so that it
//! fits other rules and another binary.
//!
//! These types are part of a room's image, which is stored. A new field needs a default, and any
//! other change a new version of the image.

use pincer_protocol::{Angle, EntityId};
use serde::{Deserialize, Serialize};

use crate::combat::BlowsImage;
use crate::veils::{VeilsImage, VisibleTo};

/// One map. Channels, dashes, corpses and routes are left out.
#[derive(Default, Serialize, Deserialize)]
pub struct WorldImage {
    /// Heroes come first, so that each pet comes after its owner.
    pub entities: Vec<EntityImage>,
    pub(crate) doors: Vec<DoorImage>,
    pub(crate) respawns: Vec<Respawn>,
    pub(crate) occupants: Vec<Occupant>,
    pub(crate) blows: BlowsImage,
    /// Over the owners of those.
    pub(crate) veils: VeilsImage,
}

/// A hero, a living monster or an item.
#[derive(Serialize, Deserialize)]
pub struct EntityImage {
    /// Its id.
    pub id: EntityId,
    /// The name of its kind.
    pub kind: String,
    /// Where it is, in tiles.
    pub at: [f64; 2],
    /// Who may know of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visible_to: VisibleTo,
    /// `None` for one that nothing will replace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<Origin>,
    #[serde(flatten)]
    pub(crate) role: RoleImage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoleImage {
    Hero {
        body: BodyImage,
        buttons: u32,
        /// The items that it has been offered, and is still on.
        touches: Vec<EntityId>,
    },
    Monster {
        body: BodyImage,
        mind: MindImage,
    },
    Item {
        expires_in: Option<f64>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BodyImage {
    pub(crate) facing: Angle,
    /// `None` if it is as good as new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) combat: Option<CombatImage>,
}

/// A [`CombatState`](crate::CombatState).
#[derive(Serialize, Deserialize)]
pub struct CombatImage {
    pub(crate) health: u32,
    pub(crate) max_health: u32,
    pub(crate) mana: Option<ManaImage>,
    pub(crate) revives_in: Option<f64>,
    /// Abilities, each with the seconds until it is ready.
    pub(crate) cooldowns: Vec<(String, f64)>,
    pub(crate) effects: Vec<EffectImage>,
    /// Over those who laid the effects.
    pub(crate) veils: VeilsImage,
}

/// As in [`Mana`](pincer_protocol::Mana).
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ManaImage {
    pub(crate) amount: u32,
    pub(crate) max: u32,
    pub(crate) regen: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EffectImage {
    pub(crate) effect: EffectName,
    pub(crate) by: Option<EntityId>,
    pub(crate) ability: Option<String>,
    pub(crate) stacks: u16,
    pub(crate) shield: u32,
    /// `None` if it lasts until it is removed.
    pub(crate) ends_in: Option<f64>,
    /// The seconds whose damage and healing it has yet to deal.
    pub(crate) unpaid: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EffectName {
    Named(String),
    /// One that is written where it is used: that ability's or terrain's first, say.
    OfAbility(Nth),
    OfTerrain(Nth),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MindImage {
    pub(crate) post: PostImage,
    pub(crate) leader: Option<EntityId>,
    /// One that it has been ordered to attack.
    pub(crate) foe: Option<EntityId>,
    /// Its enemies, each with its threat.
    pub(crate) threats: Vec<(EntityId, u32)>,
}

/// Where a monster belongs.
#[derive(Serialize, Deserialize)]
pub(crate) struct PostImage {
    pub(crate) at: [f64; 2],
    pub(crate) facing: Option<Angle>,
    pub(crate) is_posted: bool,
    pub(crate) standing: Standing,
    /// How far along its patrol it is.
    pub(crate) patrol_point: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Home,
    Away,
    Recalled,
    Marching,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// One of the map's spawns, which go by the names of their kinds.
    Spawn(Nth),
    Pet {
        owner: EntityId,
        kind: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DoorImage {
    pub(crate) door: Nth,
    pub(crate) open: bool,
    /// The seconds since it last moved.
    pub(crate) age: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Respawn {
    pub(crate) origin: Origin,
    pub(crate) replaces: EntityId,
    pub(crate) due_in: f64,
}

/// A monster, and the zones that the script has heard it enter.
#[derive(Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub(crate) id: EntityId,
    pub(crate) kind: String,
    pub(crate) zones: Vec<Nth>,
}

/// A name, and how many others with that name come before the one that is meant.
#[derive(Serialize, Deserialize)]
pub(crate) struct Nth(pub(crate) String, pub(crate) usize);

/// A list whose names need not differ.
pub(crate) struct Names<'a>(Vec<&'a str>);

impl<'a> Names<'a> {
    pub(crate) fn new(names: impl Iterator<Item = &'a String>) -> Self {
        Self(names.map(String::as_str).collect())
    }

    pub(crate) fn name(&self, index: usize) -> Nth {
        let name = self.0[index];
        Nth(name.into(), self.0[..index].iter().filter(|other| **other == name).count())
    }

    pub(crate) fn index(&self, Nth(name, nth): &Nth) -> Option<usize> {
        (0..self.0.len()).filter(|&index| self.0[index] == name).nth(*nth)
    }
}

impl EntityImage {
    /// Whether it is an item that none of the map's spawns has made, such as a monster's drop.
    pub fn is_loose_item(&self) -> bool {
        matches!(self.role, RoleImage::Item { .. }) && self.origin.is_none()
    }

    pub(crate) fn body(&self) -> Option<&BodyImage> {
        match &self.role {
            RoleImage::Hero { body, .. } | RoleImage::Monster { body, .. } => Some(body),
            RoleImage::Item { .. } => None,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
