use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use pincer_node::{Limits, Matchmaker};
use pincer_room::{Blueprint, Options};
use pincer_sim::Stage;
use pincer_sim::rules::Role;
use pincer_store::{Location, Store};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;
use tungstenite::WebSocket;

use super::*;
use crate::admission::Admission;
use crate::identity::Identity;
use crate::node::Node;
use crate::reload::{Reloader, Source};
use crate::tasks::Tasks;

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
    let limits = Limits { rooms: 1, spectators_per_room: 0, keep_empty: never, keep_new: never };
    let tasks = Tasks::new([(); 3].map(|()| Handle::current()), never, never);
    let (node, jobs) =
        Node::new(Matchmaker::new(game_with_a_fault(), limits, [0; 32]), tasks, 9, None);
    let identity = Arc::new(Identity::new(&Default::default(), store.signing_key()).await.unwrap());
    let started = Instant::now();
    let app = App {
        admission: Admission {
            node: node.clone(),
            identity,
            store: store.clone(),
            cluster: None,
            grace: never,
        },
        reloader: Reloader::new(node.clone(), Source::default()),
        node: node.clone(),
        firewall: Arc::default(),
        admin: Default::default(),
        tls: None,
        started,
    };
    let rooms = HostSettings { started, grace: never, save_interval: never, clients_per_group: 9 };
    let data_folder = data.path().into();
    let server = Server {
        app: Arc::new(app),
        jobs,
        rooms,
        recordings: None,
        endpoints: Default::default(),
        data_folder,
    };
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
            node.until_saves_settle().await;
            assert_eq!(store.export(&player).await.unwrap().characters.len(), 1);
        }
    };
    server.run(listener, test).await.unwrap();
    assert_eq!((node.metrics.room_failures.get(), node.metrics.rooms.get()), (2, 0));
}
