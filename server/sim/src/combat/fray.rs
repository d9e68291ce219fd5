//! All that casts and areas read and change in a round of hits.

use pincer_protocol::Area;

use super::Hit;
use super::blow::Blow;
use super::bolt::Bolts;
use super::lag_compensation::History;
use crate::bodies::Bodies;
use crate::events::EventQueue;
use crate::ids::Ids;
use crate::rules::Rules;
use crate::world_view::TickContext;

pub(super) struct Fray<'a> {
    pub(super) context: TickContext<'a>,
    pub(super) bodies: &'a mut Bodies,
    pub(super) ids: &'a Ids,
    pub(super) bolts: &'a mut Bolts,
    pub(super) history: &'a History,
    pub(super) hits: &'a mut Vec<Hit>,
    pub(super) events: &'a mut EventQueue,
    /// Blows that leave their users, and land before the round is over.
    pub(super) landings: &'a mut Vec<Blow>,
    /// This tick's lines that start at their users.
    pub(super) beams: &'a mut Vec<Area>,
}

impl<'a> Fray<'a> {
    pub(super) fn rules(&self) -> &'a Rules {
        self.context.stage.rules()
    }

    pub(super) fn shoot(&mut self, blow: &Blow) {
        self.bolts.shoot(blow, self.ids, self.rules(), self.context.tick);
    }

    /// Sets off a blow's `on_end`: at the far end of a line, and at the middle of anything else.
    #[inline]
    pub(super) fn end(&mut self, blow: &Blow) {
        if blow.ability(self.rules()).on_end.is_some() {
            let at = blow.footprint(&self.context.with(self.bodies)).end();
            self.landings.extend(blow.sequel(at, self.bodies, self.rules()));
        }
    }
}
