//! What each command does.

use pincer_protocol::message::{ChatReach, ErrorCode, Refusal};
use serde_json::{Value, json};

use super::Room;
use super::backlog::Queued;
use crate::script::{Hook, ScriptValue};
use crate::state::{StoreCallback, notice, short_line};
use crate::{Command, SeatId, StoreAnswer};

impl Room {
    /// Applies a command before the next step. A player's message may wait for a later one.
    pub fn apply(&mut self, command: Command) {
        match command {
            // Inputs are nearly all commands, and set nothing off until the step.
            Command::Input { seat, input } => return self.state.push_input(seat, input),
            Command::Join { seat, .. } | Command::Spectate { seat, .. }
                if self.state.seats.get(seat).is_some() => {}
            Command::Join { seat, entrant } => self.join(seat, &entrant),
            Command::Spectate { seat, spectator } => self.spectate(seat, spectator.as_deref()),
            Command::Look { seat, look } => self.state.look(seat, &look),
            Command::Away { seat } => self.set_away(seat, true),
            Command::Resume { seat } => self.set_away(seat, false),
            Command::Leave { seat } => self.leave(seat, None),
            Command::Inspect { seat, on } => self.inspect(seat, on),
            Command::Message { seat, .. }
            | Command::Request { seat, .. }
            | Command::Chat { seat, .. }
            | Command::Party { seat, .. }
            | Command::Interact { seat, .. } => return self.receive(seat, command),
            Command::PartyNews { seat, news } => self.hear_of_party(seat, news),
            Command::Wait { on } => self.state.is_waiting = on,
            Command::CheckSaves => self.check_saves(),
            Command::Notice { code, text } => self.state.send_to_all(&notice(code, text)),
            Command::Answer { ticket, answer } => self.answer(ticket, answer),
            Command::Date(date) => self.state.backend.set_date(date),
            Command::HttpAnswer { ticket, answer } => self.answer_http(ticket, answer),
            Command::Topic(envelope) => self.hear_topic(envelope),
            Command::Tell { seat, envelope } => self.hear_tell(seat, envelope),
            Command::CheckMail { seat } => self.check_mail(seat),
        }
        self.dispatch_events();
        let steps = self.take_steps();
        self.quotas.host.charge(steps);
    }

    /// Runs as many of the players' waiting messages as this tick has room for.
    pub(super) fn work_off_backlog(&mut self) {
        while !self.quotas.players.is_spent()
            && let Some(seat) = self.backlog.next_seat(|seat| !self.is_resting(seat))
            && let Some(queued) = self.backlog.pop(seat)
        {
            let steps = self.deliver(queued);
            self.backlog.charge(seat, steps);
            self.quotas.players.charge(steps);
        }
    }

    /// Runs what a player who is leaving has waiting, so that its last words count.
    pub(super) fn flush_backlog_of(&mut self, seat: SeatId) {
        while !(self.quotas.host.is_overdrawn() || self.is_resting(seat))
            && let Some(queued) = self.backlog.pop(seat)
        {
            let steps = self.deliver(queued);
            self.quotas.host.charge(steps);
        }
    }

    fn receive(&mut self, seat: SeatId, command: Command) {
        if self.backlog.is_empty() && !self.quotas.players.is_spent() && !self.is_resting(seat) {
            let steps = self.deliver(Queued { command, wants_reply: true });
            self.quotas.players.charge(steps);
        } else if self.state.seats.get(seat).is_some() && !self.backlog.push(seat, command) {
            let why = "the game cannot keep up with this client's messages";
            self.state.seats.kicked.insert(seat, Refusal::new(ErrorCode::RateLimited, why));
            self.backlog.remove(seat);
        }
    }

    fn is_resting(&self, seat: SeatId) -> bool {
        self.state.seats.hero_in(seat).is_some_and(|hero| self.state.is_resting(hero))
    }

