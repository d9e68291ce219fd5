//! What clients see of the world.

use pincer_tests::{Client, FORMS, Server};
use serde_json::json;

use crate::in_both_forms;

#[test]
fn a_monster_that_leaves_the_view_a_hundred_times_is_current_each_time_and_never_lingers() {
    const GAME: &str = r#"
        tick_rate = 100
        view = 4
        maps.main.size = [64, 16]
        hero = { at = [3.5, 3.5], speed = 100 }
        abilities.strike = { shape = "circle", range = 3, damage = 1, windup = 0, cooldown = 0.01 }
        monsters.post = { speed = 0, health = 100, abilities = [] }
        spawns = [{ kind = "post", at = [3.5, 5.5] }]
    "#;
    in_both_forms(|form| {
        let server = Server::start(GAME, &[]);
        let (mut walker, mut striker) = (Client::join(&server, form), Client::join(&server, form));
        let post = walker.view.entities.values().find(|it| it.name.is_none()).unwrap().id;
        let health = |client: &Client| client.view.entities.get(&post).map(|it| it.health);
        for left in (0..100).rev() {
            // The striker stands beside the post, so they leave the view and enter it together.
            while walker.view.entities.len() > 1 {
                assert_eq!(health(&walker), Some(left + 1));
                walker.play(1, &json!({"move": [1, 0]}));
            }
            // With no health left, this waits for the body to go.
            let expected = Some(left).filter(|&left| left > 0);
            striker.play(1, &json!({"use": "strike"}));
            striker
                .until("the hit", |view| view.entities.get(&post).map(|it| it.health) == expected);
            while walker.view.entities.len() == 1 {
                walker.play(1, &json!({"move": [-1, 0]}));
            }
            assert_eq!(health(&walker), expected);
        }
        assert_eq!(walker.view.entities.len(), 2, "only the heroes are left");
    });
}

#[test]
fn amid_5000_monsters_a_newcomer_sees_what_a_veteran_does() {
    const GAME: &str = r#"
        tick_rate = 10
        view = 128
        maps.main.size = [128, 128]
        hero.health = 1000000
        monsters.grunt.wander = 8
        spawns = [{ kind = "grunt", count = 5000 }]
    "#;
    let server = Server::start(GAME, &[]);
    let mut veteran = Client::join(&server, FORMS[0]);
    veteran.until("some play", |view| view.tick >= 15);
    for form in FORMS {
        let newcomer = Client::join(&server, form);
        let old = veteran.until("the same tick", |view| view.tick >= newcomer.view.tick);
        assert_eq!(old.tick, newcomer.view.tick);
        assert!(old.entities.len() > 5001 && old.entities.keys().eq(newcomer.view.entities.keys()));
        for (old, new) in old.entities.values().zip(newcomer.view.entities.values()) {
            // The binary form rounds positions down to a 32nd of a tile.
            let is_near = (old.x - new.x).abs() < 0.032 && (old.y - new.y).abs() < 0.032;
            assert!(
                is_near && (old.health, &old.name) == (new.health, &new.name),
                "{old:?} {new:?}"
            );
        }
    }
}

#[test]
fn every_player_of_a_room_too_large_for_one_relay_is_heard_and_seen() {
    let server =
        Server::start("rooms.max_heroes = 200\nmaps.main.size = [16, 16]", &["--grace", "0"]);
    let mut watcher = Client::join(&server, FORMS[0]);
    let mut others = std::thread::scope(|scope| {
        let joins =
            Vec::from_iter((0..150).map(|_| scope.spawn(|| Client::join(&server, FORMS[0]))));
        Vec::from_iter(joins.into_iter().map(|join| join.join().unwrap()))
    });
    others.iter_mut().for_each(|client| _ = client.input(json!({})));
    for index in 0..others.len() {
        others[index].until("its ack", |view| view.ack == 1 && view.entities.len() == 151);
        others.iter_mut().skip(index % 10).step_by(10).for_each(Client::keep_alive);
        watcher.keep_alive();
    }
    watcher.until("all to be seen", |view| view.entities.len() == 151);
    drop(others);
    watcher.until("all to be gone", |view| view.entities.len() == 1);
    watcher.play(2, &json!({}));
}

#[cfg(unix)]
#[test]
fn a_server_that_was_stopped_makes_up_one_second_and_drops_nobody() {
    use rustix::process::Signal;

    let server = Server::start(crate::FIELD, &[]);
    let mut client = Client::join(&server, FORMS[0]);
    server.signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(2));
    server.signal(Signal::CONT);
    server.await_metric("pincer_skipped_ticks_total", |skipped| skipped >= 15.0);
    for tick in client.view.tick + 1..client.view.tick + 30 {
        assert_eq!(client.snapshot().tick, tick);
    }
}
