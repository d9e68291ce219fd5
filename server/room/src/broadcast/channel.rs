//! Encodes one map, once, for all the seats that may know the same of it.

use std::sync::Arc;

use pincer_content::MapId;
use pincer_protocol::encode::{Encoder, Frame, Job, Texts, View};
use pincer_protocol::{Area, Bolt, Status};
use pincer_sim::{Perspective, World, pool};

use super::censor::Censor;
use super::secrets::{self, Players};
use crate::state::RoomState;

pub(super) struct Channel {
    encoder: Encoder,
    was_running: bool,
}

/// Who is sent a channel's frames.
#[derive(Default)]
pub(super) struct Subscribers {
    pub(super) views: Vec<View>,
    pub(super) recorded: Option<View>,
    /// Left empty unless the map hides something from them.
    pub(super) players: Players,
}

impl Channel {
    pub(super) fn new(state: &RoomState, map: MapId) -> Self {
        let encoder =
            state.info.encoder(map).sharing(|jobs| pool::share(jobs.iter_mut(), Job::run));
        Self { encoder, was_running: false }
    }

    /// Gives every client a whole view in the next frame.
    pub(super) fn forget(&mut self) {
        self.encoder.forget();
    }

    /// With no `perspective`, nothing is left out.
    pub(super) fn encode(
        &mut self,
        state: &RoomState,
        map: MapId,
        perspective: Option<Perspective>,
        subscribers: &Subscribers,
        names: &Texts,
    ) -> Arc<Frame> {
        let world = state.maps.get(map).expect("a watched map has been built");
        let is_running = !state.stands_still() && !world.stands_still();
        // Clients fly bolts by themselves, so a map that stops must take them away, and the end of
        // a pause must give them back.
        if std::mem::replace(&mut self.was_running, is_running) != is_running {
            self.forget();
        }
        let views = subscribers.views.iter().copied().chain(subscribers.recorded);
        let tick = self.encoder.begin(state.tick, views);
        // The encoder sends a name, details or effects only with their entity.
        let mut tick = tick.names(names.clone()).details(state.metadata.details().clone());
        state.maps.patches.get(&map).inspect(|patches| tick.ground(patches));
        let watched = tick.watched();
        let is_watched = |at| watched.contains(at);
        let bolts = bolts(state, world).filter(|_| is_running);
        let areas = areas(state, world).filter(|_| !world.stands_still());
        tick.statuses(statuses(state, world));

        let Some(perspective) = perspective else {
            tick.areas(areas);
            let (entities, doors) = (world.entities_where(is_watched), world.door_tiles());
            return tick.finish(entities, world.events(), bolts, doors);
        };
        let censor = Censor { world, perspective, tick: state.tick };
        let bolts = Vec::from_iter(bolts.filter(|bolt| is_watched(bolt.at(state.tick))));
        let areas = Vec::from_iter(areas);
        for (hero, secrets) in secrets::gather(&censor, &subscribers.players, &bolts, &areas) {
            tick.confide(hero, subscribers.players[&hero], secrets);
        }
        let events = world.events().iter().filter(|event| is_watched(event.at));
        let events = events.filter_map(|&event| censor.event(event));
        tick.areas(areas.into_iter().filter_map(|area| censor.area(area)));
        tick.finish(
            world.entities_known(&censor.perspective, is_watched),
            &Vec::from_iter(events),
            bolts.into_iter().filter_map(|bolt| censor.bolt(bolt)),
            censor.perspective.door_tiles(),
        )
    }
}

/// By the room's ticks, since worlds know nothing of pauses.
fn bolts(state: &RoomState, world: &World) -> impl Iterator<Item = Bolt> {
    world.bolts().map(|mut bolt| {
        bolt.launched += state.paused_ticks();
        bolt
    })
}

fn areas(state: &RoomState, world: &World) -> impl Iterator<Item = Area> {
    world.areas().map(|mut area| {
        for tick in [&mut area.began, &mut area.lands, &mut area.ends] {
            *tick = tick.saturating_add(state.paused_ticks());
        }
        area
    })
}

fn statuses(state: &RoomState, world: &World) -> impl Iterator<Item = Status> {
    world.statuses().map(|mut status| {
        status.ends = status.ends.saturating_add(state.paused_ticks());
        status
    })
}
