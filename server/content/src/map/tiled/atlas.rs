//! Where in which image each tile of a tileset is. A value that makes no sense counts as absent,
//! since a map plays without its art.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::map::art::{Collage, Colour, Frame, ImageFile};
use crate::map::document::Node;
use crate::map::raster::Point;
use crate::source::Source;

/// Frames of one tile's animation.
const MAX_FRAMES: usize = 1024;

#[derive(Default)]
pub(super) struct Atlas {
    /// The number in the map of its first tile.
    pub(super) first: u32,
    sheet: Option<ImageFile>,
    tile: Point,
    margin: f64,
    spacing: f64,
    /// In a collection, each tile's image, and its part of that if not all.
    images: BTreeMap<u32, (ImageFile, Option<[f64; 4]>)>,
    /// The tile and milliseconds of each frame.
    animations: BTreeMap<u32, Vec<(u32, f64)>>,
}

impl Atlas {
    pub(super) fn read(set: &Node<'_>, first: u32, tiles: &[(f64, Node<'_>)]) -> Self {
        let owner = ImageFile::owner(set);
        let [width, height, margin, spacing] =
            ["tilewidth", "tileheight", "margin", "spacing"].map(|key| amount(set, key));
        let (sheet, tile) = (image_of(set, &owner), [width, height]);
        let mut atlas = Self { first, sheet, tile, margin, spacing, ..Self::default() };
        for (id, tile) in tiles {
            if let Some(image) = image_of(tile, &owner) {
                let part = ["x", "y", "width", "height"].map(|key| amount(tile, key));
                let part = Some(part).filter(|part| part[2] >= 1.0 && part[3] >= 1.0);
                atlas.images.insert(*id as u32, (image, part));
            }
            let element = tile.child("animation");
            let frames = element.as_ref().unwrap_or(tile).list(&["frame"], "animation");
            let frame = |it: &Node<'_>| (amount(it, "tileid") as u32, amount(it, "duration"));
            let frames: Vec<_> = frames.iter().flatten().take(MAX_FRAMES).map(frame).collect();
            if !frames.is_empty() {
                atlas.animations.insert(*id as u32, frames);
            }
        }
        atlas
    }

    pub(super) fn has_images(&self) -> bool {
        self.sheet.is_some() || !self.images.is_empty()
    }

    /// A tile's own size, and what it shows.
    pub(super) fn frames(&self, id: u32, collage: &mut Collage) -> Option<(Point, Vec<Frame>)> {
        let still = self.still(id, collage)?;
        let frame = |&(id, duration)| Some(Frame { duration, ..self.still(id, collage)? });
        let frames: Vec<_> =
            self.animations.get(&id).into_iter().flatten().filter_map(frame).collect();
        Some((still.size(), if frames.is_empty() { vec![still] } else { frames }))
    }

    fn still(&self, id: u32, collage: &mut Collage) -> Option<Frame> {
        if let Some((file, part)) = self.images.get(&id) {
            let whole = collage.image(file)?;
            return Some(Frame { source: part.unwrap_or(whole.source), ..whole });
        }
        // As in Tiled, the image itself says how many columns there are, and not the tileset.
        let whole = collage.image(self.sheet.as_ref()?)?;
        let steps = self.tile.map(|side| side + self.spacing);
        let [columns, rows] = [0, 1]
            .map(|axis| ((whole.size()[axis] - self.margin + self.spacing) / steps[axis]).floor());
        let (id, [width, height]) = (f64::from(id), self.tile);
        let [x, y] = [id % columns * steps[0], (id / columns).floor() * steps[1]];
        let source = [x + self.margin, y + self.margin, width, height];
        let exists = width.min(height).min(columns) >= 1.0 && id < columns * rows;
        exists.then_some(Frame { source, ..whole })
    }
}

/// The image of a tileset, a tile or an image layer.
pub(super) fn image_of(node: &Node<'_>, owner: &Rc<Source>) -> Option<ImageFile> {
    let (written, transparent) = match node.child("image") {
        Some(image) => (image.string("source"), image.string("trans")),
        None => (node.string("image"), node.string("transparentcolor")),
    };
    let transparent = Colour::parse(&transparent).map(|(colour, _)| colour);
    let file = || ImageFile {
        owner: owner.clone(),
        written: written.clone(),
        line: node.line(),
        transparent,
    };
    (!written.is_empty()).then(file)
}

fn amount(node: &Node<'_>, key: &str) -> f64 {
    node.number(key).ok().flatten().unwrap_or(0.0).max(0.0)
}
