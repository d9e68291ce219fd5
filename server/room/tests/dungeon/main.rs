//! The built-in game, played from end to end in virtual time. Any error in its scripts fails a test.

mod player;

use std::sync::Arc;

use pincer_protocol::State;
use pincer_room::{
    Blueprint, Character, Command, Entrant, Image, Opening, Options, Output, Room, Score, SeatId,
    StoreAnswer, StoreRequest,
};
use serde_json::{Value, json};

use crate::player::{Player, Style};

const CLASSES: [Option<&str>; 4] = [None, Some("knight"), Some("ranger"), Some("mage")];
const BEST_GEAR: &str = r#"{"gear": {"Armour": 5, "Whetstone": 5, "Boots": 5}}"#;

/// A room with its players and its store.
struct Session {
    room: Room,
    players: Vec<Player>,
    scores: Vec<Score>,
    ticks: u32,
    most_monsters: usize,
}

impl Session {
    fn new(mode: &str, seed: u64) -> Self {
        let game = Arc::new(pincer_content::load(None).unwrap());
        let blueprint = Arc::new(Blueprint::new(game, Options::default()).unwrap());
        let room = Room::new(blueprint, Opening { mode: mode.into(), seed, ..Opening::default() });
        Self { room, players: Vec::new(), scores: Vec::new(), ticks: 0, most_monsters: 0 }
    }

    fn join(&mut self, style: Style, class: Option<&str>, save: &str) {
        let (seat, name) = (SeatId(self.players.len() as u64), format!("p{}", self.players.len()));
        let saved = Some(Character { data: save.into(), ..Character::default() });
        let (player, class) = (name.clone(), class.map(String::from));
        let entrant = Box::new(Entrant { player, name, class, saved, ..Entrant::default() });
        self.room.apply(Command::Join { seat, entrant });
        self.players.push(Player::new(style));
        self.step();
    }

    fn step(&mut self) {
        let tick = self.room.step(|_| {});
        self.ticks += 1;
        self.most_monsters = self.most_monsters.max(self.room.monster_count());
        for (seat, player) in (0..).map(SeatId).zip(&mut self.players) {
            player.receive(tick.seat(seat).unwrap());
            if player.style != Style::Idle {
                self.room.apply(Command::Input { seat, input: player.input(self.ticks) });
            }
            let option = &player.menu()["options"][0];
            if player.style == Style::Keen && option["message"] == "pick" {
                let (name, data) = ("pick".into(), option["data"].clone());
                self.room.apply(Command::Message { seat, name, data: data.into() });
            }
        }
        for output in self.room.take_outputs() {
            match output {
                Output::Log { is_error, text } => assert!(!is_error, "{text}"),
                Output::Store { ticket, request } => {
                    if let StoreRequest::Submit { score, .. } = request {
                        self.scores.push(score);
                    }
                    let answer = Ok(StoreAnswer::Scores(self.scores.clone()));
                    self.room.apply(Command::Answer { ticket, answer });
                }
                _ => {}
            }
        }
    }

    /// Plays until something is true of the first player.
    #[track_caller]
    fn until(&mut self, seconds: u32, is_done: impl Fn(&Player) -> bool) {
        let deadline = self.ticks + seconds * self.room.blueprint().tick_rate();
        while !is_done(&self.players[0]) {
            assert!(self.ticks < deadline, "gave up after {:?}", self.players[0].banners);
            self.step();
        }
    }

    /// Does what a deploy does. With `is_changed`, the game file is another from then on.
    fn restart(&mut self, is_changed: bool) {
        let mut blueprint = self.room.blueprint().clone();
        if is_changed {
            let mut files = json!(blueprint.game().files);
            let text = &mut files["texts"]["game.toml"];
            *text = format!("{}\n", text.as_str().unwrap()).into();
            let game = pincer_content::load_recorded(&serde_json::from_value(files).unwrap());
            blueprint = Blueprint::new(game.unwrap().into(), Options::default()).unwrap().into();
        }
        let image = Image::parse(self.room.image().unwrap().as_str()).unwrap();
        self.room = Room::restore(blueprint, image.opening(), &image).unwrap();
        image.seats().for_each(|it| self.room.apply(Command::Resume { seat: it.seat }));
    }

    fn send(&mut self, name: &str, data: Value) {
        self.room.apply(Command::Message { seat: SeatId(0), name: name.into(), data: data.into() });
        self.step();
    }

    fn buy(&mut self, data: Value) -> Result<Value, String> {
        self.room.apply(Command::Request {
            seat: SeatId(0),
            id: 1,
            name: "buy".into(),
            data: data.into(),
        });
        self.step();
        self.players[0].replies.pop().unwrap()
    }

    fn save(&mut self) -> Value {
        serde_json::from_str(&self.room.characters()[0].1.data).unwrap()
    }
}

