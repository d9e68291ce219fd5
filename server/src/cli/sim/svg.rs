//! A picture of a scenario. The page is laid out in pixels, and the map in hundredths of a tile.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result, from_fn};

use pincer_protocol::{Entity, Grid, State, TILE, Vec2};
use pincer_sim::World;
use pincer_sim::rules::HERO;

use super::summary::seconds;
use super::trails::Trails;

const MARGIN: f64 = 14.0;
const MAX_MAP: [f64; 2] = [880.0, 720.0];
const MAX_TILE: f64 = 32.0;
const MIN_WIDTH: f64 = 300.0;
const LINE_HEIGHT: f64 = 20.0;
/// A generous width for one character of the legend.
const CHARACTER_WIDTH: f64 = 6.8;

/// Whom a colour stands for: monsters in a state, or with `None` heroes. Later ones are drawn on
/// top. These mid-tones read on both the light and the dark floor.
const COLOURS: [(Option<State>, &str); 9] = [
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
const HIT: &str = "#ef4444";
const DOOR: &str = "#b7793a";

const STYLE: &str = "text{font-family:system-ui,sans-serif;fill:#475569}\
.page{fill:#fff;stroke:#d5dbe3}.floor{fill:#f4f6f9}.wall{fill:#4b5768}.grid{stroke:#e3e8ee}\
.body{stroke:#fff}.start{fill:#f4f6f9;stroke:#64748b}\
@media(prefers-color-scheme:dark){text{fill:#aeb9c8}\
.page{fill:#11161d;stroke:#303845}.floor{fill:#1a212b}.wall{fill:#566377}.grid{stroke:#242d39}\
.body{stroke:#11161d}.start{fill:#1a212b;stroke:#94a3b8}}";

pub(super) struct Picture<'a> {
    pub(super) title: &'a str,
    /// As the scenario left it.
    pub(super) world: &'a World,
    pub(super) trails: &'a Trails,
}

impl Display for Picture<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let walls = &self.world.stage().level().walls;
        let (columns, rows) = (f64::from(walls.width()), f64::from(walls.height()));
        let tile = (MAX_MAP[0] / columns).min(MAX_MAP[1] / rows).min(MAX_TILE);
        // Whole pixels keep the walls sharp.
        let tile = if tile >= 2.0 { tile.floor() } else { tile };
        let width = (columns * tile + 2.0 * MARGIN).max(MIN_WIDTH).ceil();
        let (legend, bottom) = self.legend(width, (rows * tile).ceil() + MARGIN + LINE_HEIGHT);
        let height = bottom + LINE_HEIGHT;

        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(out, "<title>{}</title>\n<style>{STYLE}</style>", escaped(self.title))?;
        let (inner_width, inner_height) = (width - 1.0, height - 1.0);
        writeln!(
            out,
            r#"<rect class="page" x=".5" y=".5" width="{inner_width}" height="{inner_height}" rx="8"/>"#
        )?;
        let (left, scale) = (((width - columns * tile) / 2.0).floor(), tile / 100.0);
        writeln!(out, r#"<g transform="translate({left} {MARGIN}) scale({scale})">"#)?;
        let pixel = 1.0 / scale;
        self.map(out, pixel)?;
        self.legs(out, pixel)?;
        self.bodies(out, pixel)?;
        self.hits(out, pixel)?;
        writeln!(out, "</g>\n<g font-size=\"12\">\n{legend}</g>\n</svg>")
    }
}

