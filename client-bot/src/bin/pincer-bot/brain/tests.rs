//! Brains against the real movement step and codec, with no clock.

use std::collections::{BTreeSet, VecDeque};

use pincer_protocol::encode::{Cursor, Encoder, View, Viewer};
use pincer_protocol::message::{Map, Welcome};
use pincer_protocol::movement::{HeroGait, Motion, walk};
use pincer_protocol::{Entity, Grid, OwnHero, Tile, json};

use super::*;

const HERO: EntityId = EntityId(1);

/// Plays on a map where `@` is the hero, `m` a monster and `s` a shopkeeper, whose id is 100 plus
/// its column. The server gets each input `late` ticks late. Gives each input and where it led.
fn play(
    rows: &[&str],
    style: Style,
    gait: HeroGait,
    late: usize,
    ticks: u32,
) -> Vec<(Input, Vec2)> {
    let mut grid = Grid::new(rows[0].len() as i32, rows.len() as i32).unwrap();
    let (mut own, mut others) = (OwnHero::default(), Vec::new());
    for (row, text) in (0..).zip(rows) {
        for (column, letter) in (0..).zip(text.chars()) {
            let tile = Tile::new(column, row);
            grid.set_wall(tile, letter == '#');
            if let Some(kind) = "@ms".find(letter) {
                let mut entity = Entity::default();
                (entity.id, entity.kind) = (EntityId(100 + column as u32), kind as u16);
                entity.at = tile.centre();
                match letter {
                    '@' => own.motion = Motion::new(entity.at),
                    _ => others.push(entity),
                }
            }
        }
    }
    let mut welcome: Welcome =
        serde_json::from_str(include_str!("../../../../tests/welcome.json")).unwrap();
    welcome.map = Map::new("main", &grid);
    let game = Game::new(welcome).unwrap();

    let mut encoder = Encoder::new(&grid, 16 * TILE, json::Writer::new(20, ["hero"], [""]));
    let (mut cursor, mut replica) = (Cursor::default(), Replica::new(grid.clone()));
    let mut brain = Brain::new(style, HERO, Dice::new(1, 0));
    let mut in_flight = VecDeque::from(vec![Input::default(); late]);
    let tick = |tick| {
        let (centre, mut message) = (own.motion.at, Vec::new());
        let frame =
            encoder.begin(tick, [View::Around(centre)]).finish(others.clone(), [], [], &[], [], []);
        cursor
            .write(
                &frame,
                &Viewer { ack: 0, own: Some(own), ..Viewer::new(View::Around(centre)) },
                &mut message,
            )
            .unwrap();
        replica.apply(&message).unwrap();
        in_flight.push_back(brain.input(tick, &game, Some(&replica)));
        let input = in_flight.pop_front().unwrap();
        own.motion = walk(&grid, own.motion, gait, game.hero_radius, TILE / 4, input.movement);
        (input, own.motion.at)
    };
    (1..=ticks).map(tick).collect()
}

#[test]
fn a_fighter_goes_round_walls_to_the_enemy_that_it_can_reach() {
    let rows = [
        "...........#...",
        ".#######.#.#.#.",
        ".#.@s#m#.#...#.",
        ".#.#####.#####.",
        ".........#m....",
    ];
    for gait in [HeroGait::Free, HeroGait::FourWay, HeroGait::Tile, HeroGait::TileFourWay] {
        for late in [0, 2] {
            let played = play(&rows, Style::Fight, gait, late, 400);
            let attacks: Vec<_> = played.iter().filter(|it| it.0.ability.is_some()).collect();
            assert!(attacks.len() > 100, "{gait:?}, {late} ticks late: {:?}", played.last());
            for (input, at) in attacks {
                assert_eq!((input.ability, input.target), (Some(1), Some(EntityId(110))));
                assert!(at.is_within(Tile::new(10, 4).centre(), 2 * TILE) && at.x > 10 * TILE);
            }
        }
    }
}

#[test]
fn a_fighter_with_no_enemy_in_view_explores_until_it_finds_one() {
    let corridor = format!("@{}m", ".".repeat(90));
    let played = play(&[&corridor], Style::Fight, HeroGait::Free, 0, 600);
    assert_eq!(played[599].0.target, Some(EntityId(191)));
}

#[test]
fn a_wanderer_only_walks_and_turns_about_once_a_second() {
    let played = play(&["@m"], Style::Wander, HeroGait::Free, 0, 2000);
    let headings: BTreeSet<_> = played.iter().map(|it| it.0.movement.angle()).collect();
    assert!((90..110).contains(&headings.len()), "{}", headings.len());
    for (input, _) in played {
        assert_eq!(input, Input::new(input.seq, input.movement));
        assert!(input.movement.length() >= TILE - 1);
    }
}
