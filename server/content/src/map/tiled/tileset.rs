//! Tilesets, with their tiles' sizes, classes, properties and shapes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::atlas::Atlas;
use super::data::ID_BITS;
use super::object::{Form, Object, open_template};
use super::picture::{Picture, Sheet, TileType};
use super::projection::{isometric, plus};
use super::properties::{Classes, members};
use super::terrain_set;
use crate::map::document::{self, Node};
use crate::map::marker::{Properties, is_true, properties_footprint};
use crate::map::raster::{Point, Shape};
use crate::map::vocabulary::has_word;
use crate::problem::Problem;

/// Tiles with anything to say, in all the tilesets of one map.
const MAX_TILE_TYPES: usize = 200_000;
/// What a shape on a tile is called when it is there for something other than collision.
const NOT_SOLID: &str = "sensor issensor trigger istrigger hitbox hurtbox interact interaction \
    shadow light occluder";

/// The tilesets of one map or template.
pub(super) struct Tilesets<'a> {
    /// The tiles that have anything to say, by their numbers in the map.
    tiles: BTreeMap<u32, Rc<TileType>>,
    /// By their first numbers.
    sheets: BTreeMap<u32, Rc<Sheet>>,
    pub(super) classes: &'a Classes,
}

impl<'a> Tilesets<'a> {
    pub(super) fn new(classes: &'a Classes) -> Self {
        Self { tiles: BTreeMap::new(), sheets: BTreeMap::new(), classes }
    }

    /// Adds a tileset that is embedded in `entry`, or that it names.
    pub(super) fn add(&mut self, entry: &Node<'_>) -> Result<(), Problem> {
        let first = entry.size("firstgid")? as u32;
        let Some(path) = entry.text("source") else { return self.read(entry, first) };
        // Tiled's own tileset for automapping rules is in no file.
        if path.starts_with(":/") || path.starts_with("qrc:") {
            return Ok(());
        }
        let source = entry.linked("tileset", &path)?;
        entry.budget().spend(source.text.len() as f64).map_err(|why| entry.problem(why))?;
        document::open(&source, |set| match set.tag().as_str() {
            "tileset" | "" if set.text("source").is_none() => self.read(&set, first),
            _ => Err(set.problem("this is not a tileset")),
        })
    }

    /// Whether the tile of this number has anything to say.
    pub(super) fn describes(&self, number: u32) -> bool {
        self.tiles.contains_key(&(number & ID_BITS))
            || self.sheet_of(number).is_some_and(|sheet| !sheet.properties.is_empty())
    }

    fn sheet_of(&self, number: u32) -> Option<&Rc<Sheet>> {
        self.sheets.range(..=number & ID_BITS).next_back().map(|(_, sheet)| sheet)
    }

    pub(super) fn has_images(&self) -> bool {
        self.sheets.values().any(|sheet| sheet.atlas.has_images())
    }

    pub(super) fn picture(&self, number: u32) -> Picture {
        let tile = self.tiles.get(&(number & ID_BITS)).cloned().unwrap_or_default();
        Picture { sheet: self.sheet_of(number).cloned().unwrap_or_default(), tile, number }
    }

    fn read(&mut self, set: &Node<'_>, first: u32) -> Result<(), Problem> {
        let grid = set.child("grid").filter(|grid| grid.string("orientation") == "isometric");
        let grid = grid.map(|grid| size(&grid, "width", "height")).transpose()?.flatten();
        let mut tiles = keyed(set, "tiles")?;
        if set.child("tiles").is_none() {
            for tile in set.list(&["tile"], "tiles")? {
                tiles.push((tile.number("id")?.unwrap_or(0.0), tile));
            }
        }
        let mut properties = self.classes.stated(set)?;
        self.classes.complete(&set.string("class"), &mut properties, set)?;
        set.budget().keep(properties_footprint(&properties)).map_err(|why| set.problem(why))?;
        let sheet = Rc::new(sheet(set, Atlas::read(set, first, &tiles), properties)?);
        self.sheets.insert(first, sheet.clone());
        let (mut types, mut templates) = (BTreeMap::new(), BTreeMap::new());
        for (id, tile) in tiles {
            let class: String = tile.text("type").or(tile.text("class")).unwrap_or_default().into();
            let mut properties = self.classes.stated(&tile)?;
            self.classes.complete(&class, &mut properties, &tile)?;
            let size = image_size(&tile)?;
            // On an isometric grid, shapes lie on the diamond at the foot of the image.
            let corner = grid.map(|[width, height]| {
                [width / 2.0, size.or(sheet.size).map_or(0.0, |[_, tall]| tall - height)]
            });
            let screen = |point| grid.map_or(point, |grid| isometric(point, grid));
            let mut shapes = Vec::new();
            for object in self.solid_objects(&tile, &mut templates)? {
                let shape: Shape =
                    object.outline(screen).map(|it| plus(it, corner.unwrap_or_default()));
                let bytes = size_of::<(Object, Shape)>() + size_of_val(&shape.points[..]);
                tile.budget().keep(bytes).map_err(|why| tile.problem(why))?;
                shapes.push((object, shape));
            }
            types.insert(id as u32, TileType { class, properties, size, shapes });
        }
        for (id, table) in keyed(set, "tileproperties")? {
            types.entry(id as u32).or_default().properties.extend(members(&table));
        }
        for (id, key) in terrain_set::properties(set) {
            types.entry(id).or_default().properties.insert(key, "true".into());
        }
        if self.tiles.len() + types.len() > MAX_TILE_TYPES {
            let most = format!("the tilesets of one map may describe {MAX_TILE_TYPES} tiles");
            return Err(set.problem(most));
        }
        for (id, tile) in types {
            let bytes = tile.class.len() + properties_footprint(&tile.properties);
            set.budget().keep(bytes).map_err(|why| set.problem(why))?;
            self.tiles.insert(first.saturating_add(id), Rc::new(tile));
        }
        Ok(())
    }

