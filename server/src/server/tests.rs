use std::net::{SocketAddr, TcpStream};

use pincer_room::Options;
use pincer_sim::Stage;
use pincer_sim::rules::Role;
use pincer_store::Location;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tungstenite::WebSocket;

use super::*;
use crate::http;

const GAME: &str = "maps.main.size = [8, 8]\nclasses = { mage = {}, cursed = {} }";

/// No game file can name a kind that does not exist, so a cursed hero is a fault in the server.
fn game_with_a_fault() -> Arc<Blueprint> {
    let mut game = pincer_content::parse(GAME).unwrap();
    let mut rules = (*game.rules).clone();
    let cursed = rules.kinds.iter_mut().find(|kind| kind.name == "cursed").unwrap();
    let Role::Hero(hero) = &mut cursed.role else { panic!("a class is a hero") };
    hero.pets = vec![999];
    game.rules = Arc::new(rules);
    game.maps[0].stage = Arc::new(Stage::new(game.rules.clone(), game.stage.level().clone()));
    Arc::new(Blueprint::new(Arc::new(game), Options::default()).unwrap())
}

fn join(address: SocketAddr, class: &str) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let (mut client, _) = tungstenite::client(format!("ws://{address}/ws"), stream).unwrap();
    client.send(json!({"type": "join", "name": "ada", "class": class}).to_string().into()).unwrap();
    client
}

fn next_message(client: &mut WebSocket<TcpStream>) -> Value {
    let read = || serde_json::from_slice::<Value>(&client.read().unwrap().into_data()).ok();
    std::iter::repeat_with(read).flatten().find(|message| message["type"] != "snapshot").unwrap()
}

#[tokio::test]
async fn a_panic_ends_its_room_alone_whose_players_are_told_and_saved() {
    let data = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::folder(data.path())).await.unwrap();
    let never = Duration::from_secs(3600);
    let settings = Settings {
        source: Source::default(),
        max_connections: 9,
        max_memory: None,
        limits: Limits { rooms: 1, spectators_per_room: 0, keep_empty: never, keep_new: never },
        timing: Timing { grace: never, save_interval: never },
        stop_timeout: Duration::from_secs(60),
        identity: Identity::new(&Default::default(), store.signing_key()).await.unwrap(),
        store: store.clone(),
        data_folder: data.path().into(),
        guard: Guard::default(),
        admin: Admin::default(),
        tls: None,
        cluster: None,
        recordings: None,
    };
    let runtimes = Runtimes { pool: Handle::current(), storage: Handle::current() };
    let server = Server::new(game_with_a_fault(), settings, runtimes);
    let listener = http::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();

    let play = move || {
        let mut victim = join(address, "mage");
        let player = next_message(&mut victim)["player"].as_str().unwrap().to_owned();
        let mut cursed = join(address, "cursed");
        for client in [&mut victim, &mut cursed] {
            assert_eq!(next_message(client)["code"], "internal");
        }
        player
    };
    let test = async {
        // With one room allowed, the second round would fail if the first room were still listed.
        for _ in 0..2 {
            let player = spawn_blocking(play).await.unwrap();
            server.until_saves_settle().await;
            assert_eq!(store.export(&player).await.unwrap().characters.len(), 1);
        }
    };
    server.clone().run(listener, test).await.unwrap();
    assert_eq!((server.metrics.room_failures.get(), server.metrics.rooms.get()), (2, 0));
}
