//! A client in a room, which must be able to read all that the room sends it.

use pincer_protocol::Replica;
use pincer_protocol::encode::Cursor;
use pincer_protocol::message::{Map, ServerMessage};
use pincer_room::{Credentials, Mail, SeatId, Tick};

pub(crate) struct Client {
    pub(crate) seat: SeatId,
    /// Both ends of the connection, once it has been told a map.
    stream: Option<(Cursor, Replica)>,
}

impl Client {
    pub(crate) fn new(seat: u64) -> Self {
        Self { seat: SeatId(seat), stream: None }
    }

    pub(crate) fn receive(&mut self, tick: &Tick) {
        let Some(view) = tick.seat(self.seat) else { return };
        for mail in &view.mail {
            let json = match mail {
                Mail::Welcome(welcome) => welcome.parts(&Credentials::default()).concat(),
                Mail::Map(json) | Mail::Message(json) => json.to_vec(),
            };
            match ServerMessage::from_json(&json).expect("a message can be read") {
                ServerMessage::Welcome(welcome) => self.enter(&welcome.map),
                ServerMessage::Map { map } => self.enter(&map),
                _ => {}
            }
        }
        let (cursor, replica) = self.stream.as_mut().expect("a welcome comes first");
        let mut snapshot = Vec::new();
        cursor.write(&view.frame, &view.viewer, &mut snapshot).expect("the view is watched");
        replica.apply(&snapshot).expect("a snapshot applies");

        // The JSON form is slow, so it is compared only now and then.
        if tick.number().is_multiple_of(8) {
            let mut json = String::new();
            view.frame.write_json(&view.viewer, &mut json).expect("the view is watched");
            let json: serde_json::Value = serde_json::from_str(&json).expect("it is JSON");
            assert_eq!(json["entities"].as_array().map(Vec::len), Some(replica.entities().count()));
        }
    }

    fn enter(&mut self, map: &Map) {
        let replica = Replica::new(map.grid().expect("the walls fill the map"));
        self.stream = Some((Cursor::default(), replica));
    }
}
