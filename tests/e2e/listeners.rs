//! Listeners that are costly or fail, and saves that are large or unfit, on the real server.

use pincer_tests::{Client, Folder, Form, Server};
use serde_json::{Value, json};

use crate::as_player;

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [64, 64]
    rooms = { max_heroes = 100, keep_alive = true }
    hero = { respawn = false, keep_position = true }
"#;

/// `spend` is charged a share of a call's budget, without taking that long.
const SCRIPT: &str = r#"
    local function spend(share)
        string.find(string.rep("a", 65536), string.rep("b", 31250 * share), 1, true)
    end
    pincer.on.join(function(it)
        spend(it.data or 0)
        if it.new and it.name == "seller" then pincer.saved(it.hero).bag = { "gem" } end
    end)
    pincer.on.leave(function(it)
        spend(0.1)
        pincer.saved(it.hero).banked = true
    end)
    pincer.on.message("search", function() spend(0.07) end)
    pincer.on.request("bag", function(it) pincer.saved(it.hero).bag = {} end)
    pincer.on.request("give", function(it)
        local gem = table.remove(pincer.saved(it.hero).bag)
        spend(0.5)
        table.insert(pincer.saved(it.data).bag, gem)
    end)
    pincer.on.request("explore", function(it) pincer.saved(it.hero).seen = table.create(it.data, 1) end)
    pincer.on.request("hurt", function(it) pincer.damage(it.hero, it.data) end)
    pincer.on.request("look", function(it)
        local saved = pincer.saved(it.hero)
        it.reply = { hero = it.hero, bag = saved.bag, banked = saved.banked, seen = saved.seen and #saved.seen }
    end)

    local kept = {}
    pincer.on.join(function(it) kept[it.hero] = pincer.saved(it.hero) end)
    pincer.on.message("smuggle", function(it)
        kept[it.data].bag, kept[it.hero].bag = kept[it.hero].bag, print
    end)
"#;

fn game() -> Folder {
    Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)])
}

fn serve(game: &Folder) -> Server {
    let data = game.path().join("data");
    game.serve(&["--data", data.to_str().unwrap(), "--save-interval", "0.1"])
}

fn restart(mut server: Server, game: &Folder) -> Server {
    server.signal(rustix::process::Signal::TERM);
    assert!(server.exit_status().success());
    serve(game)
}

fn join(server: &Server, join: Value) -> Client {
    Client::try_join(server, Form::Json, join).unwrap()
}

fn fails(client: &mut Client, name: &str, data: Value) -> bool {
    client.say(&json!({"type": "request", "id": 1, "name": name, "data": data}).to_string());
    client.expect("reply")["error"].is_string()
}

fn bags(server: &Server, players: &[Value; 2]) -> [Value; 2] {
    players.clone().map(|it| join(server, it).ask("look", Value::Null)["bag"].take())
}

#[test]
fn a_trade_is_whole_after_costly_messages_and_undone_when_it_throws() {
    let game = game();
    let server = serve(&game);
    let [mut seller, mut buyer] = ["seller", "buyer"].map(|it| join(&server, json!({"name": it})));
    let to = json!(buyer.welcome.hero);
    assert!(fails(&mut seller, "give", to.clone()), "the buyer has no bag");
    assert_eq!(seller.ask("look", Value::Null)["bag"], json!(["gem"]));

    buyer.ask("bag", Value::Null);
    (0..15).for_each(|_| seller.tell("search", Value::Null));
    assert!(!fails(&mut seller, "give", to));
    let players = [&seller, &buyer].map(as_player);
    assert_eq!(bags(&restart(server, &game), &players), [json!([]), json!(["gem"])]);
}

#[test]
fn a_crowd_whose_joins_and_leaves_are_costly_all_get_in_and_all_leave_at_sigterm() {
    let game = game();
    let server = serve(&game);
    let crowd = std::thread::scope(|scope| {
        let joins = (0..64).map(|_| scope.spawn(|| join(&server, json!({"data": 0.3}))));
        Vec::from_iter(Vec::from_iter(joins).into_iter().map(|it| it.join().unwrap()))
    });
    let players = Vec::from_iter(crowd.iter().map(as_player));
    let server = restart(server, &game);
    std::thread::scope(|scope| {
        for player in players {
            scope.spawn(|| {
                assert_eq!(join(&server, player).ask("look", Value::Null)["banked"], true)
            });
        }
    });
}

#[test]
fn a_save_that_would_be_too_large_leaves_the_last_good_one_and_is_logged() {
    let game = game();
    let server = serve(&game);
    let mut hero = join(&server, json!({}));
    assert!(!fails(&mut hero, "explore", 33_500.into()));
    assert!(fails(&mut hero, "explore", 300_000.into()));
    server.await_log("over 524288 bytes");
    server.await_metric("pincer_checkpoint_seconds_sum", |seconds| seconds > 0.0);
    assert_eq!(
        join(&restart(server, &game), as_player(&hero)).ask("look", Value::Null)["seen"],
        33_500
    );
}

#[test]
fn a_gift_from_a_table_that_is_spoilt_through_a_kept_reference_is_not_saved() {
    let game = game();
    let server = serve(&game);
    let [mut seller, buyer] = ["seller", "buyer"].map(|it| join(&server, json!({"name": it})));
    server.await_metric("pincer_saves_total", |saves| saves >= 1.0);
    seller.tell("smuggle", json!(buyer.welcome.hero));
    let players = [&seller, &buyer].map(as_player);
    assert_eq!(buyer.ending().0, "shutting_down");
    assert_eq!(bags(&server, &players), [json!(["gem"]), Value::Null]);
}

#[test]
fn leaving_and_joining_again_neither_heals_nor_revives() {
    let server = game().serve(&[]);
    let mut hero = join(&server, json!({}));
    for (damage, health) in [(30, 70), (70, 0)] {
        hero.ask("hurt", damage.into());
        hero = join(&server, as_player(&hero));
        hero.snapshot();
        assert_eq!(hero.hero().health, health);
    }
}
