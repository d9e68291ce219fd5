//! Decides whether a layer, a tile or an object is wall or terrain, by its names and properties.

use pincer_protocol::Surface;

use super::marker::{Marker, Properties, is_false, is_true, property};
use super::options::Options;
use super::palette::{Barrier, Palette, Sources};
use super::role::kinds_named;
use super::vocabulary::{Collision, Stops, is_alike};
use crate::names::same;

const WALL_PROPERTIES: [&str; 6] =
    ["collides", "collide", "collision", "solid", "blocked", "ge_collide"];
/// How the names of the properties end whose values say what ground something is.
const GROUND_KEYS: [&str; 7] =
    ["terrain", "type", "kind", "ground", "surface", "material", "biome"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    TileLayer,
    ObjectLayer,
    /// A tile, or an object that shows one.
    Tile,
    /// An object that is only a shape.
    Shape,
}

/// Something that may be wall or terrain.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) sort: Sort,
    pub(super) name: &'a str,
    pub(super) class: &'a str,
    pub(super) properties: &'a Properties,
}

impl Subject<'_> {
    pub(super) fn is_layer(self) -> bool {
        matches!(self.sort, Sort::TileLayer | Sort::ObjectLayer)
    }

    /// Its name and its class, each with the clue that it would be.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, Clue)> {
        let (is_layer, names) = (self.is_layer(), [("class", self.class), ("name", self.name)]);
        names.into_iter().filter(|(_, name)| !name.is_empty()).map(move |(key, name)| {
            let of_object = || Clue::Property(format!("{key}={name}"));
            (name, if is_layer { Clue::Layer(name.into()) } else { of_object() })
        })
    }

    /// The properties that are neither false nor zero, and the values that name a kind of ground.
    pub(super) fn traits(&self) -> impl Iterator<Item = (&str, Clue)> {
        let is_set = |value: &str| !is_false(value) && value.parse() != Ok(0.0);
        let set = self.properties.iter().filter(move |(_, value)| is_set(value));
        set.map(|(key, value)| match GROUND_KEYS.iter().any(|end| key.ends_with(end)) {
            true if !is_true(value) && !value.starts_with(['{', '[']) => {
                (value.as_str(), Clue::Property(format!("{key}={value}")))
            }
            _ => (key.as_str(), Clue::Property(key.clone())),
        })
    }

    /// Whether it has what the game writes as `property` or `property=value`.
    fn has(self, wanted: &str) -> bool {
        let Some((key, wanted)) = wanted.split_once('=') else {
            return property(self.properties, wanted).is_some_and(|value| !is_false(value));
        };
        let value = match key.trim() {
            "class" => Some(self.class),
            "name" => Some(self.name),
            key => property(self.properties, key),
        };
        value.is_some_and(|value| same(value, wanted.trim()))
    }

    fn is_layer_in(self, layers: &[impl AsRef<str>]) -> Option<Clue> {
        let is_listed = |name| layers.iter().any(|layer| same(layer.as_ref().trim(), name));
        self.names().find(|(name, _)| self.is_layer() && is_listed(name)).map(|(_, clue)| clue)
    }

    fn has_any(self, properties: &[impl AsRef<str>]) -> Option<Clue> {
        let found = properties.iter().map(AsRef::as_ref).find(|wanted| self.has(wanted))?;
        Some(Clue::Property(found.into()))
    }
}

/// What shows something to be wall or terrain, as a game file would name it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    Layer(String),
    Property(String),
    /// The collision shapes of tiles.
    Shapes,
}

/// What something is, and why. Floor is for what says that it stops nobody.
#[derive(Clone)]
pub(super) struct Verdict {
    pub(super) surface: Surface,
    pub(super) clue: Clue,
}

/// The conventions, or else what the game file names.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a>(pub(super) &'a Options<'a>);

