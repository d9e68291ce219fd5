//! Turns the layers of one level into art. An IntGrid's own colours are never drawn, and the tiles
//! that its rules place are.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::definitions::Definitions;
use super::entity::{marker, offset};
use crate::map::MapReport;
use crate::map::art::{
    Collage, Colour, Frame, Height, ImageFile, Lattice, Page, Purpose, Style, Tile, is_markup,
};
use crate::map::document::Node;
use crate::map::marker::{Properties, is_false};
use crate::map::raster::Point;
use crate::map::rule::Rule;
use crate::source::Source;

/// Tiles on one cell of a layer, past which it is sent as a list and not as grids.
const MAX_STACK: usize = 8;
/// Copies of a repeated tile along a side of one entity.
const MAX_REPEATS: f64 = 256.0;

#[derive(Deserialize)]
struct PlacedTile {
    px: Point,
    src: [u32; 2],
    /// Bit 0 flips it across, and bit 1 down.
    #[serde(default)]
    f: u8,
    /// Its opacity.
    a: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EntityTile {
    tileset_uid: u32,
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Backdrop {
    top_left_px: Point,
    scale: Point,
    crop_rect: [f64; 4],
}

struct Artist<'a> {
    known: &'a Definitions,
    /// The file that images are named from.
    project: Rc<Source>,
    rule: Rule<'a>,
    /// The pixels in a side of the map's tiles.
    tile: f64,
}

pub(super) fn draw(
    (level, layers): (&Node<'_>, &[Node<'_>]),
    known: &Definitions,
    rule: Rule<'_>,
    tile: f64,
    report: &mut MapReport,
) {
    let [width, height] = level.pair("pxWid", "pxHei").unwrap_or_default();
    let page = Page {
        pixels: [tile, 0.0, 0.0, tile, 0.0, 0.0],
        bounds: [0.0, 0.0, width, height],
        background: Colour::parse(&level.string("__bgColor")).map(|(colour, _)| colour),
    };
    let project = known.project.clone().unwrap_or_else(|| ImageFile::owner(level));
    let artist = Artist { known, project, rule, tile };
    Collage::make(level.source(), page, report, |collage| {
        artist.backdrop(level, collage)?;
        // The first layer is the top one.
        layers.iter().rev().try_for_each(|layer| artist.layer(layer, collage))
    });
}