    /// Gives the script a player's message, and says what that and all that it set off have cost.
    fn deliver(&mut self, Queued { command, wants_reply }: Queued) -> u64 {
        match command {
            Command::Message { seat, name, data } => self.message(seat, &name, &data.to_value()),
            Command::Request { seat, id, name, data } => {
                let request = self.state.open_request(seat, id);
                if !wants_reply {
                    self.state.forget_request(request);
                }
                self.request(seat, request, &name, &data.to_value());
            }
            Command::Chat { seat, text, to } => self.chat(seat, &text, to),
            Command::Interact { seat, target } => self.interact(seat, target),
            Command::Party { seat, request } => self.request_party(seat, request, wants_reply),
            _ => unreachable!("only a player's messages wait"),
        }
        self.dispatch_events();
        self.take_steps()
    }

    fn inspect(&mut self, seat: SeatId, on: bool) {
        let is_allowed = self.state.info.options.allow_inspect;
        if let Some(seat) = self.state.seats.get_mut(seat) {
            seat.is_inspecting = on && is_allowed;
        }
    }

    fn message(&mut self, seat: SeatId, name: &str, data: &Value) {
        if let Some(hero) = self.state.seats.hero_in(seat) {
            let fields =
                [("hero", hero.into()), ("name", name.into()), ("data", ScriptValue::Data(data))];
            self.fire(Hook::Message, name, &fields);
        }
    }

    fn request(&mut self, seat: SeatId, request: u64, name: &str, data: &Value) {
        let Some(hero) = self.state.seats.hero_in(seat) else {
            self.state.reply(request, Err("a spectator cannot make requests".into()));
            return;
        };
        let fields = [
            ("hero", hero.into()),
            ("name", name.into()),
            ("data", ScriptValue::Data(data)),
            ("request", ScriptValue::Number(request as f64)),
        ];
        let response = self.fire(Hook::Request, name, &fields);
        let answer = match response.text("error") {
            Some(error) => Err(short_line(&error)),
            None if response.has_failed => Err("the game's script failed".into()),
            None if response.is_true("defer") => return,
            None if response.had_listeners() => response
                .data("reply")
                .map_err(|why| format!("the game's reply is unfit to send: {why}")),
            None => Err(format!("the game has no request {name:?}")),
        };
        self.state.reply(request, answer);
    }

    fn chat(&mut self, seat: SeatId, text: &str, to: ChatReach) {
        let Some(hero) = self.state.seats.hero_in(seat) else { return };
        if text.is_empty() || !self.state.may_chat(seat, text, to) {
            return;
        }
        let reach = if to == ChatReach::Near { "near" } else { "room" };
        let fields = [("hero", hero.into()), ("text", text.into()), ("to", reach.into())];
        let response = self.fire(Hook::Chat, "", &fields);
        if !response.allows() {
            return;
        }
        let text = if response.had_listeners() { response.text("text") } else { Some(text.into()) };
        let text = short_line(&text.unwrap_or_default());
        if !text.is_empty() {
            self.state.say(seat, &text, to);
        }
    }

    fn answer(&mut self, ticket: u32, answer: Result<StoreAnswer, String>) {
        if self.post.is_reading(ticket) {
            return self.receive_mail(answer);
        }
        let Some(StoreCallback { name, data }) = self.state.take_callback(ticket) else { return };
        if let (Some(mail), Err(error)) = (self.state.backend.outgoing.remove(&ticket), &answer) {
            return self.return_mail(mail, error);
        }
        let (value, scores, error) = match answer {
            Ok(StoreAnswer::Value(value)) => (value, Value::Null, None),
            Ok(StoreAnswer::Scores(scores)) => (Value::Null, json!(scores), None),
            Ok(StoreAnswer::Mail(_)) => return,
            Err(error) => (Value::Null, Value::Null, Some(error)),
        };
        match (name, error) {
            (None, None) => {}
            (None, Some(error)) => self.state.log(&format!("a write to the store failed: {error}")),
            (Some(name), error) => {
                let data = data.to_value();
                let fields = [
                    ("name", name.as_str().into()),
                    ("data", ScriptValue::Kept(&data)),
                    ("value", ScriptValue::Kept(&value)),
                    ("scores", ScriptValue::Data(&scores)),
                    ("error", error.as_deref().into()),
                ];
                self.fire(Hook::Store, &name, &fields);
            }
        }
    }
}
