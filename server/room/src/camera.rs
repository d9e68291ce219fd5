//! Turns a room's state into what each seat is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::encode::{Encoder, Frame, View, Viewer};
use pincer_protocol::message::{Inspection, MonsterPlan, NoticeCode, ServerMessage};
use pincer_protocol::{OwnHero, Vec2};
use pincer_sim::World;

use crate::play::{MapId, Occupant, Play, Seat, notice};
use crate::{Film, Mail, SeatId, SeatView, Tick};

#[derive(Default)]
pub(crate) struct Camera {
    /// One for each map that was watched in the last tick.
    encoders: BTreeMap<MapId, Encoder>,
    was_paused: bool,
    pub(crate) is_filming: bool,
}

/// Who is to be sent one map.
#[derive(Default)]
struct Audience {
    seats: Vec<(SeatId, Viewer)>,
    film: Option<View>,
}

impl Camera {
    /// Call when the maps or the kinds may have changed.
    pub(crate) fn reset(&mut self) {
        self.encoders.clear();
    }

    pub(crate) fn shoot(&mut self, play: &mut Play) -> Tick {
        play.turn_gazes();
        play.refresh_notes();
        // Clients fly bolts by themselves, so a pause takes them away and its end gives them back.
        let has_paused_or_resumed =
            std::mem::replace(&mut self.was_paused, play.is_paused) != play.is_paused;
        if std::mem::take(&mut play.seats.has_new_name) || has_paused_or_resumed {
            self.encoders.values_mut().for_each(Encoder::forget);
        }

        let room = play.notes.room_json(play.is_paused);
        let audiences = self.audiences(play, &room);
        self.encoders.retain(|map, _| audiences.contains_key(map));
        let mut tick = Tick { number: play.tick, seats: Vec::new(), films: Vec::new() };
        for (map, audience) in audiences {
            let frame = self.encode(play, map, &audience);
            for (seat, viewer) in audience.seats {
                let inspection = inspection(play, seat, &frame, viewer.view);
                let (frame, mail) = (frame.clone(), take_mail(play, seat));
                tick.seats.push(SeatView { seat, frame, viewer, inspection, mail });
            }
            tick.films.extend(audience.film.map(|view| {
                let viewer = Viewer { room: room.clone(), ..Viewer::new(view) };
                let welcome =
                    play.blueprint.welcome(play.mode, map, None, &play.code, play.tick - 1);
                Film { map: play.map_name(map).to_owned(), welcome, frame, viewer }
            }));
        }
        tick.seats.sort_by_key(|view| view.seat);
        tick
    }

    fn audiences(&self, play: &Play, room: &Option<Arc<str>>) -> BTreeMap<MapId, Audience> {
        let mut audiences = BTreeMap::<_, Audience>::new();
        for (id, seat) in play.seats.iter() {
            let viewer = Viewer { room: room.clone(), ..viewer(play, seat) };
            if let Some(own) = viewer.own.filter(|_| self.is_filming) {
                let film = &mut audiences.entry(seat.map).or_default().film;
                *film = Some(widened(*film, own.motion.at));
            }
            if !seat.is_away {
                audiences.entry(seat.map).or_default().seats.push((id, viewer));
            }
        }
        audiences
    }

    fn encode(&mut self, play: &mut Play, map: MapId, audience: &Audience) -> Arc<Frame> {
        play.scenery(map);
        let world = play.maps.get(map).expect("the world has just been built");
        let encoder = self.encoders.entry(map).or_insert_with(|| play.blueprint.encoder(map));
        let views = audience.seats.iter().map(|(_, viewer)| viewer.view).chain(audience.film);
        let tick = encoder.begin(play.tick, views);
        let watched = tick.watched();
        let players = play.seats.iter().filter(|(_, seat)| seat.map == map);
        let names =
            players.filter_map(|(_, seat)| seat.player()).map(|it| (it.hero, it.name.as_str()));
        let is_running = !play.is_paused && world.hero_count() > 0;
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

/// A seat's messages, led by whatever its client needs to make sense of the snapshot.
fn take_mail(play: &mut Play, id: SeatId) -> Vec<Mail> {
    let (blueprint, mode) = (&play.blueprint, play.mode);
    let Some(seat) = play.seats.get_mut(id) else { return Vec::new() };
    let mut mail = Vec::new();
    match seat.shown.replace(seat.map) {
        None => {
            let welcome = blueprint.welcome(mode, seat.map, seat.hero(), &play.code, play.tick - 1);
            mail.push(Mail::Welcome(welcome));
            let error = play.last_error.as_ref().map(|it| notice(NoticeCode::ScriptError, it));
            mail.extend(error.map(Mail::Message));
        }
        Some(shown) if shown != seat.map => {
            mail.push(Mail::Map(blueprint.map_message(mode, seat.map)))
        }
        Some(_) => {}
    }
    mail.extend(std::mem::take(&mut seat.mail).into_iter().map(Mail::Message));
    mail
}

fn inspection(play: &Play, seat: SeatId, frame: &Frame, view: View) -> Option<Box<str>> {
    let seat = play.seats.get(seat).filter(|seat| seat.is_inspecting)?;
    let world: &World = play.maps.get(seat.map)?;
    let in_view = world.inspect(|at| frame.sees(view, at));
    let plans = in_view.map(|it| MonsterPlan::new(it.id, it.state, it.target, &it.route, it.place));
    Some(ServerMessage::Inspection(Inspection::new(frame.tick(), plans.collect())).to_json().into())
}
