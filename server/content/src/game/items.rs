//! `[items.NAME]`.

use pincer_sim::rules::{ItemRules, Kind, Role};

use super::kinds::radius;
use super::teams;
use super::units::amount_or;
use crate::Clock;
use crate::reader::Table;

pub(super) fn read(name: &str, table: &mut Table<'_>, clock: Clock) -> Kind {
    let pickup = table.get("pickup", "Whether a hero takes it by walking onto it, or by asking.");
    let ways = [("touch", true), ("interact", false)];
    let lifetime = table.get("lifetime", "Seconds that it lies, or false for until it is taken.");
    let item = ItemRules {
        heal: amount_or(table.get("heal", "Health that it gives the hero who takes it."), 0),
        lifetime: clock.delay_or(lifetime, None).map(|ticks| ticks.max(1)),
        by_touch: pickup.choice("way to pick up", &ways, Some("touch")).unwrap_or_default(),
    };
    Kind {
        name: name.into(),
        team: teams::HEROES,
        crosses: Default::default(),
        step: 0,
        radius: radius(table, 0.3),
        health: 1,
        mana: 0,
        mana_regen: 0,
        abilities: Vec::new(),
        max_attackers: None,
        drops: Vec::new(),
        role: Role::Item(item),
    }
}
