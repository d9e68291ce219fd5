//! A server with one tiny room for each connection, in which a monster stands still.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use pincer_protocol::encode::{Cursor, Encoder, View, Viewer};
use pincer_protocol::message::*;
use pincer_protocol::movement::{HeroGait, walk};
use pincer_protocol::*;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::{self, Message};

const WELCOME: &str = include_str!("../welcome.json");
pub(crate) const MONSTER: EntityId = EntityId(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Honest,
    /// Refuses a join beyond so many at once.
    Seats(u32),
    /// Sends a wrong checksum in its third snapshot.
    Corrupts,
    /// Closes the socket, with no word, after its third snapshot.
    HangsUp,
    /// Does nothing at all after its third snapshot.
    Freezes,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    pub(crate) runtime: Runtime,
}

impl Mock {
    pub(crate) fn start(manner: Manner) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("ws://{}/ws", listener.local_addr().unwrap());
        let seated = Arc::new(AtomicU32::new(0));
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(stream, manner, Arc::clone(&seated)));
            }
        });
        Self { url, runtime }
    }
}

async fn serve(
    stream: TcpStream,
    manner: Manner,
    seated: Arc<AtomicU32>,
) -> tungstenite::Result<()> {
    stream.set_nodelay(true)?;
    let answer = |request: &Request, mut response: Response| {
        if request.uri() != "/ws" {
            return Err(Response::builder().status(404).body(None).unwrap());
        }
        let subprotocol = BINARY_SUBPROTOCOL.parse().unwrap();
        response.headers_mut().insert("sec-websocket-protocol", subprotocol);
        Ok(response)
    };
    let mut socket = tokio_tungstenite::accept_hdr_async(stream, answer).await?;
    let Some(ClientMessage::Join(join)) = receive(&mut socket).await else { return Ok(()) };
    let others = seated.fetch_add(1, Ordering::SeqCst);
    let refusal = match (&join.room, manner) {
        (Some(room), _) if room != "K7QF2M" => {
            Some(Refusal::new(ErrorCode::RoomNotFound, format!("no room {room}")))
        }
        (_, Manner::Seats(seats)) if others >= seats => {
            Some(Refusal::new(ErrorCode::ServerFull, "full"))
        }
        _ => None,
    };
    let outcome = match refusal {
        Some(refusal) => {
            socket.send(Message::binary(ServerMessage::Error(refusal).to_json())).await
        }
        None => play(&mut socket, manner, &join.name).await,
    };
    seated.fetch_sub(1, Ordering::SeqCst);
    outcome
}

async fn receive(socket: &mut WebSocketStream<TcpStream>) -> Option<ClientMessage> {
    let Ok(Message::Binary(frame)) = socket.next().await? else { return None };
    Some(ClientMessage::from_binary(&frame, &["bite".into(), "strike".into()]).unwrap())
}

async fn play(
    socket: &mut WebSocketStream<TcpStream>,
    manner: Manner,
    name: &str,
) -> tungstenite::Result<()> {
    // The first two are from a later release.
    for frame in [b"\x63?".as_slice(), br#"{"type":"weather"}"#, WELCOME.as_bytes()] {
        socket.send(Message::binary(frame)).await?;
    }
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, json::Writer::new(20, ["hero"], [""]));
    let (mut hero, mut monster, mut own) =
        (Entity::default(), Entity::default(), OwnHero::default());
    (hero.id, own.motion.at) = (EntityId(1), Vec2::from_tiles(3.0, 4.0));
    (monster.id, monster.kind, monster.at) = (MONSTER, 1, Vec2::from_tiles(4.0, 4.0));
    let (mut cursor, mut tick, mut ack, mut events) = (Cursor::default(), 0, 0, Vec::new());
    let mut clock = tokio::time::interval(Duration::from_millis(50));
    loop {
        tokio::select! {
            message = receive(socket) => match message {
                Some(ClientMessage::Input(input)) => {
                    ack = input.seq;
                    own.motion = walk(&grid, own.motion, HeroGait::Free, 1434, 1024, input.movement);
                    if let (Some(ability), Some(target)) = (input.ability, input.target) {
                        let hit = EventKind::Hit { by: hero.id, target, damage: 5, ability };
                        events.push(Event::new(monster.at, hit));
                    }
                    continue;
                }
                Some(ClientMessage::Inspect { .. }) => {
                    let inspection = ServerMessage::Inspection(Inspection::new(tick, Vec::new()));
                    socket.send(Message::binary(inspection.to_json())).await?;
                    continue;
                }
                _ => return Ok(()),
            },
            _ = clock.tick() => tick += 1,
        }
        hero.at = own.motion.at;
        let names = [(hero.id, name)];
        let frame = encoder.begin(tick, [View::Around(hero.at)]).finish(
            [hero, monster],
            names,
            [],
            &events,
            [],
            [],
        );
        events.clear();
        let mut message = Vec::new();
        cursor
            .write(
                &frame,
                &Viewer { ack, own: Some(own), ..Viewer::new(View::Around(hero.at)) },
                &mut message,
            )
            .unwrap();
        match (tick, manner) {
            (3, Manner::Corrupts) => message.extend([2, 4, 0, 0, 0, 0]),
            (4, Manner::HangsUp) => return Ok(()),
            (4, Manner::Freezes) => std::future::pending().await,
            _ => {}
        }
        socket.send(Message::binary(message)).await?;
    }
}
