//! The JSON messages, and what becomes of bad ones.

use pincer_protocol::message::*;
use pincer_protocol::*;
use proptest::prelude::*;
use serde_json::json;

use crate::toy::ABILITIES;
use crate::{seeded, unhex};

pub(crate) fn from_json(text: &str) -> Result<ClientMessage, Refusal> {
    ClientMessage::from_json(text.as_bytes(), &ABILITIES.map(str::to_owned))
}

fn from_binary(frame: &[u8]) -> Result<ClientMessage, Refusal> {
    ClientMessage::from_binary(frame, &ABILITIES.map(str::to_owned))
}

fn input(fields: &str) -> Input {
    match from_json(&format!(r#"{{"type":"input","seq":1,{fields}}}"#)) {
        Ok(ClientMessage::Input(input)) => input,
        other => panic!("{fields}: {other:?}"),
    }
}

#[test]
fn joins_read_the_same_in_both_forms() {
    let mut join = Join::new("蟹".repeat(limits::MAX_NAME));
    (join.room, join.data) = (Some("K7QF2M".into()), Some(json!({"hat": "red"})));
    (join.class, join.slot, join.spectate) = (Some("mage".into()), 15, true);
    for message in [ClientMessage::Join(join.into()), ClientMessage::Inspect { on: true }] {
        let frame = message.to_binary();
        assert_eq!(from_json(str::from_utf8(&frame).unwrap()).as_ref(), Ok(&message));
        assert_eq!(from_binary(&frame), Ok(message));
    }
    assert!(from_json(r#"{"type":"join","resume":"abc"}"#).is_ok());
    assert!(from_json(r#"{"type":"join","spectate":true,"slot":null}"#).is_ok());
}

#[test]
fn client_messages_are_this_text() {
    let mut look = Look::default();
    (look.map, look.at) = (Some("crypt".into()), Some(Vec2::from_tiles(12.5, 8.25)));
    look.follow = Some(EntityId(41));
    for (message, text) in [
        (ClientMessage::Join(Join::new("ada").into()), r#"{"type":"join","name":"ada"}"#),
        (
            ClientMessage::Message { name: "ready".into(), data: json!([1]) },
            r#"{"type":"message","name":"ready","data":[1]}"#,
        ),
        (
            ClientMessage::Request { id: 9, name: "buy".into(), data: json!("hat") },
            r#"{"type":"request","id":9,"name":"buy","data":"hat"}"#,
        ),
        (
            ClientMessage::Chat { text: "<b>hi".into(), to: ChatReach::Near },
            r#"{"type":"chat","text":"<b>hi","to":"near"}"#,
        ),
        (ClientMessage::Interact { target: EntityId(7) }, r#"{"type":"interact","target":7}"#),
        (
            ClientMessage::Look(look),
            r#"{"type":"look","map":"crypt","at":[12.5,8.25],"follow":41}"#,
        ),
        (ClientMessage::Look(Look::default()), r#"{"type":"look"}"#),
    ] {
        assert_eq!(str::from_utf8(&message.to_binary()), Ok(text));
        assert_eq!(from_binary(text.as_bytes()).as_ref(), Ok(&message));
        assert_eq!(from_json(text), Ok(message));
    }
    let bare = ClientMessage::Message { name: "ready".into(), data: json!(null) };
    assert_eq!(from_json(r#"{"type":"message","name":"ready"}"#), Ok(bare));
}

#[test]
fn chat_becomes_one_plain_line() {
    let too_long = "蟹".repeat(limits::MAX_CHAT + 1);
    for (said, heard) in [
        (" a\r\nb\u{2028}c\u{1b}[2J\u{9b}\0", "a  b c [2J"),
        ("\u{202e}gnp.\u{2066}exe", "gnp.exe"),
        ("\n\t", ""),
        ("\u{200b} \u{2800}", ""),
        ("שלום\u{200f} 👩\u{200d}🚀", "שלום\u{200f} 👩\u{200d}🚀"),
        (&too_long, &too_long),
    ] {
        let message = from_json(&json!({"type": "chat", "text": said}).to_string());
        assert_eq!(message, Ok(ClientMessage::Chat { text: heard.into(), to: ChatReach::Room }));
    }
}

#[test]
fn half_a_character_is_mended_wherever_it_is() {
    for (said, heard) in [
        (r"a\ud83d", "a\u{fffd}"),
        (r"\uDE00\uD83Db", "\u{fffd}\u{fffd}b"),
        (r"\ud83d\ud83d\ude00\ude00", "\u{fffd}😀\u{fffd}"),
        (r"\\ud83d\\\ud83d\u0041", "\\ud83d\\\u{fffd}A"),
    ] {
        let text = format!(r#"{{"\ud800":0,"type":"chat","text":"{said}"}}"#);
        let chat = Ok(ClientMessage::Chat { text: heard.into(), to: ChatReach::Room });
        assert_eq!((from_json(&text), from_binary(text.as_bytes())), (chat.clone(), chat));
    }
    let join = from_json(r#"{"type":"join","name":"a\ud83d","data":{"\udc00":["\ud800"]}}"#);
    let Ok(ClientMessage::Join(join)) = join else { panic!("{join:?}") };
    assert_eq!((&*join.name, join.data), ("a\u{fffd}", Some(json!({"\u{fffd}": ["\u{fffd}"]}))));
}

#[test]
fn a_name_must_show_something() {
    let outcome = |name: &str| {
        from_json(&json!({"type": "join", "name": name}).to_string()).err().map(|it| it.code)
    };
    let blanks = "\u{200b}\u{3164}\u{2800}\u{feff}\u{ad}\u{115f}\u{200d}\u{fe0f}\u{ffa0}\u{e0041} ";
    for name in blanks.chars().map(String::from).chain([blanks.into()]) {
        assert_eq!(outcome(&name), Some(ErrorCode::BadName), "{name:?}");
    }
    for name in ["👩\u{200d}🚀", "علی\u{200c}رضا", "❤\u{fe0f}", "⠁\u{2800}⠃", "."] {
        assert_eq!(outcome(name), None, "{name:?}");
    }
}

#[test]
fn an_integer_in_data_must_be_a_double() {
    let check = |data: &str| {
        check_integers(format!(r#"{{"other":9007199254740993,"data":{data}}}"#).as_bytes())
    };
    for kept in [
        "[0, -0, 9007199254740992, -9007199254740992, 9007199254740994, null]",
        // 2⁶⁰ in full, and then it and others as JavaScript writes them.
        "[1152921504606846976, 1152921504606847000, 1e+21, 123456789012345680000]",
        "[0.76561190000000001, 7.6561190000000001e16, 1e-76561190000000001]",
        r#"{"76561190000000001": "\"76561190000000001"}"#,
    ] {
        assert_eq!(check(kept), Ok(()), "{kept}");
    }
    for integer in ["76561190000000001", "-9007199254740993", "18446744073709551617"] {
        for data in [integer.into(), format!(r#"{{"a\\": [true, {integer}]}}"#)] {
            let message = check(&data).unwrap_err().message;
            assert!(message.contains(integer) && message.contains("as a string"), "{message}");
        }
    }
}

#[test]
fn large_integers_can_be_read_as_strings() {
    let read = parse_exactly(r#"[9007199254740992, -18446744073709551617, 1e21, "é\ud83d"]"#);
    let expected = json!([9007199254740992_u64, "-18446744073709551617", 1e21, "é\u{fffd}"]);
    assert_eq!(read.unwrap(), expected);
}

#[test]
fn only_a_join_has_room_for_a_long_token() {
    let padded = |start: &str, bytes: usize| {
        let start = format!(r#"{{"type":"{start}","name":"a","token":""#);
        let frame = format!(r#"{start}{}"}}"#, "a".repeat(bytes - start.len() - 2));
        from_json(&frame).map(drop).map_err(|refusal| refusal.code)
    };
    for (start, most) in
        [("join", limits::MAX_JOIN_MESSAGE), ("message", limits::MAX_CLIENT_MESSAGE)]
    {
        assert_eq!(padded(start, most), Ok(()));
        assert_eq!(padded(start, most + 1), Err(ErrorCode::TooLarge));
    }
}

#[test]
fn data_may_be_so_deep_and_no_deeper() {
    for start in
        [r#""join","name":"a""#, r#""message","name":"a""#, r#""request","id":1,"name":"a""#]
    {
        let nested = |inner| {
            let levels = limits::MAX_DATA_DEPTH / 2;
            let (open, close) = (r#"[0,{"a":"#.repeat(levels), "}]".repeat(levels));
            from_json(&format!(r#"{{"type":{start},"data":{open}{inner}{close}}}"#))
        };
        assert!(nested("1").is_ok());
        assert!(nested("[]").unwrap_err().message.contains("at most 16 deep"));
    }
}

#[test]
fn what_recordings_store_reads_back() {
    let mut full = Input::new(7, Vec2::new(-1, 64));
    (full.aim, full.ability, full.at) = (Some(Angle(9)), Some(1), Some(Vec2::new(-2, 3)));
    (full.target, full.buttons, full.seen) = (Some(EntityId(7)), 5, Some(300));
    let mut look = Look::default();
    look.at = Some(Vec2::new(16_777_213, -1));
    let stored = (full, Input::default(), look);
    let text = serde_json::to_string(&stored).unwrap();
    assert_eq!(serde_json::from_str::<(Input, Input, Look)>(&text).unwrap(), stored);
}

#[test]
fn nulls_and_unknown_fields_are_ignored() {
    let nulls = r#""move":null,"aim":null,"use":null,"at":null,"target":null,"buttons":null"#;
    assert_eq!(input(&format!(r#"{nulls},"mood":[{{}}]"#)), Input::new(1, Vec2::ZERO));
    let join = from_json(r#" {"name":"ada","room":null,"seq":"x","type":"join"}"#);
    assert_eq!(join, Ok(ClientMessage::Join(Join::new("ada").into())));
}

#[test]
fn wild_numbers_are_clamped() {
    assert_eq!(input(r#""move":[100,0]"#).movement, Vec2::new(TILE, 0));
    assert_eq!(input(r#""move":[-4e300,3e300]"#).movement, Vec2::new(-3276, 2457));
    assert_eq!(input(r#""move":[0.5,1e-300]"#).movement, Vec2::new(TILE / 2, 0));
    assert_eq!(input(r#""at":[1e39,-1e39]"#).at, Some(Vec2::from_tiles(8192.0, -4096.0)));
    assert_eq!(input(r#""aim":-450"#).aim, Some(Angle::from_degrees(270.0)));
    assert_eq!(input(r#""target":0"#).target, None);
    assert_eq!(input(r#""use":"arrow""#).ability, Some(1));
    let far = from_json(r#"{"type":"look","at":[1e39,-1e39]}"#);
    assert_eq!(far, from_json(r#"{"type":"look","at":[8192,-4096]}"#));

    let mut wild = Input::new(1, Vec2::new(i32::MIN, 0));
    wild.at = Some(Vec2::new(i32::MAX, i32::MIN));
    let tamed = input(r#""move":[-1,0],"at":[8192,-4096]"#);
    assert_eq!(
        from_binary(&ClientMessage::Input(wild).to_binary()),
        Ok(ClientMessage::Input(tamed))
    );
}

#[test]
fn bad_frames_name_their_fault() {
    use ErrorCode::{BadMessage, BadName, TooLarge};
    let long_name = json!({"type": "join", "name": "a".repeat(33)}).to_string();
    let long_message = json!({"type": "message", "name": "a".repeat(65)}).to_string();
    let deep =
        format!(r#"{{"type":"join","name":"a","data":{}{}}}"#, "[".repeat(999), "]".repeat(999));
    for (outcome, code, cause) in [
        (from_json(""), BadMessage, "must be a JSON object"),
        (from_json(r#"["join"]"#), BadMessage, "must be a JSON object"),
        (from_json("{}"), BadMessage, "missing field `type`"),
        (from_json(r#"{"type":"dance"}"#), BadMessage, "unknown message type \"dance\""),
        (from_json(r#"{"type":"input"}"#), BadMessage, "missing field `seq`"),
        (from_json(r#"{"type":"input","seq":-1}"#), BadMessage, "expected u32"),
        (from_json(r#"{"type":"input","seq":1e39}"#), BadMessage, "expected u32"),
        (from_json(r#"{"type":"input","seq":1,"move":[NaN,0]}"#), BadMessage, "column 33"),
        (from_json(r#"{"type":"input","seq":1,"aim":1e999}"#), BadMessage, "out of range"),
        (from_json(r#"{"type":"input","seq":1,"move":[1]}"#), BadMessage, "length 2"),
        (from_json(r#"{"type":"input","seq":1,"use":"fly"}"#), BadMessage, "no ability \"fly\""),
        (from_json(&deep), BadMessage, "recursion limit"),
        (from_json(r#"{"type":"join","name":null}"#), BadName, "needs a name"),
        (from_json(r#"{"type":"join","name":"a\nb"}"#), BadName, "control character"),
        (from_json(r#"{"type":"join","name":"a\u202eb"}"#), BadName, "control character"),
        (from_json(r#"{"type":"join","name":"a\u2028","spectate":true}"#), BadName, "control"),
        (from_json(r#"{"type":"join","name":"  "}"#), BadName, "the name is empty"),
        (from_json(r#"{"type":"join","name":"a","slot":16}"#), BadMessage, "from 0 to 15"),
        (from_json(r#"{"type":"message","name":""}"#), BadMessage, "name is empty"),
        (from_json(r#"{"type":"request","id":1,"name":"\n"}"#), BadMessage, "control"),
        (from_json(r#"{"type":"request","name":"a"}"#), BadMessage, "missing field `id`"),
        (from_json(r#"{"type":"chat","text":"a","to":"all"}"#), BadMessage, "\"near\" or"),
        (from_json(r#"{"type":"interact"}"#), BadMessage, "missing field `target`"),
        (from_json(&long_message), BadMessage, "has 65 characters"),
        (from_json(&long_name), BadName, "has 33 characters"),
        (from_json(&" ".repeat(4097)), TooLarge, "at most 4096 bytes"),
        (from_binary(&[]), BadMessage, "empty"),
        (from_binary(&[2]), BadMessage, "unknown frame type 0x02"),
        (from_binary(&unhex("01 01 00 00 01")), BadMessage, "ends too soon"),
        (from_binary(&unhex("01 01 00 00 02 02")), BadMessage, "no ability 2"),
        (from_binary(br#"{"type":"input","seq":1}"#), BadMessage, "not JSON"),
        (from_binary(&[1; 4097]), TooLarge, "at most 4096 bytes"),
    ] {
        let refusal = outcome.expect_err(cause);
        assert!(refusal.code == code && refusal.message.contains(cause), "{refusal}: {cause}");
    }
}

#[test]
fn error_codes_are_those_on_the_page() {
    let page = include_str!("../../../docs/protocol.md");
    let table = page.split("| `code` | Close code | Cause |").nth(1).unwrap();
    let mut count = 0;
    for row in table.lines().skip(2).take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        for name in cells[1].split(", ").map(|name| name.trim_matches('`')) {
            let code: ErrorCode = serde_json::from_value(json!(name)).unwrap();
            assert_eq!((code.name(), code.close_code()), (name, cells[2].parse().unwrap()));
            count += 1;
        }
    }
    assert_eq!(count, ErrorCode::Unknown as usize);
}

#[test]
fn server_messages_are_this_text() {
    let route = [Vec2::from_tiles(3.5, 2.5)];
    let plan = MonsterPlan::new(EntityId(7), State::Flank, Some(EntityId(41)), &route, None);
    let mut map = Map::new("camp", &Grid::new(1, 1).unwrap());
    let (corner, size) = (Vec2::from_tiles(0.5, 1.0), Vec2::from_tiles(2.0, 3.0));
    map.portals.push(Portal::new("gate", corner, size, "crypt"));
    for (message, text) in [
        (
            ServerMessage::Error(Refusal::new(ErrorCode::RoomFull, "no seat")),
            r#"{"type":"error","code":"room_full","message":"no seat"}"#,
        ),
        (
            ServerMessage::Map { map: map.into() },
            concat!(
                r#"{"type":"map","map":{"name":"camp","width":1,"height":1,"walls":[1],"#,
                r#""doors":[],"labels":[],"portals":[{"name":"gate","area":[0.5,1.0,2.0,3.0],"#,
                r#""to":"crypt"}],"zones":[]}}"#
            ),
        ),
        (
            ServerMessage::Message { name: "toast".into(), data: json!(1) },
            r#"{"type":"message","name":"toast","data":1}"#,
        ),
        (ServerMessage::Reply(Reply::new(1, Ok(json!(5)))), r#"{"type":"reply","id":1,"data":5}"#),
        (
            ServerMessage::Reply(Reply::new(2, Err("no".into()))),
            r#"{"type":"reply","id":2,"error":"no"}"#,
        ),
        (
            ServerMessage::Chat(Chat::new(EntityId(41), "ada", "hi", ChatReach::Room)),
            r#"{"type":"chat","from":41,"name":"ada","text":"hi","to":"room"}"#,
        ),
        (
            ServerMessage::Notice(Notice::new(NoticeCode::ChatLimited, "slow")),
            r#"{"type":"notice","code":"chat_limited","text":"slow"}"#,
        ),
        (
            ServerMessage::Redirect { url: "ws://b/ws".into() },
            r#"{"type":"redirect","url":"ws://b/ws"}"#,
        ),
        (
            ServerMessage::Inspection(Inspection::new(813, vec![plan])),
            concat!(
                r#"{"type":"inspection","tick":813,"monsters":[{"id":7,"state":"flank","#,
                r#""target":41,"route":[[3.5,2.5]],"place":null}]}"#
            ),
        ),
    ] {
        assert_eq!(message.to_json(), text);
        assert_eq!(ServerMessage::from_json(text.as_bytes()), Ok(message));
    }
}

#[test]
fn a_client_reads_messages_from_a_later_release() {
    let read = |json: serde_json::Value| ServerMessage::from_json(json.to_string().as_bytes());
    assert_eq!(read(json!({"type": "weather", "rain": 1})), Ok(ServerMessage::Unknown));
    let refusal = ServerMessage::Error(Refusal::new(ErrorCode::Unknown, "why"));
    assert_eq!(read(json!({"type": "error", "code": "flooded", "message": "why"})), Ok(refusal));

    let mut welcome = Welcome::default();
    (welcome.kinds, welcome.abilities) = (vec![Kind::default()], vec![Ability::default()]);
    let mut json = serde_json::to_value(ServerMessage::Welcome(welcome.clone().into())).unwrap();
    assert_eq!(json.get("token"), None);
    (json["kinds"][0]["gait"], json["abilities"][0]["shape"]) = (json!("fly"), json!("beam"));
    json["weather"] = json!("rain");
    (welcome.kinds[0].gait, welcome.abilities[0].shape) = (Gait::Unknown, Shape::Unknown);
    assert_eq!(read(json), Ok(ServerMessage::Welcome(welcome.into())));
}

#[test]
fn walls_are_run_lengths_that_must_add_up() {
    let mut map = Map::default();
    (map.width, map.height, map.walls) = (3, 3, vec![0, 4, 1, 4]);
    let grid = map.grid().unwrap();
    assert!(grid.wall_count() == 8 && !grid.is_wall(Tile::new(1, 1)));
    assert_eq!(Map::new("", &grid), map);
    for walls in [vec![8], vec![5, 5], vec![u32::MAX, 10]] {
        map.walls = walls;
        assert_eq!(map.grid(), None);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_walls_read_back(width in 1..70, walls in prop::collection::vec(0..350, 0..200)) {
        let mut grid = Grid::new(width, 5).unwrap();
        walls.iter().for_each(|wall| grid.set_wall(Tile::new(wall % 70, wall / 70), true));
        assert_eq!(Map::new("main", &grid).grid(), Some(grid));
    }

    #[test]
    fn any_bytes_are_refused_or_tame(body in prop::collection::vec(any::<u8>(), 0..24)) {
        if let Ok(ClientMessage::Input(input)) = from_binary(&[&[1], &body[..]].concat()) {
            assert!(input.movement.length() <= TILE);
            assert!(input.ability.is_none_or(|index| index < 2));
        }
        assert!(from_binary(&[b"{", &body[..]].concat()).is_err());
    }
}