impl Picture<'_> {
    fn map(&self, out: &mut Formatter<'_>, pixel: f64) -> Result {
        let level = self.world.stage().level();
        let (width, height) = (level.walls.width() * 100, level.walls.height() * 100);
        writeln!(out, r#"<rect class="floor" width="{width}" height="{height}"/>"#)?;
        if pixel <= 10.0 {
            write!(out, r#"<path class="grid" stroke-width="{pixel:.0}" d=""#)?;
            (0..=width).step_by(100).try_for_each(|x| write!(out, "M{x} 0V{height}"))?;
            (0..=height).step_by(100).try_for_each(|y| write!(out, "M0 {y}H{width}"))?;
            writeln!(out, r#""/>"#)?;
        }
        let walls = from_fn(|out| wall_blocks(out, &level.walls));
        writeln!(out, r#"<path class="wall" transform="scale(100)" d="{walls}"/>"#)?;
        for door in self.world.door_tiles() {
            let [x, y] = hundredths(door.tile.corner());
            let opacity = if door.open { ".3" } else { "1" };
            writeln!(
                out,
                r#"<path fill="{DOOR}" opacity="{opacity}" d="M{x} {y}h100v100h-100z"/>"#
            )?;
        }
        let size = (11.0 * pixel).min(100.0);
        for label in &level.labels {
            let ([x, y], text) = (hundredths(label.at), escaped(&label.text));
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size:.0}" text-anchor="middle">{text}</text>"#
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
        let mut bodies: Vec<Entity> = self.world.entities().collect();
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

    fn shows(&self, state: Option<State>) -> bool {
        self.trails.lines(state).next().is_some()
            || self.world.entities().any(|body| colour_key(body) == state)
    }

    /// The legend from the line at `top` down, and the height of its last line.
    fn legend(&self, width: f64, top: f64) -> (String, f64) {
        let dot = |colour| format!(r#"<circle r="5" fill="{colour}"/>"#);
        let mut keys: Vec<(String, String)> = (COLOURS.into_iter().rev())
            .filter(|&(state, _)| self.shows(state))
            .map(|(state, colour)| (dot(colour), state.map_or("hero", |it| it.name()).into()))
            .collect();
        if self.trails.starts().next().is_some() {
            keys.push((r#"<circle class="start" r="3"/>"#.into(), "start".into()));
        }
        if !self.trails.hits.is_empty() {
            let mark =
                format!(r#"<path stroke="{HIT}" stroke-width="1.5" d="{}"/>"#, cross(0, 0, 3));
            keys.push((mark, "hit".into()));
        }
        if self.world.door_tiles().next().is_some() {
            keys.push((format!(r#"<path fill="{DOOR}" d="M-5-5h10v10h-10z"/>"#), "door".into()));
        }
        let clock = r##"<path fill="none" stroke="#8794a6" d="M0-5a5 5 0 1 0 .01 0M0-3v3h2"/>"##;
        keys.push((clock.into(), format!("{} s", seconds(self.world, self.world.tick()))));

        let (mut legend, mut x, mut y) = (String::new(), MARGIN, top);
        for (mark, word) in keys {
            let length = 15.0 + (word.len() as f64 * CHARACTER_WIDTH).round();
            if x + length > width - MARGIN {
                (x, y) = (MARGIN, y + LINE_HEIGHT);
            }
            let centre = x + 5.0;
            legend += &format!(
                "<g transform=\"translate({centre} {y})\">{mark}<text x=\"10\" y=\"4\">{word}</text></g>\n"
            );
            x += length + 10.0;
        }
        (legend, y)
    }
}

fn colour_key(body: Entity) -> Option<State> {
    (body.kind != HERO || body.state == State::Dead).then_some(body.state)
}

/// Covers the walls with few rectangles, in whole tiles.
fn wall_blocks(out: &mut Formatter<'_>, walls: &Grid) -> Result {
    pincer_content::blocks(walls.clone())
        .try_for_each(|[x, y, width, height]| write!(out, "M{x} {y}h{width}v{height}h-{width}z"))
}

fn polyline(out: &mut Formatter<'_>, points: &[Vec2]) -> Result {
    let mut pen = None;
    for [x, y] in points.iter().copied().map(hundredths) {
        match pen.replace([x, y]) {
            None => write!(out, "M{x} {y}l")?,
            Some([from_x, from_y]) => write!(out, "{:+}{:+}", x - from_x, y - from_y)?,
        }
    }
    Ok(())
}

fn cross(x: i32, y: i32, arm: i32) -> String {
    let side = 2 * arm;
    format!("M{} {}l{side} {side}m0-{side}l-{side} {side}", x - arm, y - arm)
}

fn hundredths(point: Vec2) -> [i32; 2] {
    point.to_tiles().map(|tiles| (tiles * 100.0).round() as i32)
}

/// A user's text, as the content of an element.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
