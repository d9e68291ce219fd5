//! A picture of a scenario. The page is laid out in pixels, and the map in hundredths of a tile.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result, from_fn};

use pincer_content::Game;
use pincer_protocol::{Entity, State, TILE, Vec2};
use pincer_sim::World;
use pincer_sim::level::Area;
use pincer_sim::rules::HERO;

use super::ground;
use super::shapes::{cross, hundredths, polyline};
use super::trails::Trails;

pub(super) const MARGIN: f64 = 14.0;
const MAX_MAP: [f64; 2] = [880.0, 720.0];
const MAX_TILE: f64 = 32.0;
const MIN_WIDTH: f64 = 300.0;
pub(super) const LINE_HEIGHT: f64 = 20.0;

/// Whom a colour stands for: monsters in a state, or with `None` heroes. Later ones are drawn on
/// top. These mid-tones read on both the light and the dark floor.
pub(super) const COLOURS: [(Option<State>, &str); 9] = [
    (Some(State::Dead), "#6b7280"),
    (Some(State::Idle), "#94a3b8"),
    (Some(State::Return), "#14b8a6"),
    (Some(State::Flee), "#65b30d"),
    (Some(State::Chase), "#f59e0b"),
    (Some(State::Flank), "#a865f7"),
    (Some(State::Stagger), "#ec6cb4"),
    (Some(State::Attack), "#ef4444"),
    (None, "#2f8af5"),
];
pub(super) const HIT: &str = "#ef4444";
pub(super) const PORTAL: &str = "#8b5cf6";
pub(super) const ZONE: &str = "#10b981";
pub(super) const ITEM: &str = "#eab308";

const STYLE: &str = "text{font-family:system-ui,sans-serif;fill:#475569}\
.page{fill:#fff;stroke:#d5dbe3}.floor{fill:#f4f6f9}.wall{fill:#4b5768}.grid{stroke:#e3e8ee}\
.body{stroke:#fff}.start{fill:#f4f6f9;stroke:#64748b}\
@media(prefers-color-scheme:dark){text{fill:#aeb9c8}\
.page{fill:#11161d;stroke:#303845}.floor{fill:#1a212b}.wall{fill:#566377}.grid{stroke:#242d39}\
.body{stroke:#11161d}.start{fill:#1a212b;stroke:#94a3b8}}";

pub(super) struct Picture<'a> {
    pub(super) game: &'a Game,
    /// As the scenario left it.
    pub(super) world: &'a World,
    pub(super) trails: &'a Trails,
}

/// Where the parts of a picture go, in pixels.
struct Layout {
    tile: f64,
    /// The map's left edge.
    left: f64,
    width: f64,
    height: f64,
    legend: String,
}

/// Pictures one under another, as one picture.
pub(super) fn stack(pictures: &[Picture<'_>]) -> String {
    if let [only] = pictures {
        return only.to_string();
    }
    let (mut pages, mut width, mut height) = (String::new(), 0.0_f64, -MARGIN);
    for picture in pictures {
        let (layout, top) = (picture.layout(), height + MARGIN);
        pages += &format!("<g transform=\"translate(0 {top})\">\n{picture}</g>\n");
        (width, height) = (width.max(layout.width), top + layout.height);
    }
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n{pages}</svg>\n")
}

impl Display for Picture<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Layout { tile, left, width, height, legend } = self.layout();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(out, "<title>{}</title>\n<style>{STYLE}</style>", escaped(&self.game.name))?;
        let (inner_width, inner_height) = (width - 1.0, height - 1.0);
        writeln!(
            out,
            r#"<rect class="page" x=".5" y=".5" width="{inner_width}" height="{inner_height}" rx="8"/>"#
        )?;
        let scale = tile / 100.0;
        writeln!(out, r#"<g transform="translate({left} {MARGIN}) scale({scale})">"#)?;
        let pixel = 1.0 / scale;
        self.map(out, pixel)?;
        self.regions(out, pixel)?;
        self.items(out, pixel)?;
        self.legs(out, pixel)?;
        self.bodies(out, pixel)?;
        self.hits(out, pixel)?;
        writeln!(out, "</g>\n<g font-size=\"12\">\n{legend}</g>\n</svg>")
    }
}

