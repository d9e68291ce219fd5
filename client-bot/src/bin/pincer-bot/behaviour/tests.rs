//! Behaviours against the real movement step and codec, with no clock.

use std::collections::{BTreeSet, VecDeque};

use pincer_protocol::encode::{Cursor, Encoder, Texts, View, Viewer};
use pincer_protocol::message::{Map, Portal, Welcome};
use pincer_protocol::movement::{HeroGait, Motion, walk};
use pincer_protocol::{Entity, Ground, OwnHero, Surface, Surfaces, Tile, Tiling, json};

use super::*;

const HERO: EntityId = EntityId(1);

/// Plays on a map where `@` is the hero, `O` a portal, `m` a monster, `s` a shopkeeper, `$` an
/// item and `p` a monster on the hero's team. An id is 100 plus the column. The server gets each
/// input `late` ticks late. Gives each input and where it led.
fn play(
    rows: &[&str],
    style: Style,
    gait: HeroGait,
    late: usize,
    ticks: u32,
) -> Vec<(Input, Vec2)> {
    play_with(Tiling::Square, rows, style, gait, late, ticks, |_, _| {})
}

/// The same on any tiling, with changes to the game and the hero. `~` is water, and on squares `|`
/// is a thin fence.
fn play_with(
    tiling: Tiling,
    rows: &[&str],
    style: Style,
    gait: HeroGait,
    late: usize,
    ticks: u32,
    change: impl FnOnce(&mut Welcome, &mut OwnHero),
) -> Vec<(Input, Vec2)> {
    const WATER: Surface = Surface::terrain(0);
    let side = if rows.concat().contains('|') { 4 } else { 1 };
    let mut ground = Ground::new(tiling, rows[0].len() as i32, rows.len() as i32, side).unwrap();
    let (mut own, mut others) = (OwnHero::default(), Vec::new());
    let (mut portals, mut details) = (Vec::new(), Vec::new());
    for (row, text) in (0..).zip(rows) {
        for (column, letter) in (0..).zip(text.chars()) {
            let tile = Tile::new(column, row);
            for cell in ground.cells_of(tile) {
                let is_wall = letter == '#' || letter == '|' && cell.column % side == 0;
                let open = if letter == '~' { WATER } else { Surface::FLOOR };
                ground.set(cell, if is_wall { Surface::WALL } else { open });
            }
            if letter == 'O' {
                let size = Vec2::new(TILE, TILE);
                portals.push(Portal::new("", tiling.centre(tile) - size / 2, size, "crypt"));
            }
            if let Some(kind) = "@ms$".find(if letter == 'p' { 'm' } else { letter }) {
                let mut entity = Entity::default();
                (entity.id, entity.kind) = (EntityId(100 + column as u32), kind as u16);
                entity.at = tiling.centre(tile);
                details.extend((letter == 'p').then_some((entity.id, r#"{"team":"heroes"}"#)));
                match letter {
                    '@' => own.motion = Motion::new(entity.at),
                    _ => others.push(entity),
                }
            }
        }
    }
    let mut welcome: Welcome =
        serde_json::from_str(include_str!("../../../../tests/welcome.json")).unwrap();
    let blocking = Surfaces::WALL.with(WATER);
    let grid = ground.plane(blocking, 1434);
    welcome.terrains =
        serde_json::from_str(r#"[{"name":"water","blocks":["walk"],"speed":1}]"#).unwrap();
    welcome.map = Map::with_ground("main", &ground, blocking);
    welcome.map.portals = portals;
    change(&mut welcome, &mut own);
    let game = Game::new(&welcome).unwrap();
    let site = game.site(&welcome.map).unwrap();

    let mut encoder =
        Encoder::for_ground(&ground, 16 * TILE, json::Writer::new(20, ["hero"], [""]));
    let (mut cursor, mut replica) = (Cursor::default(), site.replica.empty_for(Some(HERO)));
    let mut behaviour = Behaviour::new(style, HERO, Rng::new(1, 0));
    let mut in_flight = VecDeque::from(vec![Input::default(); late]);
    let tick = |tick| {
        let (centre, mut message) = (own.motion.at, Vec::new());
        let frame = encoder
            .begin(tick, [View::Around(centre)])
            .details(Texts::from_iter(details.clone()))
            .finish(others.clone(), &[], [], []);
        cursor
            .write(
                &frame,
                &Viewer { ack: 0, own: Some(own), ..Viewer::new(View::Around(centre)) },
                &mut message,
            )
            .unwrap();
        replica.apply(&message).unwrap();
        in_flight.push_back(behaviour.input(tick, &game, &site, Some(&replica)));
        let input = in_flight.pop_front().unwrap();
        own.motion = walk(&grid, own.motion, gait, 1434, TILE / 4, input.movement);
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
fn a_fighter_asks_for_no_spell_that_it_cannot_pay_for() {
    let played = play_with(
        Tiling::Square,
        &["@.....m"],
        Style::Fight,
        HeroGait::Free,
        0,
        80,
        |welcome, own| {
            welcome.kinds[0].abilities.push("bite".into());
            welcome.abilities[0].cost = Some(2);
            (own.mana.max, own.mana.regen) = (5, 1000);
        },
    );
    let first = played.iter().find(|(input, _)| input.ability == Some(0));
    assert!(first.is_some_and(|(input, _)| (40..=41).contains(&input.seq)), "{first:?}");
}

#[test]
fn a_fighter_finds_its_way_round_water_and_fences_on_every_tiling() {
    let fenced = ["@...|....", "....|...O", "....|....", ".........", "........."];
    let flooded = fenced.map(|row| row.replace(".|", "~~"));
    let flooded = flooded.each_ref().map(String::as_str);
    let tilings = [Tiling::Square, Tiling::Hex, Tiling::FlatHexEven, Tiling::Triangle];
    for (tiling, rows) in
        tilings.map(|it| (it, flooded)).into_iter().chain([(Tiling::Square, fenced)])
    {
        for gait in [HeroGait::Free, HeroGait::Tile] {
            let played = play_with(tiling, &rows, Style::Fight, gait, 1, 150, |_, _| {});
            let arrives = played.iter().any(|(_, at)| tiling.tile_at(*at) == Tile::new(8, 1));
            assert!(arrives, "{tiling:?}, {gait:?}, {rows:?}: {:?}", played.last());
        }
    }
}

#[test]
fn a_fighter_holds_a_channel_that_is_ready() {
    let played =
        play_with(Tiling::Square, &["@m"], Style::Fight, HeroGait::Free, 0, 60, |welcome, own| {
            welcome.kinds[0].abilities.push("bite".into());
            (welcome.abilities[0].hold, own.ready_at[1]) = (true, 30);
        });
    let strikes = |played: &[(Input, Vec2)]| played.iter().any(|it| it.0.ability == Some(1));
    assert!(strikes(&played[..29]) && played[29..].iter().all(|it| it.0.ability == Some(0)));
}

#[test]
fn a_fighter_with_no_enemy_in_view_explores_until_it_finds_one() {
    let corridor = format!("@{}m", ".".repeat(90));
    let played = play(&[&corridor], Style::Fight, HeroGait::Free, 0, 600);
    assert_eq!(played[599].0.target, Some(EntityId(191)));
}

#[test]
fn a_fighter_spares_items_and_its_own_team_and_says_what_it_saw() {
    let played = play(&["@$ps.....m"], Style::Fight, HeroGait::Free, 0, 60);
    let targets: BTreeSet<_> = played.iter().filter_map(|(input, _)| input.target).collect();
    assert_eq!(targets, [EntityId(109)].into());
    assert!(played.iter().all(|(input, _)| input.seen == Some(input.seq)));
}

#[test]
fn a_fighter_in_a_safe_camp_walks_into_a_portal_however_far_round_it_is() {
    let (floor, wall) = (".".repeat(60), "#".repeat(60));
    let rows = [format!("@s{floor}"), format!("#{wall}."), format!("O.{floor}")];
    for gait in [HeroGait::Free, HeroGait::FourWay, HeroGait::Tile, HeroGait::TileFourWay] {
        let played = play(&rows.each_ref().map(String::as_str), Style::Fight, gait, 1, 800);
        let arrival = played.iter().position(|(_, at)| Tile::at(*at) == Tile::new(0, 2));
        assert!(arrival.is_some_and(|tick| tick < 560), "{gait:?}: {arrival:?}");
    }
}

#[test]
fn a_fighter_tries_a_portal_again_if_it_was_not_carried() {
    let played = play(&["@........O........"], Style::Fight, HeroGait::Free, 0, 400);
    let inside = Vec::from_iter(played.iter().map(|(_, at)| Tile::at(*at).column == 9));
    assert!(inside.windows(2).filter(|pair| *pair == [false, true]).count() >= 3);
}

#[test]
fn a_fighter_with_an_enemy_takes_no_portal() {
    let played = play(&["O.@....m"], Style::Fight, HeroGait::Free, 0, 800);
    assert!(played.iter().all(|(_, at)| at.x > 2 * TILE));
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