impl<'a> Rule<'a> {
    pub(super) fn palette(self) -> &'a Palette {
        &self.0.setting.palette
    }

    pub(super) fn is_conventional(self) -> bool {
        self.0.wall_layers.is_empty() && self.0.wall_properties.is_empty()
    }

    pub(super) fn takes_shapes(self) -> bool {
        self.0.wall_shapes.unwrap_or(self.is_conventional())
    }

    /// Whether a marker is put to another use, or will be once the game has its kind.
    pub(super) fn is_in_play(self, marker: &Marker) -> bool {
        marker.role().is_some() || self.names_a_kind(marker)
    }

    pub(super) fn names_a_kind(self, marker: &Marker) -> bool {
        let kinds = &self.0.setting.kinds;
        marker.labels().any(|label| kinds_named(label).iter().any(|kind| kinds.contains(kind)))
    }

    pub(super) fn is_wall_or_barrier(self, surface: Surface) -> bool {
        surface == Surface::WALL || self.palette().is_barrier(surface)
    }

    pub(super) fn judge(self, subject: Subject<'_>) -> Option<Verdict> {
        let wall = |clue| Verdict { surface: Surface::WALL, clue };
        (subject.is_layer_in(&self.0.wall_layers).map(wall))
            .or_else(|| self.terrain(subject))
            .or_else(|| subject.has_any(&self.0.wall_properties).map(wall))
            .or_else(|| self.by_convention(subject))
    }

    pub(super) fn terrain(self, subject: Subject<'_>) -> Option<Verdict> {
        let is_source = |sources: &Sources| {
            let class = sources.classes.iter().find(|class| is_alike(class, subject.class));
            let layer =
                || subject.is_layer_in(&sources.layers).filter(|_| sources.values.is_empty());
            let class = class.map(|class| Clue::Property(format!("class={class}")));
            class.or_else(layer).or_else(|| subject.has_any(&sources.properties))
        };
        let by_name = || {
            // The names of properties are in lower case, so `isWater` has become one word.
            let flags =
                subject.traits().filter_map(|(key, clue)| Some((key.strip_prefix("is")?, clue)));
            let mut names = subject.names().chain(subject.traits()).chain(flags);
            names.find_map(|(name, clue)| Some((self.palette().named(name)?, clue)))
        };
        let (surface, clue) = self.palette().listed(is_source).or_else(by_name)?;
        Some(Verdict { surface, clue })
    }

    /// The barrier for those whom a name stops, or floor if it says that it stops nobody.
    pub(super) fn exception(self, stops: Stops) -> Option<Surface> {
        match stops {
            Stops::Monsters => Some(self.palette().barrier(Barrier::Monsters)),
            Stops::Heroes => Some(self.palette().barrier(Barrier::Heroes)),
            Stops::Nobody => Some(Surface::FLOOR),
            Stops::Everyone | Stops::Unclear => None,
        }
    }

    fn by_convention(self, subject: Subject<'_>) -> Option<Verdict> {
        let wall = |is_wall: bool| (is_wall && self.is_conventional()).then_some(Surface::WALL);
        // Tiles named as walls are often only art, whereas nobody sees a shape.
        let is_unseen = matches!(subject.sort, Sort::ObjectLayer | Sort::Shape);
        let by_name = subject.names().find_map(|(name, clue)| {
            let Collision { stops, is_stated, is_plain_wall } = Collision::named(name)?;
            let is_wall = stops == Stops::Everyone && (is_stated || is_plain_wall && is_unseen);
            Some(Verdict { surface: self.exception(stops).or(wall(is_wall))?, clue })
        });
        let set = || subject.properties.iter().filter(|(_, value)| is_true(value)).map(|it| it.0);
        let verdict =
            |key: &String, surface| Verdict { surface, clue: Clue::Property(key.clone()) };
        let usual = || {
            let key = set().find(|key| WALL_PROPERTIES.iter().any(|it| is_alike(it, key)))?;
            Some(verdict(key, wall(true)?))
        };
        let exception = || {
            set().find_map(|key| Some(verdict(key, self.exception(Collision::named(key)?.stops)?)))
        };
        by_name.or_else(usual).or_else(exception)
    }

    /// What a tile or an object is, from its layer's verdict and its own.
    pub(super) fn combine<'v>(
        self,
        layer: Option<&'v Verdict>,
        own: Option<&'v Verdict>,
    ) -> Option<&'v Verdict> {
        let blocks = |it: &Verdict| self.palette().blocks_walk(it.surface);
        match (layer, own) {
            (Some(layer), Some(own)) if layer.surface == Surface::FLOOR && blocks(own) => {
                Some(layer)
            }
            // The tiles of a river often collide, and are river all the same.
            (Some(layer), Some(own)) if own.surface == Surface::WALL && blocks(layer) => {
                Some(layer)
            }
            _ => own.or(layer),
        }
    }
}
