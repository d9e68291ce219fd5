//! The ground in a picture: its tiles, terrain, walls and doors.

use std::fmt::{Formatter, Result, from_fn};

use pincer_content::{Game, blocks, tiles};
use pincer_protocol::{Grid, Ground, Surface, Surfaces, Tile, Tiling, Vec2};
use pincer_sim::World;

use super::shapes::{hundredths, polyline};

pub(super) const DOOR: &str = "#b7793a";

/// `pixel` is the width of one, in hundredths of a tile.
pub(super) fn draw(out: &mut Formatter<'_>, game: &Game, world: &World, pixel: f64) -> Result {
    let ground = &world.stage().level().ground;
    let [width, height] = hundredths(ground.extent());
    writeln!(out, r#"<rect class="floor" width="{width}" height="{height}"/>"#)?;
    if pixel <= 10.0 {
        write!(out, r#"<path class="grid" stroke-width="{pixel:.0}" d=""#)?;
        if ground.tiling() == Tiling::Square {
            (0..=width).step_by(100).try_for_each(|x| write!(out, "M{x} 0V{height}"))?;
            (0..=height).step_by(100).try_for_each(|y| write!(out, "M0 {y}H{width}"))?;
        } else {
            tiles(ground).try_for_each(|tile| outline(out, ground, tile))?;
            write!(out, r#"" fill="none"#)?;
        }
        writeln!(out, r#""/>"#)?;
    }
    for (surface, _, colour) in terrains(game, ground) {
        fill(out, ground, surface, &format!(r#"fill="{colour}" fill-opacity=".55""#))?;
    }
    fill(out, ground, Surface::WALL, r#"class="wall""#)?;
    for door in world.door_tiles() {
        let opacity = if door.open { ".3" } else { "1" };
        let shape = from_fn(|out| match (ground.tiling(), hundredths(door.tile.corner())) {
            (Tiling::Square, [x, y]) => write!(out, "M{x} {y}h100v100h-100z"),
            _ => outline(out, ground, door.tile),
        });
        writeln!(out, r#"<path fill="{DOOR}" opacity="{opacity}" d="{shape}"/>"#)?;
    }
    Ok(())
}

/// The terrains that a map has, each with its name and its colour.
pub(super) fn terrains<'a>(game: &'a Game, ground: &Ground) -> Vec<(Surface, &'a str, &'a str)> {
    let cells = ground.has_terrain().then(|| tiles(ground).flat_map(|tile| ground.cells_of(tile)));
    let present: Surfaces = cells.into_iter().flatten().map(|cell| ground.surface(cell)).collect();
    let mut taken = Vec::new();
    let described = present.iter().filter_map(|surface| {
        let (terrain, index) = (game.rules.terrain(surface)?, surface.terrain_index()?);
        let shades = match terrain.blocks {
            _ if !terrain.effects.is_empty() => ["#f4622e", "#d946a0"],
            blocks if blocks.walk => ["#3b9ae8", "#7c7ff0"],
            blocks if blocks.sight => ["#3fa34d", "#8bb52f"],
            _ if terrain.speed < 1000 => ["#a47148", "#b8a03a"],
            _ => ["#e3c36b", "#7fcfcf"],
        };
        let shade = shades[taken.iter().filter(|&&it| it == shades).count() % 2];
        taken.push(shades);
        let own = game.terrains[index].look.get("color").and_then(|it| it.as_str());
        Some((surface, &*terrain.name, own.filter(|it| is_colour(it)).unwrap_or(shade)))
    });
    described.collect()
}

/// Whether a user's text can be nothing but a colour, such as `teal`, `#08f` or `rgb(0 9 90)`.
fn is_colour(text: &str) -> bool {
    let functions = ["rgb(", "rgba(", "hsl(", "hsla("];
    let inner = functions.iter().find_map(|it| text.strip_prefix(it)?.strip_suffix(')'));
    inner.unwrap_or(text).chars().all(|it| it.is_ascii_alphanumeric() || "#%,./ ".contains(it))
}

/// Paints one surface. On squares, whole tiles and the cells of the others each take a path.
fn fill(out: &mut Formatter<'_>, ground: &Ground, surface: Surface, paint: &str) -> Result {
    let has = |cell| ground.surface(cell) == surface;
    if ground.tiling() != Tiling::Square {
        // With the ring outside, whose walls fill the notches of the map's edge.
        let row = |row| (-1..=ground.columns()).map(move |column| Tile::new(column, row));
        let covered = || (-1..=ground.rows()).flat_map(row).filter(|&tile| has(tile));
        let shapes = from_fn(|out| covered().try_for_each(|tile| outline(out, ground, tile)));
        return writeln!(out, r#"<path {paint} d="{shapes}"/>"#);
    }
    let side = ground.cells_per_tile();
    let whole = Grid::new(ground.columns(), ground.rows());
    let parts = Grid::of_cells(ground.width(), ground.height(), side);
    let Some((mut whole, mut parts)) = whole.zip(parts) else { return Ok(()) };
    for tile in tiles(ground) {
        if ground.cells_of(tile).all(has) {
            whole.set_wall(tile, true);
        } else {
            ground.cells_of(tile).for_each(|cell| parts.set_wall(cell, has(cell)));
        }
    }
    let parts = (parts.wall_count() > 0).then_some((parts, 100.0 / f64::from(side)));
    for (grid, scale) in [(whole, 100.0)].into_iter().chain(parts) {
        write!(out, r#"<path {paint} transform="scale({scale})" d=""#)?;
        for [x, y, width, height] in blocks(grid) {
            write!(out, "M{x} {y}h{width}v{height}h-{width}z")?;
        }
        writeln!(out, r#""/>"#)?;
    }
    Ok(())
}

/// A tile, cut to the box round the map.
fn outline(out: &mut Formatter<'_>, ground: &Ground, tile: Tile) -> Result {
    let end = ground.extent();
    let cut = |corner: Vec2| Vec2::new(corner.x.clamp(0, end.x), corner.y.clamp(0, end.y));
    polyline(out, &ground.tiling().corners(tile).map(cut).collect::<Vec<_>>())?;
    write!(out, "z")
}
