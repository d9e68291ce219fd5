//! A map's art as clients are sent it. Distances are the editor's pixels, and nothing in it is
//! particular to one editor.

use serde::Serialize;

use crate::map::raster::Point;

pub(super) const VERSION: u32 = 1;

#[derive(Default, Serialize)]
pub(super) struct Art {
    pub(super) version: u32,
    #[serde(flatten)]
    pub(super) page: Page,
    pub(super) images: Vec<Image>,
    pub(super) tiles: Vec<Tile>,
    /// The lowest first.
    pub(super) layers: Vec<Layer>,
}

/// What the layers are drawn on.
#[derive(Default, Serialize)]
pub(in crate::map) struct Page {
    /// The matrix from the ground to pixels.
    pub(in crate::map) pixels: [f64; 6],
    /// The `[x, y, width, height]` of the map's tiles.
    pub(in crate::map) bounds: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::map) background: Option<Colour>,
}

#[derive(Serialize)]
pub(super) struct Image {
    pub(super) asset: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) transparent: Option<Colour>,
}

/// A part of an image, with how it is drawn at a place.
#[derive(Clone, Serialize)]
pub(in crate::map) struct Tile {
    pub(in crate::map) frames: Vec<Frame>,
    /// From its place.
    pub(in crate::map) centre: Point,
    /// A side that is negative is flipped.
    pub(in crate::map) size: Point,
    /// Degrees clockwise about its centre, after any flip.
    #[serde(skip_serializing_if = "is_zero")]
    pub(in crate::map) rotation: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::map) opacity: Option<f64>,
    /// How far below its place it stands, if it hides the bodies behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::map) feet: Option<f64>,
    /// The rectangle of ground of the door that it shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::map) door: Option<[f64; 4]>,
}

impl Tile {
    /// One that lies flat and unturned.
    pub(in crate::map) fn new(frames: Vec<Frame>, centre: Point, size: Point) -> Self {
        Self { frames, centre, size, rotation: 0.0, opacity: None, feet: None, door: None }
    }
}

#[derive(Clone, Copy, Serialize)]
pub(in crate::map) struct Frame {
    pub(in crate::map) image: u32,
    /// Its `[x, y, width, height]` in that image.
    pub(in crate::map) source: [f64; 4],
    /// In milliseconds.
    #[serde(skip_serializing_if = "is_zero")]
    pub(in crate::map) duration: f64,
}

impl Frame {
    pub(in crate::map) fn size(&self) -> Point {
        [self.source[2], self.source[3]]
    }
}

#[derive(Serialize)]
pub(super) struct Layer {
    #[serde(flatten)]
    pub(super) style: Style,
    #[serde(flatten)]
    pub(super) content: Content,
}

#[derive(Clone, Serialize)]
pub(in crate::map) struct Style {
    pub(in crate::map) name: String,
    pub(in crate::map) opacity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::map) tint: Option<Colour>,
    /// Whether it covers every body.
    pub(in crate::map) above: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content {
    Grid {
        #[serde(flatten)]
        lattice: Lattice,
        /// Row by row, the number of each cell's tile, or 0. After one, `-n` repeats it n times.
        cells: Vec<i32>,
    },
    /// The number and place of each tile, in the order of drawing.
    Sprites(Vec<(u32, f64, f64)>),
}

/// The places of a grid's cells, in any orientation.
#[derive(Clone, Copy, Default, Serialize)]
pub(in crate::map) struct Lattice {
    pub(in crate::map) size: [usize; 2],
    pub(in crate::map) origin: Point,
    /// From one column to the next, and from one row to the next.
    pub(in crate::map) steps: [Point; 2],
    /// How much further odd columns are moved, and odd rows.
    pub(in crate::map) staggers: [Point; 2],
    /// Whether cells are drawn from the right, and from the bottom.
    pub(in crate::map) backwards: [bool; 2],
}

impl Lattice {
    /// Rectangles of the size `step`, side by side.
    pub(in crate::map) fn upright(size: [usize; 2], origin: Point, step: Point) -> Self {
        Self { size, origin, steps: [[step[0], 0.0], [0.0, step[1]]], ..Self::default() }
    }
}

/// Red, green and blue. It is sent as `#rrggbb`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::map) struct Colour(pub(in crate::map) [u8; 3]);

impl Colour {
    /// Reads `#RRGGBB` or `#AARRGGBB`, with or without the sign, and gives the opacity too.
    pub(in crate::map) fn parse(text: &str) -> Option<(Self, f64)> {
        let digits = text.trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some((Self([red, green, blue]), 1.0)),
            8 => Some((Self([red, green, blue]), f64::from(alpha) / 255.0)),
            _ => None,
        }
    }

    pub(in crate::map) fn times(self, other: Self) -> Self {
        Self([0, 1, 2].map(|it| (u16::from(self.0[it]) * u16::from(other.0[it]) / 255) as u8))
    }
}

impl Serialize for Colour {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let [red, green, blue] = self.0;
        out.collect_str(&format_args!("#{red:02x}{green:02x}{blue:02x}"))
    }
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}
