//! What the script has added to entities and to the room, and the JSON in which clients get it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pincer_protocol::encode::Texts;
use pincer_protocol::{Details, EntityId, OwnDetails, RoomDetails};
use pincer_sim::MonsterOrder;
use serde::{Deserialize, Serialize};

use super::fields::Fields;
use super::{AbilityNumbers, Checked, JsonText, RoomState, Stats, UndoEntry};
use crate::describe;
use crate::limits::MAX_ROOM_FIELD_BYTES;

/// Who is sent a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    All,
    Owner,
}

#[derive(Default)]
pub(crate) struct Metadata {
    by_entity: BTreeMap<EntityId, Box<EntityMetadata>>,
    /// Entities' JSON, for all who see them.
    details: Texts,
    /// Those whose JSON is out of date.
    stale: BTreeSet<EntityId>,
    /// What all entities' fields take together.
    memory: usize,
    room: Fields,
    /// The room's JSON, and whether that says it is paused. `None` once the fields have changed.
    room_json: Option<(Option<Arc<str>>, bool)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MetadataImage {
    room: Fields,
    entities: Vec<(EntityId, EntityMetadata)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EntityMetadata {
    /// Whether the script spawned it, rather than the game file.
    pub(super) is_scripted: bool,
    /// These three are what the script has told the world, kept to say again after a reload.
    pub(super) stats: Stats,
    pub(super) abilities: BTreeMap<String, AbilityNumbers>,
    pub(super) order: Option<MonsterOrder>,
    public: Fields,
    private: Fields,
    /// For its own player.
    #[serde(skip)]
    pub(crate) own: Option<Arc<str>>,
}

impl Metadata {
    pub(crate) fn get(&self, id: EntityId) -> Option<&EntityMetadata> {
        self.by_entity.get(&id).map(Box::as_ref)
    }

    /// An entity's note, to change.
    pub(super) fn edit(&mut self, id: EntityId) -> &mut EntityMetadata {
        self.stale.insert(id);
        self.by_entity.entry(id).or_default()
    }

    pub(super) fn image(&self) -> MetadataImage {
        let entities = self.by_entity.iter().map(|(&id, meta)| (id, (**meta).clone()));
        MetadataImage { room: self.room.clone(), entities: entities.collect() }
    }

    pub(super) fn restore(&mut self, image: &MetadataImage) {
        self.room = image.room.clone();
        for (id, meta) in &image.entities {
            self.forget(*id);
            self.memory += meta.public.memory() + meta.private.memory();
            *self.edit(*id) = EntityMetadata { own: None, ..meta.clone() };
        }
    }

    pub(super) fn ids(&self) -> Vec<EntityId> {
        self.by_entity.keys().copied().collect()
    }

    pub(crate) fn forget(&mut self, id: EntityId) {
        self.stale.remove(&id);
        self.details.set(id, None);
        if let Some(meta) = self.by_entity.remove(&id) {
            self.memory -= meta.public.memory() + meta.private.memory();
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.memory
    }

    pub(crate) fn name(&self, id: EntityId) -> Option<&str> {
        self.get(id)?.stats.name.as_deref()
    }

    pub(crate) fn details(&self) -> &Texts {
        &self.details
    }

    pub(crate) fn field(&self, id: EntityId, key: &str) -> Option<&JsonText> {
        let meta = self.get(id)?;
        meta.public.get(key).or(meta.private.get(key))
    }

    pub(crate) fn room_field(&self, key: &str) -> Option<&JsonText> {
        self.room.get(key)
    }

    /// What every client is told of the room. It is the same `Arc` for as long as nothing changes.
    pub(crate) fn room_json(&mut self, is_paused: bool) -> Option<Arc<str>> {
        self.room_json.take_if(|(_, was_paused)| *was_paused != is_paused);
        let describe = || {
            let mut room = RoomDetails::default();
            (room.fields, room.paused) = (self.room.to_map(), is_paused);
            (unless_empty(&room), is_paused)
        };
        self.room_json.get_or_insert_with(describe).0.clone()
    }
}

impl Hash for Metadata {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.room.hash(hasher);
        for (id, meta) in &self.by_entity {
            (id, self.details.get(*id), &meta.own).hash(hasher);
        }
    }
}

impl RoomState {
    /// `None` removes the field.
    pub(crate) fn set_room_field(&mut self, key: &str, value: Option<JsonText>) -> Checked<()> {
        let old = self.metadata.room.get(key).cloned();
        if self.metadata.room.set(key, value)? {
            self.metadata.room_json = None;
            self.log_change(UndoEntry::RoomField(key.into(), old));
        }
        Ok(())
    }

    /// A key has one audience: setting it for the one takes it from the other.
    pub(crate) fn set_field(
        &mut self,
        id: EntityId,
        key: &str,
        value: Option<JsonText>,
        to: Audience,
    ) -> Checked<bool> {
        if self.maps.find(id).is_none() {
            return Ok(false);
        }
        if to == Audience::Owner && self.seats.seat_of(id).is_none() {
            return Err("only a hero has an owner".into());
        }
        let metadata = &mut self.metadata;
        let memory = metadata.memory - Fields::memory_of(key, metadata.field(id, key))
            + Fields::memory_of(key, value.as_ref());
        if memory > MAX_ROOM_FIELD_BYTES {
            return Err(format!(
                "a room's entities may have {MAX_ROOM_FIELD_BYTES} bytes of fields"
            ));
        }
        let EntityMetadata { public, private, .. } =
            &mut **metadata.by_entity.entry(id).or_default();
        let old = (public.get(key).map(|it| (it.clone(), Audience::All)))
            .or_else(|| private.get(key).map(|it| (it.clone(), Audience::Owner)));
        let (chosen, other) =
            if to == Audience::All { (public, private) } else { (private, public) };
        if chosen.set(key, value)? | other.set(key, None)? {
            metadata.memory = memory;
            metadata.stale.insert(id);
            self.log_change(UndoEntry::Field(id, key.into(), old));
        }
        Ok(true)
    }

    /// Writes again the JSON of each entity that has changed. Clients are sent only what differs.
    pub(crate) fn refresh_metadata(&mut self) {
        for id in std::mem::take(&mut self.metadata.stale) {
            let Some(meta) = self.metadata.get(id) else { continue };
            let (details, own) = (self.details_of(id, meta), self.own_details_of(id, meta));
            let Some(meta) = self.metadata.by_entity.get_mut(&id) else { continue };
            if meta.own != own {
                meta.own = own;
            }
            self.metadata.details.set(id, details.as_deref());
        }
    }

    fn details_of(&self, id: EntityId, meta: &EntityMetadata) -> Option<Arc<str>> {
        let (map, entity) = self.maps.find(id)?;
        let usual = self.rules().kind(entity.kind);
        let own = self.maps.get(map)?.kind_of(id).unwrap_or(usual);
        let team = || self.rules().teams[usize::from(own.team)].name.clone();
        let mut details = Details::default();
        details.name.clone_from(&meta.stats.name);
        details.team = (own.team != usual.team).then(team);
        details.max_health = (own.health != usual.health).then_some(own.health);
        details.fields = meta.public.to_map();
        unless_empty(&details)
    }

    fn own_details_of(&self, id: EntityId, meta: &EntityMetadata) -> Option<Arc<str>> {
        let world = self.maps.get(self.seats.of_hero(id)?.map)?;
        let describe = |&it| Some(describe::ability(self.game(), it, world.ability_of(id, it)?));
        let has_changed = meta.stats.abilities.is_some() || !meta.abilities.is_empty();
        let abilities = &world.kind_of(id)?.abilities;
        let mut own = OwnDetails::default();
        own.abilities = has_changed.then(|| abilities.iter().filter_map(describe).collect());
        let crosses = world.kind_of(id)?.crosses;
        own.crosses =
            meta.stats.crosses.as_ref().map(|_| describe::terrain_names(self.rules(), crosses));
        own.fields = meta.private.to_map();
        unless_empty(&own)
    }
}

fn unless_empty(object: &impl Serialize) -> Option<Arc<str>> {
    let json = serde_json::to_string(object).expect("keys are strings");
    (json != "{}").then(|| json.into())
}
