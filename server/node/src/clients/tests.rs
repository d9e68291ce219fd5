use std::sync::Arc;

use pincer_protocol::message::{ClientMessage, ErrorCode, Join, NoticeCode, ServerMessage};
use pincer_protocol::{EntityId, Input, Replica, Vec2};
use pincer_room::{Blueprint, Opening, Options, Room};

use super::*;
use crate::connection::websocket::tests::{Peer, arrived, connect};
use crate::connection::{Encoding, InputSchema};
use crate::join::JoinRequest;

const GAME: &str = r#"
    maps.main.size = [24, 24]
    hero.health = 1000000
    monsters.grunt.wander = 8
    spawns = [{ kind = "grunt", count = 40 }]
"#;
const SEAT: SeatId = SeatId(1);

/// A room with one player of the binary encoding, and that player's client.
struct Table {
    room: Room,
    seated: Client,
    client: Peer,
    replica: Option<Replica>,
    notices: Vec<String>,
}

impl Table {
    /// After the first tick.
    fn new() -> Self {
        let game = Arc::new(pincer_content::parse(GAME).unwrap());
        let game = Arc::new(Blueprint::new(game, Options::default()).unwrap());
        let mut room = Room::new(game, Opening::default());
        room.apply(Command::Join { seat: SEAT, entrant: Box::default() });
        let (end, client) = connect();
        let connection = Connection::new(end, Vec::new(), Encoding::Binary, Instant::now());
        let seated =
            Client::new(SEAT, connection, JoinRequest::new(0, "ada", Join::new("ada")).into());
        let mut table = Self { room, seated, client, replica: None, notices: Vec::new() };
        table.send(ClientMessage::Join(Box::new(Join::new("ada"))));
        while table.seated.connection.receive(Instant::now()).unwrap().is_some() {}
        table.tick().unwrap();
        assert_eq!(table.catch_up(), [1]);
        table
    }

    fn send(&mut self, message: ClientMessage) {
        self.client.send(message.to_binary().into()).unwrap();
    }

    fn announce(&mut self, text: String) {
        self.room.apply(Command::Notice { code: NoticeCode::Announcement, text });
    }

    fn read(&mut self) -> Result<Vec<Command>, CloseReason> {
        let mut commands = Vec::new();
        self.seated.read(Instant::now(), &mut commands).map(|()| commands)
    }

    fn tick(&mut self) -> Result<Sent, CloseReason> {
        let tick = self.room.step(|_| {});
        let view = tick.seat(SEAT).unwrap();
        self.seated.post(&view.mail, &InputSchema::new(20, &[]));
        self.seated.connection.drain()?;
        self.seated.write(view, &mut Scratch::default())
    }

    /// Applies what has arrived, which checks the checksums, and returns the ticks.
    fn catch_up(&mut self) -> Vec<u32> {
        let mut ticks = Vec::new();
        for frame in arrived(&mut self.client).into_iter().map(|it| it.into_data()) {
            match (ServerMessage::from_json(&frame), &mut self.replica) {
                (Ok(ServerMessage::Welcome(welcome)), replica) => {
                    *replica = Some(Replica::new(welcome.map.grid().unwrap()));
                }
                (Ok(ServerMessage::Notice(notice)), _) => self.notices.push(notice.text),
                (_, replica) => {
                    let replica = replica.as_mut().expect("the welcome comes first");
                    replica.apply(&frame).unwrap();
                    ticks.push(replica.tick());
                }
            }
        }
        ticks
    }

    fn set_kernel_queue(&self, bytes: usize) {
        self.client.get_ref().incoming.lock().unwrap().capacity = bytes;
    }
}

#[test]
fn a_client_that_reads_late_loses_no_tick() {
    let mut table = Table::new();
    for _ in 0..30 {
        assert_eq!(table.tick(), Ok(Sent::Whole));
    }
    assert_eq!(table.catch_up(), Vec::from_iter(2..=31));
}

#[test]
fn a_client_that_stops_reading_skips_to_a_fresh_view_and_misses_no_mail() {
    let mut table = Table::new();
    table.set_kernel_queue(3);
    assert_eq!(table.tick(), Ok(Sent::Part));
    let texts = Vec::from_iter((0..101).map(|number| number.to_string()));
    for text in &texts {
        table.announce(text.clone());
        assert_eq!(table.tick(), Ok(Sent::Nothing));
    }
    table.set_kernel_queue(usize::MAX);
    assert_eq!(table.tick(), Ok(Sent::Whole));
    assert_eq!(table.catch_up(), [2, 104]);
    assert!(table.replica.unwrap().is_verified());
    assert_eq!(table.notices, texts);
}

#[test]
fn too_much_mail_ends_only_a_client_that_is_behind() {
    for (kernel_queue, outcome) in
        [(usize::MAX, Ok(Sent::Whole)), (3, Err(CloseReason::because(ErrorCode::TooSlow)))]
    {
        let mut table = Table::new();
        table.set_kernel_queue(kernel_queue);
        table.tick().unwrap();
        (0..100).for_each(|_| table.announce("x".repeat(3000)));
        assert_eq!(table.tick(), outcome);
    }
}

#[test]
fn a_burst_puts_only_its_newest_inputs_in_the_room_and_drops_no_message() {
    let mut table = Table::new();
    table.send(ClientMessage::Interact { target: EntityId(7) });
    for seq in 1..=500 {
        table.send(ClientMessage::Input(Input::new(seq, Vec2::ZERO)));
        table.send(ClientMessage::Inspect { on: seq == 500 });
    }
    let someone_elses = Command::Input { seat: SeatId(9), input: Input::new(1, Vec2::ZERO) };
    let mut commands = vec![someone_elses.clone()];
    table.seated.read(Instant::now(), &mut commands).unwrap();

    let seat = SEAT;
    let newest = (480..=500).map(|seq| Command::Input { seat, input: Input::new(seq, Vec2::ZERO) });
    let expected = [someone_elses, Command::Interact { seat, target: EntityId(7) }];
    let expected = expected.into_iter().chain(newest).chain([Command::Inspect { seat, on: true }]);
    assert_eq!(commands, Vec::from_iter(expected));
}

#[test]
fn messages_past_a_ticks_share_wait_in_order_unless_they_never_end() {
    let mut table = Table::new();
    let targets = (1..=40).map(EntityId);
    targets.clone().for_each(|target| table.send(ClientMessage::Interact { target }));
    let ticks = [(); 3].map(|()| table.read().unwrap());
    assert_eq!(ticks.each_ref().map(Vec::len), [16, 16, 8]);
    let expected = targets.map(|target| Command::Interact { seat: SEAT, target });
    assert_eq!(ticks.concat(), Vec::from_iter(expected));

    (0..1500).for_each(|_| table.send(ClientMessage::Interact { target: EntityId(1) }));
    let reason = (0..100).find_map(|_| table.read().err());
    assert_eq!(reason, Some(CloseReason::because(ErrorCode::RateLimited)));
}
