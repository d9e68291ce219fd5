//! A client of the built-in game, which can play it middling well.

use std::collections::{HashSet, VecDeque};

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::{ServerMessage, Shape, Welcome};
use pincer_protocol::{Angle, Entity, Input, Replica, State, TILE, Tile, Vec2, to_units};
use pincer_room::{Credentials, Mail, SeatView};
use serde_json::Value;

const PORTAL: Vec2 = Vec2::new(29 * TILE / 2, 5 * TILE);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// Does nothing.
    Idle,
    /// Takes the portal, and then only walks to its fallen friends.
    Meek,
    /// Fights, and never answers a menu, as a load test's bot does.
    Mindless,
    /// Fights, and takes its upgrades.
    Keen,
}

pub(crate) struct Player {
    pub(crate) style: Style,
    pub(crate) map: String,
    pub(crate) banners: Vec<String>,
    pub(crate) replies: Vec<Result<Value, String>>,
    welcome: Welcome,
    view: Option<Replica>,
    cursor: Cursor,
}

impl Player {
    pub(crate) fn new(style: Style) -> Self {
        let (map, banners, replies, welcome, view, cursor) = Default::default();
        Self { style, map, banners, replies, welcome, view, cursor }
    }

    pub(crate) fn receive(&mut self, seat: &SeatView) {
        for mail in &seat.mail {
            let json = match mail {
                Mail::Welcome(welcome) => welcome.parts(&Credentials::default()).concat(),
                Mail::Map(json) | Mail::Message(json) => json.to_vec(),
            };
            let map = match ServerMessage::from_json(&json).unwrap() {
                ServerMessage::Welcome(welcome) => {
                    self.welcome = *welcome;
                    self.welcome.map.clone()
                }
                ServerMessage::Map { map } => *map,
                other => {
                    self.note(other);
                    continue;
                }
            };
            (self.view, self.cursor) = (map.grid().map(Replica::new), Cursor::default());
            self.map = map.name;
        }
        let mut snapshot = Vec::new();
        self.cursor.write(&seat.frame, &seat.viewer, &mut snapshot).unwrap();
        self.view.as_mut().unwrap().apply(&snapshot).unwrap();
    }

    fn note(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Message { name, data } if name == "banner" => {
                self.banners.push(data["text"].as_str().unwrap().to_owned());
            }
            ServerMessage::Reply(reply) => self.replies.push(reply.into_result()),
            _ => {}
        }
    }

    pub(crate) fn view(&self) -> &Replica {
        self.view.as_ref().unwrap()
    }

    pub(crate) fn hero(&self) -> Entity {
        self.view().entity(self.welcome.hero.unwrap()).unwrap()
    }

    pub(crate) fn menu(&self) -> &Value {
        self.view().own_details().fields.get("menu").unwrap_or(&Value::Null)
    }

    pub(crate) fn has_seen(&self, banner: &str) -> bool {
        self.banners.iter().any(|seen| seen == banner)
    }

    pub(crate) fn input(&self, seq: u32) -> Input {
        let (hero, view) = (self.hero(), self.view());
        let kind = |it: &Entity| &self.welcome.kinds[usize::from(it.kind)];
        let nearest = |wanted: &dyn Fn(&Entity) -> bool| {
            view.entities().filter(|it| wanted(it)).min_by_key(|it| it.at.distance(hero.at))
        };
        let is_foe = |it: &Entity| kind(it).team == "monsters" && kind(it).item.is_none();
        let foe = nearest(&|it| is_foe(it) && it.state != State::Dead && self.style != Style::Meek);
        let fallen = nearest(&|it| kind(it).name == "hero" && it.state == State::Dead);
        let is_hurt = hero.health * 2 < kind(&hero).health;
        let potion = nearest(&|it| is_hurt && kind(it).item.as_deref() == Some("potion"));
        let goal =
            if self.map == "camp" { Some(PORTAL) } else { fallen.or(potion).map(|it| it.at) };

        let mut input = Input::new(seq, goal.map_or(Vec2::ZERO, |goal| self.way_to(goal)));
        let Some(foe) = foe else { return input };
        let gap = foe.at.distance(hero.at) - to_units(kind(&foe).radius + kind(&hero).radius);
        let own = view.own_hero().unwrap();
        let mana = own.mana.at(view.tick(), self.welcome.tick_rate) / 1000;
        let mut reach = TILE;
        for (slot, name) in kind(&hero).abilities.iter().enumerate() {
            let index = self.welcome.abilities.iter().position(|it| it.name == *name).unwrap();
            let ability = &self.welcome.abilities[index];
            let range = to_units(ability.range);
            if slot == 0 {
                reach = range.min(6 * TILE);
            }
            let is_ready = own.ready_at[slot] <= view.tick() + 1 && ability.cost <= Some(mana);
            if ability.shape != Shape::Dash && gap < range && is_ready {
                (input.ability, input.target) = (Some(index as u16), Some(foe.id));
            }
        }
        // It holds a channel to its end.
        input.ability = hero.ability.or(input.ability);
        if goal.is_none() {
            let is_far = gap > reach || !self.is_clear(hero.at, foe.at);
            input.movement = if is_far { self.way_to(foe.at) } else { self.back_off(&foe) };
        }
        input
    }

    /// Away from a foe, or as nearly so as the walls allow.
    fn back_off(&self, foe: &Entity) -> Vec2 {
        let at = self.hero().at;
        let ways = (0..8).map(|eighth| Angle(eighth * 8192).offset(2 * TILE));
        let open = ways.filter(|&way| self.is_clear(at, at + way));
        open.max_by_key(|&way| (at + way).distance(foe.at)).unwrap_or_default()
    }

    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let steps = from.distance(to) * 4 / TILE + 1;
        let mut points = (1..=steps).map(|step| from + (to - from).scaled(step, steps));
        points.all(|point| !self.view().grid().is_wall(Tile::at(point)))
    }

    fn way_to(&self, goal: Vec2) -> Vec2 {
        let at = self.hero().at;
        if self.is_clear(at, goal) {
            return goal - at;
        }
        let (mut queue, mut seen) = (VecDeque::from([Tile::at(goal)]), HashSet::new());
        while let Some(tile) = queue.pop_front() {
            for next in [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| tile.offset(x, y)) {
                if next == Tile::at(at) {
                    return (tile.centre() - at).with_length(TILE);
                }
                if !self.view().grid().is_wall(next) && seen.insert(next) {
                    queue.push_back(next);
                }
            }
        }
        Vec2::ZERO
    }
}
