//! What a test's library can ask of the server.

use pincer_protocol::message::ChatReach;
use pincer_protocol::{Angle, EntityId, Input, State, TILE, Vec2, to_units};
use pincer_records::{Character, Mail, Sender};
use pincer_sim::Guidance;
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::Server;
use crate::limits::{MAX_HTTP_SECONDS, MAX_SCRIPT_MESSAGE};
use crate::script::{Parcel, Remote, TestHost};
use crate::state::{named, point_near_map};
use crate::{Command, Entrant, Envelope, HttpAnswer, Opening, PartyNews, SeatId};

/// What opening a room counts for, against the limit on calls.
const CALLS_PER_ROOM: u32 = 100;

/// Data that a test may leave out.
type Data = Option<Value>;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
enum ServerAction {
    Open { mode: Option<String>, data: Data, private: Option<bool> },
    Save { id: String, slot: Option<u8>, saved: Value },
    Join(JoinOptions),
    Advance { ticks: u64 },
    Answer { ticket: u32, body: Data, status: Option<u16>, delay: f64 },
    Restart,
    SetDate { date: f64 },
    Mail { player: String, name: String, data: Data, key: Option<String> },
    Mailbox { player: String },
    Publish { topic: String, data: Data },
    Store { key: String, value: Data },
    Stored { key: String },
    Scores { board: String },
    Published,
    Told,
    Departures,
    Party { seats: Vec<SeatId> },
    PartyCalls,
    Printed,
    Errors,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JoinOptions {
    name: String,
    id: String,
    slot: Option<u8>,
    class: Option<String>,
    guest: Option<bool>,
    claims: Data,
    data: Data,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
enum PlayerAction {
    Hero,
    Gone,
    Locate,
    Saved,
    Messages,
    Chats,
    Sees { entity: EntityId },
    Reply { request: u32 },
    Leave,
    Disconnect,
    Reconnect,
    Input(Controls),
    Steer { goal: Goal, within: Option<f64> },
    Queue { mode: String },
    Interact { target: EntityId },
    Send { name: String, data: Data },
    Request { name: String, data: Data },
    Chat { text: String, to: Option<ChatReach> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Controls {
    r#move: Option<[f64; 2]>,
    ability: Option<String>,
    target: Option<EntityId>,
    at: Option<[f64; 2]>,
    aim: Option<f64>,
    buttons: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the goal must be an entity or a point, { x, y }")]
enum Goal {
    Entity(EntityId),
    Point([f64; 2]),
}

impl TestHost for Server {
    fn act(&mut self, mut action: Value) -> Result<Value, String> {
        self.count_calls(1)?;
        let seat = action.as_object_mut().and_then(|fields| fields.remove("seat")?.as_u64());
        let name = action["action"].clone();
        let misused = |error| format!("{}: {error}", name.as_str().unwrap_or_default());
        match seat.filter(|&seat| seat < self.players.len() as u64) {
            Some(seat) => {
                self.play(SeatId(seat), PlayerAction::deserialize(action).map_err(misused)?)
            }
            None => self.obey(ServerAction::deserialize(action).map_err(misused)?),
        }
    }

    fn serve(&mut self, remote: Remote) -> Result<Parcel, String> {
        self.count_calls(1)?;
        let outcome = self.room().serve(remote);
        self.handle_outputs();
        outcome
    }

    fn print(&mut self, line: String) {
        self.seen.printed.push(line);
    }
}

impl Server {
    fn obey(&mut self, action: ServerAction) -> Result<Value, String> {
        use ServerAction::*;
        match action {
            Open { mode, data, private } => {
                self.count_calls(CALLS_PER_ROOM)?;
                let modes = &self.blueprint.game().modes;
                let names = modes.iter().map(|it| (&it.name, it.name.as_str()));
                let mode = named("mode", mode.as_ref().unwrap_or(&modes[0].name), names)?.clone();
                let (data, is_private) = (data.unwrap_or_default(), private.unwrap_or_default());
                self.open(Opening { mode, data, is_private, ..Opening::default() });
            }
            Save { id, slot, saved } => {
                let character = self.characters.entry((id, slot.unwrap_or_default())).or_default();
                character.data = saved.to_string();
            }
            Join(options) => return self.join(options.into()).map(|seat| seat.0.into()),
            Advance { ticks } => return self.advance(ticks),
            Answer { ticket, body, status, delay } => {
                let deadline = MAX_HTTP_SECONDS as f64;
                let answer = match delay < deadline {
                    true => response(status.unwrap_or(200), body),
                    false => HttpAnswer::failed(HttpAnswer::TOO_SLOW),
                };
                self.apply_after(delay.min(deadline), Command::HttpAnswer { ticket, answer });
            }
            Restart => self.restart()?,
            SetDate { date } => self.set_date((date * 1000.0).round() as u64),
            ServerAction::Mail { player, name, data, key } => {
                self.announce_mail(&player);
                let mail = self::Mail { player, name, json: json!(data).to_string().into(), key };
                return self
                    .store
                    .post(mail, Sender::Admin, self.date() as i64 / 1000)
                    .map(Value::from);
            }
            Mailbox { player } => {
                let mail =
                    self.store.letters.iter().map(|it| &it.mail).filter(|it| it.player == player);
                let show = |it: &self::Mail| json!({ "name": it.name, "data": it.json.parse::<Value>().ok() });
                return Ok(mail.map(show).collect());
            }
            Publish { topic, data } => {
                self.apply(Command::Topic(Envelope {
                    name: topic,
                    data: json!(data).into(),
                    room: None,
                }));
            }
            Store { key, value } => _ = self.store.values.insert(key, json!(value)),
            Stored { key } => return Ok(json!(self.store.values.get(&key))),
            Scores { board } => {
                return Ok(json!(self.store.boards.get(&board).unwrap_or(&Vec::new())));
            }
            Published => return Ok(self.seen.published.take()),
            Told => return Ok(self.seen.told.take()),
            Departures => return Ok(self.seen.departures.take()),
            Party { seats } => {
                self.parties.iter_mut().for_each(|party| party.retain(|it| !seats.contains(it)));
                self.parties.push(seats);
                self.present().into_iter().for_each(|seat| self.show_party(seat));
            }
            PartyCalls => return Ok(self.seen.party_calls.take()),
            Printed => return Ok(self.seen.printed.take()),
            Errors => return Ok(self.seen.errors.take()),
        }
        Ok(Value::Null)
    }

    /// Runs ticks until an endpoint is called.
    fn advance(&mut self, mut ticks: u64) -> Result<Value, String> {
        while ticks > 0 && self.hosting.calls.is_empty() {
            self.step()?;
            ticks -= 1;
        }
        let calls = self.hosting.calls.drain(..);
        let calls = calls
            .map(|it| json!({ "ticket": it.ticket, "endpoint": it.endpoint, "body": it.body }));
        Ok(json!({ "left": ticks, "calls": Value::from_iter(calls) }))
    }

    fn play(&mut self, seat: SeatId, action: PlayerAction) -> Result<Value, String> {
        use PlayerAction::*;
        let player = self.player(seat);
        let (hero, name) = (player.hero, &player.entrant.name);
        let command = match action {
            Hero => return Ok(json!(hero)),
            Gone => return Ok(json!(player.gone)),
            Messages => return Ok(player.messages.take()),
            Chats => return Ok(player.chats.take()),
            Reply { request } => {
                let mut replies = player.replies.take();
                let mut replies = replies.as_array_mut().into_iter().flatten();
                let reply = replies.find(|reply| reply["id"] == request).map(Value::take);
                let cut_off = player.gone.as_ref().map(|why| json!({ "error": why }));
                return Ok(reply.or(cut_off).unwrap_or_default());
            }
            Saved => return Ok(self.saved(seat)),
            Sees { entity } => return Ok(self.sees(seat, entity).into()),
            Locate => return Ok(self.locate(seat)),
            _ if player.gone.is_some() => {
                return Err(format!(
                    "{name} is not in the room: {}",
                    player.gone.as_deref().unwrap_or_default()
                ));
            }
            Leave => Command::Leave { seat },
            Disconnect | Reconnect => {
                player.is_away = matches!(action, Disconnect);
                if player.is_away { Command::Away { seat } } else { Command::Resume { seat } }
            }
            _ if player.is_away => return Err(format!("{name} is disconnected")),
            Input(controls) => {
                let input = self.read(controls)?;
                self.input(seat, input)
            }
            Steer { goal, within } => {
                let Some(movement) = self.steer(seat, goal, within)? else {
                    return Ok(Value::Null);
                };
                let command = self.input(seat, self::Input::new(0, movement));
                self.apply(command);
                return Ok(self.locate(seat));
            }
            Queue { mode } => {
                self.apply(Command::PartyNews {
                    seat,
                    news: PartyNews::ReadyCheck { ticket: 0, mode },
                });
                return Ok(match self.player(seat).readiness.take() {
                    Some(Ok(rating)) => json!({ "rating": rating }),
                    Some(Err(why)) => json!({ "refusal": why }),
                    None => return Err("the room has not answered".into()),
                });
            }
            Interact { target } => Command::Interact { seat, target },
            Send { name, data } => Command::Message { seat, name, data: json!(data).into() },
            Request { name, data } => {
                player.last_request += 1;
                let id = player.last_request;
                self.apply(Command::Request { seat, id, name, data: json!(data).into() });
                return Ok(id.into());
            }
            Chat { text, to } => Command::Chat { seat, text, to: to.unwrap_or(ChatReach::Room) },
        };
        self.apply(command);
        Ok(Value::Null)
    }

    fn read(&self, controls: Controls) -> Result<Input, String> {
        let abilities = (0..).zip(self.blueprint.ability_names().iter().map(String::as_str));
        let movement = controls.r#move.map_or(Vec2::ZERO, point_near_map);
        let mut input = Input::new(0, movement.at_most(TILE));
        input.ability =
            controls.ability.map(|name| named("ability", &name, abilities)).transpose()?;
        (input.target, input.at) = (controls.target, controls.at.map(point_near_map));
        input.aim = controls.aim.map(Angle::from_degrees);
        input.buttons = controls.buttons.unwrap_or_default();
        Ok(input)
    }

    fn input(&mut self, seat: SeatId, mut input: Input) -> Command {
        let player = self.player(seat);
        player.last_input += 1;
        input.seq = player.last_input;
        Command::Input { seat, input }
    }

    /// How to move, or `None` if the hero is there or what it makes for has gone.
    fn steer(
        &mut self,
        seat: SeatId,
        goal: Goal,
        within: Option<f64>,
    ) -> Result<Option<Vec2>, String> {
        let (hero, name) = (self.player(seat).hero, self.player(seat).entrant.name.clone());
        let mut worlds = self.room().worlds().map(|(_, world)| world);
        let found = worlds.find_map(|world| Some((world, world.entity(hero)?)));
        drop(worlds);
        let (world, _) = found
            .filter(|(_, me)| me.state != State::Dead)
            .ok_or_else(|| format!("{name} cannot walk, being dead"))?;
        let (goal, touching) = match goal {
            Goal::Point(point) => (point_near_map(point), 0),
            Goal::Entity(id) => {
                let Some(other) = world.entity(id) else { return Ok(None) };
                let radius = |id| world.kind_of(id).map_or(0, |kind| kind.radius);
                (other.at, radius(hero) + radius(id))
            }
        };
        let within = within.map_or(touching, |tiles| to_units(tiles.clamp(0.0, 1000.0)));
        match world.guide(hero, goal, within) {
            Some(Guidance::Arrived) => Ok(None),
            Some(Guidance::Move(movement)) => Ok(Some(movement)),
            _ => {
                let [x, y] = goal.to_tiles();
                Err(format!("{name} has no way to {{ {x:.2}, {y:.2} }}"))
            }
        }
    }

    fn locate(&mut self, seat: SeatId) -> Value {
        let player = self.player(seat);
        let Some(hero) = player.gone.is_none().then_some(player.hero) else { return Value::Null };
        let place = self.room().worlds().find_map(|(map, world)| {
            let [x, y] = world.entity(hero)?.at.to_tiles();
            Some(json!({ "map": map, "x": x, "y": y }))
        });
        place.unwrap_or_default()
    }

    fn saved(&mut self, seat: SeatId) -> Value {
        self.save();
        let key = self.player(seat).character();
        let data = self.characters.get(&key).and_then(|it: &Character| it.data.parse().ok());
        data.unwrap_or_else(|| json!({}))
    }

    /// By the snapshot itself, so that a test of what is hidden tests what is sent.
    fn sees(&self, seat: SeatId, entity: EntityId) -> bool {
        let Some(view) = self.hosting.last_tick.as_ref().and_then(|tick| tick.seat(seat)) else {
            return false;
        };
        let mut text = String::new();
        view.frame.write_json(&view.viewer, &mut text).expect("a seat's view is encoded");
        let snapshot: Value = text.parse().expect("a snapshot is JSON");
        snapshot["entities"].as_array().is_some_and(|all| all.iter().any(|it| it["id"] == entity.0))
    }
}

/// What the server would let a script see of an endpoint's response.
fn response(status: u16, body: Data) -> HttpAnswer {
    let mut answer = HttpAnswer::of(status, body.map(|it| it.to_string()).unwrap_or_default());
    if answer.body.len() > MAX_SCRIPT_MESSAGE || status / 100 == 3 {
        answer.body.clear();
        answer.error.get_or_insert(format!("the answer is over {MAX_SCRIPT_MESSAGE} bytes"));
    }
    answer
}

impl From<JoinOptions> for Entrant {
    fn from(JoinOptions { name, id, slot, class, guest, claims, data }: JoinOptions) -> Self {
        let (slot, is_guest) = (slot.unwrap_or_default(), guest.unwrap_or_default());
        Self {
            player: id,
            slot,
            is_guest,
            claims: json!(claims),
            name,
            class,
            data: json!(data),
            saved: None,
        }
    }
}