impl Artist<'_> {
    fn image(&self, path: &str, user: &Node<'_>, collage: &mut Collage) -> Option<Frame> {
        // A level that is opened alone is in a folder beside its project.
        let up = if self.known.project.is_none() { "../" } else { "" };
        let line = if user.source().path == self.project.path { user.line() } else { 1 };
        let (owner, written) = (self.project.clone(), format!("{up}{path}"));
        collage.image(&ImageFile { owner, written, line, transparent: None })
    }

    fn backdrop(&self, level: &Node<'_>, collage: &mut Collage) -> Result<(), String> {
        let Some((path, place)) = level.text("bgRelPath").zip(value(level, "__bgPos")) else {
            return Ok(());
        };
        let Some(whole) = self.image(&path, level, collage) else { return Ok(()) };
        let Backdrop { top_left_px, scale, crop_rect } = place;
        let repeats = level.string("bgPos") == "Repeat";
        let frame = if repeats { whole } else { Frame { source: crop_rect, ..whole } };
        let size = [0, 1].map(|axis| (frame.size()[axis] * scale[axis]).max(1.0));
        let style = Style { name: "background".into(), opacity: 1.0, tint: None, above: false };
        collage.add_image(style, (frame, size), top_left_px, [repeats; 2])
    }

    fn layer(&self, layer: &Node<'_>, collage: &mut Collage) -> Result<(), String> {
        let (name, sort) = (layer.string("__identifier"), layer.string("__type"));
        let opacity = value(layer, "__opacity").unwrap_or(1.0_f64).clamp(0.0, 1.0);
        if is_false(&layer.string("visible")) || opacity == 0.0 {
            return Ok(());
        }
        if matches!(sort.as_str(), "Tiles" | "Entities") && is_markup(&name) {
            collage.leave_out(&name);
            return Ok(());
        }
        let height = Height::stated([&name, ""], &Properties::new());
        let name = name.chars().take(128).collect();
        let style = Style { name, opacity, tint: None, above: height == Some(Height::Above) };
        if sort == "Entities" {
            return self.entities(layer, style, height != Some(Height::Flat), collage);
        }
        let lists = ["autoLayerTiles", "gridTiles"].map(|key| value::<Vec<PlacedTile>>(layer, key));
        let placed: Vec<_> = lists.into_iter().flatten().flatten().collect();
        let Some(path) = layer.text("__tilesetRelPath").filter(|_| !placed.is_empty()) else {
            return Ok(());
        };
        let Some(whole) = collage.part(true, |it| self.image(&path, layer, it)) else {
            return Ok(());
        };
        self.tiles(layer, &placed, whole, style, collage)
    }

    fn tiles(
        &self,
        layer: &Node<'_>,
        placed: &[PlacedTile],
        whole: Frame,
        style: Style,
        collage: &mut Collage,
    ) -> Result<(), String> {
        let side = |key| layer.size(key).map_err(|why| why.message);
        let (grid, columns, rows) = (side("__gridSize")?, side("__cWid")?, side("__cHei")?);
        let tileset = self.known.tilesets.get(&layer.string("__tilesetDefUid"));
        let side = tileset.map(|(_, side)| *side).filter(|&side| side >= 1.0).unwrap_or(grid);
        let pivot = self.known.pivots.get(&style.name).copied().unwrap_or_default();
        let centre = pivot.map(|share| share * (grid - side) + side / 2.0);

        let (mut known, mut sprites) = (BTreeMap::new(), Vec::new());
        let origin = offset(layer).map_err(|why| why.message)?;
        for &PlacedTile { px, src: [x, y], f, a } in placed {
            let number = match known.entry((x, y, f, a.map(f64::to_bits))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let frame = Frame { source: [x.into(), y.into(), side, side], ..whole };
                    let size = [1, 2].map(|bit| if f & bit == 0 { side } else { -side });
                    let opacity = a.filter(|&it| it < 1.0);
                    let tile = Tile { opacity, ..Tile::new(vec![frame], centre, size) };
                    *new.insert(collage.number(tile)?)
                }
            };
            sprites.push((number, [origin[0] + px[0], origin[1] + px[1]]));
        }

        let size = [columns as usize, rows as usize];
        // A grid takes fewer bytes than a list unless it is nearly empty.
        let is_dense = side == grid && 64.0 * placed.len() as f64 >= columns * rows;
        let Some(stacks) = is_dense.then(|| stacked(placed, grid, size)).flatten() else {
            return collage.add_sprites(style, sprites, false);
        };
        for depth in 0..=stacks.iter().map(|&(_, depth)| depth).max().unwrap_or(0) {
            let mut cells = collage.cells(size)?;
            for (&(cell, _), &(number, _)) in
                stacks.iter().zip(&sprites).filter(|it| it.0.1 == depth)
            {
                cells[cell] = number;
            }
            collage.add_grid(style.clone(), Lattice::upright(size, origin, [grid; 2]), &cells);
        }
        Ok(())
    }

    fn entities(
        &self,
        layer: &Node<'_>,
        style: Style,
        stands: bool,
        collage: &mut Collage,
    ) -> Result<(), String> {
        let mut sprites = Vec::new();
        for entity in layer.list(&[], "entityInstances").map_err(|why| why.message)? {
            let Some(EntityTile { tileset_uid, x, y, w, h }) = value(&entity, "__tile") else {
                continue;
            };
            let marker = marker(&entity, layer, &self.known.sizes, self.tile);
            let marker = marker.map_err(|why| why.message)?;
            let purpose = Purpose::of(&marker, self.rule, false);
            // LDtk's own icons have no path, and are only for the editor.
            let path = self.known.tilesets.get(&tileset_uid.to_string()).map(|(path, _)| path);
            let path = path.filter(|path| !path.is_empty() && purpose != Purpose::Secret);
            let Some(whole) = path.and_then(|path| self.image(path, &entity, collage)) else {
                continue;
            };
            let [left, top, width, height] = marker.bounds.map(|it| it * self.tile);
            let mode = self.known.fits.get(&marker.class).map_or("", String::as_str);
            let pivot = value(&entity, "__pivot").unwrap_or_default();
            let frame = Frame { source: [x, y, w.max(1.0), h.max(1.0)], ..whole };
            for tile in fitted(frame, mode, [width, height], pivot) {
                let door = (purpose == Purpose::Door).then_some(marker.bounds);
                let tile = Tile { feet: stands.then_some(height), door, ..tile };
                sprites.push((collage.number(tile)?, [left, top]));
            }
        }
        collage.add_sprites(style, sprites, true)
    }
}

