//! Parties: what a client asks for, and the news that comes back.

use pincer_protocol::EntityId;
use pincer_protocol::message::{NoticeCode, PartyAction, PartyRequest, PartyTarget, ServerMessage};
use serde_json::{Value, json};

use super::Room;
use crate::script::{Hook, Response, ScriptValue};
use crate::state::{encode, notice, short_line};
use crate::{Asker, PartyCall, PartyNews, PartyView, SeatId, Target};

impl Room {
    /// Passes on what a client asks, unless the script refuses. The reply waits for the outcome.
    pub(super) fn request_party(&mut self, seat: SeatId, request: PartyRequest, wants_reply: bool) {
        let number = self.state.open_request(seat, request.id);
        if !wants_reply {
            self.state.forget_request(number);
        }
        match self.vet_party_request(seat, &request) {
            Ok(target) => {
                let asker = Some(Asker { room: self.state.code.clone(), number });
                let call = PartyCall::Act { action: request.action, target, request: asker };
                self.state.call_party(seat, call);
            }
            Err(why) => drop(self.state.reply(number, Err(why))),
        }
    }

    pub(super) fn hear_of_party(&mut self, seat: SeatId, news: PartyNews) {
        let Some(hero) = self.state.seats.hero_in(seat) else { return };
        match news {
            PartyNews::View(view) => self.show_party(seat, hero, view),
            PartyNews::Outcome { request: Some(asker), error, .. } => {
                if asker.room == self.state.code {
                    self.state.reply(asker.number, error.map_or(Ok(Value::Null), Err));
                }
            }
            PartyNews::Outcome { action, request: None, error: Some(error) } => {
                self.fail_party_call(seat, hero, action, &error);
            }
            PartyNews::Outcome { .. } => {}
            PartyNews::Notice(text) => self.state.send(seat, notice(NoticeCode::Party, text)),
            PartyNews::ReadyCheck { ticket, mode } => {
                let answer = self.check_ready(hero, &mode);
                self.state.call_party(seat, PartyCall::Ready { ticket, answer });
            }
            PartyNews::Travel(room) => {
                self.state.send(seat, encode(&ServerMessage::Travel { room }));
            }
        }
    }

    fn vet_party_request(
        &mut self,
        seat: SeatId,
        request: &PartyRequest,
    ) -> Result<Option<Target>, String> {
        let hero = self.state.seats.hero_in(seat).ok_or("a spectator has no party")?;
        self.state.check_may_act_on_party(seat)?;
        let target = match &request.target {
            Some(PartyTarget::Hero(other)) => {
                let seat = self.state.seats.of_hero(*other);
                let seen = seat.filter(|_| self.state.perceives(hero, *other));
                let player = seen.and_then(|it| it.player()).ok_or("That player is not here.")?;
                Some(Target::Player(player.id.clone()))
            }
            Some(PartyTarget::Name(name)) => Some(Target::Name(short_line(name))),
            _ => None,
        };
        let given = match &target {
            Some(Target::Name(name)) => json!(name),
            _ => json!(request.target),
        };
        let action = request.action.name();
        let fields = [
            ("hero", hero.into()),
            ("action", action.into()),
            ("target", ScriptValue::Data(&given)),
        ];
        check_unrefused(&self.fire(Hook::BeforeParty, action, &fields)).map(|()| target)
    }

    /// The client is always told, since it may be a new one. The script hears only of a change.
    fn show_party(&mut self, seat: SeatId, hero: EntityId, view: Box<PartyView>) {
        let party = Box::new(self.state.party_for_client(&view));
        self.state.send(seat, encode(&ServerMessage::Party(party)));
        let known = &mut self.state.parties.entry(seat).or_default().view;
        let has_changed = known.as_ref() != Some(&view);
        *known = Some(view);
        if has_changed && self.listens_to(Hook::Party) {
            let party = self.state.party_for_script(seat);
            self.fire(
                Hook::Party,
                "",
                &[("hero", hero.into()), ("party", ScriptValue::Data(&party))],
            );
        }
    }

    /// With nobody to listen, the player is told, so that the failure is never silent.
    fn fail_party_call(&mut self, seat: SeatId, hero: EntityId, action: PartyAction, error: &str) {
        let action = action.name();
        let fields = [("hero", hero.into()), ("action", action.into()), ("error", error.into())];
        if !self.fire(Hook::PartyFailed, action, &fields).had_listeners() {
            self.state.send(seat, notice(NoticeCode::Party, error));
        }
    }

    /// Asks the script whether a hero may queue, and with what rating.
    fn check_ready(&mut self, hero: EntityId, mode: &str) -> Result<Option<f64>, String> {
        const MAX_RATING: f64 = 1e15;
        let response =
            self.fire(Hook::Queue, mode, &[("hero", hero.into()), ("mode", mode.into())]);
        check_unrefused(&response)?;
        match response.number("rating").filter(|rating| rating.abs() <= MAX_RATING) {
            None if response.is_true("rating") => {
                self.state.report("on.queue: `rating` must be a number within ±10^15");
                Err(SCRIPT_FAILED.into())
            }
            rating => Ok(rating),
        }
    }
}

const SCRIPT_FAILED: &str = "The game's script failed.";

fn check_unrefused(response: &Response) -> Result<(), String> {
    match response.text("refuse") {
        Some(why) => Err(short_line(&why)),
        None if response.is_true("refuse") => Err("The game does not allow that now.".into()),
        None if response.has_failed => Err(SCRIPT_FAILED.into()),
        None => Ok(()),
    }
}
