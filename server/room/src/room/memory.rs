//! A room's size.

use pincer_sim::World;

use super::Room;
use crate::script::Script;

const BYTES_PER_ROOM: usize = 64 << 10;
/// Its player's buffers.
const BYTES_PER_HERO: usize = 16 << 10;
/// A monster has two, and takes a little over 1 KiB.
const BYTES_PER_RECORD: usize = 512;

impl Room {
    /// Roughly the bytes that closing it would free. It is cheap enough to ask in every tick.
    pub fn memory(&self) -> usize {
        let state = &*self.state;
        let script = self.script.as_ref().map_or(0, Script::memory);
        let worlds: usize = state.maps.iter().map(|(_, world)| memory_of(world)).sum();
        // These are kept twice: once here, and once as they are sent or saved.
        let saves: usize =
            state.seats.iter().filter_map(|(_, it)| Some(it.player()?.data.len())).sum();
        let copied = 2 * (state.metadata.memory() + saves);
        BYTES_PER_ROOM + script + worlds + copied + state.timers.memory() + self.backlog.memory()
    }
}

/// Rooms share a map's walls and regions, so only what is on it counts.
fn memory_of(world: &World) -> usize {
    world.hero_count() * BYTES_PER_HERO + world.record_count() * BYTES_PER_RECORD
}