#[test]
fn a_party_beats_the_king_while_one_who_stays_in_the_camp_is_never_hurt() {
    let mut session = Session::new("quest", 1);
    for class in CLASSES {
        session.join(Style::Keen, class, BEST_GEAR);
    }
    session.join(Style::Idle, None, "{}");
    let fresh = session.players[0].hero().health;
    session.until(900, |it| it.has_seen("Victory"));
    for banner in ["Wolves", "Archers", "To me, my hounds!", "The crown is mine!"] {
        assert!(session.players[0].has_seen(banner), "{banner}");
    }

    session.until(10, |it| it.map == "camp" && it.view().room().fields.contains_key("board"));
    assert_eq!(session.players[0].hero().health, fresh, "upgrades end with the run");
    assert_eq!((&*session.players[4].map, session.players[4].hero().health), ("camp", 130));
    let score = session.scores.iter().find(|it| it.player == "p0").unwrap().score;
    let save = session.save();
    assert!(score > 1000 && save["best"]["quest"] == score, "{score}, {save}");
    assert!(save["coins"].as_u64() > Some(0) && session.scores.len() == 4, "{save}");
}

#[test]
fn in_the_endless_mode_the_waves_come_round_again() {
    let mut session = Session::new("endless", 2);
    for class in ["ranger", "mage"] {
        session.join(Style::Keen, Some(class), BEST_GEAR);
    }
    session.until(900, |it| it.has_seen("The crown is mine!") && it.map == "cloister");
    assert!(!session.players[0].has_seen("Defeat"));
}

#[test]
fn a_raid_goes_straight_to_the_king_and_can_be_won() {
    let mut session = Session::new("raid", 4);
    for class in ["ranger", "mage"] {
        session.join(Style::Keen, Some(class), BEST_GEAR);
    }
    session.until(15, |it| it.map == "throne" && it.has_seen("The Hollow King"));
    session.until(200, |it| it.has_seen("Victory"));
}

#[test]
fn a_raid_is_won_once_however_often_the_server_restarts() {
    let mut session = Session::new("raid", 4);
    for class in ["ranger", "mage", "knight"] {
        session.join(Style::Keen, Some(class), BEST_GEAR);
    }
    for restart in 0.. {
        let monsters = session.room.worlds().map(|(_, it)| it.entities().collect::<Vec<_>>());
        let living = monsters.flatten().filter(|it| it.state != State::Dead).count();
        session.restart(restart % 5 == 0);
        let after: usize = session.room.worlds().map(|(_, it)| it.entities().count()).sum();
        assert!((living..=living + 3).contains(&after), "{living} became {after}");
        (0..47).for_each(|_| session.step());
        if session.players[0].map == "camp" {
            break;
        }
        assert!(restart < 200, "{:?}", session.players[0].banners);
    }
    let banners = ["The Hollow King", "To me, my hounds!", "The crown is mine!", "Victory"];
    assert_eq!(session.players[0].banners, banners);
    assert_eq!(session.scores.len(), 3);
}

#[test]
fn a_friend_revives_the_fallen_and_a_wipe_leads_to_another_run() {
    let mut session = Session::new("quest", 3);
    session.join(Style::Meek, Some("mage"), "{}");
    session.join(Style::Idle, Some("knight"), BEST_GEAR);
    session.until(60, |it| it.map != "camp" && it.hero().health < 90);
    session.players[1].style = Style::Meek;
    session.until(30, |it| it.hero().state == State::Dead);
    session.until(10, |it| it.hero().health == 50);

    session.until(120, |it| it.has_seen("Defeat"));
    session.players.iter_mut().for_each(|it| it.style = Style::Idle);
    session.until(10, |it| it.map == "camp");
    assert_eq!((session.players[0].hero().health, session.room.monster_count()), (100, 4));
    session.send("again", Value::Null);
    session.until(10, |it| it.map == "cloister" && it.banners.last().unwrap() == "Wolves");
}

#[test]
fn a_full_room_that_answers_no_menu_goes_on_within_bounds() {
    let mut session = Session::new("quest", 4);
    for _ in 0..64 {
        session.join(Style::Mindless, None, "{}");
    }
    session.until(120, |it| it.has_seen("Slimes"));
    assert!((30..=100).contains(&session.most_monsters), "{}", session.most_monsters);
}

#[test]
fn the_smith_takes_coins_and_nonsense_changes_nothing() {
    let mut session = Session::new("quest", 5);
    session.join(Style::Idle, None, r#"{"coins": 25}"#);
    let nonsense = [Value::Null, json!(0), json!(1.5), json!("Armour"), json!({ "a": [] })];
    for data in &nonsense {
        assert!(session.buy(data.clone()).is_err());
    }
    assert!(session.buy(json!(1)).is_ok());
    assert_eq!(session.buy(json!(1)), Err("You need 75 more coins.".into()));
    assert_eq!((session.players[0].hero().health, &session.save()["coins"]), (140, &json!(5)));

    session.players[0].style = Style::Mindless;
    session.until(60, |it| it.menu()["title"] == "Choose an upgrade");
    let offer = session.players[0].menu().clone();
    for data in nonsense {
        session.send("pick", data);
    }
    session.send("close", Value::Null);
    assert_eq!(session.players[0].menu()["options"], offer["options"]);
}
