//! What a map looks like. Each editor's reader fills a [`Collage`] with only what players may see,
//! and that becomes one of the game's assets.

mod format;
mod purpose;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::format::{Art, Content, Image, Layer, VERSION};
pub(super) use self::format::{Colour, Frame, Lattice, Page, Style, Tile};
pub(super) use self::purpose::{Height, Purpose, is_drawn, is_markup};
use super::document::Node;
use super::raster::Point;
use super::{ArtReport, MapReport};
use crate::problem::{MAX_PROBLEMS, Problem};
use crate::source::Source;

/// The cells of all of one map's layers, which a client holds in memory.
const MAX_CELLS: usize = 1 << 25;
/// What describes one map's tiles and sprites, in MiB.
const MAX_MIB: usize = 16;
const FALLS_BACK: &str = "the map is drawn with the built-in art";

/// An image as a map or a tileset names it. It is not opened unless something of it is drawn.
pub(super) struct ImageFile {
    /// The file that names it, without its text.
    pub(super) owner: Rc<Source>,
    pub(super) written: String,
    pub(super) line: usize,
    pub(super) transparent: Option<Colour>,
}

impl ImageFile {
    pub(super) fn owner(node: &Node<'_>) -> Rc<Source> {
        let Source { name, path, loader, .. } = node.source();
        let (name, path, loader) = (name.clone(), path.clone(), loader.clone());
        Rc::new(Source { name, path, loader, text: String::new() })
    }
}

/// A map's art, as it is gathered.
#[derive(Default)]
pub(super) struct Collage {
    art: Art,
    /// The whole of each image that has been asked for, or `None` if it cannot be used.
    images: BTreeMap<(String, String, Option<Colour>), Option<Frame>>,
    /// The number of each tile, by its JSON.
    numbers: BTreeMap<String, u32>,
    left_out: Vec<String>,
    warnings: Vec<Problem>,
    cells: usize,
    bytes: usize,
    /// How often an image that cannot be used has been asked for.
    misses: usize,
    has_floor: bool,
    has_holes: bool,
}

impl Collage {
    /// Gives a map the art that `fill` gathers. What is wrong with it is only ever a warning.
    pub(super) fn make(
        source: &Source,
        page: Page,
        report: &mut MapReport,
        fill: impl FnOnce(&mut Self) -> Result<(), String>,
    ) {
        let art = Art { version: VERSION, page, ..Art::default() };
        let mut collage = Self { art, ..Self::default() };
        report.art =
            fill(&mut collage).and_then(|()| collage.store(source)).unwrap_or_else(|why| {
                report
                    .warnings
                    .push(Problem::in_file(&source.name, format!("{why}; {FALLS_BACK}")));
                None
            });
        let outcome = if report.art.is_some() { "the map is drawn without it" } else { FALLS_BACK };
        let told = |it: Problem| Problem { message: format!("{}; {outcome}", it.message), ..it };
        report.warnings.extend(collage.warnings.into_iter().map(told));
    }

    /// With holes in it, or with props alone, walls would be unseen. The built-in art shows them.
    fn store(&self, source: &Source) -> Result<Option<ArtReport>, String> {
        if self.has_holes || !self.has_floor {
            return Ok(None);
        }
        let names = |only_above: bool| {
            let styles = self.art.layers.iter().map(|layer| &layer.style);
            let wanted = styles.filter(|style| style.above || !only_above);
            let mut names = Vec::from_iter(wanted.map(|style| style.name.clone()));
            names.dedup();
            names
        };
        let (asset, left_out) = (source.generate(&self.art)?, self.left_out.clone());
        Ok(Some(ArtReport { asset, layers: names(false), above: names(true), left_out }))
    }

    /// Notes a layer of tiles that the editor shows, and that players will not see.
    pub(super) fn leave_out(&mut self, layer: &str) {
        self.left_out.push(layer.into());
    }

