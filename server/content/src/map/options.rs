//! What a game says about how to read a map.

use std::collections::BTreeSet;

use pincer_protocol::{Surface, Tiling};
use pincer_sim::rules::Kind;

use super::palette::Palette;
use super::vocabulary::words;

/// What holds for all of a game's maps.
#[derive(Default)]
pub(crate) struct Setting {
    pub(crate) palette: Palette,
    /// The names of its monsters and items, each with its words run together.
    pub(super) kinds: BTreeSet<String>,
    /// Whether any hero steps from tile to tile, and so needs each to be free or not.
    pub(super) is_on_tiles: bool,
}

impl Setting {
    pub(crate) fn new(palette: Palette, kinds: &[Kind]) -> Self {
        let (heroes, others): (Vec<_>, Vec<_>) = kinds.iter().partition(|it| it.hero().is_some());
        let kinds = others.iter().map(|kind| words(&kind.name).concat()).collect();
        Self { palette, kinds, is_on_tiles: heroes.iter().any(|hero| hero.is_on_tiles()) }
    }
}

/// The keys of one map.
pub(crate) struct Options<'a> {
    pub(crate) setting: &'a Setting,
    pub(crate) level: Option<&'a str>,
    pub(crate) wall_layers: Vec<&'a str>,
    pub(crate) wall_properties: Vec<&'a str>,
    pub(crate) wall_shapes: Option<bool>,
    pub(crate) wall_values: Vec<u32>,
    pub(crate) legend: Vec<(char, Surface)>,
    pub(crate) tiling: Option<Tiling>,
    pub(crate) cells_per_tile: Option<i32>,
    /// Whether it is drawn from its own images.
    pub(crate) has_art: bool,
}

impl<'a> Options<'a> {
    /// Those of a map that has no keys.
    pub(crate) fn new(setting: &'a Setting) -> Self {
        let (level, wall_layers, wall_properties, wall_shapes, wall_values) = Default::default();
        let (legend, tiling, cells_per_tile) = Default::default();
        Self {
            setting,
            level,
            wall_layers,
            wall_properties,
            wall_shapes,
            wall_values,
            legend,
            tiling,
            cells_per_tile,
            has_art: true,
        }
    }

    /// Refuses the keys that mean nothing to a format.
    pub(super) fn only(&self, known: &[&str], format: &str) -> Result<(), String> {
        let given = [
            ("level", self.level.is_some()),
            ("wall_layer", !self.wall_layers.is_empty()),
            ("wall_property", !self.wall_properties.is_empty()),
            ("wall_shapes", self.wall_shapes.is_some()),
            ("wall_values", !self.wall_values.is_empty()),
            ("legend", !self.legend.is_empty()),
            ("tiling", self.tiling.is_some()),
        ];
        match given.into_iter().find(|(key, is_given)| *is_given && !known.contains(key)) {
            Some((key, _)) => Err(format!("`{key}` does not apply to {format}")),
            None => Ok(()),
        }
    }

    /// What the legend says that a character is.
    pub(super) fn in_legend(&self, character: char) -> Option<Surface> {
        self.legend.iter().find(|(key, _)| *key == character).map(|&(_, surface)| surface)
    }
}
