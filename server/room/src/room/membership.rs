//! Players coming and going.

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};

use super::Room;
use crate::script::{Hook, Response, ScriptValue};
use crate::state::{Access, NO_DATA, short_line};
use crate::{Entrant, Output, SeatId, Spectator};

impl Room {
    pub(super) fn join(&mut self, seat: SeatId, entrant: &Entrant) {
        let place = self.state.outputs.len();
        let output = match self.admit(seat, entrant) {
            Ok(hero) => {
                self.check_mail(seat);
                Output::Joined { seat, hero }
            }
            Err(refusal) => {
                self.vacate(seat);
                Output::Gone { seat, character: None, why: Some(refusal) }
            }
        };
        // Before whatever the hook has asked for, which may be to send the hero on.
        let outputs = &mut self.state.outputs;
        outputs.insert(place.min(outputs.len()), output);
    }

    pub(super) fn spectate(&mut self, seat: SeatId, spectator: Option<&Spectator>) {
        match self.admit_spectator(spectator) {
            Ok(access) => self.state.seat_spectator(seat, access),
            Err(why) => {
                self.state.outputs.push(Output::Gone { seat, character: None, why: Some(why) })
            }
        }
    }

    pub(super) fn set_away(&mut self, id: SeatId, is_away: bool) {
        let Some(seat) = self.state.seats.get_mut(id) else { return };
        let has_changed = std::mem::replace(&mut seat.is_away, is_away) != is_away;
        (seat.shown, seat.is_inspecting, seat.awaits_resume) = (None, false, false);
        let (map, hero) = (seat.map, seat.hero());
        self.state.forget_requests(id);
        self.backlog.forget_replies(id);
        let Some(hero) = hero else { return };
        self.state.world(map).restart_inputs(hero);
        if has_changed {
            self.fire_for_hero(if is_away { Hook::Away } else { Hook::Resume }, hero);
        }
    }

    pub(super) fn leave(&mut self, seat: SeatId, why: Option<Refusal>) {
        if self.state.seats.get(seat).is_none() {
            return;
        }
        if let Some(hero) = self.state.seats.hero_in(seat) {
            self.flush_backlog_of(seat);
            self.state.set_parting(true);
            self.fire_for_hero(Hook::Leave, hero);
            self.state.set_parting(false);
            self.note_save(hero);
            self.state.note_combat_state(seat);
        }
        let character = self.state.character(seat);
        self.vacate(seat);
        self.state.outputs.push(Output::Gone { seat, character, why });
    }

    /// Empties the seats that the script has kicked or closed the room on. It is called after a
    /// tick has been encoded, so that they get the script's last words.
    pub(super) fn send_away(&mut self) {
        while let Some((seat, why)) = self.state.seats.kicked.pop_first() {
            self.leave(seat, Some(why));
            self.dispatch_events();
        }
        let is_due = self.state.tick >= self.state.seats.party_leaves_by || self.hero_count() == 0;
        let Some(why) = self.closure().filter(|_| is_due) else { return };
        for seat in Vec::from_iter(self.state.seats.iter().map(|(seat, _)| seat)) {
            self.leave(seat, Some(why.clone()));
            self.dispatch_events();
        }
    }

    fn admit(&mut self, seat: SeatId, entrant: &Entrant) -> Result<EntityId, Refusal> {
        if let Some(why) = self.closure() {
            return Err(why);
        }
        let hero = self.state.seat_player(seat, entrant)?;
        if let Some(script) = &mut self.script {
            let data = entrant.saved.as_ref().map_or(NO_DATA, |saved| &saved.data);
            script.open_save(hero, data).map_err(|why| {
                let why = format!("the character cannot be read: {why}");
                Refusal::new(ErrorCode::SaveUnavailable, why)
            })?;
        }
        self.state.restore_combat_state(seat, false);
        let class = self.state.maps.find(hero).and_then(|(_, it)| self.state.class_of(it.kind));
        let class = class.map(String::from);
        let fields = [
            ("hero", hero.into()),
            ("name", entrant.name.as_str().into()),
            ("class", class.as_deref().into()),
            ("data", ScriptValue::Data(&entrant.data)),
            ("new", entrant.saved.is_none().into()),
        ];
        let response = self.fire(Hook::Join, "", &fields);
        // Again, since a script often sets a hero's health here, along with its other stats.
        self.state.restore_combat_state(seat, true);
        refusal(&response, "join", self.state.last_error.as_deref()).map_or(Ok(hero), Err)
    }

    fn admit_spectator(&mut self, spectator: Option<&Spectator>) -> Result<Access, Refusal> {
        if let Some(why) = self.closure() {
            return Err(why);
        }
        let Some(spectator) = spectator else { return Ok(Access::All) };
        let fields = [
            ("player", spectator.player.as_str().into()),
            ("name", spectator.name.as_str().into()),
            ("guest", spectator.is_guest.into()),
            ("claims", ScriptValue::Data(&spectator.claims)),
            ("data", ScriptValue::Data(&spectator.data)),
        ];
        let response = self.fire(Hook::Spectate, "", &fields);
        if let Some(why) = refusal(&response, "spectator", None) {
            return Err(why);
        }
        Ok(match response.text("sees") {
            None => Access::Public,
            Some(all) if all == "all" => Access::All,
            Some(team) => {
                if let Err(why) = self.state.team_named(&team) {
                    self.state.report(&format!("`sees` must be \"all\" or a team: {why}"));
                }
                Access::Team(team)
            }
        })
    }

    fn closure(&self) -> Option<Refusal> {
        self.state.closing.as_ref().map(|why| Refusal::new(ErrorCode::RoomClosed, why))
    }

    fn vacate(&mut self, seat: SeatId) {
        if let (Some(script), Some(hero)) = (&mut self.script, self.state.seats.hero_in(seat)) {
            script.close_save(hero);
        }
        self.backlog.remove(seat);
        self.state.parties.remove(&seat);
        self.post.forget(seat);
        self.state.unseat(seat);
    }
}

/// Why a hook has turned a join or a spectator away, if it has.
fn refusal(response: &Response, what: &str, error: Option<&str>) -> Option<Refusal> {
    let why = match (response.text("refuse"), error) {
        (Some(why), _) => short_line(&why),
        _ if response.is_true("refuse") => format!("The game refused this {what}."),
        _ if !response.has_failed => return None,
        (None, Some(error)) => format!("The game's script failed. {error}"),
        (None, None) => "The game's script failed.".into(),
    };
    Some(Refusal::new(ErrorCode::Refused, why))
}
