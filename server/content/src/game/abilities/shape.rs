//! An ability's `shape`, and the keys that only some shapes take.

use pincer_protocol::{Vec2, to_units};
use pincer_sim::rules::Shape;
use pincer_sim::rules::limits::{
    MAX_AREA_SIZE, MAX_BOLT_SPEED, MAX_BOLTS_A_SHOT, MAX_HOMING, MAX_PIERCE,
};

use crate::Clock;
use crate::game::units::{MAX_SPEED, length};
use crate::reader::{Reader, Table, Tag};

const SHAPES: &[(&str, Reader<Clock, Shape>)] = &[
    ("arc", arc),
    ("circle", circle),
    ("box", rectangle),
    ("line", line),
    ("bolt", bolt),
    ("dash", dash),
];

/// The keys that only some shapes take.
const SHAPE_KEYS: [(&str, &[&str]); 10] = [
    ("angle", &["arc"]),
    ("radius", &["circle"]),
    ("size", &["box"]),
    ("width", &["line"]),
    ("speed", &["bolt", "dash"]),
    ("count", &["bolt"]),
    ("spread", &["bolt"]),
    ("pierce", &["bolt"]),
    ("homing", &["bolt"]),
    ("dodge", &["dash"]),
];

pub(super) fn read(table: &mut Table<'_>, clock: Clock) -> Shape {
    const DEFAULT: &str = "arc";
    let field = table.get("shape", "The area that it touches.");
    let tag = Tag { key: "shape", field, what: "shape", default: Some(DEFAULT) };
    let shape = table.case(tag, clock, SHAPES);
    let name = field.text().unwrap_or(DEFAULT).to_lowercase();
    for (key, owners) in SHAPE_KEYS {
        if let Some(stray) = table.set_aside(key)
            && shape.is_some()
            && !owners.contains(&name.as_str())
        {
            let owners = owners.join("` or `");
            stray.error(format!("`{key}` belongs to the shape `{owners}`, but this is `{name}`"));
        }
    }
    shape.unwrap_or(Shape::Circle { radius: None })
}

fn arc(table: &mut Table<'_>, _: Clock) -> Shape {
    let angle = table.get("angle", "An arc's whole width, in degrees.");
    Shape::Arc { half_angle: turn(angle.number_or(1.0..=360.0, 120.0) / 2.0) }
}

fn circle(table: &mut Table<'_>, _: Clock) -> Shape {
    let radius = table.get("radius", "From a circle's centre to a target's edge.");
    Shape::Circle { radius: radius.number(0.01..=MAX_AREA_SIZE.into()).map(to_units) }
}

fn line(table: &mut Table<'_>, _: Clock) -> Shape {
    let width = table.get("width", "A line's whole width.");
    Shape::Line { width: to_units(width.number_or(0.0..=MAX_AREA_SIZE.into(), 0.5)) }
}

fn rectangle(table: &mut Table<'_>, _: Clock) -> Shape {
    let size = table.require("size", "[width, height] of a box, which is never turned.");
    let [width, height] = size.pair("[width, height]", length).unwrap_or_default();
    Shape::Box { size: Vec2::new(width, height) }
}

fn bolt(table: &mut Table<'_>, clock: Clock) -> Shape {
    let spread = table.get("spread", "Degrees between the outermost two bolts.");
    let pierce = table.get("pierce", "Bodies that a bolt passes through.");
    let homing = table.get("homing", "Degrees a second by which a bolt turns toward its prey.");
    Shape::Bolt {
        step: step(table, clock, MAX_BOLT_SPEED.into()),
        count: table.get("count", "Bolts in one shot.").whole_or(1..=MAX_BOLTS_A_SHOT, 1),
        spread: turn(spread.number_or(0.0..=360.0, 0.0)),
        pierce: pierce.whole_or(0..=MAX_PIERCE, 0),
        homing: turn(homing.number_or(0.0..=MAX_HOMING.into(), 0.0) / f64::from(clock.tick_rate)),
    }
}

fn dash(table: &mut Table<'_>, clock: Clock) -> Shape {
    let dodge = table.get("dodge", "Whether a dash is a roll, whose user cannot be hit.");
    Shape::Dash { step: step(table, clock, MAX_SPEED), dodge: dodge.flag_or(false) }
}

fn step(table: &mut Table<'_>, clock: Clock, fastest: f64) -> i32 {
    clock.step(table.get("speed", "Tiles a second, for a bolt or a dash."), 0.1..=fastest, 12.0)
}

/// Degrees as 65,536ths of a turn. Unlike an `Angle`, a whole turn is not zero.
pub(super) fn turn(degrees: f64) -> i32 {
    (degrees / 360.0 * 65_536.0).round() as i32
}
