//! The text of traces and JSON snapshots.

use pincer_protocol::encode::{Encoder, Texts, View, Viewer};
use pincer_protocol::json::TraceLine;
use pincer_protocol::*;

use crate::toy::{COIN, entity, writer};

#[test]
fn a_plain_trace_line() {
    let mut grunt = entity(7, 1, 3.5, 2.25);
    (grunt.facing, grunt.state) = (Angle::from_degrees(90.0), State::Chase);
    (grunt.health, grunt.target) = (30, Some(EntityId(1)));
    let hit = EventKind::Hit { by: grunt.id, target: EntityId(1), damage: 5, ability: 0 };
    let (hero, events) = (entity(1, 0, 4.0, 0.05), [Event::new(Vec2::new(4 * TILE, 1), hit)]);
    let mut line = String::new();
    let (entities, events) = (vec![grunt, hero], &events[..]);
    writer().trace_line(&mut line, TraceLine { tick: 41, entities, events, ..Default::default() });
    let expected = concat!(
        r#"{"tick":41,"entities":["#,
        r#"{"id":1,"kind":"hero","x":4,"y":0.05,"z":0,"facing":0,"state":"idle","health":0,"#,
        r#""target":null},{"id":7,"kind":"grunt","x":3.5,"y":2.25,"z":0,"facing":90,"#,
        r#""state":"chase","health":30,"target":1}],"events":[{"type":"hit","by":7,"target":1,"#,
        r#""damage":5,"ability":"strike","x":4,"y":0.0002}]}"#,
        "\n"
    );
    assert_eq!(line, expected);
}

#[test]
fn a_snapshot_with_all_that_is_optional() {
    let mut hero = entity(1, 0, 1.0, 2.0);
    (hero.ability, hero.effects, hero.facing) = (Some(1), Effects(5), Angle(u16::MAX));
    let mut bolt = Bolt::default();
    (bolt.id, bolt.by, bolt.ability, bolt.launched, bolt.ticks) = (EntityId(9), hero.id, 1, 3, 8);
    (bolt.from, bolt.step) = (hero.at, Vec2::from_tiles(0.5, -0.125));
    let door = DoorTile::new(Tile::new(4, 5), false);

    let mut encoder = Encoder::new(&Grid::new(20, 20).unwrap(), 16 * TILE, writer());
    let frame = encoder
        .begin(5, [View::Around(hero.at)])
        .names(Texts::from_iter([(hero.id, "a\"b")]))
        .finish([hero], &[], [bolt], [door]);
    let mut text = String::new();
    frame
        .write_json(&Viewer { ack: 2, own: None, ..Viewer::new(View::Around(hero.at)) }, &mut text)
        .unwrap();
    let lists = concat!(
        r#""events":[],"bolts":[{"id":9,"by":1,"ability":"arrow","x":2,"y":1.75,"#,
        r#""velocity":[10,-2.5]}],"doors":[{"column":4,"row":5,"open":false}]}"#,
    );
    let start = concat!(
        r#"{"type":"snapshot","tick":5,"ack":2,"entities":[{"id":1,"kind":"hero","x":1,"y":2,"#,
        r#""z":0,"facing":359.99,"state":"idle","health":0,"target":null,"name":"a\"b","#,
        r#""ability":"arrow","effects":["slow","heal"]}],"#,
    );
    assert_eq!(text, format!("{start}{lists}"));

    text.clear();
    let (bolts, doors) = (vec![bolt], vec![door]);
    writer().trace_line(&mut text, TraceLine { tick: 5, bolts, doors, ..Default::default() });
    assert_eq!(text, format!("{{\"tick\":5,\"entities\":[],{lists}\n"));
}

