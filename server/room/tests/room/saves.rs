//! What is saved of a character, and the shared store.

use pincer_protocol::message::ErrorCode;
use pincer_room::{Character, Command, Entrant, Output, Score, SeatId, StoreAnswer, StoreRequest};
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
            saved.packed = { ["\255k"] = "\0\200", ["#x"] = "00" }
        else
            local bag = saved.bag
            print(bag[3], bag["3"], bag["#3"], bag[0.5], saved.list, #saved.empty, saved.third == 1 / 3)
            assert(saved.packed["\255k"] == "\0\200" and saved.packed["#x"] == "00")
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
}

/// Each makes `saved` unfit, and is reported with these words.
const SPOILERS: [(&str, &str); 9] = [
    ("saved.bag = print", "a function is not plain data, at `bag`"),
    ("saved.luck = 0 / 0", "NaN is not a finite number, at `luck`"),
    ("saved.list = { 'a', 1 / 0, 'c' }", "inf is not a finite number, at `list.2`"),
    ("saved[{}] = 1", "a table cannot be a key"),
    ("saved.me = saved", "a table holds itself"),
    ("local t = {} for _ = 1, 31 do t = { t } end saved.deep = t", "nest more than 32 deep"),
    ("local t = {} for _ = 1, 25 do t = { t, t } end saved.wide = t", "over 524288 bytes"),
    ("saved.log = string.rep('\\0', 1e5)", "over 524288 bytes, at `log`"),
    ("saved.log = table.create(6000, string.rep('x', 100))", "over 524288 bytes, at `log."),
];

fn saves(table: &mut Table) -> Vec<String> {
    table.room.characters().into_iter().map(|(_, it)| it.data).collect()
}

#[test]
fn a_call_of_any_hook_that_leaves_a_table_unfit_is_undone_and_the_script_told() {
    for (spoil, cause) in SPOILERS {
        let script = format!(
            "pincer.on.join(function(it) pincer.saved(it.hero).gold = 5 end)
             pincer.on.message(function(it) pincer.after(0, 'give') end)
             pincer.on.timer(function()
                local saved, other = pincer.saved(pincer.heroes()[1]), pincer.saved(pincer.heroes()[2])
                saved.gold, other.gold = 4, 6 pincer.store.add('gifts', 1) {spoil}
             end)
             pincer.on.save_failed(function(it) print(pincer.player(it.hero).name, it.error) end)"
        );
        let mut table = Table::with_ada(FIELD, &script);
        table.join(BOB, entrant("bob"));
        table.send(ADA, "spoil");
        let (errors, told) = (table.errors(), table.printed());
        assert!(errors.len() == 1 && errors[0].starts_with("main.luau:3: "), "{errors:?}");
        assert!(errors[0].contains(cause), "{errors:?}");
        assert!(told.len() == 1 && told[0].starts_with("ada ") && told[0].contains(cause));
        assert_eq!(saves(&mut table), [r#"{"gold":5}"#; 2]);
        assert_eq!(table.outputs(), []);
    }
}

#[test]
fn a_table_that_is_spoilt_through_a_kept_reference_is_never_saved_beside_its_gifts() {
    for (gift, ends_room) in [("", false), ("saved.gold = nil", true)] {
        for (spoil, cause) in SPOILERS {
            let script = format!(
                "local saved
                 pincer.on.join(function(it) saved = pincer.saved(it.hero) saved.gold = 5 end)
                 pincer.on.message(function() {gift} {spoil} end)
                 pincer.on.save_failed(function(it) print('told') end)"
            );
            let mut table = Table::with_ada(FIELD, &script);
            table.send(ADA, "spoil");
            table.apply(Command::CheckSaves);
            assert_eq!(table.outputs() == [Output::Unsaveable], ends_room);
            assert!(table.errors().concat().contains(cause));
            assert_eq!(table.printed(), ["told"]);
            assert_eq!(table.leave(ADA).data, r#"{"gold":5}"#);
        }
    }
}

#[test]
fn changes_through_kept_references_are_saved_at_any_depth() {
    let script = r#"local sword
        pincer.on.join(function(it)
            sword = { wear = 0 }
            pincer.saved(it.hero).bag = { sword }
        end)
        pincer.on.message(function() sword.wear += 1 end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.send(ADA, "wear");
    assert_eq!(saves(&mut table), [r#"{"bag":[{"wear":1}]}"#]);
    table.send(ADA, "wear");
    assert_eq!(table.leave(ADA).data, r#"{"bag":[{"wear":2}]}"#);
}

#[test]
fn only_a_table_that_has_changed_is_serialised_again() {
    let script =
        r#"pincer.on.message(function(it) pincer.saved(it.hero).gold = tonumber(it.name) end)"#;
    let mut table = Table::new(FIELD, script);
    let spaced = r#"{ "gold": 1 }"#;
    table.join(ADA, returning(Character { data: spaced.into(), ..Character::default() }));
    table.send(ADA, "1");
    assert_eq!(saves(&mut table), [spaced]);
    table.send(ADA, "2");
    assert_eq!(saves(&mut table), [r#"{"gold":2}"#]);
}

#[test]
fn sizes_are_the_real_ones_to_the_byte() {
    let script = r#"pincer.on.message(function(it)
        local list = table.create(it.data, 1)
        if it.name == "save" then pincer.saved(it.hero).seen = list else pincer.send(it.hero, "m", list) end
    end)"#;
    // A list of n ones has 2n + 1 bytes, and 9 more as the member of a save.
    for (name, most) in [("save", ((512 << 10) - 10) / 2), ("send", ((64 << 10) - 1) / 2)] {
        for (count, fits) in [(most, true), (most + 1, false)] {
            let mut table = Table::with_ada(FIELD, script);
            table.apply(Command::Message {
                seat: ADA,
                name: name.into(),
                data: json!(count).into(),
            });
            assert_eq!(table.errors().is_empty(), fits, "{name} {count}");
            assert_eq!(saves(&mut table)[0].len() == 512 << 10, fits && name == "save");
        }
    }
}

#[test]
fn saved_tables_do_not_use_up_the_scripts_memory() {
    let script = r#"pincer.on.join(function(it)
        pincer.saved(it.hero).map = string.rep(it.name, 4e5 // #it.name)
    end)"#;
    let mut table = Table::new(FIELD, script);
    for seat in 10..210 {
        let entrant = Box::new(entrant(&format!("hero{seat}")));
        table.room.apply(Command::Join { seat: SeatId(seat), entrant });
        if seat == 10 {
            table.room.characters();
            assert!(table.errors().concat().contains("has 400006 bytes"));
        }
    }
    assert_eq!((table.errors(), table.room.hero_count()), (vec![], 200));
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
            StoreRequest::Submit { score: Score { player, score: 12, .. }, .. }
                if player == "id:ada" =>
            {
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
            for _ = 1, 50 do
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
