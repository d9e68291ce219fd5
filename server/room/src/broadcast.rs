//! Turns a room's state into what each seat is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_content::MapId;
use pincer_protocol::encode::{Encoder, Frame, View, Viewer};
use pincer_protocol::message::{Inspection, MonsterPlan, NoticeCode, ServerMessage};
use pincer_protocol::{OwnHero, Vec2};

use crate::play::{Occupant, Play, Seat, notice};
use crate::{Film, Mail, SeatId, SeatView, Tick};

#[derive(Default)]
pub(crate) struct Broadcaster {
    /// One for each map that was watched in the last tick.
    channels: BTreeMap<MapId, Channel>,
    pub(crate) is_filming: bool,
}

struct Channel {
    encoder: Encoder,
    was_running: bool,
}

/// What is seen of one map.
#[derive(Default)]
struct Views {
    of_seats: Vec<View>,
    of_film: Option<View>,
}

impl Broadcaster {
    /// Call when the maps or the kinds may have changed.
    pub(crate) fn reset(&mut self) {
        self.channels.clear();
    }

    pub(crate) fn broadcast(&mut self, play: &mut Play) -> Tick {
        play.turn_gazes();
        play.refresh_notes();
        if std::mem::take(&mut play.seats.has_new_name) {
            self.channels.values_mut().for_each(|channel| channel.encoder.forget());
        }

        let room = play.notes.room_json(play.is_paused);
        let (viewers, views) = self.viewers(play, &room);
        self.channels.retain(|map, _| views.contains_key(map));
        let (mut frames, mut films) = (BTreeMap::new(), Vec::new());
        for (map, views) in views {
            let frame = self.encode(play, map, &views);
            films.extend(views.of_film.map(|view| Film {
                map: play.map_name(map).to_owned(),
                welcome: play.info.welcome(play.mode, map, None, &play.code, play.tick - 1),
                frame: frame.clone(),
                viewer: Viewer { room: room.clone(), ..Viewer::new(view) },
            }));
            frames.insert(map, frame);
        }
        Tick { number: play.tick, seats: seat_views(play, viewers, &frames), films }
    }

    /// A viewer for each seat that is not away, in order, and what is seen of each map.
    fn viewers(
        &self,
        play: &Play,
        room: &Option<Arc<str>>,
    ) -> (Vec<Viewer>, BTreeMap<MapId, Views>) {
        let mut viewers = Vec::with_capacity(play.seats.count());
        let mut views = BTreeMap::<_, Views>::new();
        for (_, seat) in play.seats.iter() {
            let viewer = Viewer { room: room.clone(), ..viewer(play, seat) };
            if let Some(own) = viewer.own.filter(|_| self.is_filming) {
                let film = &mut views.entry(seat.map).or_default().of_film;
                *film = Some(widened(*film, own.motion.at));
            }
            if !seat.is_away {
                views.entry(seat.map).or_default().of_seats.push(viewer.view);
                viewers.push(viewer);
            }
        }
        (viewers, views)
    }

    fn encode(&mut self, play: &mut Play, map: MapId, views: &Views) -> Arc<Frame> {
        play.world_to_view(map);
        let world = play.maps.get(map).expect("the world has just been built");
        let is_running = !play.is_paused && !world.stands_still();
        let open = || Channel { encoder: play.info.encoder(map), was_running: is_running };
        let Channel { encoder, was_running } = self.channels.entry(map).or_insert_with(open);
        // Clients fly bolts by themselves, so a map that stops must take them away, and the end of
        // a pause must give them back.
        if std::mem::replace(was_running, is_running) != is_running {
            encoder.forget();
        }
        let views = views.of_seats.iter().copied().chain(views.of_film);
        let tick = encoder.begin(play.tick, views);
        let watched = tick.watched();
        let players = play.seats.iter().filter(|(_, seat)| seat.map == map);
        let names =
            players.filter_map(|(_, seat)| seat.player()).map(|it| (it.hero, it.name.as_str()));
        let bolts = world.bolts().filter(|_| is_running).map(|mut bolt| {
            bolt.launched += play.paused_ticks();
            bolt
        });
        tick.finish(
            world.entities_where(|at| watched.contains(at)),
            names,
            play.notes.details(),
            world.events(),
            bolts,
            world.door_tiles(),
        )
    }
}

fn viewer(play: &Play, seat: &Seat) -> Viewer {
    let hero = match &seat.occupant {
        Occupant::Player(player) => player.hero,
        Occupant::Spectator(gaze) => return Viewer::new(View::Around(gaze.centre)),
    };
    let status = play.maps.get(seat.map).and_then(|world| world.hero(hero));
    let status = status.expect("a hero stays until its player leaves");
    Viewer {
        ack: status.ack,
        own: Some(by_the_rooms_ticks(status.own, play)),
        own_details: play.notes.get(hero).and_then(|note| note.own.clone()),
        ..Viewer::new(View::Around(status.own.motion.at))
    }
}

/// Worlds know nothing of pauses.
fn by_the_rooms_ticks(mut own: OwnHero, play: &Play) -> OwnHero {
    for ready_at in own.ready_at.iter_mut().filter(|tick| **tick > 0) {
        *ready_at += play.paused_ticks();
    }
    if play.is_paused {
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
    play: &mut Play,
    viewers: Vec<Viewer>,
    frames: &BTreeMap<MapId, Arc<Frame>>,
) -> Vec<SeatView> {
    let (mut views, mut with_mail) = (Vec::with_capacity(viewers.len()), Vec::new());
    let present = play.seats.iter().filter(|(_, seat)| !seat.is_away);
    for ((id, seat), viewer) in present.zip(viewers) {
        if seat.shown != Some(seat.map) || !seat.mail.is_empty() {
            with_mail.push(views.len());
        }
        let frame = frames[&seat.map].clone();
        let inspection = inspection(play, seat, &frame, viewer.view);
        views.push(SeatView { seat: id, frame, viewer, inspection, mail: Vec::new() });
    }
    for index in with_mail {
        views[index].mail = take_mail(play, views[index].seat);
    }
    views
}

/// A seat's messages, led by whatever its client needs to make sense of the snapshot.
fn take_mail(play: &mut Play, id: SeatId) -> Vec<Mail> {
    let (info, mode) = (&play.info, play.mode);
    let Some(seat) = play.seats.get_mut(id) else { return Vec::new() };
    let mut mail = Vec::new();
    match seat.shown.replace(seat.map) {
        None => {
            let welcome = info.welcome(mode, seat.map, seat.hero(), &play.code, play.tick - 1);
            mail.push(Mail::Welcome(welcome));
            let error = play.last_error.as_ref().map(|it| notice(NoticeCode::ScriptError, it));
            mail.extend(error.map(Mail::Message));
        }
        Some(shown) if shown != seat.map => mail.push(Mail::Map(info.map_message(mode, seat.map))),
        Some(_) => {}
    }
    mail.extend(std::mem::take(&mut seat.mail).into_iter().map(Mail::Message));
    mail
}

fn inspection(play: &Play, seat: &Seat, frame: &Frame, view: View) -> Option<Box<str>> {
    if !seat.is_inspecting {
        return None;
    }
    let world = play.maps.get(seat.map)?;
    let in_view = world.inspect(|at| frame.sees(view, at));
    let plans = in_view.map(|it| MonsterPlan::new(it.id, it.state, it.target, &it.route, it.place));
    Some(ServerMessage::Inspection(Inspection::new(frame.tick(), plans.collect())).to_json().into())
}
