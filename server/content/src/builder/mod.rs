//! A map on its way to being a level: its objects are put to use, and its portals joined up.

mod areas;
pub(crate) mod doors;
mod floor;
mod markers;
mod portals;
mod reachability;
mod void;

use pincer_protocol::{Ground, Vec2};
use pincer_sim::level::{Area, Level, Place};
use pincer_sim::rules::{HERO, Rules};
use pincer_sim::scenario::Scenario;

pub(crate) use self::areas::MAX_AREAS;
pub(crate) use self::floor::Floor;
pub(crate) use self::portals::{Arrival, Dangling, Landmark, Origin, UnlinkedPortal, link};
pub(crate) use self::reachability::Reach;
use self::void::Emptiness;
use crate::Extra;
use crate::map::{Map, MapReport, Marker};

const OFF_THE_MAP: &str = "ignored an object that is off the map";

pub(crate) struct LevelBuilder {
    pub(crate) level: Level,
    pub(crate) report: MapReport,
    pub(crate) extra: Extra,
    /// One for each of the level's zones.
    pub(crate) zones: Vec<Extra>,
    pub(crate) unlinked: Vec<UnlinkedPortal>,
    /// Where heroes come in, apart from the level's entries.
    pub(crate) arrivals: Vec<Place>,
}

impl LevelBuilder {
    /// A level with nothing on it yet.
    pub(crate) fn new(name: &str, Map { ground, report }: Map) -> Self {
        let (entries, spawns, doors, labels, portals, zones, anywhere) = Default::default();
        let name = name.into();
        let level =
            Level { name, ground, entries, anywhere, spawns, doors, labels, portals, zones };
        let (extra, zones, unlinked, arrivals) = Default::default();
        Self { level, report, extra, zones, unlinked, arrivals }
    }

    /// Keeps what appears "anywhere" out of the emptiness round the drawn map.
    pub(crate) fn leave_out_void(&mut self, rules: &Rules) {
        let blocking = rules.walker(rules.kind(HERO)).blocked_by;
        if let Some(drawn) = self.report.drawn.take() {
            void::leave_out(&mut self.level, &drawn, blocking, Emptiness::Blank);
        }
        if let Some(drawn) = self.report.drawn_but_filler.take()
            && self.level.anywhere.is_empty()
        {
            void::leave_out(&mut self.level, &drawn, blocking, Emptiness::Filler);
        }
    }

    /// Warns of one of the map's own portals.
    pub(crate) fn ignore_portal(&mut self, dangling: &Dangling) {
        if let Origin::Object { line, .. } = dangling.origin {
            self.report.warn(line, format!("ignored a portal: {}", dangling.cause));
        }
    }

    /// Warns of the map's own entries and spawns that are cut off from the heroes.
    pub(crate) fn check_reach(&mut self, rules: &Rules, scenario: Option<&Scenario>) {
        if self.report.entry_lines.is_empty() && self.report.spawn_lines.is_empty() {
            return;
        }
        let mut reach = Reach::new(self, scenario);
        let Self { level, report, .. } = self;
        for (index, line) in std::mem::take(&mut report.spawn_lines) {
            let spawn = level.spawns[index];
            if reach.is_sealed(spawn.place) {
                report.warn(line, Reach::warning(rules.kind(spawn.kind)));
            }
        }
        reach.keep_main_region(&level.entries);
        for (index, line) in std::mem::take(&mut report.entry_lines) {
            let fault = match level.entries[index] {
                entry if reach.is_sealed(entry) => "sealed off from the others",
                entry if reach.is_in_wall(entry) => "in a wall, and moves to the nearest floor",
                _ => continue,
            };
            report.warn(line, format!("this hero entry is {fault}"));
        }
    }
}

/// Where a marker puts things; `None` if that is off the map.
fn place_of(marker: &Marker, ground: &Ground) -> Option<Place> {
    let area = area_on(ground, marker.bounds).filter(|_| marker.is_area);
    area.map(Place::Area).or_else(|| point_on(ground, marker.at).map(Place::At))
}

/// The part of a rectangle that is on the map.
fn area_on(ground: &Ground, [x, y, width, height]: [f64; 4]) -> Option<Area> {
    let [right, bottom] = ground.extent().to_tiles();
    let corner = Vec2::from_tiles(x.max(0.0), y.max(0.0));
    let end = Vec2::from_tiles((x + width).clamp(0.0, right), (y + height).clamp(0.0, bottom));
    (corner.x < end.x && corner.y < end.y).then(|| Area { corner, size: end - corner })
}

/// A point on the map. One on its far edge is moved just inside.
fn point_on(ground: &Ground, [x, y]: [f64; 2]) -> Option<Vec2> {
    let (end, point) = (ground.extent(), Vec2::from_tiles(x, y));
    let is_on_map = (0..=end.x).contains(&point.x) && (0..=end.y).contains(&point.y);
    is_on_map.then(|| Vec2::new(point.x.min(end.x - 1), point.y.min(end.y - 1)))
}
