//! Shapes, timing and effects.

use pincer_protocol::{Effects, EventKind, State};

use crate::trace::{HERO, Trace, gap, play, point};

/// A hero at (10.5, 10.5) uses `ability` on posts that stand at these offsets from it.
fn practise(ability: &str, posts: &[(&str, f64, f64)], extra: &str) -> Trace {
    let kinds: String = posts
        .iter()
        .map(|(name, ..)| {
            format!("monsters.{name} = {{ speed = 0, health = 1000, abilities = [] }}\n")
        })
        .collect();
    let spawns: String = posts
        .iter()
        .map(|(name, x, y)| format!("{{ kind = '{name}', at = [{}, {}] }},", 10.5 + x, 10.5 + y))
        .collect();
    play(&format!(
        "maps.main.size = [30, 21]\nhero.abilities = ['it']\nabilities.it = {{ {ability} }}\n{kinds}spawns = [{spawns}]\n{extra}\n\
         scenario = {{ seconds = 4, heroes = [{{ at = [10.5, 10.5], use = 'it' }}] }}"
    ))
}

const WALL_TO_THE_RIGHT: &str = "doors = [{ area = [13, 0, 1, 21] }]";

#[test]
fn each_shape_touches_its_own_ground() {
    let posts =
        [("ahead", 1.0, 0.0), ("behind", -1.1, 0.0), ("below", 0.0, 1.1), ("far", 4.0, 0.0)];
    let hit = |ability| practise(ability, &posts, "").kinds_hit_by(HERO).join(" ");
    assert_eq!(hit("shape = 'arc'"), "ahead");
    assert_eq!(hit("shape = 'arc', angle = 200"), "ahead below");
    assert_eq!(hit("shape = 'circle'"), "ahead behind below");
    assert_eq!(hit("shape = 'box', size = [2, 1]"), "ahead behind");
    assert_eq!(hit("shape = 'bolt', range = 8"), "ahead");
    assert_eq!(hit("shape = 'bolt', range = 8, pierce = 1"), "ahead far");
    assert_eq!(hit("shape = 'bolt', range = 3, pierce = 1"), "ahead");
    assert_eq!(hit("shape = 'bolt', range = 8, count = 3, spread = 180"), "ahead below");
    assert_eq!(hit("shape = 'dash', range = 6, cooldown = 9"), "ahead far");
}

#[test]
fn the_cooldown_runs_from_the_blow() {
    let trace = practise("windup = 0.3, cooldown = 1", &[("post", 1.0, 0.0)], "");
    assert_eq!(trace.hits().iter().map(|hit| hit.tick).collect::<Vec<_>>(), [7, 33, 59]);
    assert_eq!(
        trace.track(HERO)[..30].iter().filter(|hero| hero.state == State::Attack).count(),
        6 + 3
    );
}

#[test]
fn nothing_hits_through_a_wall() {
    for shape in [
        "'arc', range = 5",
        "'circle', range = 5",
        "'box', size = [12, 2]",
        "'bolt', range = 9, speed = 500",
        "'dash', range = 9, speed = 100",
    ] {
        let ability = format!("shape = {shape}");
        assert!(
            practise(&ability, &[("post", 3.9, 0.0)], WALL_TO_THE_RIGHT).hits().is_empty(),
            "{shape}"
        );
        assert!(!practise(&ability, &[("post", 3.9, 0.0)], "").hits().is_empty(), "{shape}");
    }
}

#[test]
fn a_bolt_flies_at_its_speed_and_ends_where_it_is_stopped() {
    let trace = practise(
        "shape = 'bolt', range = 12, speed = 10, windup = 0, cooldown = 9",
        &[("post", 8.0, 0.0)],
        "",
    );
    assert_eq!(trace.hits()[0].tick, 1 + 16);
    let end = trace.frames[17]
        .events
        .iter()
        .find(|event| matches!(event.kind, EventKind::BoltEnd { .. }))
        .unwrap();
    assert!(gap(end.at, point(18.15, 10.5)) < 0.01);
    assert_eq!((trace.frames[16].bolts.len(), trace.frames[17].bolts.len()), (1, 0));
}

#[test]
fn an_active_shape_hits_a_latecomer_once() {
    let run = |active| {
        play(&format!(
            "maps.main.size = [12, 5]\nhero.abilities = ['ward']\nabilities.ward = {{ shape = 'circle', windup = 0, cooldown = 9, active = {active} }}\n\
             monsters.rat = {{ abilities = [] }}\nspawns = [{{ kind = 'rat', at = [5.5, 2.5] }}]\n\
             scenario = {{ seconds = 4, heroes = [{{ at = [1.5, 2.5], use = 'ward' }}] }}"
        ))
    };
    assert_eq!((run(0).hits().len(), run(3).hits().len()), (0, 1));
}

#[test]
fn knock_back_throws_its_distance_or_to_the_wall() {
    let thrown_to = |extra| {
        practise("knockback = 4, cooldown = 9", &[("post", 1.0, 0.0)], extra).track_of("post")[80]
            .at
    };
    assert!(gap(thrown_to(""), point(15.5, 10.5)) < 0.01);
    assert!(gap(thrown_to(WALL_TO_THE_RIGHT), point(12.65, 10.5)) < 0.01);
}

