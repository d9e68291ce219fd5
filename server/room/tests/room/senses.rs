//! Scripts' calls on monsters' senses, and what an inspection tells of them.

use pincer_room::Command;
use serde_json::{Value, json};

use crate::table::{ADA, BOB, Table, blueprint, entrant};

const GAME: &str = "maps.main.size = [40, 20]\nhero = { at = [5.5, 5.5], health = 10000 }\n\
    monsters.guard = { tactic = 'chase', field_of_view = 90, hearing = 0 }\nitems.coin = {}";

/// A guard stands six tiles from Ada, with its back to her. Each message runs one of `acts`.
fn script(acts: &[&str]) -> String {
    let listen = |(index, act)| {
        format!(
            "pincer.on.message('{index}', function(it) \
             local hero, guard = it.hero, pincer.state.guard {act} end)\n"
        )
    };
    acts.iter().enumerate().map(listen).collect::<String>()
        + "pincer.on.start(function() \
           pincer.state.guard = pincer.spawn('guard', { at = { 11.5, 5.5 } }, { facing = 45 }) end)"
}

fn plan(table: &mut Table) -> Value {
    table.room.apply(Command::Inspect { seat: ADA, on: true });
    let tick = table.room.step(|_| {});
    let text = tick.seat(ADA).unwrap().inspection.as_ref().unwrap();
    serde_json::from_str::<Value>(text).unwrap()["monsters"][0].take()
}

#[test]
fn facing_and_field_of_view_decide_what_it_sees_and_outlive_a_reload() {
    for change in ["facing = 180", "field_of_view = 360"] {
        let script = script(&[&format!("pincer.set(guard, {{ {change} }})")]);
        let mut table = Table::with_ada(GAME, &script);
        table.room.reload(blueprint(&format!("{GAME}\nitems.gem = {{}}"), &script)).unwrap();
        table.run(20);
        let guard = table.seen("guard")[0];
        assert_eq!((guard.target, guard.facing.to_degrees().round()), (None, 45.0));
        table.send(ADA, "0");
        table.run(2);
        assert!(table.seen("guard")[0].target.is_some(), "{change}");
    }
}

#[test]
fn a_noise_draws_those_within_its_radius_and_the_inspection_shows_where() {
    let acts = ["print(pincer.noise(hero, 4), pincer.noise(999, 4), pincer.noise({ 20, 9 }, 12))"];
    let mut table = Table::with_ada(GAME, &script(&acts));
    table.send(ADA, "0");
    assert_eq!(table.printed(), ["0 nil 1"]);
    let plan = plan(&mut table);
    assert_eq!((&plan["activity"], &plan["search"]), (&json!("search"), &json!([20.0, 9.0])));
    assert_eq!((&plan["cone"]["angle"], &plan["cone"]["sight"]), (&json!(90.0), &json!(10.0)));
}

#[test]
fn threat_chooses_the_target() {
    let acts = [
        "print(pincer.threat(guard, hero), pincer.set_threat(guard, hero, 500))",
        "local top = pincer.threats(guard)[1] print(top.entity == hero, top.threat > 400)",
        "print(pincer.set_threat(guard, hero, 9000), pincer.set_threat(guard, guard, 2), pincer.threats(hero))",
    ];
    let mut table = Table::with_ada(GAME, &script(&acts));
    table.join(BOB, entrant("bob"));
    for (seat, act, hunted) in [(ADA, "0", ADA), (ADA, "1", ADA), (BOB, "2", BOB)] {
        table.send(seat, act);
        table.run(6);
        assert_eq!(table.seen("guard")[0].target, Some(table.hero(hunted).id), "{act}");
    }
    assert_eq!(table.printed(), ["0 true", "true true", "true false nil"]);
}

#[test]
fn nonsense_is_refused_by_name() {
    let cases = [
        ("pincer.noise('here', 4)", "argument 1 must be an entity's id, or { x, y }"),
        ("pincer.noise(hero, -1)", "`radius` must be from 0"),
        ("pincer.noise({ 1, 1 }, 1, { map = 'moon' })", "there is no map in this mode called"),
        ("pincer.set(guard, { field_of_view = 400 })", "`field_of_view` must be from 0 to 360"),
        ("pincer.set(hero, { field_of_view = 90 })", "only a monster has"),
        ("pincer.spawn('coin', {}, { facing = 0 })", "an item has no `facing`"),
    ];
    let mut table = Table::with_ada(GAME, &script(&cases.map(|(act, _)| act)));
    for (index, (_, cause)) in cases.iter().enumerate() {
        table.send(ADA, &index.to_string());
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn a_brain_knows_only_where_it_last_sensed_its_target() {
    let acts = ["pincer.set(guard, { facing = 180 })", "pincer.set(guard, { sight = 0 })"];
    let brain = "pincer.on.think(function(me)
        if me.search then print(me.target.y < 9, me.target.visible, me.search[2] == me.target.y) end
        return { keep = 6 } end)";
    let mut table = Table::with_ada(GAME, &(script(&acts) + brain));
    table.send(ADA, "0");
    table.run(10);
    table.send(ADA, "1");
    table.walk(ADA, [0.0, 1.0], 50);
    let printed = table.printed();
    assert!(printed.len() > 3 && printed.iter().all(|it| it == "true false true"), "{printed:?}");
    let [x, y] = table.seen("guard")[0].at.to_tiles();
    assert!(x < 9.0 && y < 11.0 && table.hero(ADA).at.to_tiles()[1] > 14.0, "{x}, {y}");
}

#[test]
fn an_inspection_names_a_patrol_and_a_brains_movement() {
    let game = format!("{GAME}\nspawns = [{{ kind = 'guard', at = [9, 9] }}]")
        .replace("hearing = 0", "hearing = 0, patrol = [[9, 9], [19, 9]]");
    let brain = "pincer.on.think(function(me) return { hold = me.time > 1 } end)";
    let mut table = Table::with_ada(&game, brain);
    for activity in ["patrol", "hold"] {
        (0..15).for_each(|_| drop(table.room.step(|_| {})));
        let plan = plan(&mut table);
        assert_eq!((&plan["state"], &plan["activity"]), (&json!("idle"), &json!(activity)));
    }
}

#[test]
fn under_fog_an_inspection_has_a_guards_cone_but_not_its_route() {
    let game = format!("{GAME}\nrooms.fog = true")
        .replace("hearing = 0", "hearing = 0, patrol = [[11.5, 5.5], [14, 9]]");
    let mut table = Table::with_ada(&game, &script(&[]));
    table.run(3);
    let plan = plan(&mut table);
    assert_eq!((&plan["activity"], &plan["route"]), (&json!("patrol"), &json!([])));
    assert_eq!(plan["cone"]["angle"], 90.0);
}
