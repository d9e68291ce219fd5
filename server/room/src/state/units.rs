//! From a script's tiles and seconds to units and ticks. The ranges are the game file's, which keep
//! the simulation's 32-bit arithmetic from overflowing.

use std::ops::RangeInclusive;

use pincer_content::Clock;
use pincer_protocol::limits::MAX_HEALTH;
use pincer_protocol::to_units;
use pincer_sim::rules::limits;
use serde_json::Value;

use super::Checked;

pub(super) const MAX_DISTANCE: f64 = limits::MAX_DISTANCE as f64;
pub(super) const MAX_SPEED: f64 = limits::MAX_SPEED as f64;

pub(crate) fn within(key: &str, value: f64, range: RangeInclusive<f64>) -> Checked<f64> {
    if !range.contains(&value) {
        return Err(format!(
            "`{key}` must be from {} to {}, not {value}",
            range.start(),
            range.end()
        ));
    }
    Ok(value)
}

/// Rounded, since scripts multiply.
pub(crate) fn whole(key: &str, value: f64, range: RangeInclusive<u32>) -> Checked<u32> {
    Ok(within(key, value.round(), (*range.start()).into()..=(*range.end()).into())? as u32)
}

pub(crate) fn amount(key: &str, value: f64) -> Checked<u32> {
    whole(key, value, 0..=MAX_HEALTH)
}

pub(crate) fn distance(key: &str, tiles: f64) -> Checked<i32> {
    within(key, tiles, 0.0..=MAX_DISTANCE).map(to_units)
}

/// A positive time is at least one tick.
pub(crate) fn ticks(key: &str, seconds: f64, tick_rate: u32) -> Checked<u32> {
    let seconds = within(key, seconds, 0.0..=limits::MAX_SECONDS.into())?;
    Ok(Clock { tick_rate }.ticks(seconds))
}

pub(crate) fn step(speed: f64, range: RangeInclusive<f64>, tick_rate: u32) -> Checked<i32> {
    let speed = within("speed", speed, range)?;
    Ok(Clock { tick_rate }.units_per_tick(speed))
}

/// Degrees as 65,536ths of a turn.
pub(crate) fn turn(key: &str, degrees: f64, least: f64) -> Checked<i32> {
    Ok((within(key, degrees, least..=360.0)? / 360.0 * 65_536.0).round() as i32)
}

pub(crate) fn unless_false<T>(
    key: &str,
    value: &Value,
    convert: impl FnOnce(f64) -> Checked<T>,
) -> Checked<Option<T>> {
    match (value, value.as_f64()) {
        (Value::Bool(false), _) => Ok(None),
        (_, Some(number)) => convert(number).map(Some),
        _ => Err(format!("`{key}` must be a number or false")),
    }
}

/// Mana, or mana a second, in thousandths.
pub(crate) fn mana(key: &str, value: f64) -> Checked<u32> {
    Ok((within(key, value, 0.0..=limits::MAX_MANA.into())? * 1000.0).round() as u32)
}
