//! A room with a client for each seat, which decodes and so checks all that it is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::{ServerMessage, Welcome};
use pincer_protocol::{Entity, EntityId, Input, Replica, Vec2};
use pincer_room::{
    Blueprint, Character, Command, Credentials, Entrant, Mail, Opening, Options, Output, Room,
    ScriptError, SeatId, SeatView,
};
use serde_json::Value;

pub(crate) const ADA: SeatId = SeatId(1);
pub(crate) const BOB: SeatId = SeatId(2);
pub(crate) const EVE: SeatId = SeatId(3);

/// An open field with a monster that stands still, and an item.
pub(crate) const FIELD: &str = r#"
    maps.main.size = [40, 20]
    hero.at = [5.5, 5.5]
    monsters.dummy = { speed = 0, abilities = [] }
    monsters.wolf = { sight = 0, hearing = 0, speed = 6 }
    items.coin = {}
"#;

pub(crate) struct Table {
    pub(crate) room: Room,
    clients: BTreeMap<SeatId, Client>,
    outputs: Vec<Output>,
}

pub(crate) struct Client {
    pub(crate) welcome: Welcome,
    pub(crate) map: String,
    pub(crate) replica: Replica,
    /// All but welcomes and maps.
    pub(crate) inbox: Vec<Value>,
    pub(crate) snapshot: Vec<u8>,
    pub(crate) seq: u32,
    cursor: Cursor,
}

pub(crate) fn compile(game: &str, modules: &[(&str, &str)]) -> Result<Arc<Blueprint>, ScriptError> {
    let script =
        modules.first().map(|(main, _)| format!("script = {main:?}\n")).unwrap_or_default();
    let game =
        pincer_content::parse_with(&(script + game), modules).unwrap_or_else(|it| panic!("{it}"));
    let options = Options { allow_inspect: true, show_script_errors: true };
    Blueprint::new(Arc::new(game), options).map(Arc::new)
}

pub(crate) fn blueprint(game: &str, script: &str) -> Arc<Blueprint> {
    let main = [("main.luau", script)];
    compile(game, if script.is_empty() { &[] } else { &main }).unwrap_or_else(|it| panic!("{it}"))
}

pub(crate) fn entrant(name: &str) -> Entrant {
    Entrant { player: format!("id:{name}"), name: name.into(), ..Entrant::default() }
}

impl Table {
    pub(crate) fn new(game: &str, script: &str) -> Self {
        Self::open(blueprint(game, script), Opening { seed: 1, ..Opening::default() })
    }

    pub(crate) fn open(blueprint: Arc<Blueprint>, opening: Opening) -> Self {
        Self::of(Room::new(blueprint, opening))
    }

    pub(crate) fn of(room: Room) -> Self {
        Self { room, clients: BTreeMap::new(), outputs: Vec::new() }
    }

    /// A room in which Ada has joined.
    pub(crate) fn with_ada(game: &str, script: &str) -> Self {
        let mut table = Self::new(game, script);
        table.join(ADA, entrant("ada"));
        table
    }

    pub(crate) fn join(&mut self, seat: SeatId, entrant: Entrant) {
        self.apply(Command::Join { seat, entrant: Box::new(entrant) });
    }

    /// Applies a command, and runs the tick that shows it.
    pub(crate) fn apply(&mut self, command: Command) {
        self.room.apply(command);
        self.run(1);
    }

    pub(crate) fn send(&mut self, seat: SeatId, name: &str) {
        self.apply(Command::Message { seat, name: name.into(), data: Value::Null.into() });
    }

    pub(crate) fn tell(&mut self, seat: SeatId, name: &str, data: Value) {
        self.apply(Command::Message { seat, name: name.into(), data: data.into() });
    }

    pub(crate) fn leave(&mut self, seat: SeatId) -> Character {
        self.apply(Command::Leave { seat });
        match self.outputs().pop() {
            Some(Output::Gone { character: Some(character), why: None, .. }) => character,
            other => panic!("{other:?} is not a leave"),
        }
    }

    pub(crate) fn queue_input(&mut self, seat: SeatId, change: impl FnOnce(&mut Input)) {
        let client = self.clients.get_mut(&seat).unwrap();
        client.seq += 1;
        let mut input = Input::new(client.seq, Vec2::ZERO);
        change(&mut input);
        self.room.apply(Command::Input { seat, input });
    }

    pub(crate) fn walk(&mut self, seat: SeatId, [x, y]: [f64; 2], ticks: u32) {
        for _ in 0..ticks {
            self.queue_input(seat, |input| input.movement = Vec2::from_tiles(x, y));
            self.run(1);
        }
    }