    fn solid_objects(
        &self,
        tile: &Node<'_>,
        templates: &mut BTreeMap<String, Object>,
    ) -> Result<Vec<Object>, Problem> {
        let nodes = tile.child("objectgroup").map(|it| it.list(&["object"], "objects"));
        let mut objects = Vec::new();
        for node in nodes.transpose()?.into_iter().flatten() {
            let path = node.string("template");
            if !path.is_empty() && !templates.contains_key(&path) {
                let read =
                    |_: &Node<'_>, it: &Node<'_>| Object::default().overlaid(it, self.classes);
                templates.insert(path.clone(), open_template(&node, &path, read)?);
            }
            let base = templates.get(&path).cloned().unwrap_or_default();
            let mut object = base.overlaid(&node, self.classes)?;
            object.complete(&node, self.classes)?;
            let set = object.properties.iter().filter(|(_, value)| is_true(value)).map(|it| it.0);
            let is_solid =
                !set.chain([&object.name, &object.class]).any(|it| has_word(it, NOT_SOLID));
            if is_solid && !matches!(object.form, Form::Point | Form::Text) {
                objects.push(object);
            }
        }
        Ok(objects)
    }
}

fn sheet(set: &Node<'_>, atlas: Atlas, properties: Properties) -> Result<Sheet, Problem> {
    let alignment = set.string("objectalignment").to_lowercase();
    let share = |ends: [&str; 2]| {
        ends.iter().position(|end| alignment.contains(end)).map_or(0.5, |end| end as f64)
    };
    Ok(Sheet {
        atlas,
        properties,
        size: size(set, "tilewidth", "tileheight")?,
        offset: set.child("tileoffset").map_or(Ok([0.0; 2]), |it| it.pair("x", "y"))?,
        anchor: (!matches!(alignment.as_str(), "" | "unspecified"))
            .then(|| [["left", "right"], ["top", "bottom"]].map(share)),
        fits_grid: set.string("tilerendersize") == "grid",
        keeps_aspect: set.string("fillmode") == "preserve-aspect-fit",
    })
}

/// The size of a tile that has an image of its own, or a part of one.
fn image_size(tile: &Node<'_>) -> Result<Option<Point>, Problem> {
    let whole = match tile.child("image") {
        Some(image) => size(&image, "width", "height")?,
        None => size(tile, "imagewidth", "imageheight")?,
    };
    Ok(size(tile, "width", "height")?.or(whole))
}

fn size(node: &Node<'_>, width: &str, height: &str) -> Result<Option<Point>, Problem> {
    Ok(Some(node.pair(width, height)?).filter(|size| size.iter().all(|&side| side >= 1.0)))
}

/// The members of a table whose keys are tile ids, as JSON from before Tiled 1.2 has.
fn keyed<'a>(set: &Node<'a>, name: &str) -> Result<Vec<(f64, Node<'a>)>, Problem> {
    let Some(table) = set.child(name) else { return Ok(Vec::new()) };
    let members = table.keys().into_iter().filter_map(|key| Some((key, table.child(key)?)));
    members.map(|(key, tile)| Ok((table.parse_number("id", key)?, tile))).collect()
}
