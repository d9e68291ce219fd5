//! Recording a room, reading it back, and simulating it again.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pincer_protocol::message::ServerMessage;
use pincer_protocol::{Angle, Input, Replica, TILE};
use pincer_replay::{Error, Header, HeroFinder, Recorder, Recording, SIGNATURE, Verdict, verify};
use pincer_room::{Blueprint, Command, Entrant, Opening, Options, Room, SeatId};
use serde_json::json;

const TICKS: u32 = 205;
const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [24, 24]
    maps.cave.size = [12, 12]
    hero = { health = 1000, mana = 30, mana_regen = 7, abilities = ["strike", "missile", "ray", "roll"] }
    monsters.wolf = { hearing = 40, abilities = ["strike", "missile", "roll"], mana = 20 }
    abilities.missile = { shape = "bolt", range = 9, homing = 200, cost = 9, on_end = "pool" }
    abilities.ray = { shape = "line", range = 6, channel = 1, every = 0.2, turn = 25, upkeep = 1 }
    abilities.roll = { shape = "dash", range = 2, dodge = true }
    abilities.pool = { shape = "circle", radius = 1, delay = 0.3, linger = 1, effects = ["sore"] }
    effects.sore = { seconds = 2, damage = 5, speed = 0.9, damage_taken = 1.1, stacking = "stack" }
    spawns = [{ kind = "wolf", count = 8, respawn = 1 }]
"#;
const SCRIPT: &str = r#"
    pincer.on.before_hit(function(hit) hit.damage += pincer.random(10) end)
    pincer.on.before_use(function(it) it.cancel = pincer.random() < 0.2 end)
    pincer.on.bolt_end(function(it)
        pincer.land(it.by, "ray", { at = it.at, map = it.map })
        pincer.add_effect(it.by, "sore")
        pincer.hit(it.by, 1)
    end)
    pincer.on.message("cave", function(it) pincer.teleport(it.hero, { map = "cave" }) end)
    pincer.on.message("mark", function(it) pincer.set_field(it.hero, "mark", it.data, "owner") end)
"#;

fn blueprint(game: &str) -> Arc<Blueprint> {
    let game = pincer_content::parse_with(game, &[("main.luau", SCRIPT)]).unwrap();
    Blueprint::new(game.into(), Options::default()).unwrap().into()
}

/// Three heroes fight from tick 31, one goes to the cave, and the game is reloaded. `unrecorded`
/// is given to the room before that tick, behind the recorder's back.
fn record(unrecorded: Option<(u32, Command)>) -> Vec<u8> {
    let opening = Opening { code: "ROOM".into(), seed: 7, ..Opening::default() };
    let mut room = Room::new(blueprint(GAME), opening.clone());
    let mut recorder = Recorder::start(&mut room, &Header { opening, ..Header::default() });
    for number in 1..=TICKS {
        for seat in [1, 2, u64::MAX].map(SeatId) {
            let mut input = Input::new(number, Angle((number * 900) as u16).offset(TILE));
            input.ability = Some(if number == 90 { 999 } else { (number / 7 % 4) as u16 });
            let command = match (number, seat.0) {
                (31, _) => {
                    let entrant = Box::new(Entrant { name: "ada".into(), ..Entrant::default() });
                    Command::Join { seat, entrant }
                }
                (70, 2) => Command::Message { seat, name: "cave".into(), data: json!(null).into() },
                _ => Command::Input { seat, input },
            };
            recorder.note_command(&room, &command);
            room.apply(command);
        }
        if number == 111 {
            room.reload(blueprint(&format!("{GAME}\ntick_rate = 30"))).unwrap();
            recorder.note_game(room.blueprint());
        }
        if let Some((_, command)) = unrecorded.clone().filter(|(tick, _)| *tick == number) {
            room.apply(command);
        }
        let tick = room.step(|_| {});
        recorder.note_tick(&room, &tick);
    }
    recorder.finish();
    let chunks = recorder.take_chunks();
    let encoded = chunks.iter().flat_map(|chunk| chunk.encode().unwrap());
    SIGNATURE.iter().copied().chain(encoded).collect()
}