    /// Uses the game's first ability, and waits until it could be used again.
    pub(crate) fn strike(&mut self, seat: SeatId) {
        self.queue_input(seat, |input| input.ability = Some(0));
        self.run(25);
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let tick = self.room.step(|_| {});
            self.outputs.extend(self.room.take_outputs());
            for seat in [ADA, BOB, EVE] {
                if let Some(view) = tick.seat(seat) {
                    self.receive(seat, view);
                }
            }
        }
    }

    pub(crate) fn client(&mut self, seat: SeatId) -> &mut Client {
        self.clients.get_mut(&seat).unwrap_or_else(|| panic!("no welcome: {:?}", self.outputs))
    }

    pub(crate) fn hero(&mut self, seat: SeatId) -> Entity {
        let client = self.client(seat);
        client.replica.entity(client.welcome.hero.unwrap()).unwrap()
    }

    /// An ability's index.
    pub(crate) fn ability(&mut self, name: &str) -> u16 {
        self.client(ADA).welcome.abilities.iter().position(|it| it.name == name).unwrap() as u16
    }

    pub(crate) fn is_sent(&mut self, seat: SeatId, id: EntityId) -> bool {
        self.client(seat).replica.entity(id).is_some()
    }

    /// The entities of a kind of monster or item in Ada's view, by id.
    pub(crate) fn seen(&mut self, kind: &str) -> Vec<Entity> {
        let client = &*self.client(ADA);
        let mut entities: Vec<_> = client.replica.entities().collect();
        entities.retain(|entity| {
            let its = &client.welcome.kinds[usize::from(entity.kind)];
            its.item.as_ref().unwrap_or(&its.name) == kind
        });
        entities.sort_by_key(|entity| entity.id);
        entities
    }

    /// An entity's details as one client has them.
    pub(crate) fn details(&mut self, seat: SeatId, id: EntityId) -> Value {
        serde_json::json!(self.client(seat).replica.details(id))
    }

    pub(crate) fn inbox(&mut self, seat: SeatId) -> Vec<Value> {
        std::mem::take(&mut self.client(seat).inbox)
    }

    /// What the script has printed since this was last called. It must have made no error.
    pub(crate) fn printed(&mut self) -> Vec<String> {
        assert_eq!(self.errors(), [""; 0]);
        self.log(false)
    }

    pub(crate) fn errors(&mut self) -> Vec<String> {
        self.log(true)
    }

    /// All but the log and joins, since this was last called.
    pub(crate) fn outputs(&mut self) -> Vec<Output> {
        let outputs = self.outputs.extract_if(.., |output| !matches!(output, Output::Log { .. }));
        outputs.filter(|output| !matches!(output, Output::Joined { .. })).collect()
    }

    fn log(&mut self, errors: bool) -> Vec<String> {
        self.outputs.extend(self.room.take_outputs());
        let mut lines = Vec::new();
        self.outputs.retain(|output| match output {
            Output::Log { is_error, text } if *is_error == errors => {
                lines.push(text.clone());
                false
            }
            _ => true,
        });
        lines
    }

    fn receive(&mut self, seat: SeatId, view: &SeatView) {
        for mail in &view.mail {
            let text = match mail {
                Mail::Welcome(welcome) => welcome.parts(&Credentials::default()).concat(),
                Mail::Map(text) | Mail::Message(text) => text.to_vec(),
            };
            match ServerMessage::from_json(&text).unwrap() {
                ServerMessage::Welcome(welcome) => {
                    let seq = self.clients.get(&seat).map_or(0, |client| client.seq);
                    let (inbox, snapshot, cursor) = Default::default();
                    let (map, replica) = (
                        welcome.map.name.clone(),
                        Replica::for_map(&welcome, &welcome.map).unwrap(),
                    );
                    self.clients.insert(
                        seat,
                        Client { welcome: *welcome, map, replica, inbox, snapshot, seq, cursor },
                    );
                }
                ServerMessage::Map { map } => {
                    let client = self.client(seat);
                    (client.replica, client.cursor) =
                        (Replica::for_map(&client.welcome, &map).unwrap(), Cursor::default());
                    client.map = map.name;
                }
                _ => self.client(seat).inbox.push(serde_json::from_slice(&text).unwrap()),
            }
        }
        let client = self.client(seat);
        client.cursor.write(&view.frame, &view.viewer, &mut client.snapshot).unwrap();
        client.replica.apply(&client.snapshot).unwrap();
    }
}
