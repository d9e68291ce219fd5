//! Where joins go after a reload that leaves the running rooms as they are.

use pincer_tests::{Client, Folder, Form, Server, as_player, eventually};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::refusal;

const BASE: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    rooms = { keep_alive = true, spectators = true }
    modes.hall = {}
"#;
const SCRIPT: &str = r#"
    pincer.on.message("go", function(event)
        pincer.send_party({ event.hero }, "default", { public = true })
    end)
"#;

/// A server whose game has one class.
struct Served {
    server: Server,
    game: Folder,
}

impl Served {
    fn with_class(class: &str, flags: &[&str]) -> Self {
        let rules = format!("{BASE}classes.{class} = {{}}");
        let game = Folder::with(&[("game.toml", &rules), ("main.luau", SCRIPT)]);
        Self { server: game.serve(flags), game }
    }

    fn reload_with_class(&self, class: &str) {
        let reloads = || self.server.log().matches("reloaded the game").count();
        let before = reloads();
        self.game.write("game.toml", &format!("{BASE}classes.{class} = {{}}"));
        self.server.signal(Signal::HUP);
        eventually("the reload", || (reloads() > before).then_some(()));
    }

    #[track_caller]
    fn join(&self, fields: Value) -> Client {
        Client::try_join(&self.server, Form::Json, fields).unwrap()
    }
}

#[test]
fn quick_joins_parties_and_spectators_go_to_the_new_version() {
    let served = Served::with_class("knight", &[]);
    let old = [(); 3].map(|()| served.join(json!({})));
    let mut traveller = served.join(json!({"mode": "hall"}));
    served.reload_with_class("mage");

    let mage = served.join(json!({"class": "mage"}));
    let new_room = &mage.welcome.room;
    assert_ne!(*new_room, old[0].welcome.room);
    assert_eq!(served.join(json!({"spectate": true})).welcome.room, *new_room);
    assert_eq!(served.join(as_player(&old[0])).welcome.room, *new_room);
    traveller.tell("go", Value::Null);
    assert_eq!(traveller.expect("welcome")["room"], *new_room);
}

#[test]
fn a_code_leads_to_an_old_room_with_the_classes_that_it_has() {
    let served = Served::with_class("knight", &[]);
    let old = served.join(json!({}));
    served.reload_with_class("mage");
    let mut mage = served.join(json!({"class": "mage"}));

    let mut join = as_player(&mage);
    (join["room"], join["class"]) = (json!(old.welcome.room), json!("mage"));
    assert_eq!(refusal(&served.server, Form::Json, join), "unknown_class");
    mage.play(2, &json!({}));
    let knight = served.join(json!({"room": old.welcome.room, "class": "knight"}));
    assert_eq!(knight.welcome.room, old.welcome.room);
}

#[test]
fn a_reload_of_the_same_files_or_back_to_them_splits_nobody() {
    let served = Served::with_class("knight", &[]);
    let first = served.join(json!({}));
    for classes in [&["knight"][..], &["mage", "knight"]] {
        classes.iter().for_each(|class| served.reload_with_class(class));
        assert_eq!(served.join(json!({})).welcome.room, first.welcome.room);
    }
}

#[test]
fn an_old_room_is_not_kept_alive_and_makes_way_on_a_full_server() {
    for flags in ["--empty-room-timeout 0", "--empty-room-timeout 600 --max-rooms 1"] {
        let served = Served::with_class("knight", &Vec::from_iter(flags.split(' ')));
        served.join(json!({})).leave();
        served.reload_with_class("mage");
        served.server.await_metric("pincer_rooms", |rooms| rooms == 0.0);
        served.join(json!({"class": "mage"}));
    }
}

#[test]
fn a_room_that_fails_to_follow_a_live_reload_gets_no_quick_joins() {
    let served = Served::with_class("knight", &["--watch"]);
    let main =
        "assert(not pincer.state.used)\npincer.on.join(function() pincer.state.used = true end)";
    let mut old = served.join(json!({}));
    served.game.write("main.luau", main);
    assert_eq!(old.expect("notice")["code"], "reloaded");
    served.join(json!({}));
    served.game.write("main.luau", &format!("{main}\n-- A new version."));
    assert_eq!(old.expect("notice")["code"], "reload_failed");
    assert_ne!(served.join(json!({})).welcome.room, old.welcome.room);
}
