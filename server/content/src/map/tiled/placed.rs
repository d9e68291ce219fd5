//! Where an object of a map is on the ground.

use super::object::{Form, Object};
use super::picture::Picture;
use super::projection::{Orientation, Projection, minus, plus};
use crate::map::marker::Marker;
use crate::map::raster::{self, Point, Shape};

/// An object, with all that decides where it is on the ground.
pub(super) struct Placed<'a> {
    pub(super) object: &'a Object,
    pub(super) picture: Option<&'a Picture>,
    pub(super) projection: &'a Projection,
    /// That of its layer.
    pub(super) offset: Point,
}

impl Placed<'_> {
    fn ground(&self, pixel: Point) -> Point {
        self.projection.ground(plus(pixel, self.offset))
    }

    /// The ground that all of it covers.
    pub(super) fn outline(&self) -> Shape {
        let screen = |point| self.projection.screen(point);
        let Some(picture) = self.picture else {
            return self.object.outline(screen).map(|pixel| self.ground(pixel));
        };
        let ([width, height], tall) = (self.size(picture), self.projection.tile[1]);
        if matches!(self.projection.orientation, Orientation::Isometric | Orientation::Staggered) {
            // It stands upright, on the tile at its foot.
            let foot = self.on_box(picture, [width / 2.0, -height.min(tall) / 2.0]);
            return Shape::rectangle(minus(foot, [0.5; 2]), [1.0; 2]);
        }
        Shape::rectangle([0.0, -height], [width, height]).map(|it| self.on_box(picture, it))
    }

    /// The ground that a shape of its tile covers.
    pub(super) fn on_picture(&self, shape: &Shape) -> Option<Shape> {
        let picture = self.picture?;
        let shape = picture.place(shape, self.projection.tile, self.size(picture));
        Some(shape.map(|pixel| self.on_box(picture, pixel)))
    }

    pub(super) fn size(&self, picture: &Picture) -> Point {
        let is_stated = self.object.size.iter().all(|&side| side > 0.0);
        if is_stated { self.object.size } else { picture.size(self.projection.tile) }
    }

    /// Where a pixel is that is measured from the bottom left of its picture.
    fn on_box(&self, picture: &Picture, pixel: Point) -> Point {
        let position = self.projection.screen(self.object.at);
        self.ground(plus(position, self.beside_anchor(picture, pixel)))
    }

    /// The same pixel on the screen, from the object's position.
    pub(super) fn beside_anchor(&self, picture: &Picture, pixel: Point) -> Point {
        let is_isometric = self.projection.orientation == Orientation::Isometric;
        let [across, down] =
            picture.sheet.anchor.unwrap_or([if is_isometric { 0.5 } else { 0.0 }, 1.0]);
        let [width, height] = self.size(picture);
        self.object.turned(minus(pixel, [across * width, (down - 1.0) * height]))
    }

    /// The rectangle of ground that it stands for.
    fn bounds(&self, outline: &Shape) -> [f64; 4] {
        let bounds @ [x, y, width, height] = raster::bounds(&outline.points);
        let is_box = self.picture.is_none() && self.object.form == Form::Rectangle;
        if !is_box || self.projection.orientation != Orientation::Staggered {
            return bounds;
        }
        // The corners of a box that is drawn round diamonds reach half a tile beyond them.
        let [across, down] = [width, height].map(|side| (side - 1.0).clamp(0.0, 1.0));
        [x + across / 2.0, y + down / 2.0, width - across, height - down]
    }

    pub(super) fn marker(&self, outline: &Shape) -> Marker {
        let Object { name, class, properties, form, .. } = self.object.clone();
        let bounds @ [x, y, width, height] = self.bounds(outline);
        let at = [x + width / 2.0, y + height / 2.0];
        let is_area = width.max(height) > 1.001 && self.picture.is_none();
        let marker = Marker { name, class, properties, at, bounds, is_area, ..Marker::default() };
        let path = || outline.points.clone();
        match form {
            Form::Polyline(_) => {
                Marker { at: outline.points[0], is_area: false, path: path(), ..marker }
            }
            Form::Polygon(_) => Marker { path: path(), ..marker },
            _ => marker,
        }
    }
}
