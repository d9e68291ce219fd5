//! Decides what each tile and object of a layer is, and keeps account of why.

use pincer_protocol::Surface;

use super::layer::Layer;
use super::object::Object;
use crate::map::palette::terrain_words;
use crate::map::raster::{Shape, bounds};
use crate::map::report::MapReport;
use crate::map::rule::{Clue, Rule, Sort, Subject, Verdict};
use crate::map::survey::Survey;
use crate::map::vocabulary::is_in;
use crate::problem::quoted;

/// Tile layers that are plainly something to stand on, and so hide any terrain under them.
const FOOTINGS: &str = "land island ground floor grass sand beach dirt road path";
/// These are so whatever they are made of, whereas `above ground` is no ground.
const CROSSINGS: &str = "bridge dock pier";

pub(super) struct Judge<'a> {
    pub(super) rule: Rule<'a>,
    pub(super) survey: Survey<'a>,
    pub(super) report: MapReport,
    /// What the layer that is being read is.
    layer: Option<Verdict>,
    /// Whether anything on that layer has become wall or terrain.
    has_drawn: bool,
    is_footing: bool,
}

/// A part of a tile or an object that is wall or terrain. With no shape, it is all of it.
pub(super) type Part<'s> = (Option<&'s Shape>, Surface);

impl<'a> Judge<'a> {
    pub(super) fn new(rule: Rule<'a>, report: MapReport) -> Self {
        Self {
            rule,
            survey: Survey::new(rule.0),
            report,
            layer: None,
            has_drawn: false,
            is_footing: false,
        }
    }

    /// Starts on a layer. With `as_walls`, it is wall whatever the rule says.
    pub(super) fn begin(&mut self, layer: &Layer<'_>, as_walls: bool, is_over_terrain: bool) {
        let forced = Verdict { surface: Surface::WALL, clue: Clue::Layer(layer.name().into()) };
        let verdict = layer.subjects().find_map(|subject| self.rule.judge(subject));
        (self.layer, self.has_drawn) = (as_walls.then_some(forced).or(verdict), false);
        self.is_footing = is_over_terrain
            && layer.has_tiles()
            && self.layer.is_none()
            && match &terrain_words(layer.name())[..] {
                [word] if is_in(word, FOOTINGS) => true,
                words => words.last().is_some_and(|word| is_in(word, CROSSINGS)),
            };
        if let Some(verdict) = self.layer.clone() {
            let sort = if layer.has_tiles() { "tile" } else { "object" };
            let title = format!("{sort} layer {}", quoted(layer.name()));
            let source = match &verdict.clue {
                Clue::Property(key) => format!("{title}, by its property {}", quoted(key)),
                _ => title,
            };
            self.credit(&verdict, source);
        }
    }

    /// Finishes a layer that has something on it.
    pub(super) fn end(&mut self, layer: &Layer<'_>) {
        for subject in layer.subjects() {
            if self.layer.is_none() && !self.has_drawn {
                self.survey.pass_over(subject, layer.node.line());
            } else if self.layer_surface().is_none_or(|surface| surface == Surface::WALL) {
                self.survey.pass_over_wall(subject, layer.node.line());
            }
        }
    }

    pub(super) fn layer_surface(&self) -> Option<Surface> {
        self.layer.as_ref().map(|verdict| verdict.surface)
    }

    /// What a tile or an object is drawn as, the lowest part first. `shapes` are those of its tile.
    pub(super) fn parts<'s>(
        &mut self,
        subject: Subject<'_>,
        shapes: &'s [(Object, Shape)],
        line: usize,
    ) -> Vec<Part<'s>> {
        let (rule, layer) = (self.rule, self.layer.clone());
        let by_shape = (!shapes.is_empty() && rule.takes_shapes())
            .then_some(Verdict { surface: Surface::WALL, clue: Clue::Shapes });
        let own = rule.judge(subject).or(by_shape);
        let whole = rule.combine(layer.as_ref(), own.as_ref());
        if let Some(own) = own.as_ref().filter(|&own| whole.is_some_and(|it| std::ptr::eq(it, own)))
        {
            let owner = if subject.sort == Sort::Tile { "tile" } else { "object" };
            let source = match &own.clue {
                Clue::Property(key) => format!("{owner} property {}", quoted(key)),
                _ => "tile shapes".into(),
            };
            self.credit(own, source);
        }

        let mut parts = Vec::new();
        // A rock on a layer of mud stands in the mud.
        let beneath = layer.as_ref().filter(|it| !rule.palette().blocks_walk(it.surface));
        parts.extend(beneath.map(|it| (None, it.surface)));
        let whole = whole.filter(|_| own.is_some() || beneath.is_none());
        // A stray click in the collision editor leaves a shape smaller than a pixel.
        let sized = shapes
            .iter()
            .filter(|(_, shape)| bounds(&shape.points)[2..].iter().any(|&it| it >= 1.0));
        let sized: Vec<_> = sized.filter(|_| rule.0.wall_shapes != Some(false)).collect();
        for (Object { name, class, properties, .. }, shape) in &sized {
            // Shapes are often named `collision`, which says no more than that they are shapes.
            let named = rule.judge(Subject { sort: Sort::Shape, name, class, properties });
            let named = named.filter(|it| it.surface != Surface::WALL || !rule.is_conventional());
            named.iter().for_each(|it| self.credit(it, "tile shapes".into()));
            parts.extend(rule.combine(whole, named.as_ref()).map(|it| (Some(shape), it.surface)));
        }
        if sized.is_empty() {
            parts.extend(whole.map(|it| (None, it.surface)));
        }
        if parts.is_empty() {
            self.survey.pass_over(subject, line);
            if !shapes.is_empty() {
                self.survey.pass_over_shapes(line);
            }
        }
        if parts.iter().any(|&(_, surface)| surface == Surface::WALL) {
            self.survey.pass_over_wall(subject, line);
        }
        parts.retain(|&(_, surface)| surface != Surface::FLOOR);
        self.has_drawn |= !parts.is_empty();
        if self.is_footing && parts.is_empty() {
            parts.push((None, Surface::FLOOR));
        }
        parts
    }

    fn credit(&mut self, verdict: &Verdict, source: String) {
        if verdict.surface == Surface::WALL {
            self.survey.note_wall(&verdict.clue);
        }
        self.report.credit(verdict.surface, source);
    }
}
