//! Leaving and joining again neither heals nor revives, and loses no class or position.

use pincer_protocol::State;
use pincer_room::{Character, Command, Entrant};

use crate::table::{ADA, BOB, FIELD, Table, blueprint, entrant};

const HURT: &str = r#"pincer.on.message(function(it)
    if it.name == "party" then pincer.send_party({ it.hero }, "default") end
    pincer.damage(it.hero, tonumber(it.name) or 0)
end)"#;

fn returning(saved: &Character) -> Entrant {
    Entrant { saved: Some(saved.clone()), ..entrant("ada") }
}

fn rejoin(table: &mut Table) {
    let saved = table.leave(ADA);
    table.join(ADA, returning(&saved));
}

#[test]
fn a_hero_comes_back_as_hurt_as_it_left_whatever_its_class_or_the_script_sets() {
    let game = format!("{FIELD}classes.ogre.health = 1000");
    let mut table = Table::with_ada(&game, HURT);
    table.send(ADA, "30");
    rejoin(&mut table);
    assert_eq!(table.hero(ADA).health, 70);

    let saved = table.leave(ADA);
    table.join(ADA, Entrant { class: Some("ogre".into()), ..returning(&saved) });
    assert_eq!(table.hero(ADA).health, 700);
    table.leave(ADA);
    table.join(ADA, Entrant { slot: 1, ..entrant("ada") });
    table.join(BOB, entrant("bob"));
    assert_eq!([ADA, BOB].map(|seat| table.hero(seat).health), [100; 2]);

    let boost =
        "pincer.on.join(function(it) pincer.set(it.hero, { max_health = 200, health = 200 }) end)";
    let mut table = Table::with_ada(FIELD, &format!("{HURT} {boost}"));
    table.send(ADA, "50");
    rejoin(&mut table);
    assert_eq!(table.hero(ADA).health, 150);
}

#[test]
fn a_dead_hero_comes_back_dead_until_its_time_or_the_script_revives_it() {
    let revive = "pincer.on.join(function(it) pincer.revive(it.hero) end)";
    for (respawn, script, rises_after) in
        [("false", "", None), ("2", "", Some(38)), ("false", revive, Some(0))]
    {
        let game = format!("{FIELD}hero.respawn = {respawn}");
        let mut table = Table::with_ada(&game, &format!("{HURT} {script}"));
        table.send(ADA, "100");
        rejoin(&mut table);
        let rises = (0..100).find(|_| {
            let is_up = table.hero(ADA).state != State::Dead;
            table.run(1);
            is_up
        });
        assert!(
            rises.map(|it| it / 4) == rises_after.map(|it: u32| it / 4),
            "{respawn}: {rises:?}"
        );
    }
}

#[test]
fn poison_and_cooldowns_outlast_a_rejoin() {
    let game = format!(
        "{FIELD}abilities.strike.cooldown = 60
         abilities.sting = {{ damage = 0, effects = [{{ type = 'damage', amount = 40, seconds = 4 }}] }}
         spawns = [{{ kind = 'dummy', at = [6.5, 5.5] }}]"
    );
    let script = r#"pincer.on.message(function(it)
        pincer.use(pincer.find({ kind = "dummy" })[1], "sting", { target = it.hero })
    end)"#;
    let mut table = Table::with_ada(&game, script);
    table.strike(ADA);
    let health = table.seen("dummy")[0].health;
    table.send(ADA, "sting");
    table.run(20);
    let saved = table.leave(ADA);
    table.run(200);
    table.join(ADA, returning(&saved));
    table.strike(ADA);
    table.run(100);
    assert_eq!((table.hero(ADA).health, table.seen("dummy")[0].health), (60, health));
}

#[test]
fn a_hero_that_the_script_sent_on_comes_back_fresh() {
    let mut table = Table::with_ada(FIELD, HURT);
    table.send(ADA, "30");
    table.send(ADA, "party");
    rejoin(&mut table);
    assert_eq!(table.hero(ADA).health, 100);
}

fn version(class: &str, map: &str) -> String {
    format!(
        "maps.{map}.size = [40, 20]\nhero = {{ at = [5.5, 5.5], keep_position = true }}\nclasses.{class} = {{}}"
    )
}

/// Plays a character in one version, and returns where it began and how it was saved.
fn visit(game: &str, saved: &Character) -> (f64, Character) {
    let mut table = Table::new(game, "");
    table.join(ADA, returning(saved));
    let x = table.hero(ADA).at.to_tiles()[0];
    table.walk(ADA, [1.0, 0.0], 4);
    (x, table.leave(ADA))
}

#[test]
fn a_class_or_a_map_that_a_version_lacks_is_kept_for_one_that_has_it() {
    let (class, map, data) = (Some("mage".into()), "cave".into(), "{}".into());
    let first = Character { class, map, at: [20.5, 9.5], data, ..Character::default() };
    for (renamed, start) in [(version("witch", "cave"), 20.5), (version("mage", "den"), 5.5)] {
        let (x, saved) = visit(&renamed, &first);
        let (next_x, saved) = visit(&renamed, &saved);
        assert_eq!((x, next_x), (start, start + 1.0), "positions are saved meanwhile too");
        assert_eq!((&saved.class, &saved.map, saved.at), (&first.class, &first.map, first.at));

        let (x, saved) = visit(&version("mage", "cave"), &saved);
        assert_eq!((x, saved.class.as_deref(), saved.at), (20.5, Some("mage"), [21.5, 9.5]));
        assert_eq!(saved.fallbacks, []);
    }

    let mut table = Table::new(&version("witch", "cave"), "");
    table.join(ADA, Entrant { class: Some("witch".into()), ..returning(&first) });
    assert_eq!(table.leave(ADA).class.as_deref(), Some("witch"));
}

#[test]
fn likewise_when_the_room_is_reloaded_round_the_hero() {
    let mut table = Table::new(&version("mage", "cave"), "");
    table.join(ADA, Entrant { class: Some("mage".into()), ..entrant("ada") });
    table.walk(ADA, [1.0, 0.0], 20);
    let (before, kind) = (table.room.characters().remove(0).1, table.hero(ADA).kind);
    for game in [version("witch", "den"), version("mage", "cave")] {
        table.room.reload(blueprint(&game, "")).unwrap();
        table.apply(Command::CheckSaves);
        let saved = table.room.characters().remove(0).1;
        assert_eq!(Character { fallbacks: Vec::new(), ..saved }, before);
    }
    assert_eq!((table.hero(ADA).kind, table.hero(ADA).at.to_tiles()), (kind, before.at));
}
