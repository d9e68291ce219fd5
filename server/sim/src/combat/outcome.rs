//! What a hit does to its target.

use pincer_protocol::{Event, EventKind, Vec2};

use super::affliction::afflict;
use crate::body::{Body, Handle, Rush};
use crate::rules::{AbilityId, Rules};

/// How long a knock-back takes, unless the stagger that comes with it is shorter.
const KNOCKBACK_MS: u32 = 150;

/// A blow or a bolt that has found its target.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) by: Handle,
    pub(super) target: Handle,
    pub(super) ability: AbilityId,
    /// The way that it throws the target.
    pub(super) direction: Vec2,
}

/// Damage that a body will remember.
pub(crate) struct Wound {
    pub(crate) by: Handle,
    pub(crate) target: Handle,
    pub(crate) damage: u32,
}

/// All that came of one tick's fighting.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) events: Vec<Event>,
    pub(crate) wounds: Vec<Wound>,
    pub(crate) deaths: Vec<Handle>,
}

impl Outcome {
    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.wounds.clear();
        self.deaths.clear();
    }

    pub(super) fn land(&mut self, hit: Hit, body: &mut Body, rules: &Rules, tick: u32) {
        let ability = rules.ability(hit.ability);
        let kind = EventKind::Hit {
            by: hit.by.id,
            target: hit.target.id,
            damage: ability.damage,
            ability: hit.ability,
        };
        self.events.push(Event::new(body.at, kind));
        self.wound(body, ability.damage, hit.by);
        if !body.is_alive() {
            return;
        }
        self.heal(body, ability.heal, hit.by, hit.ability, rules);
        for &effect in &ability.effects {
            afflict(body, effect, hit.by, hit.ability, rules, tick);
        }
        // Whoever is thrown reels for as long as it flies.
        let flight = if ability.knockback > 0 { rules.ticks(KNOCKBACK_MS) } else { 0 };
        let stagger = if ability.stagger > 0 { ability.stagger } else { flight };
        if stagger > 0 {
            interrupt(body);
            body.staggered_until = body.staggered_until.max(tick + stagger + 1);
        }
        if flight > 0 {
            body.rush = Some(Rush {
                left: hit.direction.with_length(ability.knockback),
                ticks: flight.min(stagger),
            });
        }
    }

    /// Damage over time.
    pub(super) fn hurt(&mut self, body: &mut Body, damage: u32, by: Handle, ability: AbilityId) {
        if damage > 0 {
            self.events.push(Event::new(
                body.at,
                EventKind::Hurt {
                    by: Some(by.id),
                    target: body.handle.id,
                    damage,
                    ability: Some(ability),
                },
            ));
            self.wound(body, damage, by);
        }
    }

    pub(super) fn heal(
        &mut self,
        body: &mut Body,
        amount: u32,
        by: Handle,
        ability: AbilityId,
        rules: &Rules,
    ) {
        let amount = amount.min(rules.kind(body.kind).health - body.health);
        if amount > 0 {
            body.health += amount;
            self.events.push(Event::new(
                body.at,
                EventKind::Heal {
                    by: Some(by.id),
                    target: body.handle.id,
                    amount,
                    ability: Some(ability),
                },
            ));
        }
    }

    fn wound(&mut self, body: &mut Body, damage: u32, by: Handle) {
        body.health = body.health.saturating_sub(damage);
        self.wounds.push(Wound { by, target: body.handle, damage });
        if !body.is_alive() {
            interrupt(body);
            (body.target, body.z, body.footwork.bound_for) = (None, 0, None);
            self.events.push(Event::new(
                body.at,
                EventKind::Death { by: Some(by.id), target: body.handle.id },
            ));
            self.deaths.push(body.handle);
        }
    }
}

fn interrupt(body: &mut Body) {
    body.interruptions = body.interruptions.wrapping_add(1);
    (body.winding_up, body.rush) = (None, None);
}
