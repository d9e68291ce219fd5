//! A map's layers, lifted out of their groups.

use super::properties;
use crate::map::document::Node;
use crate::map::marker::Properties;
use crate::map::raster::Point;
use crate::problem::Problem;

const MAX_LAYERS: usize = 4096;

/// How the editor's pixels lie on the grid.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) tile: Point,
    pub(super) is_isometric: bool,
}

impl Projection {
    /// An object's position in tiles.
    pub(super) fn position(self, [x, y]: Point) -> Point {
        let [width, height] = self.tile;
        [x / if self.is_isometric { height } else { width }, y / height]
    }

    /// A layer's offset, which is on the screen even in an isometric map, in tiles.
    fn offset(self, [x, y]: Point) -> Point {
        let [x, y] = [x / self.tile[0], y / self.tile[1]];
        if self.is_isometric { [y + x, y - x] } else { [x, y] }
    }
}

/// What a layer has, and passes on if it is a group.
#[derive(Clone, Default)]
pub(super) struct Traits {
    /// Its name, after those of its groups.
    pub(super) names: Vec<String>,
    /// The property that makes it a wall, if any.
    pub(super) wall_property: Option<String>,
    /// In tiles.
    pub(super) offset: Point,
}

pub(super) struct Layer<'a> {
    pub(super) node: Node<'a>,
    pub(super) traits: Traits,
    pub(super) has_tiles: bool,
}

/// A rectangle of a tile layer, and the node that holds its tiles if the layer does not.
pub(super) struct Chunk<'a> {
    pub(super) node: Option<Node<'a>>,
    pub(super) corner: Point,
    pub(super) size: Point,
}

impl<'a> Layer<'a> {
    pub(super) fn name(&self) -> &str {
        self.traits.names.last().map_or("", String::as_str)
    }

    /// `map_size` is `None` in an infinite map.
    pub(super) fn chunks(&self, map_size: Option<Point>) -> Result<Vec<Chunk<'a>>, Problem> {
        let [left, top] = self.traits.offset.map(f64::round);
        let data = self.node.child("data");
        let nodes = data.as_ref().unwrap_or(&self.node).list(&["chunk"], "chunks")?;
        if let Some([width, height]) = map_size.filter(|_| nodes.is_empty()) {
            let side = |key, usual| self.node.text(key).map_or(Ok(usual), |_| self.node.size(key));
            let size = [side("width", width)?, side("height", height)?];
            return Ok(vec![Chunk { node: None, corner: [left, top], size }]);
        }
        let chunk = |node: Node<'a>| {
            let ([x, y], size) =
                (node.pair("x", "y")?, [node.size("width")?, node.size("height")?]);
            Ok(Chunk { node: Some(node), corner: [left + x.round(), top + y.round()], size })
        };
        nodes.into_iter().map(chunk).collect()
    }
}

/// Adds the tile and object layers under `parent` to `layers`.
pub(super) fn gather<'a>(
    parent: &Node<'a>,
    inherited: &Traits,
    projection: Projection,
    wall_property: &dyn Fn(&Properties) -> Option<String>,
    layers: &mut Vec<Layer<'a>>,
) -> Result<(), Problem> {
    for node in parent.list(&["layer", "objectgroup", "group"], "layers")? {
        if layers.len() == MAX_LAYERS {
            return Err(node.problem(format!("a map may have {MAX_LAYERS} layers")));
        }
        let mut traits = inherited.clone();
        traits.names.push(node.string("name").chars().take(128).collect());
        traits.wall_property = wall_property(&properties(&node)?).or(traits.wall_property);
        let [x, y] = projection.offset(node.pair("offsetx", "offsety")?);
        traits.offset = [traits.offset[0] + x, traits.offset[1] + y];
        match node.tag().as_str() {
            "group" => gather(&node, &traits, projection, wall_property, layers)?,
            "layer" | "tilelayer" => layers.push(Layer { node, traits, has_tiles: true }),
            "objectgroup" => layers.push(Layer { node, traits, has_tiles: false }),
            "imagelayer" => {}
            _ => {
                let valid = "tilelayer, objectgroup, imagelayer or group";
                return Err(node.problem(format!("a layer's `type` must be {valid}")));
            }
        }
    }
    Ok(())
}
