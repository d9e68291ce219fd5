//! Tiled maps, in XML or JSON.

mod appearance;
mod artist;
mod atlas;
pub(super) mod data;
mod judge;
mod layer;
mod object;
mod painter;
mod picture;
mod placed;
mod projection;
mod properties;
mod template;
mod terrain_set;
mod tileset;

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Grid, Surface};

use self::artist::Artist;
use self::judge::Judge;
use self::layer::{Chunk, Kind, Layer};
use self::painter::Painter;
use self::projection::{Orientation, Projection, plus};
use self::properties::Classes;
use self::template::Templates;
use self::tileset::Tilesets;
use super::art::{Collage, Colour, Page};
use super::canvas::{Canvas, check_size, tiles};
use super::document::Node;
use super::marker::is_true;
use super::raster::{self, Point};
use super::rule::Rule;
use super::survey::is_art;
use super::vocabulary::{Collision, Stops, has_word};
use super::{Map, MapReport, Options};
use crate::names::same;
use crate::problem::{Error, Problem, choices, quoted};
use crate::source::MAX_GAME_MIB;

/// Problems that one map reports. A damaged one has thousands.
const MAX_PROBLEMS: usize = 20;

pub(super) fn read(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Error> {
    if !matches!(root.tag().as_str(), "map" | "") || root.text("tilewidth").is_none() {
        return Err(root.problem("this is not a Tiled map or an LDtk project").into());
    }
    let (mut projection, budget) = (Projection::read(root)?, root.budget());
    let mut report = MapReport { file: root.source().name.clone(), ..MapReport::default() };
    let classes = classes(root, &mut report);
    let all = layer::read(root, &classes)?;
    let layers = Vec::from_iter(all.iter().filter(|layer| layer.kind != Kind::Image));
    let has_image = layers.len() < all.len();
    check_wall_layers(root, &layers, options)?;
    let is_infinite = is_true(&root.string("infinite"));
    let stated_size =
        if is_infinite { None } else { Some([root.size("width")?, root.size("height")?]) };
    let frame = match stated_size {
        Some([width, height]) => [0.0, 0.0, width, height],
        None => painted_bounds(root, &layers, &projection)?,
    };
    let canvas =
        canvas(&mut projection, frame, options, &mut report).map_err(|why| root.problem(why))?;
    // Paid for at once, so that too many layers are refused before any is inflated.
    budget.spend(tile_count(&layers, stated_size)).map_err(|why| root.problem(why))?;
    let ground = canvas.ground();
    report.drawn = Grid::new(ground.columns(), ground.rows()).filter(|_| !has_image);
    report.drawn_but_filler = report.drawn.clone();

    let mut problems = Vec::new();
    let mut tilesets = Tilesets::new(&classes);
    let entries = root.list(&["tileset"], "tilesets")?;
    let failures = entries.iter().filter_map(|entry| tilesets.add(entry).err());
    problems.extend(failures.take(MAX_PROBLEMS));

    let (judge, templates) = (Judge::new(Rule(options), report), Templates::default());
    let mut painter = Painter {
        canvas,
        judge,
        filler: None,
        stated_size,
        projection,
        tilesets: &tilesets,
        templates,
        budget,
    };
    let failures = layers.iter().filter_map(|layer| painter.paint(layer, false).err());
    problems.extend(failures.take(MAX_PROBLEMS));
    if !problems.is_empty() {
        problems.dedup();
        return Err(Error { problems });
    }
    guess_walls(&mut painter, &layers)?;
    let Painter { canvas, judge: Judge { survey, mut report, rule, .. }, templates, .. } = painter;
    report.warnings.extend(canvas.warnings().map(|it| Problem::in_file(&report.file, it)));
    let ground = canvas.finish();

    let background = Colour::parse(&root.string("backgroundcolor")).map(|(colour, _)| colour);
    let page = Page { pixels: projection.matrix(), bounds: projection.bounds(frame), background };
    let (render_order, tilesets) = (root.string("renderorder"), &tilesets);
    let mut artist = Artist {
        ground: &ground,
        rule,
        stated_size,
        projection,
        render_order,
        tilesets,
        templates,
    };
    if options.has_art {
        Collage::make(root.source(), page, &mut report, |collage| {
            all.iter().try_for_each(|layer| artist.draw(layer, collage))
        });
    }
    Ok(Map { ground, report: MapReport { unused: survey.finish(), ..report } })
}

/// Those of the nearest project. One that cannot be read may be another game's, so it only warns.
fn classes(root: &Node<'_>, report: &mut MapReport) -> Classes {
    let Some(project) = root.source().above("tiled-project", MAX_GAME_MIB) else {
        return Classes::default();
    };
    match project.and_then(|project| Ok((Classes::read(&project)?, project.name))) {
        Ok((classes, name)) => {
            report.project = Some(name.replace(char::is_control, " "));
            classes
        }
        Err(problem) => {
            let message =
                format!("no class has its defaults, because of this: {}", problem.message);
            report.warnings.push(Problem { message, ..problem });
            Classes::default()
        }
    }
}

fn check_wall_layers(
    root: &Node<'_>,
    layers: &[&Layer<'_>],
    options: &Options<'_>,
) -> Result<(), Problem> {
    let exists = |wanted: &str| {
        let mut all = layers.iter().flat_map(|layer| layer.subjects());
        all.any(|it| same(it.name, wanted.trim()) || same(it.class, wanted.trim()))
    };
    let Some(missing) = options.wall_layers.iter().find(|wanted| !exists(wanted)) else {
        return Ok(());
    };
    let valid = choices(layers.iter().map(|layer| layer.name()));
    let message = format!("there is no layer {} ({valid})", quoted(missing));
    Err(Problem::in_file(&root.source().name, message))
}

/// An open field for a rectangle of the editor's tiles.
fn canvas<'a>(
    projection: &mut Projection,
    frame @ [left, top, width, height]: [f64; 4],
    options: &Options<'a>,
    report: &mut MapReport,
) -> Result<Canvas<'a>, String> {
    let size @ [columns, rows] = check_size([width as usize, height as usize])?;
    let is_staggered = projection.orientation == Orientation::Staggered;
    let played = projection.frame(frame).map(|side| side as usize);
    let mut canvas =
        Canvas::new(projection.tiling, played, options).map_err(|why| match is_staggered {
            true => format!("on the square grid of its diamonds, {why}"),
            false => why,
        })?;
    report.origin = [left as i32, top as i32];
    if is_staggered || projection.orientation == Orientation::Hexagonal {
        report.pixels = Some(projection.matrix());
    }
    if is_staggered {
        report.staggered = Some(size);
        tiles(canvas.ground()).for_each(|tile| canvas.set(tile, Surface::WALL));
        for place in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            canvas.set(projection.tile(plus([left, top], place.map(f64::from))), Surface::FLOOR);
        }
    }
    Ok(canvas)
}