    /// All of an image.
    pub(super) fn image(&mut self, file: &ImageFile) -> Option<Frame> {
        let ImageFile { owner, written, line, transparent } = file;
        let key = (owner.path.clone(), written.clone(), *transparent);
        let whole = *self.images.entry(key).or_insert_with(|| match owner.image(written) {
            Ok(found) => {
                let image = self.art.images.len() as u32;
                let source = [0, 0, found.width, found.height].map(f64::from);
                self.art.images.push(Image { asset: found.id, transparent: *transparent });
                Some(Frame { image, source, duration: 0.0 })
            }
            Err(why) => {
                if self.warnings.len() < MAX_PROBLEMS {
                    let problem = Problem::in_file(&owner.name, why);
                    self.warnings.push(Problem { line: Some(*line), ..problem });
                }
                None
            }
        });
        self.misses += usize::from(whole.is_none());
        whole
    }

    /// Gathers a part that the map cannot be drawn without, if `is_vital`.
    pub(super) fn part<T>(&mut self, is_vital: bool, gather: impl FnOnce(&mut Self) -> T) -> T {
        let misses = self.misses;
        let gathered = gather(self);
        self.has_holes |= is_vital && self.misses > misses;
        gathered
    }

    /// Whether a layer of tiles or an image has been added.
    pub(super) fn has_floor(&self) -> bool {
        self.has_floor
    }

    /// The number of a tile, from 1.
    pub(super) fn number(&mut self, tile: Tile) -> Result<u32, String> {
        let key = serde_json::to_string(&tile).map_err(|why| why.to_string())?;
        if let Some(&known) = self.numbers.get(&key) {
            // It takes no room, but the time to find it must have a bound.
            self.count(key.len() / 16)?;
            return Ok(known);
        }
        self.count(key.len())?;
        self.art.tiles.push(tile);
        self.numbers.insert(key, self.art.tiles.len() as u32);
        Ok(self.art.tiles.len() as u32)
    }

    /// Empty cells for a grid.
    pub(super) fn cells(&mut self, [columns, rows]: [usize; 2]) -> Result<Vec<u32>, String> {
        let count = columns.saturating_mul(rows);
        self.cells = self.cells.saturating_add(count);
        if self.cells > MAX_CELLS {
            return Err(format!("the map's visible layers have over {MAX_CELLS} cells"));
        }
        Ok(vec![0; count])
    }

    pub(super) fn add_grid(&mut self, style: Style, lattice: Lattice, numbers: &[u32]) {
        if numbers.iter().all(|&number| number == 0) {
            return;
        }
        let mut cells = Vec::new();
        for run in numbers.chunk_by(PartialEq::eq) {
            cells.push(run[0] as i32);
            cells.extend((run.len() > 1).then(|| 1 - run.len() as i32));
        }
        self.has_floor = true;
        self.art.layers.push(Layer { style, content: Content::Grid { lattice, cells } });
    }

    /// Adds tiles by their numbers and places. They are `props`, or else the ground itself.
    pub(super) fn add_sprites(
        &mut self,
        style: Style,
        sprites: Vec<(u32, Point)>,
        are_props: bool,
    ) -> Result<(), String> {
        self.count("[1,0.0,0.0],".len() * sprites.len())?;
        if !sprites.is_empty() {
            let sprites = sprites.into_iter().map(|(number, [x, y])| (number, x, y)).collect();
            self.has_floor |= !are_props;
            self.art.layers.push(Layer { style, content: Content::Sprites(sprites) });
        }
        Ok(())
    }

    /// Adds an image of this size at `corner`, repeated all over the map along the axes that say so.
    pub(super) fn add_image(
        &mut self,
        style: Style,
        (frame, size): (Frame, Point),
        corner: Point,
        repeats: [bool; 2],
    ) -> Result<(), String> {
        let bounds = self.art.page.bounds;
        let [(left, columns), (top, rows)] = [0, 1].map(|axis| {
            let (start, step) = (bounds[axis], size[axis]);
            let first = start - (start - corner[axis]).rem_euclid(step);
            let count = ((start + bounds[axis + 2] - first) / step).ceil() as usize;
            if repeats[axis] { (first, count) } else { (corner[axis], 1) }
        });
        let mut cells = self.cells([columns, rows])?;
        cells.fill(self.number(Tile::new(vec![frame], size.map(|it| it / 2.0), size))?);
        self.add_grid(style, Lattice::upright([columns, rows], [left, top], size), &cells);
        Ok(())
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > MAX_MIB << 20 {
            return Err(format!("the map's tiles and objects take over {MAX_MIB} MiB to describe"));
        }
        Ok(())
    }
}
