//! A tactic as data. What each one does, and which options it has, is in `monster/tactic/`.

use std::ops::RangeInclusive;

use super::Permille;

/// Where a monster wants to be: a tactic with its options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tactic {
    /// An index into [`Tactic::ALL`].
    pub(crate) id: u8,
    pub(crate) params: Params,
}

/// The values of a tactic's options, in the order in which it asks for them, and then zeros.
pub(crate) type Params = [i32; 4];

/// A tactic's table, in a game file or from a script.
///
/// Each call declares one `key`, which editors explain with `about`. The game file's schema and its
/// error messages follow from these calls. Defaults are in the file's tiles and seconds, and answers
/// are in units and ticks, within the [limits](super::limits).
pub trait TacticOptions {
    /// True or false.
    fn flag(&mut self, key: &'static str, about: &str, default: bool) -> bool;

    /// A share or a multiple.
    fn ratio(
        &mut self,
        key: &'static str,
        about: &str,
        range: RangeInclusive<f64>,
        default: f64,
    ) -> Permille;

    /// A time.
    fn time(&mut self, key: &'static str, about: &str, default: f64) -> u32;

    /// A distance.
    fn distance(&mut self, key: &'static str, about: &str, default: f64) -> i32;

    /// Two distances, of which the first is not the greater.
    fn distances(&mut self, key: &'static str, about: &str, default: [f64; 2]) -> [i32; 2];
}