fn open(bytes: &[u8]) -> Result<Recording<Cursor<&[u8]>>, Error> {
    Recording::open(Cursor::new(bytes))
}

/// Decodes each segment by itself, as a player does after a seek. Gives the heroes seen in each tick.
fn heroes_by_tick(recording: &mut Recording<Cursor<&[u8]>>) -> BTreeMap<u32, usize> {
    let mut heroes = BTreeMap::new();
    for segment in 0..recording.spans().count() {
        let mut replicas = BTreeMap::new();
        for frame in recording.frames(segment).unwrap().unwrap() {
            let replica = replicas.entry(frame.scene).or_insert_with(|| {
                let scene = recording.scene(frame.scene as usize).unwrap().unwrap();
                let Ok(ServerMessage::Welcome(welcome)) = ServerMessage::from_json(&scene) else {
                    panic!()
                };
                Replica::new(welcome.map.grid().unwrap())
            });
            replica.apply(&frame.snapshot).unwrap();
            assert_eq!(replica.tick(), frame.tick);
            *heroes.entry(frame.tick).or_default() +=
                replica.entities().filter(|it| it.kind == 0).count();
        }
    }
    heroes
}

#[test]
fn a_recording_shows_every_hero_in_every_tick_and_verifies() {
    let bytes = record(None);
    let mut recording = open(&bytes).unwrap();
    assert_eq!((&*recording.header().opening.code, recording.is_cut()), ("ROOM", false));
    assert_eq!(heroes_by_tick(&mut recording), (31..=TICKS).map(|tick| (tick, 3)).collect());
    assert_eq!(verify(&mut recording).unwrap(), Verdict::Same { ticks: TICKS });
}

#[test]
fn verifying_names_the_first_tick_that_differs() {
    let message =
        |name: &str| Command::Message { seat: SeatId(1), name: name.into(), data: json!(1).into() };
    // What no frame shows is found by the hash at the end of that second.
    for (name, found) in [("cave", 47), ("mark", 60)] {
        let bytes = record(Some((47, message(name))));
        assert_eq!(verify(&mut open(&bytes).unwrap()).unwrap(), Verdict::Differs { tick: found });
    }
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_and_verifies_up_to_the_cut() {
    let (whole, mut lengths) = (record(None), Vec::new());
    for cut in (whole.len() / 10..whole.len()).step_by(whole.len() / 13) {
        let mut recording = open(&whole[..cut]).unwrap();
        let shown = heroes_by_tick(&mut recording).into_keys().last();
        let Verdict::Same { ticks } = verify(&mut recording).unwrap() else {
            panic!("cut at {cut}")
        };
        assert!(recording.is_cut() && shown.is_none_or(|last| last == ticks));
        lengths.push(ticks);
    }
    assert!(
        lengths.is_sorted() && lengths[0] < 60 && lengths[lengths.len() - 1] > 150,
        "{lengths:?}"
    );

    let zeros_after_a_crash = [&whole[..], &[0; 100]].concat();
    assert!(!open(&zeros_after_a_crash).unwrap().is_cut());
}

#[test]
fn a_file_that_is_damaged_newer_or_something_else_is_refused_by_name() {
    let whole = record(None);
    let changed = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 2;
        open(&bytes).and_then(|mut recording| verify(&mut recording)).unwrap_err().to_string()
    };
    assert_eq!(changed(0), "this is not a Pincer recording");
    assert_eq!(changed(8), "the recording has format 3, and this version reads up to 1");
    assert!(changed(40).starts_with("the recording is damaged at byte 12: "));
    assert!(changed(whole.len() - 60).starts_with("the recording is damaged at byte "));
    assert!(matches!(open(b""), Err(Error::NotARecording)));
}

