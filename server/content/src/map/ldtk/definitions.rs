//! What a project says of all its levels.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::map::art::ImageFile;
use crate::map::document::Node;
use crate::map::raster::Point;
use crate::map::tiled::data::numbers;
use crate::problem::Problem;
use crate::source::Source;

#[derive(Default)]
pub(super) struct Definitions {
    /// By IntGrid layer, the name of each value and then that of its group.
    pub(super) values: BTreeMap<String, BTreeMap<u32, [String; 2]>>,
    /// Each entity's size before it is stretched.
    pub(super) sizes: BTreeMap<String, Point>,
    /// By tileset, each enum value that tags tiles, with those tiles.
    pub(super) tags: BTreeMap<String, Vec<(String, Vec<u32>)>>,
    /// The file that images are named from; `None` for a level that is opened alone.
    pub(super) project: Option<Rc<Source>>,
    /// By tileset, the path of its image and the side of its tiles.
    pub(super) tilesets: BTreeMap<String, (String, f64)>,
    /// By layer, where in its cell a tile of another size sits.
    pub(super) pivots: BTreeMap<String, Point>,
    /// By entity, how its tile fills its box.
    pub(super) fits: BTreeMap<String, String>,
}

impl Definitions {
    pub(super) fn read(root: &Node<'_>) -> Result<Self, Problem> {
        let project = root.text("layerInstances").is_none().then(|| ImageFile::owner(root));
        let mut found = Self { project, ..Self::default() };
        let Some(node) = root.child("defs") else { return Ok(found) };
        for layer in node.list(&[], "layers")? {
            let pivot = layer.pair("tilePivotX", "tilePivotY").unwrap_or_default();
            found.pivots.insert(layer.string("identifier"), pivot);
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
            found.fits.insert(entity.string("identifier"), entity.string("tileRenderMode"));
        }
        for tileset in node.list(&[], "tilesets")? {
            let side = tileset.size("tileGridSize").unwrap_or(0.0);
            found.tilesets.insert(tileset.string("uid"), (tileset.string("relPath"), side));
            let tags = found.tags.entry(tileset.string("uid")).or_default();
            for tag in tileset.list(&[], "enumTags")? {
                let tiles = numbers(&tag.string("tileIds")).collect::<Result<_, _>>();
                tags.push((tag.string("enumValueId"), tiles.map_err(|why| tag.problem(why))?));
            }
        }
        Ok(found)
    }
}