#[test]
fn a_snapshot_with_all_that_a_script_can_add() {
    let (mage, coin) = (entity(1, 3, 1.0, 2.0), entity(2, COIN, 1.0, 2.0));
    let events = [
        EventKind::Hurt { by: None, target: mage.id, damage: 5, ability: None },
        EventKind::Pickup { by: mage.id, target: EntityId(3), kind: COIN },
    ];
    let events = events.map(|kind| Event::new(mage.at, kind));
    let details = [(coin.id, "{}"), (mage.id, r#"{"team":"red","fields":{"a":1}}"#)];
    let mut viewer = Viewer::default();
    (viewer.room, viewer.own_details) =
        (Some(r#"{"paused":true}"#.into()), Some(r#"{"fields":{"b":2}}"#.into()));

    let mut encoder = Encoder::new(&Grid::new(8, 8).unwrap(), TILE, writer());
    let tick = encoder.begin(5, [viewer.view]);
    let frame = tick
        .names(Texts::from_iter([(mage.id, "ada")]))
        .details(Texts::from_iter(details))
        .finish([mage, coin], &events, [], []);
    let mut text = String::new();
    frame.write_json(&viewer, &mut text).unwrap();
    let expected = concat!(
        r#"{"type":"snapshot","tick":5,"ack":0,"entities":[{"id":1,"kind":"hero","class":"mage","#,
        r#""x":1,"y":2,"z":0,"facing":0,"state":"idle","health":0,"target":null,"name":"ada","#,
        r#""team":"red","fields":{"a":1}},{"id":2,"kind":"item","item":"coin","x":1,"y":2,"z":0,"#,
        r#""facing":0,"state":"idle","health":0,"target":null}],"events":[{"type":"hurt","#,
        r#""by":null,"target":1,"damage":5,"ability":null,"x":1,"y":2},{"type":"pickup","by":1,"#,
        r#""target":3,"kind":"item","item":"coin","x":1,"y":2}],"bolts":[],"doors":[],"#,
        r#""room":{"paused":true},"own":{"fields":{"b":2}}}"#,
    );
    assert_eq!(text, expected);
}

#[test]
fn a_snapshot_with_an_area_named_effects_and_mana() {
    let mut hero = entity(1, 0, 1.0, 2.0);
    hero.effects = Effects(Effects::HASTE.0 | Effects::CHANNEL.0);
    let statuses = [(1, 3, Status::NEVER), (0, 1, 55)].map(|(effect, stacks, ends)| {
        let mut status = Status::default();
        (status.on, status.effect, status.stacks, status.ends) = (hero.id, effect, stacks, ends);
        status
    });
    let mut area = Area::default();
    (area.id, area.ability, area.at, area.reach) = (EntityId(9), 1, hero.at, 3 * TILE / 2);
    (area.began, area.lands, area.ends) = (25, 45, 105);
    let mut own = OwnHero::default();
    (own.mana.amount, own.mana.since, own.mana.max, own.mana.regen) = (10_000, 20, 25, 2500);
    let viewer = Viewer { own: Some(own), ..Viewer::default() };

    let mut encoder = Encoder::new(&Grid::new(8, 8).unwrap(), TILE, writer());
    let mut tick = encoder.begin(30, [viewer.view]);
    tick.areas([area]);
    tick.statuses(statuses);
    let mut text = String::new();
    tick.finish([hero], &[], [], []).write_json(&viewer, &mut text).unwrap();
    let expected = concat!(
        r#""effects":["haste","channel"],"statuses":[{"name":"swift","stacks":1,"left":1.25},"#,
        r#"{"name":"cursed","stacks":3,"left":null}]}],"events":[],"bolts":[],"doors":[],"#,
        r#""areas":[{"id":9,"by":null,"ability":"arrow","x":1,"y":2,"aim":0,"reach":1.5,"#,
        r#""width":0,"follows":false,"age":0.25,"delay":1,"linger":3}],"#,
        r#""mana":{"amount":11.25,"max":25,"regen":2.5}}"#,
    );
    assert!(text.ends_with(expected), "{text}");
}
