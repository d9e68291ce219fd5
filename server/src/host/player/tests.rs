use std::sync::Arc;

use pincer_protocol::message::{Join, ServerMessage};
use pincer_protocol::{Input, Replica, Vec2};
use pincer_room::{Blueprint, Room};
use tungstenite::WebSocket;

use super::*;
use crate::session::Session;
use crate::socket::tests::{End, arrived, pair};

const GAME: &str = r#"
    maps.main.size = [24, 24]
    hero.health = 1000000
    monsters.grunt.wander = 8
    spawns = [{ kind = "grunt", count = 40 }]
"#;

/// A room with one player of the binary form, and that player's client.
struct Table {
    room: Room,
    player: Player,
    line: Line<End>,
    client: WebSocket<End>,
    replica: Replica,
}

impl Table {
    fn new() -> Self {
        let game = Arc::new(
            Blueprint::new(
                pincer_content::parse(GAME).unwrap().into(),
                pincer_room::Options { allow_inspect: true, show_script_errors: false },
            )
            .unwrap(),
        );
        let (socket, mut client) = pair();
        let now = Instant::now();
        let mut line = Line { session: Session::new(game.clone(), Form::Binary, now), socket };
        client.send(ClientMessage::Join(Box::new(Join::new("ada"))).to_binary().into()).unwrap();
        while line.receive(now).unwrap().is_some() {}

        let mut room = Room::new(game, Default::default());
        room.apply(Command::Join { seat: SeatId(1), entrant: Default::default() });
        let mut player = Player::new(SeatId(1), 20);
        player.write(&mut line, &room.step(|_| {}), &mut Scratch::default()).unwrap();
        Player::drain(&mut line).unwrap();
        let first = ServerMessage::from_json(&client.read().unwrap().into_data());
        let Ok(ServerMessage::Welcome(welcome)) = first else { panic!("{first:?}") };
        Self { room, player, line, client, replica: Replica::new(welcome.map.grid().unwrap()) }
    }

    fn tick(&mut self) -> Sent {
        let tick = self.room.step(|_| {});
        Player::drain(&mut self.line).unwrap();
        self.player.write(&mut self.line, &tick, &mut Scratch::default()).unwrap()
    }

    /// Applies what has arrived, which checks the checksums, and returns the ticks.
    fn catch_up(&mut self) -> Vec<u32> {
        let apply = |message: tungstenite::Message| {
            self.replica.apply(&message.into_data()).unwrap();
            self.replica.tick()
        };
        arrived(&mut self.client).into_iter().map(apply).collect()
    }

    fn set_kernel_queue(&self, bytes: usize) {
        self.client.get_ref().incoming.borrow_mut().capacity = bytes;
    }
}

#[test]
fn a_client_that_reads_late_loses_no_tick() {
    let mut table = Table::new();
    for _ in 0..30 {
        assert_eq!(table.tick(), Sent::Whole);
    }
    assert_eq!(table.catch_up(), Vec::from_iter(1..=30));
}

#[test]
fn a_client_that_stops_reading_costs_one_message_and_then_gets_a_fresh_view() {
    let mut table = Table::new();
    table.set_kernel_queue(3);
    assert_eq!(table.tick(), Sent::Part);
    for _ in 0..101 {
        assert_eq!(table.tick(), Sent::Nothing);
    }
    table.set_kernel_queue(usize::MAX);
    assert_eq!(table.tick(), Sent::Whole);
    assert_eq!(table.catch_up(), [1, 103]);
    assert!(table.replica.is_verified());
}

#[test]
fn a_burst_puts_only_its_newest_inputs_in_the_room() {
    let mut table = Table::new();
    for seq in 1..=500 {
        let inspect = ClientMessage::Inspect { on: seq == 500 };
        for message in [ClientMessage::Input(Input::new(seq, Vec2::ZERO)), inspect] {
            table.client.send(message.to_binary().into()).unwrap();
        }
    }
    let seat = table.player.seat;
    let someone_elses = Command::Leave { seat: SeatId(999) };
    let mut commands = vec![someone_elses.clone()];
    table.player.read(&mut table.line, Instant::now(), &mut commands).unwrap();

    let newest = (480..=500).map(|seq| Command::Input { seat, input: Input::new(seq, Vec2::ZERO) });
    let expected = [someone_elses].into_iter().chain(newest);
    assert_eq!(commands, Vec::from_iter(expected.chain([Command::Inspect { seat, on: true }])));
}
