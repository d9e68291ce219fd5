//! Follows the tutorial as a reader would, with the files that the page itself gives.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pincer_nav::{Layer, Progress, Query, Search};
use pincer_protocol::{EntityId, Input, TILE, Tile, Vec2};
use pincer_room::{
    Blueprint, Character, Command, Entrant, Mail, Opening, Options, Output, Room, Score, SeatId,
    StoreAnswer, StoreRequest,
};
use serde_json::{Value, json};
use tempfile::TempDir;

const SEAT: SeatId = SeatId(1);
/// Ticks that any one goal may take.
const PATIENCE: u32 = 6000;

/// The page's code blocks that name a file, each with the text that it adds there.
fn additions() -> Vec<(String, String)> {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/tutorial.md");
    let page = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let addition = |(info, text): (&str, &str)| {
        Some((info.split_once("file=")?.1.to_owned(), format!("\n{text}")))
    };
    blocks.filter_map(addition).collect()
}

fn blueprint(folder: &Path) -> Arc<Blueprint> {
    let game = pincer_content::load(Some(folder)).unwrap();
    assert_eq!(game.warnings, [""; 0]);
    Arc::new(Blueprint::new(Arc::new(game), Options::default()).unwrap())
}

/// One player in a room, and the little of a server that the game needs.
struct Reader {
    folder: PathBuf,
    room: Room,
    hero: Option<EntityId>,
    seq: u32,
    snapshot: Value,
    banners: Vec<String>,
    scores: Vec<Score>,
}

impl Reader {
    fn join(folder: &Path, saved: Option<Character>, scores: Vec<Score>) -> Self {
        let mut room = Room::new(blueprint(folder), Opening { seed: 1, ..Opening::default() });
        let entrant = Entrant { name: "ada".into(), saved, ..Entrant::default() };
        room.apply(Command::Join { seat: SEAT, entrant: Box::new(entrant) });
        let (folder, hero, (seq, snapshot, banners)) = (folder.into(), None, Default::default());
        let mut reader = Self { folder, room, hero, seq, snapshot, banners, scores };
        (0..3).for_each(|_| reader.step(Input::default()));
        reader
    }

    /// Saves an addition to a file, and reloads as `--watch` does.
    fn add(&mut self, (file, text): &(String, String)) {
        let file = OpenOptions::new().create(true).append(true).open(self.folder.join(file));
        file.unwrap().write_all(text.as_bytes()).unwrap();
        self.room.reload(blueprint(&self.folder)).unwrap();
        self.step(Input::default());
    }

    fn step(&mut self, mut input: Input) {
        self.seq += 1;
        input.seq = self.seq;
        self.room.apply(Command::Input { seat: SEAT, input });
        let tick = self.room.step(|_| {});
        let (view, mut snapshot) = (tick.seat(SEAT).unwrap(), String::new());
        view.frame.write_json(&view.viewer, &mut snapshot).unwrap();
        self.snapshot = serde_json::from_str(&snapshot).unwrap();
        for mail in &view.mail {
            let Mail::Message(bytes) = mail else { continue };
            let message: Value = serde_json::from_slice(bytes).unwrap();
            if message["name"] == "banner" {
                self.banners.push(message["data"]["text"].as_str().unwrap().into());
            }
        }
        for output in self.room.take_outputs() {
            if let Output::Joined { hero, .. } = output {
                self.hero = Some(hero);
                continue;
            }
            let Output::Store { ticket, request } = output else { panic!("{output:?}") };
            if let StoreRequest::Submit { score, .. } = request {
                self.scores.push(score);
            }
            let answer = Ok(StoreAnswer::Scores(self.scores.clone()));
            self.room.apply(Command::Answer { ticket, answer });
        }
    }

    fn character(&mut self) -> Character {
        self.room.characters().remove(0).1
    }

    fn gold(&self) -> u64 {
        self.snapshot["own"]["fields"]["hud"][0]["value"].as_u64().unwrap()
    }

    fn all(&self, kind: &str) -> Vec<Value> {
        let entities = self.snapshot["entities"].as_array().unwrap().iter();
        let alive = entities.filter(|it| it["state"] != "dead");
        alive.filter(|it| it["kind"] == kind || it["item"] == kind).cloned().collect()
    }

    /// One tick towards a point on the hero's map, with a swing at the target if there is one.
    fn go(&mut self, goal: [f64; 2], target: Option<&Value>) {
        let Character { map, at, .. } = self.character();
        let [at, goal] = [at, goal].map(|[x, y]| Vec2::from_tiles(x, y));
        let game = self.room.blueprint().game();
        let level = game.maps.iter().map(|it| it.stage.level()).find(|it| it.name == map);
        let layer = Layer::of_walls(level.unwrap().ground.walls().clone());
        let mut search = Search::default();
        search.start(Query::new(Tile::at(at), Tile::at(goal)));
        while search.advance(&layer, &mut { u32::MAX }) == Progress::Pending {}
        let next = search.path().get(1).map_or(goal, |turn| {
            let here = Tile::at(at);
            here.offset((turn.column - here.column).signum(), (turn.row - here.row).signum())
                .centre()
        });
        let mut input = Input::new(0, (next - at).with_length(TILE));
        let sword = game.rules.abilities.iter().position(|ability| ability.name == "sword");
        input.ability = target.and(sword).map(|id| id as u16);
        input.target = target.map(|it| EntityId(it["id"].as_u64().unwrap() as u32));
        self.step(input);
    }

    fn seek(&mut self, entity: &Value) {
        let at = ["x", "y"].map(|axis| entity[axis].as_f64().unwrap());
        self.go(at, Some(entity).filter(|it| it["kind"] != "item"));
    }

