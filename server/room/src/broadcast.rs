//! Turns a room's state into what each seat is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_content::MapId;
use pincer_protocol::encode::{Encoder, Frame, View, Viewer};
use pincer_protocol::message::{Inspection, MonsterPlan, NoticeCode, ServerMessage};
use pincer_protocol::{Outlook, OwnHero, Vec2};

use crate::state::{Occupant, RoomState, Seat, notice};
use crate::{Mail, RecordedView, SeatId, SeatView, Tick};

#[derive(Default)]
pub(crate) struct Broadcaster {
    /// One for each map that was watched in the last tick.
    channels: BTreeMap<MapId, Channel>,
    pub(crate) is_recording: bool,
}

struct Channel {
    encoder: Encoder,
    was_running: bool,
}

/// What is seen of one map.
#[derive(Default)]
struct Views {
    of_seats: Vec<View>,
    recorded: Option<View>,
}

impl Broadcaster {
    /// Call when the maps or the kinds may have changed.
    pub(crate) fn reset(&mut self) {
        self.channels.clear();
    }

    pub(crate) fn broadcast(&mut self, state: &mut RoomState) -> Tick {
        state.move_cameras();
        state.refresh_metadata();
        if std::mem::take(&mut state.seats.has_new_name) {
            self.channels.values_mut().for_each(|channel| channel.encoder.forget());
        }

        let room = state.metadata.room_json(state.is_paused);
        let (viewers, views) = self.viewers(state, &room);
        self.channels.retain(|map, _| views.contains_key(map));
        let (mut frames, mut recorded_views) = (BTreeMap::new(), Vec::new());
        for (map, views) in views {
            let frame = self.encode(state, map, &views);
            recorded_views.extend(views.recorded.map(|view| RecordedView {
                map: state.map_name(map).to_owned(),
                welcome: state.info.welcome(state.mode, map, None, &state.code, state.tick - 1),
                frame: frame.clone(),
                viewer: Viewer { room: room.clone(), ..Viewer::new(view) },
            }));
            frames.insert(map, frame);
        }
        Tick { number: state.tick, seats: seat_views(state, viewers, &frames), recorded_views }
    }

    /// A viewer for each seat that is not away, in order, and what is seen of each map.
    fn viewers(
        &self,
        state: &RoomState,
        room: &Option<Arc<str>>,
    ) -> (Vec<Viewer>, BTreeMap<MapId, Views>) {
        let mut viewers = Vec::with_capacity(state.seats.count());
        let mut views = BTreeMap::<_, Views>::new();
        for (_, seat) in state.seats.iter() {
            let viewer = Viewer { room: room.clone(), ..viewer(state, seat) };
            if let Some(own) = viewer.own.filter(|_| self.is_recording) {
                let recorded = &mut views.entry(seat.map).or_default().recorded;
                *recorded = Some(widened(*recorded, own.motion.at));
            }
            if !seat.is_away {
                views.entry(seat.map).or_default().of_seats.push(viewer.view);
                viewers.push(viewer);
            }
        }
        (viewers, views)
    }

    fn encode(&mut self, state: &mut RoomState, map: MapId, views: &Views) -> Arc<Frame> {
        state.world_to_view(map);
        let world = state.maps.get(map).expect("the world has just been built");
        let is_running = !state.is_paused && !world.stands_still();
        let open = || Channel { encoder: state.info.encoder(map), was_running: is_running };
        let Channel { encoder, was_running } = self.channels.entry(map).or_insert_with(open);
        // Clients fly bolts by themselves, so a map that stops must take them away, and the end of
        // a pause must give them back.
        if std::mem::replace(was_running, is_running) != is_running {
            encoder.forget();
        }
        let views = views.of_seats.iter().copied().chain(views.recorded);
        let mut tick = encoder.begin(state.tick, views);
        state.maps.patches.get(&map).inspect(|patches| tick.ground(patches));
        let watched = tick.watched();
        let players = state.seats.iter().filter(|(_, seat)| seat.map == map);
        let names =
            players.filter_map(|(_, seat)| seat.player()).map(|it| (it.hero, it.name.as_str()));
        let bolts = world.bolts().filter(|_| is_running).map(|mut bolt| {
            bolt.launched += state.paused_ticks();
            bolt
        });
        tick.finish(
            world.entities_where(|at| watched.contains(at)),
            names,
            state.metadata.details(),
            world.events(),
            bolts,
            world.door_tiles(),
        )
    }
}

