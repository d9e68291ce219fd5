//! Objects, and the templates that they start from. Positions are in the editor's pixels.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::data::ID_BITS;
use super::properties;
use super::tileset::Tilesets;
use crate::map::document::{self, Node};
use crate::map::marker::{Properties, properties_footprint};
use crate::map::raster::Point;
use crate::problem::{Problem, quoted};

/// Sides of the polygon that stands for an ellipse.
const ELLIPSE_SIDES: u32 = 64;

#[derive(Clone, Default)]
pub(super) enum Shape {
    /// With no size, a point.
    #[default]
    Rectangle,
    Ellipse,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    Tile {
        anchor: Point,
    },
    Text,
}

#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) shape: Shape,
    pub(super) at: Point,
    size: Point,
    degrees: f64,
}

/// The templates that a map has used so far, by their paths as written.
#[derive(Default)]
pub(super) struct Templates(BTreeMap<String, Result<Object, Problem>>);

impl Templates {
    pub(super) fn read(&mut self, node: &Node<'_>, tilesets: &Tilesets) -> Result<Object, Problem> {
        let base = match node.text("template") {
            Some(path) => {
                let entry = self.0.entry(path.to_string());
                entry.or_insert_with(|| template(node, &path)).clone()?
            }
            None => Object::default(),
        };
        let object = base.overlaid(node, tilesets)?;
        // What is copied from a template or a tile costs the map's own file nothing.
        node.budget().keep(object.footprint()).map_err(|why| node.problem(why))?;
        Ok(object)
    }
}

fn template(user: &Node<'_>, path: &str) -> Result<Object, Problem> {
    let source = user.linked("template", path)?;
    user.budget().spend(source.text.len() as f64).map_err(|why| user.problem(why))?;
    document::open(&source, |root| {
        let node = root.child("object").ok_or_else(|| root.problem("this is not a template"))?;
        if let Some(other) = node.text("template") {
            return Err(node.problem(format!(
                "this template uses the template {}; they cannot be nested or form a cycle",
                quoted(&other)
            )));
        }
        let mut tilesets = Tilesets::default();
        root.child("tileset").iter().try_for_each(|entry| tilesets.add(entry))?;
        Object::default().overlaid(&node, &tilesets)
    })
}

impl Object {
    /// This object, with whatever `node` states instead.
    fn overlaid(mut self, node: &Node<'_>, tilesets: &Tilesets) -> Result<Self, Problem> {
        let has = |flag| node.child(flag).is_some() || node.string(flag) == "true";
        if let Some(number) = node.number("gid")? {
            let number = number as u32 & ID_BITS;
            self.shape = Shape::Tile { anchor: tilesets.anchor(number) };
            if let Some(tile) = tilesets.tiles.get(&number) {
                self.properties =
                    tile.properties.clone().into_iter().chain(self.properties).collect();
                if self.class.is_empty() {
                    self.class.clone_from(&tile.class);
                }
            }
        } else if let Some(points) = points(node, "polygon")? {
            self.shape = Shape::Polygon(points);
        } else if let Some(points) = points(node, "polyline")? {
            self.shape = Shape::Polyline(points);
        } else if has("ellipse") {
            self.shape = Shape::Ellipse;
        } else if has("text") {
            self.shape = Shape::Text;
        }
        let stated = |key| Some(node.string(key)).filter(|text| !text.is_empty());
        self.name = stated("name").unwrap_or(self.name);
        self.class = stated("type").or(stated("class")).unwrap_or(self.class);
        self.properties.extend(properties(node)?);
        self.at = node.pair("x", "y")?;
        let [width, height] = self.size;
        self.size =
            [node.number("width")?.unwrap_or(width), node.number("height")?.unwrap_or(height)];
        self.degrees = node.number("rotation")?.unwrap_or(self.degrees);
        Ok(self)
    }

    /// About how many bytes it holds.
    fn footprint(&self) -> usize {
        let points = match &self.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => size_of_val(&points[..]),
            _ => 0,
        };
        self.name.len() + self.class.len() + properties_footprint(&self.properties) + points
    }

    /// Its corners, or the points of its line.
    pub(super) fn outline(&self) -> Vec<Point> {
        let scaled = |[x, y]: Point| [x * self.size[0], y * self.size[1]];
        let corners = |[left, top]: Point| {
            let unit = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
            unit.map(|[x, y]| scaled([x - left, y - top])).to_vec()
        };
        let points = match &self.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => points.clone(),
            Shape::Rectangle | Shape::Text => corners([0.0, 0.0]),
            Shape::Tile { anchor } => corners(*anchor),
            Shape::Ellipse => (0..ELLIPSE_SIDES)
                .map(|side| libm::sincos(TAU * f64::from(side) / f64::from(ELLIPSE_SIDES)))
                .map(|(sin, cos)| scaled([0.5 + cos / 2.0, 0.5 + sin / 2.0]))
                .collect(),
        };
        // libm gives the same walls on every machine.
        let ((sin, cos), [left, top]) = (libm::sincos(self.degrees.to_radians()), self.at);
        points
            .into_iter()
            .map(|[x, y]| [left + x * cos - y * sin, top + x * sin + y * cos])
            .collect()
    }
}

fn points(object: &Node<'_>, name: &str) -> Result<Option<Vec<Point>>, Problem> {
    let points: Vec<_> = match object.child(name) {
        Some(line) => {
            let point = |text: &str| {
                let (x, y) = text.split_once(',').unwrap_or((text, ""));
                Ok([line.parse_number("points", x)?, line.parse_number("points", y)?])
            };
            line.string("points").split_whitespace().map(point).collect::<Result<_, Problem>>()?
        }
        None => {
            object.list(&[], name)?.iter().map(|it| it.pair("x", "y")).collect::<Result<_, _>>()?
        }
    };
    Ok(Some(points).filter(|points| !points.is_empty()))
}
