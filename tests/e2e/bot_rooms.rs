//! `pincer-bot` and its library against the real server's rooms, seats and scripts.

use std::time::Duration;

use pincer_bot::{Api, Client, Error, NewRoom, RoomQuery, Update};
use pincer_protocol::message::{ChatReach, Join, Look};
use pincer_protocol::{Input, TILE, Vec2};
use pincer_tests::{BotRun, Folder, Server};
use serde_json::json;

/// A safe camp with a portal to a field of monsters.
const GAME: &str = r#"
    script = "main.luau"
    rooms = { max_heroes = 4, spectators = true }
    modes.duel.max_heroes = 2
    maps.main.size = [8, 8]
    maps.field.size = [12, 12]
    hero = { at = [2.5, 2.5], health = 1000000 }
    classes.mage = { speed = 6 }
    monsters.grunt = { health = 5, hearing = 20 }
    spawns = [{ kind = "grunt", map = "field", count = 10, respawn = 0.2 }]
    portals = [{ name = "gate", map = "main", area = [5, 1, 2, 3], to = "field" }]
"#;

const SCRIPT: &str = r#"
    pincer.on.request("double", function(event)
        event.reply = event.data * 2
    end)
"#;

fn serve() -> (Server, Folder) {
    let folder = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]);
    (Server::serve(folder.path(), &[]), folder)
}

fn block_on(test: impl Future<Output = Result<(), Error>>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let limited = async { tokio::time::timeout(Duration::from_secs(60), test).await };
    runtime.block_on(limited).expect("it ends in time").unwrap();
}

async fn wait_for(client: &mut Client, wanted: impl Fn(&Update) -> bool) -> Result<(), Error> {
    while !wanted(&client.next_update().await?) {}
    Ok(())
}

#[test]
fn fighters_fill_private_rooms_and_leave_the_camp_while_spectators_watch() {
    let (server, _folder) = serve();
    let flags = "--bots 6 --private --mode duel --class mage --spectators 2 --duration 5";
    let run = BotRun::against(&server.url(), flags);
    let report = &run.report;
    assert_eq!(run.counts(), (Some(0), [6, 0, 0, 0]), "{report}");
    assert_eq!([&report["rooms"], &report["spectators"]], [3, 2], "{report}");
    assert!(report["hits"].as_u64() > Some(0), "{report}");
    assert!(server.get("/api/rooms", "").contains(r#""rooms":[]"#));
    server.await_metric("pincer_heroes", |heroes| heroes == 0.0);
}

#[test]
fn bots_stay_the_same_players_through_churn() {
    let (server, _folder) = serve();
    let run = BotRun::against(&server.url(), "--bots 6 --churn 0.2 --duration 6");
    let report = &run.report;
    assert_eq!(run.counts(), (Some(0), [6, 0, 0, 0]), "{report}");
    assert!(report["resumes"].as_u64() > Some(0) && report["rejoins"].as_u64() > Some(0));
    assert_eq!([&report["refused_resumes"], &report["changed_players"]], [0, 0], "{report}");
}

#[test]
fn the_library_creates_lists_and_looks_up_rooms() {
    let (server, _folder) = serve();
    block_on(async {
        let api = Api::new(server.url().parse()?);
        let mut wanted = NewRoom::default();
        (wanted.mode, wanted.key) = (Some("duel".into()), Some("once".into()));
        let private = api.create_room(&wanted).await?;
        assert_eq!(api.create_room(&wanted).await?, private);
        assert!(private.private && private.invite.contains(&private.code));
        assert_eq!(api.room(&private.code).await?.max_heroes, 2);

        (wanted.private, wanted.key) = (false, None);
        let public = api.create_room(&wanted).await?;
        let mut query = RoomQuery::default();
        query.mode = Some("duel".into());
        let page = api.rooms(&query).await?;
        assert_eq!((page.rooms, page.next), (vec![api.room(&public.code).await?], None));

        api.create_room(&wanted).await?;
        query.limit = Some(1);
        let first = api.rooms(&query).await?;
        query.after = first.next;
        let second = api.rooms(&query).await?;
        assert_eq!((first.rooms.len(), second.rooms.len()), (1, 1));
        assert_ne!(first.rooms, second.rooms);

        let missing = api.room("../game?\r\n").await.unwrap_err();
        let Error::Api { status: 404, code: Some(code), .. } = missing else { panic!("{missing}") };
        assert_eq!(code, "room_not_found");
        let forged = api.with_token("forged").create_room(&wanted).await.unwrap_err();
        assert!(matches!(forged, Error::Api { status: 401, .. }), "{forged}");
        Ok(())
    });
}

#[test]
fn the_library_asks_chats_resumes_travels_and_watches() {
    let (server, _folder) = serve();
    block_on(async {
        let mut ada = Client::connect(&server.url(), Join::new("ada")).await?;
        let id = ada.request("double", json!(21)).await?;
        assert_eq!(ada.wait_for_reply(id).await?.into_result(), Ok(json!(42)));
        ada.chat("a\nb", ChatReach::Room).await?;
        wait_for(&mut ada, |it| matches!(it, Update::Chat(chat) if chat.text == "a b")).await?;

        let hero = ada.welcome().hero;
        ada.resume().await?;
        assert_eq!(ada.welcome().hero, hero);
        while ada.welcome().map.name == "main" {
            let seq = ada.send_input(Input::new(0, Vec2::new(TILE, 0))).await?;
            while ada.next_snapshot().await?.ack() < seq {}
        }
        assert_eq!(ada.hero().map(|it| it.id), hero);

        let (mut join, mut look) = (Join::default(), Look::default());
        (join.spectate, join.room, look.follow) = (true, Some(ada.welcome().room.clone()), hero);
        let mut spectator = Client::connect(&server.url(), join).await?;
        assert_eq!(spectator.welcome().hero, None);
        spectator.look(look).await?;
        while spectator.next_snapshot().await?.name(hero.unwrap()) != Some("ada") {}
        assert_eq!(spectator.welcome().map.name, "field");

        ada.leave().await;
        while spectator.next_snapshot().await?.entity(hero.unwrap()).is_some() {}
        Ok(())
    });
}
