//! What is saved of the heroes, and what happens when a script spoils it.

use pincer_protocol::EntityId;
use pincer_records::Character;

use super::Room;
use crate::limits::MAX_SAVED_BYTES;
use crate::script::{Blame, Hook, SaveFailure};
use crate::state::short_line;
use crate::{Output, SeatId};

/// A save that grows past this is reported, so that its author hears before anything fails.
const LARGE_SAVE_BYTES: usize = MAX_SAVED_BYTES / 4;

impl Room {
    /// Every hero as it is now. Saved together, they cannot hold one item twice.
    ///
    /// It may put out [`Output::Unsaveable`], and then they must not be saved.
    pub fn characters(&mut self) -> Vec<(SeatId, Character)> {
        self.note_saves();
        let seats = self.state.seats.iter();
        seats.filter_map(|(seat, _)| Some((seat, self.state.character(seat)?))).collect()
    }

    /// Finds the changes that the script has made through references that it kept.
    pub(super) fn check_saves(&mut self) {
        self.script.iter_mut().for_each(|script| script.check_saves());
        self.dispatch_events();
    }

    /// Brings each player's JSON up to date with the script's table.
    pub(super) fn note_saves(&mut self) {
        self.check_saves();
        for hero in self.state.seats.heroes().collect::<Vec<_>>() {
            self.note_save(hero);
        }
    }

    pub(super) fn note_save(&mut self, hero: EntityId) {
        let json = self.script.as_mut().and_then(|script| script.serialise_save(hero));
        for failure in self.take_save_failures() {
            self.report_save_failure(&failure);
        }
        let player = self.state.seats.of_hero_mut(hero).and_then(|seat| seat.player_mut());
        let (Some(json), Some(player)) = (json, player) else { return };
        let before = std::mem::replace(&mut player.data, json);
        if before.len() <= LARGE_SAVE_BYTES && player.data.len() > LARGE_SAVE_BYTES {
            let (name, bytes) = (&player.name, player.data.len());
            let warning = format!(
                "the saved table of {name:?} has {bytes} bytes; a call that takes it past \
                 {MAX_SAVED_BYTES} will fail"
            );
            self.state.report(&warning);
        }
    }

    /// For a game that has only now been given a script.
    pub(super) fn open_missing_saves(&mut self) {
        let Some(script) = &mut self.script else { return };
        let players = self.state.seats.iter().filter_map(|(seat, it)| Some((seat, it.player()?)));
        let unreadable: Vec<_> = players
            .filter(|(_, it)| {
                !script.has_save(it.hero) && script.open_save(it.hero, &it.data).is_err()
            })
            .map(|(seat, _)| seat)
            .collect();
        for seat in unreadable {
            self.state.seats.kick(seat, "Your character could not be read.");
        }
    }

    /// Tells the script of each table that has been put back.
    pub(super) fn report_save_failures(&mut self) {
        for failure in self.take_save_failures() {
            self.report_save_failure(&failure);
            if self.state.seats.seat_of(failure.hero).is_some() {
                let fields =
                    [("hero", failure.hero.into()), ("error", failure.cause.as_str().into())];
                self.fire(Hook::SaveFailed, "", &fields);
            }
            // To tell that hook of its own failures would never end.
            for failure in self.take_save_failures() {
                self.report_save_failure(&failure);
            }
        }
    }

    fn take_save_failures(&self) -> Vec<SaveFailure> {
        self.script.as_ref().map(|script| script.take_save_failures()).unwrap_or_default()
    }

    /// A call's own failure has been reported at its line.
    fn report_save_failure(&mut self, failure: &SaveFailure) {
        let outcome = match failure.blame {
            Blame::Call => return,
            Blame::Addition => "It is back as it last was",
            Blame::Exchange => "The room ends, and all in it go back to their last saves",
        };
        let player = self.state.seats.of_hero(failure.hero).and_then(|seat| seat.player());
        let (name, cause) =
            (player.map_or(String::new(), |it| it.name.clone()), short_line(&failure.cause));
        self.state.report(&format!(
            "the saved table of {name:?} was changed through a reference that the script kept, \
             and cannot be saved: {cause}. {outcome}."
        ));
        if failure.blame == Blame::Exchange {
            self.state.outputs.push(Output::Unsaveable);
        }
    }
}