impl Picture<'_> {
    fn layout(&self) -> Layout {
        let [columns, rows] = self.world.stage().level().ground.extent().to_tiles();
        let tile = (MAX_MAP[0] / columns).min(MAX_MAP[1] / rows).min(MAX_TILE);
        // Whole pixels keep the walls sharp.
        let tile = if tile >= 2.0 { tile.floor() } else { tile };
        let width = (columns * tile + 2.0 * MARGIN).max(MIN_WIDTH).ceil();
        let (legend, bottom) = self.legend(width, (rows * tile).ceil() + MARGIN + LINE_HEIGHT);
        let left = ((width - columns * tile) / 2.0).floor();
        Layout { tile, left, width, height: bottom + LINE_HEIGHT, legend }
    }

    fn map(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        ground::draw(out, self.game, self.world, pixel)?;
        let size = (11.0 * pixel).min(100.0);
        for label in &self.world.stage().level().labels {
            let ([x, y], text) = (hundredths(label.at), escaped(&label.text));
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size:.0}" text-anchor="middle">{text}</text>"#
            )?;
        }
        Ok(())
    }

    /// Zones and portals, each with its name.
    fn regions(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        let level = self.world.stage().level();
        let zones = level.zones.iter().map(|zone| (ZONE, zone.area, zone.name.clone()));
        let portals = level.portals.iter().map(|portal| {
            (PORTAL, portal.area, format!("to {}", self.game.maps[portal.to].stage.level().name))
        });
        let font = (10.0 * pixel).min(100.0);
        for (colour, Area { corner, size }, words) in zones.chain(portals) {
            let ([x, y], [width, height]) = (hundredths(corner), hundredths(size));
            writeln!(
                out,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}" fill-opacity=".25" stroke="{colour}" stroke-width="{pixel:.0}"/>"#
            )?;
            let (x, y, words) = (x + width / 2, y + (0.8 * font) as i32, escaped(&words));
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" dy=".35em" font-size="{font:.0}" text-anchor="middle">{words}</text>"#
            )?;
        }
        Ok(())
    }

    fn items(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        let arm = (3.0 * pixel).max(28.0) as i32;
        for item in self.entities(true) {
            let name = escaped(&self.world.stage().rules().kind(item.kind).name);
            let [x, y] = hundredths(item.at);
            writeln!(
                out,
                r#"<path fill="{ITEM}" d="M{x} {y}m0-{arm}l{arm} {arm}-{arm} {arm}-{arm}-{arm}z"><title>{name}</title></path>"#
            )?;
        }
        Ok(())
    }

    fn legs(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        let stroke = (1.2 * pixel).max(7.0);
        writeln!(out, r#"<g fill="none" stroke-width="{stroke:.0}" stroke-opacity=".85">"#)?;
        for (state, colour) in COLOURS.into_iter().filter(|&(state, _)| self.shows(state)) {
            write!(out, r#"<path stroke="{colour}" d=""#)?;
            self.trails.lines(state).try_for_each(|line| polyline(out, line))?;
            writeln!(out, r#""/>"#)?;
        }
        writeln!(out, "</g>\n<g class=\"start\" stroke-width=\"{:.0}\">", pixel.max(4.0))?;
        let radius = (1.5 * pixel).max(10.0);
        for [x, y] in self.trails.starts().map(hundredths) {
            write!(out, r#"<circle cx="{x}" cy="{y}" r="{radius:.0}"/>"#)?;
        }
        writeln!(out, "\n</g>")
    }

    /// Each body where it ended, with a stroke for the way it faces.
    fn bodies(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        let mut bodies: Vec<Entity> = self.entities(false).collect();
        bodies.sort_unstable_by_key(|body| (body.kind == HERO, body.id));
        writeln!(out, r#"<g class="body" stroke-width="{:.0}">"#, (0.8 * pixel).max(5.0))?;
        for body in bodies {
            let kind = self.world.stage().rules().kind(body.kind);
            let radius = kind.radius.max((2.5 * pixel) as i32 * TILE / 100);
            let ([x, y], [r, _]) = (hundredths(body.at), hundredths(Vec2::new(radius, 0)));
            let colour =
                COLOURS.iter().find(|it| it.0 == colour_key(body)).map_or("gray", |it| it.1);
            let (name, id) = (escaped(&kind.name), body.id.0);
            write!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{r}" fill="{colour}"><title>{name} {id}</title></circle>"#
            )?;
            if f64::from(r) >= 4.0 * pixel {
                let nose = [radius / 3, radius].map(|reach| body.at + body.facing.offset(reach));
                write!(out, r#"<path d="{}"/>"#, from_fn(|out| polyline(out, &nose)))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "</g>")
    }

    /// A cross where each hit landed, and a dotted line back to a source that was far off.
    fn hits(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        if self.trails.hits.is_empty() {
            return Ok(());
        }
        let hits = || self.trails.hits.iter().map(|hit| hit.map(|[x, y]| Vec2::new(x, y)));
        let (stroke, gap) = (pixel.max(4.0), 4.0 * pixel);
        writeln!(out, r#"<g fill="none" stroke="{HIT}" stroke-width="{stroke:.0}">"#)?;
        write!(out, r#"<path opacity=".6" stroke-dasharray="1 {gap:.0}" d=""#)?;
        for shot in hits().filter(|[from, to]| !from.is_within(*to, 2 * TILE)) {
            polyline(out, &shot)?;
        }
        write!(out, "\"/>\n<path d=\"")?;
        let spots: BTreeSet<_> = hits().map(|[_, to]| hundredths(to)).collect();
        for [x, y] in spots {
            write!(out, "{}", cross(x, y, (1.5 * pixel).max(8.0) as i32))?;
        }
        writeln!(out, "\"/>\n</g>")
    }

    pub(super) fn shows(&self, state: Option<State>) -> bool {
        self.trails.lines(state).next().is_some()
            || self.entities(false).any(|body| colour_key(body) == state)
    }

    /// The heroes and the monsters, or with `is_item` the items.
    pub(super) fn entities(&self, is_item: bool) -> impl Iterator<Item = Entity> {
        let rules = self.world.stage().rules();
        self.world.entities().filter(move |it| rules.kind(it.kind).item().is_some() == is_item)
    }
}

fn colour_key(body: Entity) -> Option<State> {
    (body.kind != HERO || body.state == State::Dead).then_some(body.state)
}

/// A user's text, as the content of an element.
pub(super) fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
