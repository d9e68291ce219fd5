//! What every task of a running server shares, and how it stops.
//!
//! The main thread accepts connections, speaks HTTP, waits for each `join`, sees clients off and
//! keeps time. A pool runs the rooms (see [`crate::host`]) and the sockets of their players.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pincer_content::Game;
use pincer_protocol::message::ErrorCode;
use pincer_room::Blueprint;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::{Sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::admin::Admin;
use crate::guard::Guard;
use crate::host::{self, Door};
use crate::http;
use crate::lobby::{self, Lobby, RoomId};
use crate::metrics::Metrics;
use crate::tls::Tls;

/// How long rooms and clients have to end once the server is told to stop.
const STOP_TIMEOUT: Duration = Duration::from_secs(6);

/// What the operator chose.
pub(crate) struct Settings {
    pub(crate) allow_inspect: bool,
    pub(crate) max_connections: usize,
    pub(crate) max_rooms: usize,
    pub(crate) keep_empty_rooms: Duration,
    pub(crate) guard: Guard,
    pub(crate) admin: Admin,
    pub(crate) tls: Option<Tls>,
}

pub(crate) struct Server {
    pub(crate) blueprint: Arc<Blueprint>,
    pub(crate) seats_per_room: usize,
    pub(crate) started: Instant,
    pub(crate) metrics: Metrics,
    pub(crate) guard: Guard,
    pub(crate) admin: Admin,
    pub(crate) tls: Option<Tls>,
    /// A permit for each websocket that may yet open.
    pub(crate) connections: Arc<Semaphore>,
    lobby: Mutex<Lobby<Door>>,
    stopping: CancellationToken,
    /// The tasks that a clean stop waits for.
    tasks: TaskTracker,
    main: Handle,
    pool: Handle,
}

impl Server {
    /// Must be called on the main runtime.
    pub(crate) fn new(game: &Game, settings: Settings, pool: Handle) -> Arc<Self> {
        Arc::new(Self {
            blueprint: Arc::new(
                Blueprint::new(
                    Arc::new(game.clone()),
                    pincer_room::Options {
                        allow_inspect: settings.allow_inspect,
                        show_script_errors: true,
                    },
                )
                .expect("the scripts load"),
            ),
            seats_per_room: game.modes[0].max_heroes as usize,
            started: Instant::now(),
            metrics: Metrics::new(),
            guard: settings.guard,
            admin: settings.admin,
            tls: settings.tls,
            connections: Arc::new(Semaphore::new(settings.max_connections)),
            lobby: Mutex::new(Lobby::new(lobby::Limits {
                seats_per_room: game.modes[0].max_heroes,
                rooms: settings.max_rooms,
                keep_empty: settings.keep_empty_rooms,
            })),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            main: Handle::current(),
            pool,
        })
    }

    /// Serves until `stop`. It goes on answering while clients are seen off, so that `/readyz` and
    /// late joins say what is happening.
    pub(crate) async fn run(self: Arc<Self>, listener: TcpListener, stop: impl Future) {
        let http = tokio::spawn(http::serve(listener, self.clone()));
        stop.await;
        tracing::info!("stopping");
        self.stopping.cancel();
        self.tasks.close();
        if timeout(STOP_TIMEOUT, self.tasks.wait()).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "stopped before everything had ended");
        }
        http.abort();
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    pub(crate) async fn until_stopping(&self) {
        self.stopping.cancelled().await;
    }

    /// Takes a seat in the room with this code, or else in any room, which it may have to open.
    pub(crate) fn take_seat(
        self: &Arc<Self>,
        code: Option<&str>,
    ) -> Result<(Seat, Door), ErrorCode> {
        if self.is_stopping() {
            return Err(ErrorCode::ShuttingDown);
        }
        let mut lobby = self.lobby();
        let (room, door) = match code {
            Some(code) => lobby.take_seat_in(code),
            None => lobby.take_any_seat(rand::random, |id, code| host::open(self, id, code)),
        }?;
        Ok((Seat { server: self.clone(), room }, door.clone()))
    }

    pub(crate) fn lobby(&self) -> MutexGuard<'_, Lobby<Door>> {
        // Seats are given back while a room unwinds, when a second panic would end the process.
        self.lobby.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn spawn_on_main(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.main);
    }

    pub(crate) fn spawn_on_pool(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.pool);
    }

    /// A timer for a task in the pool. The main thread drives it: a thread of the pool would leave
    /// every other room's timer waiting while it ran a long tick.
    pub(crate) fn sleep_until(&self, deadline: Instant) -> Sleep {
        let _main = self.main.enter();
        tokio::time::sleep_until(deadline.into())
    }
}

/// A seat in a room, which is free again when this is dropped.
pub(crate) struct Seat {
    server: Arc<Server>,
    room: RoomId,
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.server.lobby().free_seat(self.room, Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use std::net::{SocketAddr, TcpStream};

    use pincer_sim::Stage;

    use super::*;

    /// Joins, and returns the first message.
    fn answer_to_a_join(address: SocketAddr) -> String {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let (mut client, _) = tungstenite::client(format!("ws://{address}/ws"), stream).unwrap();
        client.send(r#"{"type":"join","name":"ada"}"#.into()).unwrap();
        client.read().unwrap().to_string()
    }

    #[tokio::test]
    async fn a_panic_ends_its_room_tells_the_players_and_spares_the_server() {
        // No game file can name a kind that does not exist, so this is a fault in the server.
        let mut game = pincer_content::parse("maps.main.size = [8, 8]").unwrap();
        let mut rules = game.stage.rules().clone();
        if let pincer_sim::rules::Role::Hero(hero) = &mut rules.kinds[0].role {
            hero.pets = vec![999];
        }
        game.stage = Arc::new(Stage::new(rules, game.stage.level().clone()));

        let settings = Settings {
            allow_inspect: false,
            max_connections: 9,
            max_rooms: 1,
            keep_empty_rooms: Duration::MAX,
            guard: Guard::default(),
            admin: Admin::default(),
            tls: None,
        };
        let server = Server::new(&game, settings, Handle::current());
        let listener = http::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let joins = async {
            // With one room allowed, the second would be refused if the first were still listed.
            for _ in 0..2 {
                let answer = tokio::task::spawn_blocking(move || answer_to_a_join(address));
                assert!(answer.await.unwrap().contains(r#""code":"internal""#));
            }
        };
        server.clone().run(listener, joins).await;
        assert_eq!((server.metrics.room_failures.get(), server.metrics.rooms.get()), (2, 0));
    }
}
