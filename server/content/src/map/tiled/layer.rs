//! A map's layers, lifted out of their groups.

use std::rc::Rc;

use super::appearance::Appearance;
use super::projection::plus;
use super::properties::Classes;
use crate::map::document::Node;
use crate::map::marker::Properties;
use crate::map::raster::Point;
use crate::map::rule::{Sort, Subject};
use crate::problem::Problem;

const MAX_LAYERS: usize = 4096;

/// What a layer or a group says of itself.
pub(super) struct Traits {
    name: String,
    class: String,
    pub(super) properties: Properties,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tiles,
    Objects,
    Image,
}

pub(super) struct Layer<'a> {
    pub(super) node: Node<'a>,
    pub(super) kind: Kind,
    pub(super) own: Rc<Traits>,
    /// The outermost first.
    groups: Vec<Rc<Traits>>,
    /// On the screen, with those of its groups.
    pub(super) offset: Point,
    /// Likewise.
    pub(super) appearance: Appearance,
}

/// A rectangle of a tile layer, and the node that holds its tiles if the layer does not.
pub(super) struct Chunk<'a> {
    pub(super) node: Option<Node<'a>>,
    pub(super) corner: Point,
    pub(super) size: Point,
}

impl<'a> Layer<'a> {
    pub(super) fn name(&self) -> &str {
        &self.own.name
    }

    pub(super) fn has_tiles(&self) -> bool {
        self.kind == Kind::Tiles
    }

    /// The layer, and then each group round it.
    pub(super) fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let sort = if self.has_tiles() { Sort::TileLayer } else { Sort::ObjectLayer };
        [&self.own].into_iter().chain(self.groups.iter().rev()).map(move |traits| {
            let Traits { name, class, properties } = &**traits;
            Subject { sort, name, class, properties }
        })
    }

    /// `map_size` is `None` in an infinite map.
    pub(super) fn chunks(&self, map_size: Option<Point>) -> Result<Vec<Chunk<'a>>, Problem> {
        let data = self.node.child("data");
        let nodes = data.as_ref().unwrap_or(&self.node).list(&["chunk"], "chunks")?;
        if let Some([width, height]) = map_size.filter(|_| nodes.is_empty()) {
            let side = |key, usual| self.node.text(key).map_or(Ok(usual), |_| self.node.size(key));
            let size = [side("width", width)?, side("height", height)?];
            return Ok(vec![Chunk { node: None, corner: [0.0; 2], size }]);
        }
        let chunk = |node: Node<'a>| {
            let (corner, size) =
                (node.pair("x", "y")?, [node.size("width")?, node.size("height")?]);
            Ok(Chunk { node: Some(node), corner: corner.map(f64::round), size })
        };
        nodes.into_iter().map(chunk).collect()
    }
}

/// A map's layers, the lowest first.
pub(super) fn read<'a>(root: &Node<'a>, classes: &Classes) -> Result<Vec<Layer<'a>>, Problem> {
    let mut layers = Vec::new();
    gather(root, &[], ([0.0; 2], Appearance::PLAIN), classes, &mut layers)?;
    Ok(layers)
}

fn gather<'a>(
    parent: &Node<'a>,
    groups: &[Rc<Traits>],
    (offset, appearance): (Point, Appearance),
    classes: &Classes,
    layers: &mut Vec<Layer<'a>>,
) -> Result<(), Problem> {
    for node in parent.list(&["layer", "objectgroup", "imagelayer", "group"], "layers")? {
        if layers.len() == MAX_LAYERS {
            return Err(node.problem(format!("a map may have {MAX_LAYERS} layers")));
        }
        let [name, class] = ["name", "class"].map(|key| node.string(key));
        let mut properties = classes.stated(&node)?;
        classes.complete(&class, &mut properties, &node)?;
        let own = Rc::new(Traits { name: name.chars().take(128).collect(), class, properties });
        let offset = plus(offset, node.pair("offsetx", "offsety")?);
        let appearance = appearance.within(&node);
        let kind = match node.tag().as_str() {
            "group" => {
                gather(&node, &[groups, &[own]].concat(), (offset, appearance), classes, layers)?;
                continue;
            }
            "layer" | "tilelayer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => Kind::Image,
            _ => {
                let valid = "tilelayer, objectgroup, imagelayer or group";
                return Err(node.problem(format!("a layer's `type` must be {valid}")));
            }
        };
        layers.push(Layer { node, kind, own, groups: groups.into(), offset, appearance });
    }
    Ok(())
}
