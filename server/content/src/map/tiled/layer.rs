//! A map's layers, lifted out of their groups.

use std::rc::Rc;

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

pub(super) struct Layer<'a> {
    pub(super) node: Node<'a>,
    pub(super) has_tiles: bool,
    pub(super) own: Rc<Traits>,
    /// The outermost first.
    groups: Vec<Rc<Traits>>,
    /// On the screen, with those of its groups.
    pub(super) offset: Point,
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

    /// The layer, and then each group round it.
    pub(super) fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let sort = if self.has_tiles { Sort::TileLayer } else { Sort::ObjectLayer };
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

/// A map's tile and object layers, the lowest first.
#[derive(Default)]
pub(super) struct Layers<'a> {
    pub(super) all: Vec<Layer<'a>>,
    /// Whether there is an image layer too.
    pub(super) has_image: bool,
}

impl<'a> Layers<'a> {
    pub(super) fn read(root: &Node<'a>, classes: &Classes) -> Result<Self, Problem> {
        let mut layers = Self::default();
        layers.gather(root, &[], [0.0; 2], classes)?;
        Ok(layers)
    }

    fn gather(
        &mut self,
        parent: &Node<'a>,
        groups: &[Rc<Traits>],
        offset: Point,
        classes: &Classes,
    ) -> Result<(), Problem> {
        for node in parent.list(&["layer", "objectgroup", "imagelayer", "group"], "layers")? {
            if self.all.len() == MAX_LAYERS {
                return Err(node.problem(format!("a map may have {MAX_LAYERS} layers")));
            }
            let [name, class] = ["name", "class"].map(|key| node.string(key));
            let mut properties = classes.stated(&node)?;
            classes.complete(&class, &mut properties, &node)?;
            let own = Rc::new(Traits { name: name.chars().take(128).collect(), class, properties });
            let offset = plus(offset, node.pair("offsetx", "offsety")?);
            match node.tag().as_str() {
                "group" => self.gather(&node, &[groups, &[own]].concat(), offset, classes)?,
                tag @ ("layer" | "tilelayer" | "objectgroup") => {
                    let has_tiles = tag != "objectgroup";
                    self.all.push(Layer { node, has_tiles, own, groups: groups.into(), offset });
                }
                "imagelayer" => self.has_image = true,
                _ => {
                    let valid = "tilelayer, objectgroup, imagelayer or group";
                    return Err(node.problem(format!("a layer's `type` must be {valid}")));
                }
            }
        }
        Ok(())
    }
}
