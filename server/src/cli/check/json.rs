//! What `pincer check --json` prints.

use pincer_content::{Game, GameMap, Marker, Role};
use pincer_protocol::{Tiling, to_tiles};
use pincer_sim::level::{Area, Place};
use pincer_sim::rules::HERO;
use serde::Serialize;

use super::{Patch, classes, map_name, own_spawns, patches, size};

#[derive(Serialize)]
pub(super) struct Report<'a> {
    /// The heroes' map, under the game's name.
    #[serde(flatten)]
    home: Map<'a>,
    warnings: &'a [String],
    /// Absent for a bare map.
    #[serde(flatten)]
    whole: Option<Whole<'a>>,
}

#[derive(Serialize)]
struct Whole<'a> {
    maps: Vec<Map<'a>>,
    modes: Vec<Mode<'a>>,
    classes: Vec<&'a str>,
    scripts: Vec<&'a String>,
}

#[derive(Serialize)]
struct Mode<'a> {
    name: &'a str,
    maps: Vec<&'a str>,
    max_heroes: u32,
}

#[derive(Serialize)]
struct Map<'a> {
    name: &'a str,
    width: i32,
    height: i32,
    blocked: usize,
    walls_from: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    tiling: Option<Tiling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells_per_tile: Option<i32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terrain: Vec<Patch<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unused: Vec<Unused<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pixels: Option<[f64; 6]>,
    /// The layers that are drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    art: Option<&'a [String]>,
    spawns: Vec<Spawn<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    portals: Vec<Region<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    zones: Vec<Region<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object<'a>>,
}

#[derive(Serialize)]
struct Unused<'a> {
    what: &'a str,
    line: usize,
    /// Lines of a game file.
    r#use: String,
}

#[derive(Serialize)]
struct Region<'a> {
    name: &'a str,
    area: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
}

#[derive(Serialize)]
struct Object<'a> {
    name: &'a str,
    class: &'a str,
    layer: &'a str,
    role: Option<&'static str>,
    at: [f64; 2],
}

#[derive(Serialize)]
struct Spawn<'a> {
    kind: &'a str,
    count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<[f64; 4]>,
}

pub(super) fn report(game: &Game) -> Report<'_> {
    let modes = game.modes.iter().map(|mode| Mode {
        name: &mode.name,
        maps: mode.maps.iter().map(|&map| map_name(game, map)).collect(),
        max_heroes: mode.max_heroes,
    });
    let whole = (!game.is_bare_map).then(|| Whole {
        maps: game.maps.iter().map(|it| map(game, it)).collect(),
        modes: modes.collect(),
        classes: classes(game),
        scripts: game.script.iter().flat_map(|script| script.sources.keys()).collect(),
    });
    let home = Map { name: &game.name, ..map(game, game.home()) };
    Report { home, warnings: &game.warnings, whole }
}

fn map<'a>(game: &'a Game, map: &'a GameMap) -> Map<'a> {
    let (level, report) = (map.stage.level(), &map.report);
    let spawn = |kind, count, place| {
        let (at, area) = match place {
            Place::At(point) => (Some(point.to_tiles()), None),
            Place::Area(area) => (None, Some(in_tiles(area))),
            Place::Anywhere => (None, None),
        };
        Spawn { kind: &game.rules.kind(kind).name, count, at, area }
    };
    let heroes = level.entries.iter().map(|&place| spawn(HERO, 1, place));
    let others = own_spawns(game, map).map(|it| spawn(it.kind, it.count, it.place));
    let region = |name, area, to| Region { name, area: in_tiles(area), to };
    Map {
        name: &level.name,
        width: size(map)[0],
        height: size(map)[1],
        blocked: map.blocked(),
        tiling: Some(level.ground.tiling()).filter(|&tiling| tiling != Tiling::Square),
        cells_per_tile: Some(level.ground.cells_per_tile()).filter(|&side| side > 1),
        terrain: patches(game, map),
        unused: (report.unused.iter())
            .map(|it| Unused { what: &it.what, line: it.line, r#use: it.lines.join("\n") })
            .collect(),
        grid: report.staggered.map(|_| [level.ground.columns(), level.ground.rows()]),
        pixels: report.pixels,
        art: report.art.as_ref().map(|art| &art.layers[..]),
        walls_from: &report.walls_from,
        spawns: heroes.chain(others).collect(),
        portals: (level.portals.iter())
            .map(|portal| region(&portal.name, portal.area, Some(map_name(game, portal.to))))
            .collect(),
        zones: level.zones.iter().map(|zone| region(&zone.name, zone.area, None)).collect(),
        level: report.level.as_deref(),
        origin: Some(report.origin).filter(|&origin| origin != [0, 0]),
        objects: report.markers.iter().map(object).collect(),
    }
}

fn in_tiles(Area { corner, size }: Area) -> [f64; 4] {
    [corner.x, corner.y, size.x, size.y].map(to_tiles)
}

fn object((marker, role): &(Marker, Option<Role>)) -> Object<'_> {
    let role = role.map(|role| match role {
        Role::Entry => "entry",
        Role::Monster => "monster",
        Role::Item => "item",
        Role::Patrol => "patrol",
        Role::Door => "door",
        Role::Portal => "portal",
        Role::Zone => "zone",
    });
    let at = marker.at.map(|tiles| (tiles * 1e3).round() / 1e3);
    Object { name: &marker.name, class: &marker.class, layer: &marker.layer, role, at }
}