/// If nothing marks walls, takes the tile layers that are named as walls.
fn guess_walls(painter: &mut Painter<'_>, layers: &[&Layer<'_>]) -> Result<(), Problem> {
    let (rule, ground) = (painter.judge.rule, painter.canvas.ground());
    if !rule.is_conventional() || ground.walls().wall_count() > painter.judge.report.padding(ground)
    {
        return Ok(());
    }
    for layer in layers.iter().filter(|layer| layer.has_tiles()) {
        let name = layer.name();
        let stops_all = Collision::named(name).is_some_and(|it| it.stops == Stops::Everyone);
        let is_taken = || layer.subjects().any(|subject| rule.judge(subject).is_some());
        if stops_all && has_word(name, "wall") && !is_art(name) && !is_taken() {
            painter.paint(layer, true)?;
            painter.judge.report.warnings.push(layer.node.problem(format!(
                "nothing else marks walls, so the layer {} does, though it may be only art; \
                 set `wall_layer` to be sure",
                quoted(name)
            )));
        }
    }
    Ok(())
}

/// The tiles of all the layers. What is wrong with one is found when it is painted.
fn tile_count(layers: &[&Layer<'_>], map_size: Option<Point>) -> f64 {
    let layers = layers.iter().filter(|layer| layer.has_tiles());
    let chunks = layers.flat_map(|layer| layer.chunks(map_size).unwrap_or_default());
    let sizes = chunks.map(|chunk| chunk.size.map(|side| side.min(MAX_MAP_SIDE.into())));
    sizes.map(|[width, height]| width * height).sum()
}

/// The rectangle round an infinite map's chunks.
fn painted_bounds(
    root: &Node<'_>,
    layers: &[&Layer<'_>],
    projection: &Projection,
) -> Result<[f64; 4], Problem> {
    let mut corners: Vec<Point> = Vec::new();
    for layer in layers.iter().filter(|layer| layer.has_tiles()) {
        let offset = match projection.orientation {
            Orientation::Orthogonal | Orientation::Isometric => projection.vector(layer.offset),
            Orientation::Staggered | Orientation::Hexagonal => [0.0; 2],
        };
        for Chunk { corner, size, .. } in layer.chunks(None)? {
            let corner = plus(corner, offset.map(f64::round));
            corners.extend([corner, plus(corner, size)]);
        }
    }
    if corners.is_empty() {
        corners.extend([[0.0, 0.0], [root.size("width")?, root.size("height")?]]);
    }
    Ok(raster::bounds(&corners))
}
