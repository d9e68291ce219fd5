//! Entities, as markers.

use std::collections::BTreeMap;

use crate::map::document::Node;
use crate::map::marker::Marker;
use crate::map::raster::Point;
use crate::map::vocabulary::has_word;
use crate::problem::Problem;

pub(super) fn offset(layer: &Node<'_>) -> Result<Point, Problem> {
    layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY")
}

fn point(node: &Node<'_>, key: &str) -> Result<Point, Problem> {
    let text = node.string(key);
    let (x, y) = (text.trim_matches(['[', ']']).split_once(','))
        .ok_or_else(|| node.problem(format!("`{key}` must be [x, y]")))?;
    Ok([node.parse_number(key, x)?, node.parse_number(key, y)?])
}

/// `sizes` has each entity's size before it is stretched.
pub(super) fn marker(
    entity: &Node<'_>,
    layer: &Node<'_>,
    sizes: &BTreeMap<String, Point>,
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
        is_area: sizes.get(&class).is_some_and(|&usual| usual != size),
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