/// Where each chunk begins, and its type.
fn labels(file: &[u8]) -> Vec<(usize, u8)> {
    let length = |at: usize| u32::from_le_bytes(file[at + 9..at + 13].try_into().unwrap()) as usize;
    let next = |&at: &usize| Some(at + 13 + length(at)).filter(|&next| next < file.len());
    std::iter::successors(Some(SIGNATURE.len()), next).map(|at| (at, file[at])).collect()
}

/// Each frame that can be read, by its tick and its scene's welcome.
fn readable(file: &[u8]) -> BTreeSet<(u32, Vec<u8>)> {
    let (mut recording, mut found) = (open(file).unwrap(), BTreeSet::new());
    let scenes = Vec::from_iter((0..8).map(|number| recording.scene(number).ok().flatten()));
    for segment in 0..recording.spans().count() {
        let frames = recording.frames(segment).unwrap_or_default().into_iter().flatten();
        found.extend(frames.filter_map(|it| Some((it.tick, scenes[it.scene as usize].clone()?))));
    }
    found
}

#[test]
fn damage_to_a_label_or_to_data_costs_only_its_own_second() {
    let whole = record(None);
    let all = readable(&whole);
    let (start, _) = labels(&whole).into_iter().filter(|&(_, kind)| kind == 4).nth(1).unwrap();
    // Its type, its ticks, each byte of its length, zlib's own header, and its data.
    for at in [0, 4, 8, 9, 10, 11, 12, 13, 14, 40] {
        let mut file = whole.clone();
        file[start + at] ^= if at == 0 { 4 } else { 0x55 };
        let left = readable(&file);
        assert!(left.is_subset(&all), "byte {at}");
        assert!(all.difference(&left).all(|(tick, _)| (41..=60).contains(tick)), "byte {at}");
        assert!(matches!(verify(&mut open(&file).unwrap()), Err(Error::Damaged { .. })));
    }
}

#[test]
fn a_scene_that_is_lost_does_not_give_its_number_to_the_next() {
    let mut file = record(None);
    let all = readable(&file);
    let (start, _) = labels(&file).into_iter().filter(|&(_, kind)| kind == 3).nth(1).unwrap();
    file[start..start + 100].fill(0);
    let left = readable(&file);
    // The cave is lost from when a hero enters it until the reload writes it again.
    let lost = all.difference(&left).map(|(tick, _)| *tick);
    assert!(left.is_subset(&all) && lost.eq(70..111));
}

#[test]
fn each_frames_heroes_are_found() {
    let file = record(None);
    let (mut recording, mut finder) = (open(&file).unwrap(), HeroFinder::default());
    let frames = recording.frames(2).unwrap().unwrap();
    let heroes = finder.find(&mut recording, &frames);
    let [before, .., main, cave] = &heroes[..] else { panic!() };
    let (main, cave) = if main.len() > cave.len() { (main, cave) } else { (cave, main) };
    assert_eq!((before.len(), main.len(), cave.len()), (3, 2, 1));
    assert!(before.contains(&cave[0]) && !main.contains(&cave[0]));
}

/// A file of these types of chunk, with their plain bytes.
fn forged(chunks: &[(u8, &[u8])]) -> Vec<u8> {
    let mut file = SIGNATURE.to_vec();
    for &(kind, plain) in chunks {
        let mut deflater = ZlibEncoder::new(Vec::new(), Compression::none());
        deflater.write_all(plain).unwrap();
        let packed = deflater.finish().unwrap();
        file.push(kind);
        file.extend([1, 1, packed.len() as u32].map(u32::to_le_bytes).as_flattened());
        file.extend(packed);
    }
    file
}