    /// Plays until `is_done`. With `in_lair`, it first takes the portal whenever it is not there.
    #[track_caller]
    fn until(&mut self, in_lair: bool, is_done: impl Fn(&Self) -> bool, act: impl Fn(&mut Self)) {
        for _ in 0..PATIENCE {
            if is_done(self) {
                return;
            } else if in_lair && self.character().map != "lair" {
                // One who was thrown back through the portal stands on it, and must step off first.
                let is_on_it = self.character().at[0] >= 22.0 && self.character().at[1] >= 11.0;
                self.go([if is_on_it { 20.5 } else { 22.5 }, 11.5], None);
            } else {
                act(self);
            }
        }
        panic!("stuck after {:?} at {}", self.banners, self.snapshot);
    }

    /// Goes for the first of these kinds that is in view.
    fn hunt(&mut self, kinds: &[&str]) {
        match kinds.iter().find_map(|kind| self.all(kind).into_iter().next()) {
            Some(entity) => self.seek(&entity),
            None => self.go([8.5, 5.5], None),
        }
    }

    /// Steps off the altar, and onto it.
    fn summon(&mut self) {
        let is_off = |it: &Self| (4.0..6.0).contains(&it.x());
        self.until(true, is_off, |it| it.go([4.5, 5.5], None));
        self.until(true, |it| !it.all("king").is_empty(), |it| it.hunt(&[]));
    }

    fn x(&self) -> f64 {
        self.all("hero").first().and_then(|hero| hero["x"].as_f64()).unwrap_or_default()
    }

    fn has_slain_the_king(&self) -> bool {
        let entities = self.snapshot["entities"].as_array().unwrap();
        entities.iter().any(|it| it["kind"] == "king" && it["state"] == "dead")
    }

    fn has_heard(&self, banner: &str) -> bool {
        self.banners.iter().any(|text| text == banner)
    }
}

fn new_game() -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut new = std::process::Command::new(env!("CARGO_BIN_EXE_pincer"));
    assert!(new.arg("new").arg(folder.path()).output().unwrap().status.success());
    folder
}

#[test]
fn a_king_who_is_killed_before_the_last_step_can_be_summoned_again() {
    let folder = new_game();
    let mut ada = Reader::join(folder.path(), None, Vec::new());
    for (count, addition) in (1..).zip(additions()) {
        ada.add(&addition);
        // From the fourth addition on, there is a king.
        if count >= 4 {
            ada.summon();
            ada.until(true, |ada| ada.has_slain_the_king(), |ada| ada.hunt(&["wolf", "king"]));
        }
    }
    assert!(ada.has_heard("The king is dead"));
}

#[test]
fn the_tutorial_leads_from_a_new_game_to_a_dead_boss() {
    let (folder, additions) = (new_game(), additions());
    let [lair, king, summons, require, phases, reward] = &additions[..] else { panic!("changed") };

    let mut ada = Reader::join(folder.path(), None, Vec::new());
    let is_whole = |ada: &Reader| ada.all("hero").iter().any(|hero| hero["health"] == 120);
    let has_fought = |ada: &Reader| ada.gold() > 0 && !is_whole(ada);
    ada.until(false, has_fought, |ada| ada.hunt(&["coin", "wolf"]));
    ada.until(false, is_whole, |ada| ada.go([1.5, 11.5], None));
    assert!(ada.character().at[0] < 3.5, "the well did not heal");

    [lair, king, summons, require].into_iter().for_each(|addition| ada.add(addition));
    ada.until(true, |ada| !ada.all("king").is_empty(), |ada| ada.hunt(&[]));
    assert_eq!(ada.all("king")[0]["fields"], json!({ "boss": true }));

    ada.add(phases);
    ada.until(true, |ada| ada.has_heard("He calls the pack"), |ada| ada.hunt(&["king"]));
    let wounded = ada.all("king").remove(0);
    assert_eq!(ada.all("wolf").len(), 3);
    (0..12).for_each(|_| ada.hunt(&["king"]));
    assert_eq!(ada.all("king")[0]["health"], wounded["health"], "the pack did not shield him");

    // A change to the game file rebuilds the maps, and the fight must outlive that.
    ada.add(&("game.toml".into(), "\n[items.pebble]\n".into()));
    ada.add(reward);
    assert_eq!(ada.all("king")[0]["health"], wounded["health"]);
    ada.until(true, |ada| ada.has_heard("The king is dead"), |ada| ada.hunt(&["wolf", "king"]));
    let story = ["The Cellar King wakes", "He calls the pack", "He is furious", "The king is dead"];
    assert_eq!(
        (ada.banners[0].as_str(), &ada.banners[1..]),
        ("Welcome, ada", &story.map(String::from)[..])
    );

    ada.until(true, |ada| ada.gold() > 100, |ada| ada.hunt(&["crown"]));
    assert_eq!(ada.snapshot["room"]["fields"]["board"]["rows"][0]["name"], "ada");
    assert_eq!(ada.all("hero")[0]["id"], ada.hero.unwrap().0);

    // She stays in the vault until it shuts, and is put out.
    let is_open = |ada: &Reader| ada.snapshot["doors"][0]["open"] == true;
    assert!(is_open(&ada) && ada.x() > 17.0);
    ada.until(true, |ada| !is_open(ada), |ada| ada.step(Input::default()));
    assert!(ada.x() < 16.0);
    ada.summon();

    let restarted = Reader::join(folder.path(), Some(ada.character()), ada.scores.clone());
    assert_eq!(restarted.gold(), ada.gold());
    assert_eq!(restarted.snapshot["room"]["fields"]["board"]["rows"][0]["name"], "ada");
}
