//! Worlds with so many waking monsters that their ticks are shared among threads.

use std::collections::BTreeSet;

use pincer_protocol::{EventKind, State};
use pincer_sim::pool::Pool;
use pincer_sim::scenario::Playback;

use crate::trace::{Trace, play};

/// Every tactic, route and gait. Goblins fight the others, and blows kill.
const CAST: &str = "
teams.goblins.hostile = ['monsters', 'heroes']
teams.monsters.hostile = ['goblins', 'heroes']
[abilities]
arrow = { shape = 'bolt', range = 9 }
mend = { shape = 'circle', range = 3, affects = 'allies', heal = 5, damage = 0 }
roll = { shape = 'dash', range = 3, knockback = 1 }
[monsters]
grunt = { hearing = 12, health = 15, abilities = ['strike', 'roll'] }
wolf = { tactic = 'pincer', call = 6, hearing = 20 }
archer = { tactic = 'kite', route = 'survey', abilities = ['arrow'], leash = 6 }
slime = { tactic = 'chase', gait = 'hop', wander = 3, health = 20, flee_below = 0.9 }
rook = { tactic = 'sidestep', gait = 'tile', hearing = 12 }
priest = { tactic = 'support', gait = 'four_way', abilities = ['mend'] }
goblin = { team = 'goblins', tactic = 'chase', route = 'direct', health = 15, max_attackers = 2 }
";
const KINDS: [&str; 7] = ["grunt", "wolf", "archer", "slime", "rook", "priest", "goblin"];

/// Ten by ten rooms with mud, lava and grass, among doors that open and shut.
fn battle() -> String {
    let tile = |column: usize, row: usize| match (column % 16, row % 16) {
        (0, 7 | 8) | (7 | 8, 0) => '.',
        (0, _) | (_, 0) => '#',
        (2..=5, 2..=4) => 'm',
        (11..=13, 3..=5) => 'g',
        (12, 12) => 'L',
        _ => '.',
    };
    let list = |item: &dyn Fn(usize) -> String| (1..10).map(item).collect::<Vec<_>>().join(", ");
    let row = |row| (0..160).map(move |column| tile(column, row)).chain(['\n']);
    let grid: String = (0..160).flat_map(row).collect();
    let doors =
        list(&|n| format!("{{ name = 'd{n}', area = [{}, {}, 1, 2] }}", 16 * n, 16 * n + 7));
    let changes = list(&|n| {
        format!(
            "{{ name = 'd{n}', time = 1, open = true }}, {{ name = 'd{n}', time = 3, open = false }}"
        )
    });
    let heroes = list(&|n| {
        let (x, y) = (16 * n, 16 * n + 8);
        format!("{{ at = [{}, {y}], walk = [[{}, {y}]], use = 'strike' }}", x - 6, x + 9)
    });
    let spawns = KINDS.map(|kind| format!("{{ kind = '{kind}', count = 700, respawn = 1 }}"));
    format!(
        "maps.main = {{ legend = {{ m = 'mud', g = 'grass', L = 'lava' }}, grid = '''\n{grid}''' }}\n\
         terrain = {{ mud.speed = 0.4, grass.blocks = ['sight'], lava.effects = [{{ type = 'damage', amount = 9, seconds = 1 }}] }}\n\
         hero.health = 100000\ndoors = [{doors}]\nspawns = [{}]\n\
         scenario = {{ seconds = 5, heroes = [{heroes}], doors = [{changes}] }}\n{CAST}",
        spawns.join(", ")
    )
}

#[test]
fn a_battle_is_the_same_on_any_number_of_threads() {
    let game = pincer_content::parse(&battle()).unwrap_or_else(|error| panic!("{error}"));
    let mut runs = [1, 2, 3, 8].map(|threads| {
        let playback = Playback::new(game.stage.clone(), game.scenario.clone().unwrap(), 1);
        (Pool::new(threads, 1), playback)
    });
    let (mut states, mut deaths) = (BTreeSet::new(), 0);
    while runs.iter_mut().all(|(pool, playback)| {
        pool.attach();
        playback.step()
    }) {
        let alone = runs[0].1.world();
        for world in runs[1..].iter().map(|(_, playback)| playback.world()) {
            assert_eq!(world.state_hash(), alone.state_hash(), "tick {}", world.tick());
            assert_eq!(world.events(), alone.events(), "tick {}", world.tick());
        }
        states.extend(alone.entities().map(|entity| entity.state.name()));
        let events = alone.events().iter();
        deaths += events.filter(|event| matches!(event.kind, EventKind::Death { .. })).count();
    }
    assert_eq!(runs.map(|(pool, _)| pool.helpers_called() > 0), [false, true, true, true]);
    let wanted = [State::Chase, State::Flank, State::Flee, State::Attack, State::Return];
    assert!(
        deaths > 20 && wanted.iter().all(|it| states.contains(it.name())),
        "{deaths} {states:?}"
    );
}

/// Thirty hunters get to a hero through a door, beside a pen of monsters that take no part.
fn hunt(hunter: &str, penned: u32) -> Trace {
    let row = |row| match row {
        7 => format!("{}\n", ".".repeat(90)),
        15 => format!("{}\n", "#".repeat(90)),
        0..15 => format!("{}#{}\n", ".".repeat(12), ".".repeat(77)),
        _ => format!("{}\n", ".".repeat(90)),
    };
    play(&format!(
        "maps.main.grid = '''\n{}'''\nhero.health = 1000000\nteams.herd.hostile = []\n\
         monsters = {{ rat = {{ hearing = 30, {hunter} }}, cow = {{ team = 'herd', radius = 0.2 }} }}\n\
         spawns = [{{ kind = 'rat', area = [1, 1, 10, 13], count = 30 }}, {{ kind = 'cow', area = [0, 20, 90, 70], count = {penned} }}]\n\
         scenario = {{ seconds = 6, heroes = [{{ at = [16.5, 2.5], walk = [[16.5, 12.5]] }}] }}",
        (0..90).map(row).collect::<String>()
    ))
}

/// Each of these has a part of its decision that must wait for a turn.
#[test]
fn monsters_move_in_a_large_world_as_they_do_in_a_small_one() {
    for hunter in ["tactic = 'pincer'", "gait = 'tile'", "tactic = 'evade'"] {
        let pool = Pool::new(2, 1);
        pool.attach();
        let small = hunt(hunter, 1);
        assert_eq!(pool.helpers_called(), 0);
        let large = hunt(hunter, 4000);
        assert!(pool.helpers_called() > 0);
        for rat in small.ids("rat") {
            assert!(small.track(rat) == large.track(rat), "{hunter}: {rat:?}");
        }
    }
}