#[test]
fn a_recording_cannot_ask_for_memory_without_end() {
    let header = serde_json::to_vec(&Header::default()).unwrap();
    let game = serde_json::to_vec(&blueprint(GAME).game().files).unwrap();
    let long_command = [&[1, 0, 0x81, 0x80, 0x80, 0x02], &vec![b' '; (4 << 20) + 1][..]].concat();
    let many_files = r#""":"","#.repeat(20_001);
    for (file, cause) in [
        (forged(&[(1, &vec![b' '; 1 << 20])]), "a chunk of this type must be under 1 MiB"),
        (forged(&[(1, &header), (2, many_files.as_bytes())]), "over 20000 files"),
        (forged(&[(1, &header), (2, &game), (4, &long_command)]), "a command is over 4 MiB"),
    ] {
        let error = open(&file).and_then(|mut it| verify(&mut it)).unwrap_err().to_string();
        assert!(error.ends_with(cause), "{error}");
    }

    let file = forged(&[(1, &header), (4, &[4, 0, 0].repeat(65_537))]);
    let error = open(&file).unwrap().frames(0).unwrap_err().to_string();
    assert!(error.ends_with("a segment has over 65536 frames"), "{error}");
}

#[test]
fn a_room_with_fog_verifies_and_its_recording_shows_what_was_hidden() {
    let game = format!("{GAME}\nrooms.fog = true\nview = 4");
    let script = r#"pincer.on.join(function(it) pincer.set(it.hero, { visible_to = {} }) end)
        pincer.on.hit(function(hit) pincer.set(hit.by, { visible_to = "all" }) end)"#;
    let game = pincer_content::parse_with(&game, &[("main.luau", script)]).unwrap();
    let opening = Opening { seed: 7, ..Opening::default() };
    let blueprint = Blueprint::new(game.into(), Options::default()).unwrap();
    let mut room = Room::new(blueprint.into(), opening.clone());
    let mut recorder = Recorder::start(&mut room, &Header { opening, ..Header::default() });
    for number in 1..=100 {
        let mut input = Input::new(number, Angle((number * 900) as u16).offset(TILE));
        // Which of these guesses count as an aim depends on the fog.
        (input.ability, input.target) = (Some(0), Some(pincer_protocol::EntityId(number % 9)));
        let command = match number {
            1 => Command::Join { seat: SeatId(1), entrant: Box::default() },
            _ => Command::Input { seat: SeatId(1), input },
        };
        recorder.note_command(&room, &command);
        room.apply(command);
        let tick = room.step(|_| {});
        recorder.note_tick(&room, &tick);
    }
    recorder.finish();
    let chunks = recorder.take_chunks().into_iter().flat_map(|chunk| chunk.encode().unwrap());
    let bytes = Vec::from_iter(SIGNATURE.iter().copied().chain(chunks));
    let mut recording = open(&bytes).unwrap();
    assert!(heroes_by_tick(&mut recording).values().eq(&[1; 100]));
    assert_eq!(verify(&mut recording).unwrap(), Verdict::Same { ticks: 100 });
}

#[test]
fn a_restored_rooms_recording_verifies() {
    let mut room = Room::new(blueprint(GAME), Opening::default());
    let seat = SeatId(1);
    room.apply(Command::Join { seat, entrant: Box::default() });
    (0..50).for_each(|_| drop(room.step(|_| {})));
    let image = room.image().unwrap();
    for game in [GAME.into(), format!("{GAME}\ntick_rate = 30")] {
        let mut room = Room::restore(blueprint(&game), image.opening(), &image).unwrap();
        let header = Header { opening: image.opening(), ..Header::default() };
        let mut recorder = Recorder::resume(&mut room, &header, &image);
        for _ in 0..70 {
            let tick = room.step(|_| {});
            recorder.note_tick(&room, &tick);
        }
        recorder.finish();
        let encoded = recorder.take_chunks().into_iter().flat_map(|chunk| chunk.encode().unwrap());
        let bytes: Vec<u8> = SIGNATURE.iter().copied().chain(encoded).collect();
        let mut recording = open(&bytes).unwrap();
        assert_eq!(verify(&mut recording).unwrap(), Verdict::Same { ticks: 70 });
        assert_eq!(
            Vec::from_iter(heroes_by_tick(&mut recording).into_keys()),
            Vec::from_iter(51..=120)
        );
    }
}
