//! Test vectors for the JavaScript codec.

use std::collections::BTreeMap;

use pincer_protocol::*;
use serde_json::{Value, json};

use crate::bytes::{BAD, EXAMPLE, FROM_THE_FUTURE};
use crate::messages::from_json;
use crate::replication::Client;
use crate::toy::{ABILITIES, EFFECTS, KINDS, Seen, TICK_RATE, Toy};
use crate::{generated, hex, unhex};

const ABOUT: &str = "Generated: UPDATE_VECTORS=1 cargo test -p pincer-protocol. Apply each \
    session's frames in order to a new replica, and compare after each. Values are as in a JSON \
    snapshot, in tiles and degrees, and exact. Entities, bolts and areas are by rising id, \
    doors by column and then row, and events in the frame's order. `own` is the own hero in units, and \
    `room` and `own_details` are the two private objects. `checked` says that the frame has a \
    checksum. A new replica of a 16x8 map must refuse each frame in `bad`.";

#[test]
fn the_sdks_snapshot_vectors_are_current() {
    generated::check("web/test/vectors/snapshots.json", &vectors());
}

#[test]
fn the_vectors_show_every_record() {
    let vectors = vectors();
    let events = ["attack", "hit", "hurt", "heal", "death", "bolt_end", "pickup"];
    let others = [
        r#""by":null"#,
        r#""ability":null"#,
        r#""class":"mage""#,
        r#""channel"]"#,
        r#""left":null"#,
        r#""follows":true"#,
        r#""paces":[["#,
        r#""max":9"#,
        r#""name":"Rex""#,
        r#""team":"#,
        r#""max_health":"#,
        r#""rush":{"#,
        r#""room":{"fields""#,
        r#""paused":true"#,
        r#""own_details":{"fields""#,
        r#""own_details":{"abilities""#,
        r#""open":false"#,
        r#""velocity":"#,
    ];
    let events = events.map(|name| format!(r#""type":"{name}""#));
    for text in events.iter().map(String::as_str).chain(others) {
        assert!(vectors.contains(text), "no vector has {text}");
    }
}

/// One frame or input to a line, so that a change can be read.
fn vectors() -> String {
    let sessions = [
        session("the worked example", [8, 8], EXAMPLE.map(unhex)),
        session("unknown fields and records", [8, 8], FROM_THE_FUTURE.map(unhex)),
        session("a moving view with skipped ticks", [36, 28], play(1, [36, 28], 14, 0, 60)),
        session("a crowd, past tick 65,536", [12, 9], play(2, [12, 9], 30, 65_530, 10)),
        session("ids and ticks past 2^31", [20, 8], play(3, [20, 8], 4, 1 << 31, 20)),
    ];
    let inputs = [
        r#"{"type":"input","seq":1,"move":[1,0]}"#,
        r#"{"type":"input","seq":2,"move":[0,0],"aim":270}"#,
        r#"{"type":"input","seq":3,"move":[-0.5,0.25],"use":"strike","at":[-1.5,300.25]}"#,
        r#"{"type":"input","seq":65536,"move":[0,-1],"use":"arrow","target":70000}"#,
        r#"{"type":"input","seq":4294967295,"move":[0,0],"buttons":4294967295,"seen":0}"#,
    ]
    .map(|text| {
        format!(r#"{{"input":{text},"hex":"{}"}}"#, hex(&from_json(text).unwrap().to_binary()))
    });
    let bad =
        BAD.map(|(frame, cause)| json!({"cause": cause, "hex": hex(&unhex(frame))}).to_string());
    let members = [
        format!(r#""about":{}"#, json!(ABOUT)),
        format!(r#""tick_rate":{TICK_RATE}"#),
        format!(r#""kinds":{}"#, json!(KINDS.map(kind))),
        format!(r#""abilities":{}"#, json!(ABILITIES)),
        format!(r#""effects":{}"#, json!(EFFECTS)),
        format!(r#""sessions":{}"#, lines(&sessions)),
        format!(r#""inputs":{}"#, lines(&inputs)),
        format!(r#""bad":{}"#, lines(&bad)),
    ];
    format!("{{\n{}\n}}\n", members.join(",\n"))
}

/// As in a welcome.
fn kind(label: json::KindLabel<'_>) -> BTreeMap<&str, &str> {
    let members = [("name", Some(label.name)), ("class", label.class), ("item", label.item)];
    members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

pub(crate) fn lines(items: &[String]) -> String {
    format!("[\n{}\n]", items.join(",\n"))
}

fn play(seed: u64, size: [i32; 2], count: usize, start: u32, ticks: u32) -> Vec<Vec<u8>> {
    let mut toy = Toy::new(seed, size, 7 * TILE, count, start);
    let centre = toy.point();
    let mut client = Client::new(&toy.grid, centre);
    let mut frames = Vec::new();
    for _ in 0..ticks {
        toy.step();
        client.wander(&mut toy);
        let frame = toy.encode(&[client.centre]);
        if !toy.one_in(12) {
            client.receive(&frame);
            assert_eq!(Seen::of(&client.replica), toy.view(client.centre));
            frames.push(client.message.clone());
        }
    }
    frames
}

fn session(name: &str, size: [i32; 2], frames: impl IntoIterator<Item = Vec<u8>>) -> String {
    let [width, height] = size;
    let mut replica = Replica::new(Grid::new(width, height).unwrap());
    let frames = lines(&Vec::from_iter(frames.into_iter().map(|frame| {
        replica.apply(&frame).unwrap();
        after(&frame, &replica).to_string()
    })));
    format!(r#"{{"name":"{name}","width":{width},"height":{height},"frames":{frames}}}"#)
}

/// A trace line gives the shape, and the numbers that it rounds are put back exactly.
fn after(frame: &[u8], replica: &Replica) -> Value {
    let (view, tick, mut line) = (Seen::of(replica), replica.tick(), String::new());
    let shown = json::TraceLine {
        tick,
        entities: view.entities.iter().map(|(entity, _)| *entity).collect(),
        statuses: view.statuses.clone(),
        events: &view.events,
        bolts: view.bolts.clone(),
        doors: view.doors.clone(),
        areas: view.areas.clone(),
    };
    crate::toy::writer().trace_line(&mut line, shown);
    let mut json: Value = serde_json::from_str(&line).unwrap();
    let place =
        |json: &mut Value, at: Vec2| [json["x"], json["y"]] = at.to_tiles().map(Value::from);
    for (index, (entity, name)) in view.entities.iter().enumerate() {
        let json = &mut json["entities"][index];
        place(json, entity.at);
        (json["z"], json["facing"]) =
            (json!(to_tiles(entity.z)), json!(entity.facing.to_degrees()));
        if let Some(name) = name {
            json["name"] = json!(name);
        }
        if let Value::Object(details) = json!(view.details.get(&entity.id)) {
            json.as_object_mut().unwrap().extend(details);
        }
    }
    for (index, event) in view.events.iter().enumerate() {
        place(&mut json["events"][index], event.at);
        if let EventKind::Attack { aim, .. } = event.kind {
            json["events"][index]["aim"] = json!(aim.to_degrees());
        }
    }
    for (index, bolt) in view.bolts.iter().enumerate() {
        place(&mut json["bolts"][index], bolt.at(tick));
        json["bolts"][index]["velocity"] = json!((bolt.step * TICK_RATE as i32).to_tiles());
    }
    for (index, area) in view.areas.iter().enumerate() {
        let json = &mut json["areas"][index];
        place(json, area.at);
        [json["aim"], json["reach"], json["width"]] =
            [area.aim.to_degrees(), to_tiles(area.reach), to_tiles(area.width)].map(Value::from);
    }
    for list in ["bolts", "doors", "areas"] {
        json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
    }
    json["own"] = json!(replica.own_hero().map(|own| {
        let movement::Motion { at, bound_for, .. } = own.motion;
        let rush = own.rush.map(|it| json!({"left": [it.left.x, it.left.y], "ticks": it.ticks}));
        let Mana { amount, since, max, regen, .. } = own.mana;
        let Outlook { stun_ends, channel_ends, paces, .. } = own.outlook;
        let paces = paces.iter().filter(|it| it.from > 0).map(|it| json!([it.from, it.step]));
        json!({
            "mana": {"amount": amount, "since": since, "max": max, "regen": regen},
            "stun_ends": stun_ends, "channel_ends": channel_ends, "paces": Vec::from_iter(paces),
            "x": at.x, "y": at.y, "step": own.step, "bound_for": bound_for.map(|to| [to.x, to.y]),
            "rush": rush, "ready_at": own.ready_at,
        })
    }));
    (json["room"], json["own_details"]) = (json!(replica.room()), json!(replica.own_details()));
    (json["hex"], json["ack"]) = (json!(hex(frame)), json!(replica.ack()));
    json["checked"] = json!(replica.is_verified());
    // Another crate's choice of features can make `serde_json` keep keys in the order given.
    json.sort_all_objects();
    json
}
