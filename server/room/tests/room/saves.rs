//! What is saved of a character, and the shared store.

use pincer_protocol::message::ErrorCode;
use pincer_room::{Character, Command, Entrant, Output, Score, StoreAnswer, StoreRequest};
use serde_json::json;

use crate::table::{ADA, BOB, FIELD, Table, entrant};

fn returning(saved: Character) -> Entrant {
    Entrant { saved: Some(saved), ..entrant("ada") }
}

#[test]
fn a_saved_table_comes_back_as_it_was() {
    let script = r##"pincer.on.join(function(join)
        local saved = pincer.saved(join.hero)
        if join.new then
            saved.bag = { [3] = "sword", ["3"] = "text", ["#3"] = "marked", [0.5] = true }
            saved.list, saved.empty, saved.third = { 1, "two", { 3 } }, {}, 1 / 3
        else
            local bag = saved.bag
            print(bag[3], bag["3"], bag["#3"], bag[0.5], saved.list, #saved.empty, saved.third == 1 / 3)
        end
    end)"##;
    let mut table = Table::with_ada(FIELD, script);
    let saved = table.leave(ADA);
    table.join(ADA, returning(saved.clone()));
    assert_eq!(table.printed(), [r#"sword text marked true [1,"two",[3]] 0 true"#]);
    assert_eq!(table.room.characters()[0].1.data, saved.data);

    let mut without_script = Table::new(FIELD, "");
    without_script.join(ADA, returning(saved.clone()));
    assert_eq!(without_script.leave(ADA).data, saved.data);
}

#[test]
fn a_character_keeps_its_class_and_only_if_asked_its_place() {
    let game = format!("{FIELD}classes.homing = {{}}\nclasses.roaming.keep_position = true");
    for (class, x) in [("homing", 5.5), ("roaming", 10.5)] {
        let mut table = Table::new(&game, "");
        table.join(ADA, Entrant { class: Some(class.into()), ..entrant("ada") });
        table.walk(ADA, [1.0, 0.0], 20);
        let saved = table.leave(ADA);
        assert_eq!((&*saved.map, saved.at), ("main", [10.5, 5.5]));
        table.join(ADA, returning(saved));
        assert_eq!(table.hero(ADA).at.to_tiles(), [x, 5.5]);
        assert_eq!(table.leave(ADA).class.as_deref(), Some(class));
    }

    let mut table = Table::new(&game, "");
    let (class, map) = (Some("gone".into()), "gone".into());
    table.join(ADA, returning(Character { class, map, data: "{}".into(), ..Character::default() }));
    assert_eq!(table.leave(ADA).class, None);
}

#[test]
fn what_cannot_be_saved_is_reported_and_left_out_so_that_a_gift_is_not_undone() {
    for (spoil, cause) in [
        ("saved.bag = print", "a function is not plain data, at `bag`"),
        ("saved.luck = 0 / 0", "NaN is not a finite number, at `luck`"),
        ("saved.me = saved", "a table holds itself"),
        ("saved.log = string.rep('\\0', 1e5)", "over 524288 bytes, so `log` is left out"),
        ("saved.log = {} for n = 1, 2e4 do saved.log[1e12 + n] = 1 / n end", "`log` is left out"),
    ] {
        let script = format!(
            "pincer.on.join(function(it) pincer.saved(it.hero).gold = 5 end)
             pincer.on.message(function(it) local saved = pincer.saved(it.hero) saved.gold = 4 {spoil} end)"
        );
        let mut table = Table::with_ada(FIELD, &script);
        table.room.characters();
        table.send(ADA, "spoil");
        table.room.characters();
        assert_eq!(table.leave(ADA).data, r#"{"gold":4}"#);
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn a_save_that_cannot_be_read_is_refused_rather_than_started_blank() {
    let mut table = Table::new(FIELD, "local _");
    for data in ["{", "7"] {
        table.join(ADA, returning(Character { data: data.into(), ..Character::default() }));
        let outputs = table.outputs();
        let [Output::Gone { character: None, why: Some(why), .. }] = &outputs[..] else { panic!() };
        assert_eq!(why.code, ErrorCode::SaveUnavailable);
    }
}

#[test]
fn an_item_goes_to_one_hero_however_many_reach_for_it() {
    let script = r#"
        pincer.on.message(function() pincer.spawn("coin", { at = { 6, 5.5 } }) end)
        pincer.on.pickup("coin", function(pickup)
            local saved = pincer.saved(pickup.hero)
            saved.coins = (saved.coins or 0) + 1
            pincer.damage(pickup.hero, 1000)
        end)"#;
    let mut table = Table::with_ada(&FIELD.replace("coin = {}", "coin.radius = 2"), script);
    table.join(BOB, entrant("bob"));
    table.send(ADA, "drop");
    table.run(5);
    let mut saves: Vec<_> = table.room.characters().into_iter().map(|(_, it)| it.data).collect();
    saves.sort();
    assert_eq!(saves, [r#"{"coins":1}"#, "{}"]);
    assert_eq!(table.seen("coin"), []);
}

#[test]
fn the_stores_answers_arrive_as_events() {
    let script = r#"
        pincer.on.join(function(join)
            pincer.store.add("visits", 1, "counted", { who = join.name })
            pincer.store.submit("best", join.hero, 12)
            pincer.store.top("best", 3, "board")
            pincer.store.get("motd", "motd")
        end)
        pincer.on.store(function(it)
            print(it.name, it.data, it.value, it.scores and it.scores[1].name, it.error)
        end)"#;
    let mut table = Table::with_ada(FIELD, script);
    let score = Score { player: "id:ada".into(), name: "ada".into(), score: 12 };
    for output in table.outputs() {
        let Output::Store { ticket, request } = output else { panic!("{output:?}") };
        let answer = match request {
            StoreRequest::Add { amount: 1, .. } => Ok(StoreAnswer::Value(json!(41))),
            StoreRequest::Submit { player, score: 12, .. } if player == "id:ada" => {
                Err("down".into())
            }
            StoreRequest::Top { count: 3, .. } => Ok(StoreAnswer::Scores(vec![score.clone()])),
            StoreRequest::Get { .. } => Err("down".into()),
            other => panic!("{other:?}"),
        };
        table.apply(Command::Answer { ticket, answer: answer.clone() });
        table.apply(Command::Answer { ticket, answer });
    }
    let expected = [
        r#"counted {"who":"ada"} 41 nil nil"#,
        "a write to the store failed: down",
        "board nil nil ada nil",
        "motd nil nil nil down",
    ];
    assert_eq!(table.printed(), expected);
}

#[test]
fn unwritten_writes_are_bounded_by_their_bytes_and_a_leave_may_write_even_so() {
    let script = r#"
        local function fill(key, value)
            for _ = 1, 100 do
                if not pcall(pincer.store.set, key, value) then return print("full") end
            end
        end
        pincer.on.message("large", function() fill("large", string.rep("x", 20000)) end)
        pincer.on.message("small", function() fill("s", 1) end)
        pincer.on.leave(function(leave) pincer.store.submit("best", leave.hero, 1) end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.join(BOB, entrant("bob"));
    let tickets = |table: &mut Table| {
        let ticket =
            |output| if let Output::Store { ticket, .. } = output { Some(ticket) } else { None };
        Vec::from_iter(table.outputs().into_iter().filter_map(ticket))
    };
    let fill = |table: &mut Table, size| {
        let is_full = |_| {
            table.send(ADA, size);
            table.run(1);
            table.printed() == ["full"]
        };
        assert!((0..20).any(is_full), "{size} writes are bounded");
        tickets(table)
    };
    let large = fill(&mut table, "large");
    assert_eq!(large.len(), (16 << 20) / (256 + 5 + 20_002 + 4));
    fill(&mut table, "small");

    table.apply(Command::Leave { seat: BOB });
    assert_eq!(tickets(&mut table).len(), 1);
    assert_eq!(fill(&mut table, "small"), [0; 0]);
    for &ticket in &large[..2] {
        table.apply(Command::Answer { ticket, answer: Ok(StoreAnswer::Value(json!(1))) });
    }
    assert_eq!(fill(&mut table, "large").len(), 1);
}
