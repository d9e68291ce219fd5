//! What a project says of all its levels.

use std::collections::BTreeMap;

use crate::map::document::Node;
use crate::map::raster::Point;
use crate::map::tiled::data::numbers;
use crate::problem::Problem;

#[derive(Default)]
pub(super) struct Definitions {
    /// By IntGrid layer, the name of each value and then that of its group.
    pub(super) values: BTreeMap<String, BTreeMap<u32, [String; 2]>>,
    /// Each entity's size before it is stretched.
    pub(super) sizes: BTreeMap<String, Point>,
    /// By tileset, each enum value that tags tiles, with those tiles.
    pub(super) tags: BTreeMap<String, Vec<(String, Vec<u32>)>>,
}

impl Definitions {
    pub(super) fn read(root: &Node<'_>) -> Result<Self, Problem> {
        let mut found = Self::default();
        let Some(node) = root.child("defs") else { return Ok(found) };
        for layer in node.list(&[], "layers")? {
            let groups = layer.list(&[], "intGridValuesGroups")?;
            let group = |it: &Node<'_>| (it.string("uid"), it.string("identifier"));
            let groups: BTreeMap<_, _> = groups.iter().map(group).collect();
            let names = found.values.entry(layer.string("identifier")).or_default();
            for (position, value) in (1..).zip(layer.list(&[], "intGridValues")?) {
                let number = value.number("value")?.map_or(position, |number| number as u32);
                let group = groups.get(&value.string("groupUid")).map_or("", String::as_str);
                names.insert(
                    number,
                    [value.string("identifier"), group.chars().take(128).collect()],
                );
            }
        }
        for entity in node.list(&[], "entities")? {
            found.sizes.insert(entity.string("identifier"), entity.pair("width", "height")?);
        }
        for tileset in node.list(&[], "tilesets")? {
            let tags = found.tags.entry(tileset.string("uid")).or_default();
            for tag in tileset.list(&[], "enumTags")? {
                let tiles = numbers(&tag.string("tileIds")).collect::<Result<_, _>>();
                tags.push((tag.string("enumValueId"), tiles.map_err(|why| tag.problem(why))?));
            }
        }
        Ok(found)
    }
}