#[test]
fn a_hero_wins_a_clash() {
    let trace = play(
        "maps.main.size = [9, 5]\nhero.abilities = ['sword']\nabilities.sword = { stagger = 0.5, cooldown = 9 }\n\
         monsters.rat = { tactic = 'chase' }\nspawns = [{ kind = 'rat', at = [2.5, 2.5] }]\n\
         scenario = { seconds = 2, heroes = [{ at = [1.5, 2.5], use = 'sword' }] }",
    );
    // Both begin in tick 1. The rat begins again after ten ticks of stagger.
    assert_eq!(
        trace.hits().iter().map(|hit| (hit.tick, hit.by.0)).take(2).collect::<Vec<_>>(),
        [(5, 1), (20, 2)]
    );
}

#[test]
fn effects_over_time_add_up_to_their_amounts() {
    let health_after = |effects: &str| {
        let trace = practise(
            &format!("damage = 50, cooldown = 9, effects = [{effects}]"),
            &[("post", 1.0, 0.0)],
            "",
        );
        let post = trace.track_of("post");
        assert!(post[20].effects != Effects::default() && post[80].effects == Effects::default());
        post[80].health
    };
    assert_eq!(health_after("{ type = 'damage', amount = 13, seconds = 2.2 }"), 937);
    assert_eq!(health_after("{ type = 'heal', amount = 13, seconds = 2.2 }"), 963);
    assert_eq!(health_after("{ type = 'heal', amount = 500, seconds = 2 }"), 1000);
}

#[test]
fn a_slow_wears_off() {
    let trace = play(
        "maps.main.size = [40, 5]\nhero.abilities = ['frost']\n\
         abilities.frost = { range = 30, windup = 0, cooldown = 9, effects = [{ type = 'slow', speed = 0.5, seconds = 2 }] }\n\
         monsters.rat = { hearing = 50 }\nspawns = [{ kind = 'rat', at = [25.5, 2.5] }]\n\
         scenario = { seconds = 4, heroes = [{ at = [1.5, 2.5], use = 'frost' }] }",
    );
    let rat = trace.track_of("rat");
    assert!(
        (gap(rat[10].at, rat[30].at) - 1.5).abs() < 0.02
            && (gap(rat[50].at, rat[70].at) - 3.0).abs() < 0.02
    );
}

#[test]
fn an_automatic_ability_waits_for_a_target() {
    let trace = play(
        "maps.main.size = [20, 5]\nhero.abilities = ['zap']\nabilities.zap = { auto = true, range = 2, damage = 30 }\n\
         monsters.rat = {}\nspawns = [{ kind = 'rat', at = [10.5, 2.5] }]\nscenario = { seconds = 6, heroes = [{ at = [1.5, 2.5] }] }",
    );
    assert_eq!(
        trace
            .events()
            .filter(|(_, event)| matches!(event, EventKind::Attack { by: HERO, .. }))
            .count(),
        1
    );
    assert_eq!(trace.last().len(), 1);
}

#[test]
fn a_monster_dashes_up_to_its_target() {
    let trace = play(
        "maps.main.size = [20, 5]\nabilities.charge = { shape = 'dash', range = 5, cooldown = 9 }\n\
         monsters.boar = { tactic = 'chase', abilities = ['charge'] }\nspawns = [{ kind = 'boar', at = [10.5, 2.5] }]\n\
         scenario = { seconds = 3, heroes = [{ at = [1.5, 2.5] }] }",
    );
    assert_eq!(trace.hits().len(), 1);
    assert_eq!(trace.crowding(0.95), 0.0);

    // It goes at the ability's 12 tiles a second, four times as fast as it walks, and no faster.
    let track = trace.track(trace.ids("boar")[0]);
    let fastest = track.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).max().unwrap();
    let dash = pincer_protocol::to_units(12.0 / 20.0);
    assert!((dash * 3 / 4..=dash).contains(&fastest), "{fastest}");
}

#[test]
fn a_healer_heals_only_the_hurt() {
    let trace = play(
        "maps.main.size = [20, 5]\nabilities.strike.cooldown = 9\nabilities.mend = { shape = 'circle', affects = 'allies', range = 4, heal = 9 }\n\
         monsters.rat = { speed = 0 }\nmonsters.priest = { speed = 0, abilities = ['mend'] }\n\
         spawns = [{ kind = 'rat', at = [2.5, 2.5] }, { kind = 'priest', at = [5.5, 2.5] }]\n\
         scenario = { seconds = 4, heroes = [{ at = [1.5, 2.5], use = 'strike' }] }",
    );
    let heals = trace.events().filter_map(|(_, event)| {
        if let EventKind::Heal { amount, .. } = event { Some(amount) } else { None }
    });
    assert_eq!(heals.collect::<Vec<_>>(), [5]);
    assert_eq!(trace.kinds_hit_by(trace.ids("priest")[0]), ["rat"]);
}
