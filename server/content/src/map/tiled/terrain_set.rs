//! Tiled's terrain sets, which say what its terrain brush paints with each tile.
//!
//! They are there for the art, so `Grass` is seldom the game's `grass`. Each becomes a property
//! such as `painted grass`, which counts only if the game names it.

use crate::map::document::Node;
use crate::map::vocabulary::words;

/// Tiles by their ids, each with the property for a terrain that covers half of it or more.
/// Whatever cannot be read is left out, since most games have no use for it.
pub(super) fn properties(tileset: &Node<'_>) -> Vec<(u32, String)> {
    let mut found = Vec::new();
    let mut add = |id: u32, names: &[String], parts: Vec<Option<usize>>| {
        for (nth, &part) in parts.iter().enumerate() {
            let share = parts[nth..].iter().filter(|&&other| other == part).count();
            if let Some(name) = part.and_then(|it| names.get(it))
                && share == parts.len() / 2
            {
                found.push((id, name.clone()));
            }
        }
    };
    for set in list(tileset, "wangsets", "wangset", "wangsets") {
        let names = names(set.list(&["wangcolor"], "colors").unwrap_or_default());
        // Edges and corners come by turns, and a set may use only one of the two.
        let (first, step) = match set.string("type").as_str() {
            "edge" => (0, 2),
            "corner" => (1, 2),
            _ => (0, 1),
        };
        for tile in set.list(&["wangtile"], "wangtiles").unwrap_or_default() {
            let parts = indices(&tile.string("wangid")).into_iter().skip(first).step_by(step);
            if let Ok(id) = tile.string("tileid").parse() {
                add(id, &names, parts.map(|part| part?.checked_sub(1)).collect());
            }
        }
    }
    // Before Tiled 1.5, each tile gave its four corners.
    let names = names(list(tileset, "terraintypes", "terrain", "terrains"));
    if !names.is_empty() {
        for tile in tileset.list(&["tile"], "tiles").unwrap_or_default() {
            if let Ok(id) = tile.string("id").parse() {
                add(id, &names, indices(&tile.string("terrain")));
            }
        }
    }
    found
}

/// A list that XML wraps in an element of its own.
fn list<'a>(node: &Node<'a>, wrapper: &str, tag: &str, key: &str) -> Vec<Node<'a>> {
    node.child(wrapper).as_ref().unwrap_or(node).list(&[tag], key).unwrap_or_default()
}

fn names(terrains: Vec<Node<'_>>) -> Vec<String> {
    terrains.iter().map(|it| format!("painted {}", words(&it.string("name")).join(" "))).collect()
}

fn indices(text: &str) -> Vec<Option<usize>> {
    text.trim_matches(['[', ']']).split(',').take(8).map(|it| it.trim().parse().ok()).collect()
}