fn viewer(state: &RoomState, seat: &Seat) -> Viewer {
    let hero = match &seat.occupant {
        Occupant::Player(player) => player.hero,
        Occupant::Spectator(camera) => return Viewer::new(View::Around(camera.centre)),
    };
    let status = state.maps.get(seat.map).and_then(|world| world.hero(hero));
    let status = status.expect("a hero stays until its player leaves");
    Viewer {
        ack: status.ack,
        own: Some(by_the_rooms_ticks(status.own, state)),
        own_details: state.metadata.get(hero).and_then(|meta| meta.own.clone()),
        ..Viewer::new(View::Around(status.own.motion.at))
    }
}

/// Worlds know nothing of pauses.
fn by_the_rooms_ticks(mut own: OwnHero, state: &RoomState) -> OwnHero {
    if state.paused_ticks() > 0 {
        let Outlook { stun_ends, channel_ends, paces, .. } = &mut own.outlook;
        let ticks = own.ready_at.iter_mut().chain([stun_ends, channel_ends]);
        for tick in ticks.chain(paces.iter_mut().map(|it| &mut it.from)).filter(|it| **it > 0) {
            *tick = tick.saturating_add(state.paused_ticks());
        }
        if own.mana.regen > 0 {
            own.mana.since += state.paused_ticks();
        }
    }
    if state.is_paused {
        (own.step, own.rush) = (0, None);
    }
    own
}

fn widened(view: Option<View>, at: Vec2) -> View {
    let Some(View::Spanning(first, last)) = view else { return View::Spanning(at, at) };
    let first = Vec2::new(first.x.min(at.x), first.y.min(at.y));
    View::Spanning(first, Vec2::new(last.x.max(at.x), last.y.max(at.y)))
}

fn seat_views(
    state: &mut RoomState,
    viewers: Vec<Viewer>,
    frames: &BTreeMap<MapId, Arc<Frame>>,
) -> Vec<SeatView> {
    let (mut views, mut with_mail) = (Vec::with_capacity(viewers.len()), Vec::new());
    let present = state.seats.iter().filter(|(_, seat)| !seat.is_away);
    for ((id, seat), viewer) in present.zip(viewers) {
        if seat.shown != Some(seat.map) || !seat.mail.is_empty() {
            with_mail.push(views.len());
        }
        let frame = frames[&seat.map].clone();
        let inspection = inspection(state, seat, &frame, viewer.view);
        views.push(SeatView { seat: id, frame, viewer, inspection, mail: Vec::new() });
    }
    for index in with_mail {
        views[index].mail = take_mail(state, views[index].seat);
    }
    views
}

/// A seat's messages, led by whatever its client needs to make sense of the snapshot.
fn take_mail(state: &mut RoomState, id: SeatId) -> Vec<Mail> {
    let (info, mode) = (&state.info, state.mode);
    let Some(seat) = state.seats.get_mut(id) else { return Vec::new() };
    let mut mail = Vec::new();
    match seat.shown.replace(seat.map) {
        None => {
            let welcome = info.welcome(mode, seat.map, seat.hero(), &state.code, state.tick - 1);
            mail.push(Mail::Welcome(welcome));
            let error = state.last_error.as_ref().map(|it| notice(NoticeCode::ScriptError, it));
            mail.extend(error.map(Mail::Message));
        }
        Some(shown) if shown != seat.map => mail.push(Mail::Map(info.map_message(mode, seat.map))),
        Some(_) => {}
    }
    mail.extend(std::mem::take(&mut seat.mail).into_iter().map(Mail::Message));
    mail
}

fn inspection(state: &RoomState, seat: &Seat, frame: &Frame, view: View) -> Option<Box<str>> {
    if !seat.is_inspecting {
        return None;
    }
    let world = state.maps.get(seat.map)?;
    let in_view = world.inspect(|at| frame.sees(view, at));
    let plans = in_view.map(|it| MonsterPlan::new(it.id, it.state, it.target, &it.route, it.place));
    Some(ServerMessage::Inspection(Inspection::new(frame.tick(), plans.collect())).to_json().into())
}
