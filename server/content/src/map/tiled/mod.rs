//! Tiled maps, in XML or JSON.

pub(super) mod data;
mod layer;
mod object;
mod painter;
mod tileset;

use pincer_protocol::limits::MAX_MAP_SIDE;

use self::layer::{Layer, Projection, Traits};
use self::painter::Painter;
use self::tileset::Tilesets;
use super::document::Node;
use super::marker::{Properties, has_word, is_true};
use super::raster::{self, Point};
use super::text::open_field;
use super::{Map, Options};
use crate::problem::{Error, Problem, choices, quoted};

const WALL_PROPERTIES: [&str; 6] =
    ["collides", "collide", "collision", "solid", "blocked", "ge_collide"];
/// Problems that one map reports. A damaged one has thousands.
const MAX_PROBLEMS: usize = 20;

/// What marks walls: the conventions, or else what the game file names.
#[derive(Clone, Copy)]
struct WallRule<'a>(&'a Options<'a>);

impl WallRule<'_> {
    fn is_conventional(self) -> bool {
        self.0.wall_layer.is_none() && self.0.wall_property.is_none()
    }

    /// The property among these that marks a wall.
    fn property(self, properties: &Properties) -> Option<String> {
        let usual = WALL_PROPERTIES.into_iter().filter(|_| self.is_conventional());
        let mut names = usual.chain(self.0.wall_property).map(str::to_lowercase);
        names.find(|name| properties.get(name).is_some_and(|value| is_true(value)))
    }

    /// Whether a layer's name, or a group's that it is in, makes all of it wall.
    fn names(self, layer: &Layer<'_>) -> bool {
        layer.traits.names.iter().any(|name| {
            let name = name.to_lowercase();
            match self.0.wall_layer {
                Some(wanted) => name == wanted.trim().to_lowercase(),
                None if !self.is_conventional() => false,
                None if layer.has_tiles => name.contains("collision"),
                None => matches!(name.trim_end_matches('s'), "collision" | "wall" | "obstacle"),
            }
        })
    }
}

pub(super) fn read(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Error> {
    let (projection, rule, budget) = (projection(root)?, WallRule(options), root.budget());
    let mut layers = Vec::new();
    layer::gather(root, &Traits::default(), projection, &|it| rule.property(it), &mut layers)?;
    if let Some(wanted) = options.wall_layer.filter(|_| !layers.iter().any(|it| rule.names(it))) {
        let valid = choices(layers.iter().map(Layer::name));
        let message = format!("there is no layer {} ({valid})", quoted(wanted));
        return Err(Problem::in_file(&root.source().name, message).into());
    }
    let is_infinite = is_true(&root.string("infinite"));
    let size = if is_infinite { None } else { Some([root.size("width")?, root.size("height")?]) };
    let [left, top, width, height] = match size {
        Some([width, height]) => [0.0, 0.0, width, height],
        None => painted_bounds(root, &layers)?,
    };
    let walls = open_field([width as usize, height as usize]).map_err(|why| root.problem(why))?;
    // Paid for at once, so that too many layers are refused before any is inflated.
    budget.spend(tile_count(&layers, size)).map_err(|why| root.problem(why))?;

    let mut problems = Vec::new();
    let mut tilesets = Tilesets::default();
    let entries = root.list(&["tileset"], "tilesets")?;
    let failures = entries.iter().filter_map(|entry| tilesets.add(entry).err());
    problems.extend(failures.take(MAX_PROBLEMS));

    let mut map = Map::new(walls, Vec::new());
    map.report.origin = [left as i32, top as i32];
    map.report.file = root.source().name.clone();
    let mut painter = Painter::new(map, size, projection, rule, &tilesets, budget);
    let failures = layers.iter().filter_map(|layer| painter.paint(layer, false).err());
    problems.extend(failures.take(MAX_PROBLEMS));
    if !problems.is_empty() {
        problems.dedup();
        return Err(Error { problems });
    }

    if rule.is_conventional() && painter.map.walls.wall_count() == 0 {
        for layer in layers.iter().filter(|it| it.has_tiles && has_word(it.name(), "wall")) {
            painter.paint(layer, true)?;
            painter.map.report.warnings.push(layer.node.problem(format!(
                "nothing else marks walls, so the layer {} does, though it may be only art; \
                 set `wall_layer` to be sure",
                quoted(layer.name())
            )));
        }
    }
    Ok(painter.map)
}

fn projection(root: &Node<'_>) -> Result<Projection, Problem> {
    if !matches!(root.tag().as_str(), "map" | "") || root.text("tilewidth").is_none() {
        return Err(root.problem("this is not a Tiled map or an LDtk project"));
    }
    let is_isometric = match root.string("orientation").to_lowercase().as_str() {
        "orthogonal" | "" => false,
        "isometric" => true,
        other => {
            let other = quoted(other);
            let message = format!("{other} maps are not supported (valid: orthogonal, isometric)");
            return Err(root.problem(message));
        }
    };
    Ok(Projection { tile: [root.size("tilewidth")?, root.size("tileheight")?], is_isometric })
}

/// The tiles of all the layers. What is wrong with one is found when it is painted.
fn tile_count(layers: &[Layer<'_>], map_size: Option<Point>) -> f64 {
    let layers = layers.iter().filter(|layer| layer.has_tiles);
    let chunks = layers.flat_map(|layer| layer.chunks(map_size).unwrap_or_default());
    let sizes = chunks.map(|chunk| chunk.size.map(|side| side.min(MAX_MAP_SIDE.into())));
    sizes.map(|[width, height]| width * height).sum()
}

/// The rectangle round an infinite map's chunks.
fn painted_bounds(root: &Node<'_>, layers: &[Layer<'_>]) -> Result<[f64; 4], Problem> {
    let mut corners: Vec<Point> = Vec::new();
    for layer in layers.iter().filter(|layer| layer.has_tiles) {
        for layer::Chunk { corner: [x, y], size: [width, height], .. } in layer.chunks(None)? {
            corners.extend([[x, y], [x + width, y + height]]);
        }
    }
    if corners.is_empty() {
        corners.extend([[0.0, 0.0], [root.size("width")?, root.size("height")?]]);
    }
    Ok(raster::bounds(&corners))
}

fn properties(owner: &Node<'_>) -> Result<Properties, Problem> {
    let list = match owner.child("properties") {
        // JSON from before Tiled 1.2 has a plain table.
        Some(table) if !table.is_xml() => return Ok(members(&table)),
        Some(element) => element.list(&["property"], "")?,
        None => owner.list(&[], "properties")?,
    };
    Ok(list.iter().map(|it| (it.string("name").to_lowercase(), it.string("value"))).collect())
}

fn members(table: &Node<'_>) -> Properties {
    table.keys().into_iter().map(|key| (key.to_lowercase(), table.string(key))).collect()
}