/// The cell of each tile, and how many are under it there. `None` unless all fit a few grids.
fn stacked(placed: &[PlacedTile], grid: f64, size: [usize; 2]) -> Option<Vec<(usize, usize)>> {
    let mut depths = vec![0; size[0] * size[1]];
    let stack = |tile: &PlacedTile| {
        let [column, row] = [0, 1].map(|axis| {
            let line = tile.px[axis] / grid;
            (line.fract() == 0.0 && (0.0..size[axis] as f64).contains(&line))
                .then_some(line as usize)
        });
        let cell = row? * size[0] + column?;
        depths[cell] += 1;
        (depths[cell] <= MAX_STACK).then_some((cell, depths[cell] - 1))
    };
    placed.iter().map(stack).collect()
}

/// An entity's tile in its box, from the box's corner, as its `tileRenderMode` says.
fn fitted(frame: Frame, mode: &str, space: Point, pivot: Point) -> Vec<Tile> {
    let (own, [x, y, ..]) = (frame.size(), frame.source);
    let scales = [0, 1].map(|axis| space[axis] / own[axis]);
    let part = |corner: Point, size: Point, scale: f64| {
        let frame = Frame { source: [x, y, size[0] / scale, size[1] / scale], ..frame };
        Tile::new(vec![frame], [0, 1].map(|axis| corner[axis] + size[axis] / 2.0), size)
    };
    let (scale, is_cropped) = match mode {
        "FitInside" => (scales[0].min(scales[1]), false),
        "Cover" => (scales[0].max(scales[1]), true),
        "FullSizeCropped" => (1.0, true),
        "FullSizeUncropped" => (1.0, false),
        "Repeat" => {
            let [columns, rows] = scales.map(|count| count.ceil().min(MAX_REPEATS) as u32);
            let places = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
            let copy = |place: [u32; 2]| {
                let corner = [0, 1].map(|axis| f64::from(place[axis]) * own[axis]);
                part(corner, [0, 1].map(|axis| own[axis].min(space[axis] - corner[axis])), 1.0)
            };
            return places.map(copy).collect();
        }
        _ => return vec![Tile::new(vec![frame], space.map(|side| side / 2.0), space)],
    };
    let size =
        [0, 1].map(|axis| (own[axis] * scale).min(if is_cropped { space[axis] } else { f64::MAX }));
    let corner = [0, 1].map(|axis| pivot[axis] * (space[axis] - size[axis]));
    Vec::from_iter((scale > 0.0).then(|| part(corner, size, scale)))
}

/// A member, if it has this form.
fn value<T: DeserializeOwned>(node: &Node<'_>, key: &str) -> Option<T> {
    serde_json::from_str(&node.text(key)?).ok()
}
