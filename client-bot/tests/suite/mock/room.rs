//! A room in which a monster stands still, and whose script echoes.

use std::time::Duration;

use futures_util::SinkExt;
use pincer_protocol::encode::{Cursor, Encoder, Texts, View, Viewer};
use pincer_protocol::message::*;
use pincer_protocol::movement::{HeroGait, walk};
use pincer_protocol::*;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_tungstenite::tungstenite::{self, Message};

use super::{Manner, Visit};

pub(crate) const MONSTER: EntityId = EntityId(2);

struct Room {
    grid: Grid,
    encoder: Encoder,
    cursor: Cursor,
    /// Its id is 0 for a spectator.
    hero: Entity,
    own: OwnHero,
    ack: u32,
    events: Vec<Event>,
}

impl Room {
    fn new(welcome: &Welcome, ack: u32) -> Self {
        let grid = welcome.map.grid().unwrap();
        let encoder = Encoder::new(&grid, 16 * TILE, json::Writer::new(20, &welcome.kinds, [""]));
        let (mut hero, mut own) = (Entity::default(), OwnHero::default());
        (hero.id, own.motion.at) = (welcome.hero.unwrap_or_default(), Vec2::from_tiles(3.0, 4.0));
        Self { grid, encoder, cursor: Cursor::default(), hero, own, ack, events: Vec::new() }
    }

    fn apply(&mut self, input: Input) {
        self.ack = input.seq;
        let motion = &mut self.own.motion;
        *motion = walk(&self.grid, *motion, HeroGait::Free, 1434, 1024, input.movement);
        if let (Some(ability), Some(target)) = (input.ability, input.target) {
            let hit = EventKind::Hit { by: self.hero.id, target, damage: 5, ability };
            self.events.push(Event::new(motion.at, hit));
        }
    }

    fn snapshot(&mut self, tick: u32, name: &str) -> Vec<u8> {
        let mut monster = Entity::default();
        (monster.id, monster.kind, monster.at) = (MONSTER, 1, Vec2::from_tiles(4.0, 4.0));
        self.hero.at = self.own.motion.at;
        let hero = Some(self.hero).filter(|hero| hero.id.0 != 0);
        let view = View::Around(self.hero.at);
        let viewer = Viewer { ack: self.ack, own: hero.map(|_| self.own), ..Viewer::new(view) };
        let (entities, names) = (hero.into_iter().chain([monster]), [(self.hero.id, name)]);
        let events = std::mem::take(&mut self.events);
        let frame = self.encoder.begin(tick, [view]).names(Texts::from_iter(names)).finish(
            entities,
            &events,
            [],
            [],
        );
        let mut message = Vec::new();
        self.cursor.write(&frame, &viewer, &mut message).unwrap();
        message
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Visit<S> {
    pub(super) async fn play(&mut self, join: &Join, player: String) -> tungstenite::Result<()> {
        let mut welcome: Welcome =
            serde_json::from_str(include_str!("../../welcome.json")).unwrap();
        welcome.hero.take_if(|_| join.spectate);
        [welcome.player, welcome.token, welcome.resume] = [(); 3].map(|()| Some(player.clone()));
        welcome.grace = 0.5;
        // These two are from a later release.
        for frame in [b"\x63?".as_slice(), br#"{"type":"weather"}"#] {
            self.socket.send(Message::binary(frame)).await?;
        }
        self.send(ServerMessage::Welcome(welcome.clone().into())).await?;
        let (mut room, mut tick) = (Room::new(&welcome, 0), 0);
        let mut clock = tokio::time::interval(Duration::from_millis(50));
        loop {
            tokio::select! {
                message = self.receive() => {
                    match message {
                        Some(ClientMessage::Input(input)) => room.apply(input),
                        Some(other) => self.echo(other, &join.name).await?,
                        None => return Ok(()),
                    }
                    continue;
                }
                _ = clock.tick() => tick += 1,
            }
            match (tick, self.manner) {
                (3, Manner::Travels) => {
                    welcome.map = Map::new("crypt", &Grid::new(24, 8).unwrap());
                    room = Room::new(&welcome, room.ack);
                    self.send(ServerMessage::Map { map: welcome.map.clone().into() }).await?;
                }
                (6, Manner::Travels) => {
                    welcome.map = Map::new("arena", &Grid::new(8, 24).unwrap());
                    (welcome.hero, welcome.tick_rate) = (Some(EntityId(5)), 10);
                    room = Room::new(&welcome, room.ack);
                    self.send(ServerMessage::Welcome(welcome.clone().into())).await?;
                }
                (4, Manner::HangsUp | Manner::Forgets | Manner::Dies) => return Ok(()),
                (4, Manner::Freezes | Manner::Hangs) => std::future::pending().await,
                (4, Manner::Pauses) => tokio::time::sleep(Duration::from_secs(3)).await,
                (_, Manner::Limps) if tick % 2 == 0 => continue,
                (_, Manner::Ignores) => room.ack = 0,
                (4, Manner::Ends(code)) => return self.refuse(Refusal::new(code, "over")).await,
                _ => {}
            }
            let mut message = room.snapshot(tick, &join.name);
            if (tick, self.manner) == (3, Manner::Corrupts) {
                message.extend([2, 4, 0, 0, 0, 0]);
            }
            self.socket.send(Message::binary(message)).await?;
        }
    }

    async fn echo(&mut self, message: ClientMessage, player: &str) -> tungstenite::Result<()> {
        self.log.lock().unwrap().messages.push(message.clone());
        self.send(match message {
            ClientMessage::Inspect { .. } => ServerMessage::Inspection(Inspection::default()),
            ClientMessage::Message { name, data } => ServerMessage::Message { name, data },
            ClientMessage::Request { id, data, .. } => {
                ServerMessage::Reply(Reply::new(id, Ok(data)))
            }
            ClientMessage::Chat { text, to } => {
                ServerMessage::Chat(Chat::new(EntityId(1), player, text, to))
            }
            _ => ServerMessage::Notice(Notice::new(NoticeCode::Announcement, "noted")),
        })
        .await
    }
}
