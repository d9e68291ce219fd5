//! LDtk projects, of which one level is a map.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::Tile;

use super::document::{self, Node};
use super::marker::has_word;
use super::raster::{self, Point};
use super::text::open_field;
use super::tiled::data::numbers;
use super::{Budget, Map, Marker, Options};
use crate::problem::{Problem, choices, quoted};

const WALL_WORDS: &str = "wall collision collider solid obstacle blocked";
const FLOOR_WORDS: &str = "floor ground walkable";

/// What the project says of all its levels.
#[derive(Default)]
struct Definitions {
    /// The name of each value, by IntGrid layer.
    values: BTreeMap<String, BTreeMap<u32, String>>,
    /// Each entity's size before it is stretched.
    sizes: BTreeMap<String, Point>,
}

pub(super) fn recognises(root: &Node<'_>) -> bool {
    let keys = root.keys();
    ["levels", "worlds", "layerInstances"].iter().any(|key| keys.contains(key))
}

pub(super) fn read(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Problem> {
    let definitions = definitions(root)?;
    let mut held = root.list(&[], "levels")?;
    for world in root.list(&[], "worlds")? {
        held.extend(world.list(&[], "levels")?);
    }
    let is_level_file = root.text("layerInstances").is_some();
    let levels: Vec<_> = if is_level_file { vec![root] } else { held.iter().collect() };
    let names: Vec<_> = levels.iter().map(|level| level.string("identifier")).collect();
    let valid = choices(names.iter().map(String::as_str));
    let in_file = |message| Problem::in_file(&root.source().name, message);
    let index = match options.level {
        Some(wanted) => (names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
            .ok_or_else(|| in_file(format!("there is no level {} ({valid})", quoted(wanted))))?,
        None if levels.is_empty() => return Err(in_file("the project has no levels".into())),
        None => 0,
    };

    let (entry, name) = (levels[index], &names[index]);
    let mut map = match entry.text("externalRelPath").filter(|_| !is_level_file) {
        Some(path) => document::open(&entry.linked("level file", &path)?, |root| {
            level(&root, &definitions, options)
        })?,
        None => level(entry, &definitions, options)?,
    };
    if options.level.is_none() && levels.len() > 1 {
        let (name, count) = (quoted(name), levels.len());
        let message =
            format!("took {name}, the first of {count} levels; `level` picks one ({valid})");
        map.report.warnings.push(in_file(message));
    }
    map.report.level = Some(name.replace(char::is_control, " "));
    Ok(map)
}

fn definitions(root: &Node<'_>) -> Result<Definitions, Problem> {
    let mut found = Definitions::default();
    let Some(node) = root.child("defs") else { return Ok(found) };
    for layer in node.list(&[], "layers")? {
        let names = found.values.entry(layer.string("identifier")).or_default();
        for (position, value) in (1..).zip(layer.list(&[], "intGridValues")?) {
            let number = value.number("value")?.map_or(position, |number| number as u32);
            names.insert(number, value.string("identifier"));
        }
    }
    for entity in node.list(&[], "entities")? {
        found.sizes.insert(entity.string("identifier"), entity.pair("width", "height")?);
    }
    Ok(found)
}

fn level(node: &Node<'_>, known: &Definitions, options: &Options<'_>) -> Result<Map, Problem> {
    let layers = node.list(&[], "layerInstances")?;
    let grids: Vec<_> = layers.iter().filter(|it| it.string("__type") == "IntGrid").collect();
    let mut warnings = Vec::new();
    let mut solid: Vec<_> = grids.iter().map(|&it| (it, wall_values(it, known, options))).collect();
    solid.retain(|(_, values)| !values.is_empty());
    if solid.is_empty() {
        let names: Vec<_> = grids.iter().map(|layer| layer.string("__identifier")).collect();
        if let Some(wanted) = options.wall_layer {
            let valid = choices(names.iter().map(String::as_str));
            let message = format!("there is no IntGrid layer {} ({valid})", quoted(wanted));
            return Err(Problem::in_file(&node.source().name, message));
        }
        if let Some(&first) = grids.first() {
            let name = quoted(&names[0]);
            let guess = format!("nothing is named as walls, so they are taken from {name}");
            warnings.push(first.problem(format!("{guess}; set `wall_layer` to be sure")));
            let values = Some(options.wall_values.clone()).filter(|it| !it.is_empty());
            solid.push((first, values.unwrap_or(vec![1]).into_iter().collect()));
        }
    }

    let base = solid.first().map(|(layer, _)| *layer).or(layers.first());
    let base = base.ok_or_else(|| node.problem("this level has no layers"))?;
    let (tile, size) = (base.size("__gridSize")?, [base.size("__cWid")?, base.size("__cHei")?]);
    let walls = open_field(size.map(|side| side as usize)).map_err(|why| base.problem(why))?;
    let mut map = Map::new(walls, Vec::new());
    (map.report.warnings, map.report.file) = (warnings, node.source().name.clone());
    let budget = node.budget();
    for (layer, values) in &solid {
        let others = paint(&mut map, layer, values, tile, budget)?;
        if !others.is_empty() && options.wall_values.is_empty() {
            map.report.warnings.push(layer.problem(format!(
                "layer {}: the values {} are floor; `wall_values` lists the walls",
                quoted(&layer.string("__identifier")),
                listed(&others)
            )));
        }
    }
    for layer in &layers {
        for entity in layer.list(&[], "entityInstances")? {
            let marker = marker(&entity, layer, known, tile)?;
            map.add_marker(marker, budget).map_err(|why| entity.problem(why))?;
        }
    }
    Ok(map)
}

/// The values of an IntGrid layer that are walls.
fn wall_values(layer: &Node<'_>, known: &Definitions, options: &Options<'_>) -> BTreeSet<u32> {
    let name = layer.string("__identifier");
    let is_for_walls = match options.wall_layer {
        Some(wanted) if !name.eq_ignore_ascii_case(wanted) => return BTreeSet::new(),
        Some(_) => true,
        None => has_word(&name, WALL_WORDS),
    };
    let named = |words| -> BTreeSet<u32> {
        let values = known.values.get(&name).into_iter().flatten();
        values.filter(|(_, name)| has_word(name, words)).map(|(&value, _)| value).collect()
    };
    let mut values = named(WALL_WORDS);
    if is_for_walls && (values.is_empty() || !named(FLOOR_WORDS).contains(&1)) {
        values.insert(1);
    }
    if values.is_empty() || options.wall_values.is_empty() {
        return values;
    }
    options.wall_values.iter().copied().collect()
}

/// Returns some of the values besides 0 that it left as floor.
fn paint(
    map: &mut Map,
    layer: &Node<'_>,
    values: &BTreeSet<u32>,
    tile: f64,
    budget: &Budget,
) -> Result<BTreeSet<u32>, Problem> {
    let name = quoted(&layer.string("__identifier"));
    let fail = |why: String| layer.problem(format!("layer {name}: {why}"));
    let (width, side) = (layer.size("__cWid")?, layer.size("__gridSize")? / tile);
    let count = width * layer.size("__cHei")?;
    let [left, top] = offset(layer)?.map(|pixels| pixels / tile);
    let (mut seen, mut others) = (0.0, BTreeSet::new());
    for value in numbers(&layer.text("intGridCsv").unwrap_or_default()) {
        let value = value.map_err(fail)?;
        let (x, y) = (left + seen % width * side, top + (seen / width).floor() * side);
        if !values.contains(&value) {
            others.extend(Some(value).filter(|&value| value != 0 && others.len() < 16));
        } else if side == 1.0 {
            map.walls.set_wall(Tile::new(x.round() as i32, y.round() as i32), true);
        } else {
            let square = [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
            raster::fill(&mut map.walls, &square, budget).map_err(fail)?;
        }
        seen += 1.0;
    }
    if seen != count {
        return Err(fail(format!("`intGridCsv` has {seen} values, not {count}")));
    }
    map.report.walls_from.push(format!("IntGrid layer {name}, value {}", listed(values)));
    Ok(others)
}

fn listed(values: &BTreeSet<u32>) -> String {
    values.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
}

fn offset(layer: &Node<'_>) -> Result<Point, Problem> {
    layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY")
}

fn point(node: &Node<'_>, key: &str) -> Result<Point, Problem> {
    let text = node.string(key);
    let (x, y) = (text.trim_matches(['[', ']']).split_once(','))
        .ok_or_else(|| node.problem(format!("`{key}` must be [x, y]")))?;
    Ok([node.parse_number(key, x)?, node.parse_number(key, y)?])
}

fn marker(
    entity: &Node<'_>,
    layer: &Node<'_>,
    known: &Definitions,
    tile: f64,
) -> Result<Marker, Problem> {
    let (pixels, pivot) = (point(entity, "px")?, point(entity, "__pivot")?);
    let (size, shift) = (entity.pair("width", "height")?, offset(layer)?);
    let [x, y] = [0, 1].map(|axis| (shift[axis] + pixels[axis] - pivot[axis] * size[axis]) / tile);
    // A pivot is often on a cell's edge, so the body stands in from it by up to half a tile.
    let at = [0, 1].map(|axis| {
        (shift[axis] + pixels[axis] + (0.5 - pivot[axis]) * size[axis].min(tile)) / tile
    });
    let class = entity.string("__identifier");
    let mut marker = Marker {
        is_area: known.sizes.get(&class).is_some_and(|&usual| usual != size),
        class,
        layer: layer.string("__identifier").chars().take(128).collect(),
        id: entity.string("iid"),
        line: entity.line(),
        at,
        bounds: [x, y, size[0] / tile, size[1] / tile],
        ..Marker::default()
    };
    for field in entity.list(&[], "fieldInstances")? {
        let name = field.string("__identifier").to_lowercase();
        if field.string("__type") == "Array<Point>" && has_word(&name, "patrol path route waypoint")
        {
            let side = layer.size("__gridSize")?;
            for cell in field.list(&[], "__value")? {
                let cell = cell.pair("cx", "cy")?;
                marker
                    .path
                    .push([0, 1].map(|axis| (shift[axis] + (cell[axis] + 0.5) * side) / tile));
            }
        } else if let Some(target) = field.child("__value") {
            let value = match target.number("cx")?.zip(target.number("cy")?) {
                Some((column, row)) => format!("[{}, {}]", column + 0.5, row + 0.5),
                None => target.string("entityIid"),
            };
            marker.properties.insert(name, value);
        } else if let Some(value) = field.text("__value") {
            marker.properties.insert(name, value.into());
        }
    }
    if !marker.path.is_empty() {
        marker.path.insert(0, at);
    }
    marker.name = marker.properties.get("name").cloned().unwrap_or_default();
    Ok(marker)
}
