//! Test vectors for the SDK's prediction of abilities: what a real room made of random inputs.

use pincer_protocol::{Angle, TILE, Vec2};
use serde_json::json;

use crate::table::{ADA, Table};

#[path = "../../../../protocol/tests/suite/generated.rs"]
mod generated;

const ABOUT: &str = "Generated: UPDATE_VECTORS=1 cargo test -p pincer-room prediction. Each tick \
    is the x and y of an input's move in units, the ability that it names, and the snapshot that \
    acks it.";

/// Everything that happens to the hero is its own doing, so all can be foreseen.
const GAME: &str = r#"
    maps.main.size = [24, 8]
    [hero]
    at = [12, 4]
    mana = 30
    mana_regen = 7.3
    abilities = ["shot", "roll", "charge", "sprint", "frenzy", "second_wind", "entrench", "statue",
                 "beam", "storm"]
    [abilities]
    shot = { shape = "bolt", range = 6, cost = 9, windup = 0.15, cooldown = 0.2 }
    roll = { shape = "dash", dodge = true, range = 3, speed = 12, cooldown = 0.8 }
    charge = { shape = "dash", range = 2, speed = 10, windup = 0.1, cooldown = 1, include_self = true, damage = 0, effects = ["swift"] }
    sprint = { affects = "self", effects = ["swift"], cost = 2, windup = 0, cooldown = 0.4 }
    frenzy = { affects = "self", effects = ["frenzied"], windup = 0.1, cooldown = 0.2 }
    second_wind = { affects = "self", effects = ["winded"], windup = 0, cooldown = 0.2 }
    entrench = { affects = "self", effects = ["rooted"], windup = 0.05, cooldown = 2 }
    statue = { affects = "self", effects = ["stone"], windup = 0.1, cooldown = 3 }
    beam = { shape = "line", range = 6, channel = 1, every = 0.2, hold = true, cost = 4, upkeep = 5, windup = 0.1, cooldown = 0.3 }
    storm = { shape = "circle", channel = 0.7, every = 0.25, cost = 6, windup = 0, cooldown = 1 }
    [effects]
    swift = { speed = 1.5, seconds = 0.6 }
    frenzied = { speed = 1.25, seconds = 0.8, stacking = "stack", max_stacks = 3 }
    winded = { speed = 0.5, seconds = 0.4, stacking = "extend", max_stacks = 2 }
    rooted = { root = true, seconds = 0.5 }
    stone = { stun = true, seconds = 0.4 }
"#;

#[test]
fn the_sdks_prediction_vectors_are_current() {
    let mut table = Table::with_ada(GAME, "");
    let mut seed = 1_u32;
    let mut below = |limit: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) % limit
    };
    let welcome = table.client(ADA).welcome.clone();
    let line = |movement: Vec2, name: Option<&String>, snapshot: &[u8]| {
        let hex = String::from_iter(snapshot.iter().map(|byte| format!("{byte:02x}")));
        json!([movement.x, movement.y, name, hex]).to_string()
    };
    let mut ticks = vec![line(Vec2::ZERO, None, &table.client(ADA).snapshot)];
    for _ in 0..150 {
        let speed = if below(6) == 0 { 0 } else { TILE };
        let movement = Angle(below(1 << 16) as u16).offset(speed);
        let name = welcome.kinds[0].abilities.get(below(11) as usize);
        let ability = welcome.abilities.iter().position(|it| Some(&it.name) == name);
        let longest = if name.is_some_and(|name| name == "beam") { 30 } else { 8 };
        for _ in 0..=below(longest) {
            table.queue_input(ADA, |input| {
                (input.movement, input.ability) = (movement, ability.map(|index| index as u16));
            });
            table.run(1);
            ticks.push(line(movement, name, &table.client(ADA).snapshot));
        }
    }
    let mut welcome = json!(welcome);
    welcome.sort_all_objects();
    let (about, ticks) = (json!(ABOUT), ticks.join(",\n"));
    let text =
        format!("{{\n\"about\":{about},\n\"welcome\":{welcome},\n\"ticks\":[\n{ticks}\n]\n}}\n");
    generated::check("../web/test/vectors/prediction.json", &text);
}
