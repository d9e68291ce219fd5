//! Turns the layers of one level into ground and markers.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::{Grid, Surface, Tile, Tiling};
use serde::Deserialize;

use super::artist;
use super::definitions::Definitions;
use super::entity::{marker, offset};
use super::values::Values;
use crate::budget::Budget;
use crate::map::canvas::Canvas;
use crate::map::document::Node;
use crate::map::marker::{Marker, Properties};
use crate::map::raster::{Point, Shape};
use crate::map::role::Role;
use crate::map::rule::{Clue, Rule, Sort, Subject, Verdict};
use crate::map::survey::{Survey, looks_like_terrain};
use crate::map::tiled::data::numbers;
use crate::map::{Map, MapReport, Options};
use crate::names::same;
use crate::problem::{Problem, choices, quoted};

/// Different values on one IntGrid layer.
const MAX_VALUES: usize = 4096;

pub(super) fn read(
    node: &Node<'_>,
    known: &Definitions,
    options: &Options<'_>,
) -> Result<Map, Problem> {
    let (layers, rule) = (node.list(&[], "layerInstances")?, Rule(options));
    let names: Vec<_> = layers.iter().map(|layer| layer.string("__identifier")).collect();
    let is_missing = |wanted: &&&str| !names.iter().any(|name| same(name, wanted.trim()));
    if let Some(missing) = options.wall_layers.iter().find(is_missing) {
        let valid = choices(names.iter().map(String::as_str));
        let message = format!("there is no layer {} ({valid})", quoted(missing));
        return Err(Problem::in_file(&node.source().name, message));
    }
    let values = |(layer, name): (&Node<'_>, String)| {
        (layer.string("__type") == "IntGrid").then(|| Values::new(name, known, rule))
    };
    let mut grids: Vec<_> = layers.iter().zip(names).map(values).collect();
    let mut report = MapReport { file: node.source().name.clone(), ..MapReport::default() };
    let mut solid = grids.iter().position(|grid| grid.as_ref().is_some_and(Values::has_walls));
    let top = grids.iter_mut().enumerate().find_map(|(index, grid)| Some((index, grid.as_mut()?)));
    if let Some((index, top)) = top.filter(|(_, top)| top.may_be_guessed())
        && solid.is_none()
        && options.wall_layers.is_empty()
    {
        let guess =
            format!("nothing is named as walls, so they are taken from {}", quoted(&top.layer));
        report
            .warnings
            .push(layers[index].problem(format!("{guess}; set `wall_layer` to be sure")));
        (top.is_for_walls, solid) = (true, Some(index));
    }

    let base = solid.or(grids.iter().position(Option::is_some)).unwrap_or(0);
    let base = layers.get(base).ok_or_else(|| node.problem("this level has no layers"))?;
    let (tile, size) = (base.size("__gridSize")?, [base.size("__cWid")?, base.size("__cHei")?]);
    let canvas = Canvas::new(Tiling::Square, size.map(|side| side as usize), options);
    let canvas = canvas.map_err(|why| base.problem(why))?;
    let has_image = node.text("bgRelPath").is_some();
    report.drawn = Grid::new(size[0] as i32, size[1] as i32).filter(|_| !has_image);
    let (survey, budget) = (Survey::new(options), node.budget());
    let mut painter = Painter { canvas, report, survey, rule, known, tile, budget };
    // The first layer is the top one.
    for (layer, grid) in layers.iter().zip(&grids).rev() {
        if let Some(values) = grid {
            painter.grid(layer, values)?;
        }
        painter.tiles(layer, grid.is_some())?;
    }
    layers.iter().try_for_each(|layer| painter.entities(layer))?;
    let Painter { canvas, mut report, survey, .. } = painter;
    report.warnings.extend(canvas.warnings().map(|it| Problem::in_file(&report.file, it)));
    if options.has_art {
        artist::draw((node, &layers), known, rule, tile, &mut report);
    }
    Ok(Map { ground: canvas.finish(), report: MapReport { unused: survey.finish(), ..report } })
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    report: MapReport,
    survey: Survey<'a>,
    rule: Rule<'a>,
    known: &'a Definitions,
    /// The pixels in a side of the map's tiles.
    tile: f64,
    budget: &'a Budget,
}

