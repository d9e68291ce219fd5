//! Turns a room's state into what each seat is sent.

mod censor;
mod channel;
mod secrets;

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_content::MapId;
use pincer_protocol::encode::{Frame, Texts, View, Viewer};
use pincer_protocol::message::{Inspection, NoticeCode, ServerMessage};
use pincer_protocol::{EntityId, Outlook, OwnHero, Vec2};
use pincer_sim::Perspective;

use self::channel::{Channel, Subscribers};
use crate::state::{Occupant, RoomState, Seat, Vantage, Vantages, notice};
use crate::{Mail, RecordedView, SeatId, SeatView, Tick};

/// A map, and how much is shown of it. Unless something is hidden, a map has only one.
type ChannelId = (MapId, Vantage);

#[derive(Default)]
pub(crate) struct Broadcaster {
    /// Those that had a subscriber in the last tick.
    channels: BTreeMap<ChannelId, Channel>,
    /// Those of all the room's heroes.
    names: Texts,
    pub(crate) is_recording: bool,
}

impl Broadcaster {
    /// Call when the maps or the kinds may have changed.
    pub(crate) fn reset(&mut self) {
        self.channels.clear();
        self.names = Texts::default();
    }

    pub(crate) fn broadcast(&mut self, state: &mut RoomState) -> Tick {
        let number = state.tick;
        state.maps.worlds_mut().for_each(|world| world.update_sight(number));
        state.move_cameras();
        state.refresh_metadata();
        self.refresh_names(state);

        let room = state.metadata.room_json(state.stands_still());
        let (viewers, subscribers) = self.viewers(state, &room);
        self.channels.retain(|id, _| subscribers.contains_key(id));
        let vantages = Vantages::new(state);
        let (mut frames, mut recorded_views) = (BTreeMap::new(), Vec::new());
        for (id @ (map, vantage), subscribers) in subscribers {
            state.world_to_view(map);
            let channel = self.channels.entry(id).or_insert_with(|| Channel::new(state, map));
            let perspective = vantages.perspective(state, map, vantage);
            let frame = channel.encode(state, map, perspective, &subscribers, &self.names);
            recorded_views.extend(subscribers.recorded.map(|view| RecordedView {
                map: state.map_name(map).to_owned(),
                welcome: state.info.welcome(state.mode, map, None, &state.code, state.tick - 1),
                frame: frame.clone(),
                viewer: Viewer { room: room.clone(), ..Viewer::new(view) },
            }));
            frames.insert(id, frame);
        }
        Tick { number, seats: seat_views(state, viewers, &frames, &vantages), recorded_views }
    }

    fn refresh_names(&mut self, state: &mut RoomState) {
        let has_new_name = std::mem::take(&mut state.seats.has_new_name);
        if has_new_name {
            self.channels.values_mut().for_each(Channel::forget);
        }
        if has_new_name || !self.names.ids().eq(state.seats.heroes()) {
            let players = state.seats.iter().filter_map(|(_, seat)| seat.player());
            self.names = players.map(|player| (player.hero, player.name.as_str())).collect();
        }
    }

    /// A viewer for each seat that is not away, in order, and who is sent each channel.
    fn viewers(
        &self,
        state: &RoomState,
        room: &Option<Arc<str>>,
    ) -> (Vec<(Vantage, Viewer)>, BTreeMap<ChannelId, Subscribers>) {
        let mut viewers = Vec::with_capacity(state.seats.count());
        let mut channels = BTreeMap::<_, Subscribers>::new();
        // Each player is a cache miss, and in a loop of their own those overlap.
        let heroes = Vec::from_iter(state.seats.iter().map(|(_, seat)| (seat, seat.hero())));
        for (seat, hero) in heroes {
            let viewer = Viewer { room: room.clone(), ..viewer(state, seat, hero) };
            if let Some(own) = viewer.own.filter(|_| self.is_recording) {
                let recorded = &mut channels.entry((seat.map, Vantage::All)).or_default().recorded;
                *recorded = Some(widened(*recorded, own.motion.at));
            }
            if seat.is_connected() {
                let vantage = state.vantage(seat, seat.map);
                let subscribers = channels.entry((seat.map, vantage)).or_default();
                subscribers.views.push(viewer.view);
                if let Some(hero) = viewer.hero.filter(|_| vantage != Vantage::All) {
                    subscribers.players.insert(hero, viewer.view);
                }
                viewers.push((vantage, viewer));
            }
        }
        (viewers, channels)
    }
}

fn viewer(state: &RoomState, seat: &Seat, hero: Option<EntityId>) -> Viewer {
    if let Occupant::Spectator(camera) = &seat.occupant {
        return Viewer::new(View::Around(camera.centre));
    }
    let status = state.maps.get(seat.map).zip(hero).and_then(|(world, hero)| world.hero(hero));
    let status = status.expect("a hero stays until its player leaves");
    Viewer {
        ack: status.ack,
        hero,
        own: Some(by_the_rooms_ticks(status.own, state)),
        own_details: hero.and_then(|hero| state.metadata.get(hero)?.own.clone()),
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
    if state.stands_still() {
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
    viewers: Vec<(Vantage, Viewer)>,
    frames: &BTreeMap<ChannelId, Arc<Frame>>,
    vantages: &Vantages,
) -> Vec<SeatView> {
    let (mut views, mut with_mail) = (Vec::with_capacity(viewers.len()), Vec::new());
    let present = state.seats.iter().filter(|(_, seat)| seat.is_connected());
    for ((id, seat), (vantage, viewer)) in present.zip(viewers) {
        if seat.shown != Some(seat.map) || !seat.mail.is_empty() {
            with_mail.push(views.len());
        }
        let frame = frames[&(seat.map, vantage)].clone();
        let inspect = || {
            let shared = vantages.perspective(state, seat.map, vantage);
            let own = viewer.hero.zip(shared.as_ref()).map(|(hero, it)| it.with_hero(hero));
            inspection(state, seat, &frame, viewer.view, own.or(shared))
        };
        let inspection = seat.is_inspecting.then(inspect).flatten();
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

fn inspection(
    state: &RoomState,
    seat: &Seat,
    frame: &Frame,
    view: View,
    perspective: Option<Perspective>,
) -> Option<Box<str>> {
    let world = state.maps.get(seat.map)?;
    let in_view = world.inspect(|at| frame.sees(view, at));
    let plans = in_view.filter_map(|it| crate::inspection::plan(&it, perspective.as_ref()));
    Some(ServerMessage::Inspection(Inspection::new(frame.tick(), plans.collect())).to_json().into())
}
