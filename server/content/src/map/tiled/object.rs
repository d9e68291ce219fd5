//! Objects, whether on a map or on a tile. Positions are in the editor's pixels.

use std::f64::consts::TAU;

use super::appearance::is_visible;
use super::projection::plus;
use super::properties::Classes;
use crate::map::document::{self, Node};
use crate::map::marker::{Properties, properties_footprint};
use crate::map::raster::{Point, Shape};
use crate::problem::{Problem, quoted};

/// Sides of the polygon that stands for an ellipse.
const ELLIPSE_SIDES: u32 = 64;

#[derive(Clone, Default, PartialEq)]
pub(super) enum Form {
    #[default]
    Rectangle,
    Point,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    Text,
}

#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) form: Form,
    pub(super) at: Point,
    pub(super) size: Point,
    pub(super) degrees: f64,
    pub(super) is_hidden: bool,
}

/// Opens the template that `user` names, and hands its root and its object to `read`.
pub(super) fn open_template<T>(
    user: &Node<'_>,
    path: &str,
    read: impl FnOnce(&Node<'_>, &Node<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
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
        read(&root, &node)
    })
}

impl Object {
    /// This object, with whatever `node` states instead.
    pub(super) fn overlaid(mut self, node: &Node<'_>, classes: &Classes) -> Result<Self, Problem> {
        let has = |flag| node.child(flag).is_some() || node.string(flag) == "true";
        let flagged = [
            ("point", Form::Point),
            ("ellipse", Form::Ellipse),
            ("capsule", Form::Capsule),
            ("text", Form::Text),
        ];
        self.form = (points(node, "polygon")?.map(Form::Polygon))
            .or(points(node, "polyline")?.map(Form::Polyline))
            .or(flagged.into_iter().find(|(flag, _)| has(flag)).map(|(_, form)| form))
            .unwrap_or(self.form);
        let stated = |key| Some(node.string(key)).filter(|text| !text.is_empty());
        self.name = stated("name").unwrap_or(self.name);
        self.class = stated("type").or(stated("class")).unwrap_or(self.class);
        self.properties.extend(classes.stated(node)?);
        self.at = node.pair("x", "y")?;
        let [width, height] = self.size;
        self.size =
            [node.number("width")?.unwrap_or(width), node.number("height")?.unwrap_or(height)];
        self.degrees = node.number("rotation")?.unwrap_or(self.degrees);
        self.is_hidden = is_visible(node).map_or(self.is_hidden, |it| !it);
        Ok(self)
    }

    /// Gives it the defaults of its class, and pays for what was copied into it.
    pub(super) fn complete(&mut self, node: &Node<'_>, classes: &Classes) -> Result<(), Problem> {
        classes.complete(&self.class, &mut self.properties, node)?;
        let points = match &self.form {
            Form::Polygon(points) | Form::Polyline(points) => size_of_val(&points[..]),
            _ => 0,
        };
        let texts = self.name.len() + self.class.len() + properties_footprint(&self.properties);
        node.budget().keep(texts + points).map_err(|why| node.problem(why))
    }

    /// Its outline on the screen, where `screen` puts a point of its layer.
    pub(super) fn outline(&self, screen: impl Fn(Point) -> Point) -> Shape {
        let [width, height] = self.size;
        // Four quarters of an ellipse, pushed into the corners of the object's box.
        let rounded = |[across, down]: Point| {
            let angles =
                (0..ELLIPSE_SIDES).map(|it| TAU * f64::from(it) / f64::from(ELLIPSE_SIDES));
            let part = |turn: f64, radius: f64, side: f64| {
                side / 2.0 + turn * radius + (side / 2.0 - radius) * turn.signum()
            };
            let point = |(sin, cos)| [part(cos, across, width), part(sin, down, height)];
            angles.map(libm::sincos).map(point).collect()
        };
        let points = match &self.form {
            Form::Polygon(points) | Form::Polyline(points) => points.clone(),
            Form::Point => vec![[0.0; 2]],
            Form::Rectangle | Form::Text => Shape::rectangle([0.0; 2], self.size).points,
            Form::Ellipse => rounded([width / 2.0, height / 2.0]),
            Form::Capsule => rounded([width.min(height) / 2.0; 2]),
        };
        let shape = Shape { points, is_line: matches!(self.form, Form::Polyline(_)) };
        shape.map(|point| plus(screen(self.at), self.turned(screen(point))))
    }

    /// A move from its position, after its rotation.
    pub(super) fn turned(&self, [x, y]: Point) -> Point {
        // libm gives the same walls on every machine.
        let (sin, cos) = libm::sincos(self.degrees.to_radians());
        // A right angle must not leave a line a hair off the edge that it was drawn on.
        [x * cos - y * sin, x * sin + y * cos].map(|it| (it * 65_536.0).round() / 65_536.0)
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