#[derive(Deserialize)]
struct PlacedTile {
    px: Point,
    #[serde(default)]
    t: u32,
}

impl Painter<'_> {
    fn grid(&mut self, layer: &Node<'_>, values: &Values<'_>) -> Result<(), Problem> {
        let name = quoted(&values.layer);
        let fail = |why: String| layer.problem(format!("layer {name}: {why}"));
        let (width, side) = (layer.size("__cWid")?, layer.size("__gridSize")?);
        let (count, [left, top]) = (width * layer.size("__cHei")?, offset(layer)?);
        let (mut seen, mut surfaces) = (0.0, BTreeMap::new());
        for value in numbers(&layer.text("intGridCsv").unwrap_or_default()) {
            let value = value.map_err(fail)?;
            let corner = [left + seen % width * side, top + (seen / width).floor() * side];
            seen += 1.0;
            if surfaces.len() > MAX_VALUES {
                return Err(fail(format!("it may have {MAX_VALUES} different values")));
            } else if value != 0 || self.rule.0.wall_values.contains(&0) {
                let surface = *surfaces.entry(value).or_insert_with(|| values.surface(value));
                self.square(corner, side, surface).map_err(fail)?;
            }
        }
        if seen != count {
            return Err(fail(format!("`intGridCsv` has {seen} values, not {count}")));
        }

        let listed = |wanted: Option<Surface>| {
            let all = surfaces.iter().filter(|&(_, &surface)| surface == wanted).take(16);
            Vec::from_iter(all.map(|(value, _)| value.to_string())).join(", ")
        };
        for surface in BTreeSet::from_iter(surfaces.values().flatten().copied()) {
            self.report
                .credit(surface, format!("IntGrid layer {name}, value {}", listed(Some(surface))));
        }
        let is_left = |value, surface| match surface {
            Some(Surface::WALL) => looks_like_terrain(values.name(value)),
            other => other.is_none(),
        };
        for (&value, _) in surfaces.iter().filter(|&(&value, &surface)| is_left(value, surface)) {
            self.survey.pass_over_value(&values.layer, value, values.name(value), layer.line());
        }
        if values.has_walls() {
            self.survey.note_wall(&Clue::Layer(values.layer.clone()));
            let others = listed(None);
            if !others.is_empty() && self.rule.0.wall_values.is_empty() {
                self.report.warnings.push(layer.problem(format!(
                    "layer {name}: the values {others} are floor; `wall_values` lists the walls"
                )));
            }
        }
        Ok(())
    }

    /// Tiles are art, unless the game names their layer or their tag.
    fn tiles(&mut self, layer: &Node<'_>, is_grid: bool) -> Result<(), Problem> {
        let name = layer.string("__identifier");
        let fail = |why: String| layer.problem(format!("layer {}: {why}", quoted(&name)));
        let mut placed: Vec<PlacedTile> = Vec::new();
        for list in ["autoLayerTiles", "gridTiles"].into_iter().filter_map(|key| layer.text(key)) {
            placed.append(&mut serde_json::from_str(&list).map_err(|why| fail(why.to_string()))?);
        }
        if placed.is_empty() {
            return Ok(());
        }
        let (properties, line) = (&Properties::new(), layer.line());
        let subject = Subject { sort: Sort::TileLayer, name: &name, class: "", properties };
        let source = format!("tile layer {}", quoted(&name));
        let whole = if is_grid { None } else { self.named(subject, source) };
        if whole.is_none() && layer.string("__type") == "Tiles" {
            self.survey.pass_over(subject, line);
        }
        let (mut tagged, used) =
            (BTreeMap::new(), BTreeSet::from_iter(placed.iter().map(|it| it.t)));
        for (class, tiles) in
            self.known.tags.get(&layer.string("__tilesetDefUid")).into_iter().flatten()
        {
            self.budget.spend(64.0 + tiles.len() as f64).map_err(fail)?;
            if tiles.iter().any(|tile| used.contains(tile)) {
                let subject = Subject { sort: Sort::Tile, name: "", class, properties };
                match self.named(subject, format!("tiles tagged {}", quoted(class))) {
                    Some(surface) => tagged.extend(tiles.iter().map(|&tile| (tile, surface))),
                    None => self.survey.pass_over(subject, line),
                }
            }
        }
        let (side, [left, top]) = (layer.size("__gridSize")?, offset(layer)?);
        for PlacedTile { px: [x, y], t } in placed {
            self.square([left + x, top + y], side, tagged.get(&t).copied().or(whole))
                .map_err(fail)?;
        }
        Ok(())
    }

    fn entities(&mut self, layer: &Node<'_>) -> Result<(), Problem> {
        let entities = layer.list(&[], "entityInstances")?;
        if entities.is_empty() {
            return Ok(());
        }
        let (name, properties) = (&layer.string("__identifier"), &Properties::new());
        let subject = Subject { sort: Sort::ObjectLayer, name, class: "", properties };
        let whole = self.named(subject, format!("entity layer {}", quoted(name)));
        if whole.is_none() {
            self.survey.pass_over(subject, layer.line());
        }
        for entity in entities {
            let marker = marker(&entity, layer, &self.known.sizes, self.tile)?;
            self.entity(marker, whole).map_err(|why| entity.problem(why))?;
        }
        Ok(())
    }

    fn entity(&mut self, marker: Marker, layer: Option<Surface>) -> Result<(), String> {
        let Marker { name, class, properties, bounds: [x, y, width, height], .. } = &marker;
        let subject = Subject { sort: Sort::Shape, name, class, properties };
        let is_in_play = self.rule.is_in_play(&marker);
        if !is_in_play || marker.role() == Some(Role::Zone) {
            match self.named(subject, format!("entity {}", quoted(class))).or(layer) {
                Some(surface) => {
                    let shape = Shape::rectangle([*x, *y], [*width, *height]);
                    self.canvas.draw(&shape, surface, self.budget)?;
                    if !is_in_play {
                        return Ok(());
                    }
                }
                None => self.survey.pass_over(subject, marker.line),
            }
        }
        self.report.add_marker(marker, self.budget)
    }

    /// What the game names something as. By convention, only IntGrid values are walls.
    fn named(&mut self, subject: Subject<'_>, source: String) -> Option<Surface> {
        let Verdict { surface, .. } = self.rule.judge(subject)?;
        if surface == Surface::FLOOR || surface == Surface::WALL && self.rule.is_conventional() {
            return None;
        }
        self.report.credit(surface, source);
        Some(surface)
    }

    /// Draws a cell of a layer, whose corner and side are in pixels.
    fn square(&mut self, corner: Point, side: f64, surface: Option<Surface>) -> Result<(), String> {
        let (corner @ [x, y], side) = (corner.map(|it| it / self.tile), side / self.tile);
        if let Some(drawn) = &mut self.report.drawn {
            let span =
                |from: f64, end: i32| (from as i32).max(0)..((from + side).ceil() as i32).min(end);
            let (columns, rows) = (span(x, drawn.width()), span(y, drawn.height()));
            self.budget.spend((columns.len() * rows.len()) as f64)?;
            rows.for_each(|row| {
                columns.clone().for_each(|it| drawn.set_wall(Tile::new(it, row), true))
            });
        }
        match surface.filter(|&surface| surface != Surface::FLOOR) {
            Some(surface) => {
                self.canvas.draw(&Shape::rectangle(corner, [side; 2]), surface, self.budget)
            }
            None => Ok(()),
        }
    }
}
