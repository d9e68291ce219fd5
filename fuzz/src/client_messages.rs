//! Frames from a client. Each part of the input is read in both forms, and what is accepted must
//! survive a round trip and be safe for a room to act on.

use std::sync::{Arc, LazyLock};

use pincer_protocol::limits::{MAX_CLIENT_MESSAGE, MAX_NAME};
use pincer_protocol::message::{ClientMessage, plain_line};
use pincer_protocol::{TILE, Vec2};
use pincer_room::{Blueprint, Command, Entrant, Opening, Room, SeatId};

use crate::client::Client;
use crate::{Refused, folder};

const MAX_FRAMES: usize = 32;

static GAME: LazyLock<Arc<Blueprint>> =
    LazyLock::new(|| folder::blueprint(include_str!("arena.txt")));

/// Tries one input.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let abilities = GAME.ability_names();
    let mut messages = Vec::new();
    for frame in crate::parts(input).take(MAX_FRAMES) {
        let as_json = ClientMessage::from_json(frame, abilities);
        let as_binary = ClientMessage::from_binary(frame, abilities);
        if let (Ok(as_json), Ok(as_binary)) = (&as_json, &as_binary) {
            assert_eq!(as_json, as_binary);
        }
        let message = as_json.or(as_binary)?;
        check(&message, abilities);
        messages.push(message);
    }
    if matches!(messages[0], ClientMessage::Join(_)) {
        play(messages);
    }
    Ok(())
}

fn check(message: &ClientMessage, abilities: &[String]) {
    match message {
        ClientMessage::Join(join) => assert!(join.name.chars().count() <= MAX_NAME),
        ClientMessage::Input(input) => assert!(Vec2::ZERO.is_within(input.movement, TILE)),
        ClientMessage::Chat { text, .. } => assert_eq!(*text, plain_line(text)),
        _ => {}
    }
    // A number may be longer when it is written again.
    let frame = message.to_binary();
    if frame.len() <= MAX_CLIENT_MESSAGE {
        assert_eq!(ClientMessage::from_binary(&frame, abilities).as_ref(), Ok(message));
    }
}

fn play(messages: Vec<ClientMessage>) {
    let mut room = Room::new(GAME.clone(), Opening::default());
    let mut client = Client::new(1);
    for (index, message) in messages.into_iter().enumerate() {
        // A connection ends at its second join.
        if index > 0 && matches!(message, ClientMessage::Join(_)) {
            return;
        }
        room.apply(command(client.seat, message));
        client.receive(&room.step(|_| {}));
    }
}

fn command(seat: SeatId, message: ClientMessage) -> Command {
    match message {
        ClientMessage::Join(join) if join.spectate => Command::Spectate { seat, spectator: None },
        ClientMessage::Join(join) => {
            let entrant = Entrant { name: join.name, class: join.class, ..Entrant::default() };
            Command::Join { seat, entrant: entrant.into() }
        }
        ClientMessage::Input(input) => Command::Input { seat, input },
        ClientMessage::Inspect { on } => Command::Inspect { seat, on },
        ClientMessage::Message { name, data } => Command::Message { seat, name, data: data.into() },
        ClientMessage::Request { id, name, data } => {
            Command::Request { seat, id, name, data: data.into() }
        }
        ClientMessage::Chat { text, to } => Command::Chat { seat, text, to },
        ClientMessage::Interact { target } => Command::Interact { seat, target },
        ClientMessage::Look(look) => Command::Look { seat, look },
        other => panic!("this target has no command for {other:?}"),
    }
}
