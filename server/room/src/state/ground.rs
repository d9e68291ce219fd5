//! A script's questions about the ground, and its changes to it.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::{EntityId, Ground, Surface, Surfaces, TILE, Tile, Vec2};
use pincer_sim::World;
use pincer_sim::level::{Door, Place};
use pincer_sim::rules::Rules;
use serde::{Deserialize, Serialize};

use super::places::{Extent, PlaceSpec};
use super::{Checked, MapId, RoomState, UndoEntry, named};
use crate::limits::MAX_CHANGED_CELLS;

/// Cells of one map's ground, each with what it is to be.
pub(crate) struct GroundChange {
    map: MapId,
    cells: Vec<(Tile, Surface)>,
}

/// How to take a change back, and where those stood whom it moved.
pub(crate) struct GroundUndo {
    change: GroundChange,
    moved: Vec<(EntityId, Vec2)>,
}

/// Where a map's ground is not as it was drawn. It goes by place and by name, since the map's cells
/// and the game's terrains may be others by the time that it is read.
#[derive(Serialize, Deserialize)]
pub(super) struct GroundImage {
    cells_per_tile: u8,
    /// The centres of the cells, in tiles, under the name of what they are.
    centres: BTreeMap<String, Vec<[f64; 2]>>,
}

impl RoomState {
    /// The name of what is at a point, with no door on it.
    pub(crate) fn ground_at(&self, map: MapId, point: Vec2) -> &str {
        let ground = self.ground_of(map);
        let surface =
            bare(ground, &self.game().maps[map].stage.level().doors, ground.cell_at(point));
        surface_name(self.rules(), surface)
    }

    /// A map's ground now, with shut doors as walls once its world has been built.
    fn ground_of(&self, map: MapId) -> &Ground {
        self.maps.get(map).map_or(&self.game().maps[map].stage.level().ground, World::ground)
    }

    /// Works out what making a place into `name` would change, or with no name, putting it back as
    /// it was drawn. Also gives how many cells it looked at. `None` if the place is near an entity
    /// that has gone.
    pub(crate) fn plan_ground(
        &self,
        place: &PlaceSpec,
        name: Option<&str>,
    ) -> Checked<Option<(GroundChange, usize)>> {
        let surface = name.map(|name| surface_named(self.rules(), name)).transpose()?;
        let Some((map, mut extent)) = self.region(place, self.first_map())? else {
            return Ok(None);
        };
        // A point off the map must not stand for the nearest one on it.
        if let (Extent::Point { centre, .. }, Some(at)) = (&mut extent, place.at) {
            *centre = point_near_map(at);
        }
        let map = map.unwrap_or(self.first_map());
        let (ground, drawn) = (self.ground_of(map), &self.game().maps[map].stage.level().ground);
        let covered = cells_in(ground, &extent)?;
        let cells = covered.iter().map(|&cell| (cell, surface.unwrap_or(drawn.surface(cell))));
        let cells = cells.filter(|&(cell, surface)| ground.surface(cell) != surface).collect();
        Ok(Some((GroundChange { map, cells }, covered.len())))
    }

    /// The cells over which routes must be worked out again: the whole map's, if a change opens or
    /// closes any way.
    pub(crate) fn cells_to_relabel(&self, GroundChange { map, cells }: &GroundChange) -> usize {
        let (ground, blocking) =
            (self.ground_of(*map), self.rules().blocking(|blocks| blocks.walk));
        let blocks = |surface| blocking.contains(surface);
        let reroutes = cells.iter().any(|&(cell, to)| blocks(to) || blocks(ground.surface(cell)));
        if reroutes { (ground.width() * ground.height()) as usize } else { 0 }
    }

    pub(crate) fn change_ground(&mut self, change: GroundChange) {
        if change.cells.is_empty() {
            return;
        }
        let is_logged = self.undo_log.is_some();
        let (map, world) = (change.map, self.world(change.map));
        let undo = is_logged.then(|| {
            let cells = change.cells.iter().map(|&(cell, _)| (cell, world.ground().surface(cell)));
            let moved = world.entities().map(|entity| (entity.id, entity.at)).collect();
            GroundUndo { change: GroundChange { map, cells: cells.collect() }, moved }
        });
        self.lay(&change);
        if let Some(mut undo) = undo {
            let world = self.world(map);
            undo.moved.retain(|&(id, at)| world.entity(id).is_some_and(|it| it.at != at));
            undo.moved.shrink_to_fit();
            self.log_change(UndoEntry::Ground(undo));
        }
    }

    pub(super) fn undo_ground(&mut self, GroundUndo { change, moved }: GroundUndo) {
        self.lay(&change);
        for (id, at) in moved {
            self.world(change.map).teleport(id, Some(Place::At(at)));
        }
    }

    pub(super) fn ground_image(&self, map: MapId) -> Option<GroundImage> {
        let (ground, level) = (self.ground_of(map), self.game().maps[map].stage.level());
        let mut centres = BTreeMap::<String, Vec<_>>::new();
        for cell in BTreeSet::from_iter(self.maps.patches.get(&map)?.cells(ground)) {
            let surface = bare(ground, &level.doors, cell);
            if surface != level.ground.surface(cell) {
                let name = surface_name(self.rules(), surface).into();
                centres.entry(name).or_default().push(ground.centre(cell).to_tiles());
            }
        }
        Some(GroundImage { cells_per_tile: ground.cells_per_tile() as u8, centres })
    }

    /// Makes the changes again, but for those to a terrain that is gone.
    pub(super) fn bring_ground_over(&mut self, map: MapId, image: &GroundImage) {
        let (ground, mut change) = (self.ground_of(map), GroundChange { map, cells: Vec::new() });
        let cells_per_tile = i32::from(image.cells_per_tile.max(1));
        let side = TILE / cells_per_tile;
        let parts = (ground.cells_per_tile() / cells_per_tile).max(1);
        let offset = |part: i32| side * (2 * part + 1 - parts) / (2 * parts);
        for (name, centres) in &image.centres {
            let Ok(surface) = surface_named(self.rules(), name) else { continue };
            for centre in centres.iter().copied().map(point_near_map) {
                let points =
                    (0..parts * parts).map(|n| Vec2::new(offset(n % parts), offset(n / parts)));
                let covered = points.map(|offset| ground.cell_at(centre + offset));
                let covered = covered.filter(|&cell| ground.walls().contains(cell));
                change.cells.extend(covered.map(|cell| (cell, surface)));
            }
        }
        if !change.cells.is_empty() {
            self.lay(&change);
        }
    }

    fn lay(&mut self, GroundChange { map, cells }: &GroundChange) {
        self.world(*map).set_ground(cells.iter().copied());
        let mut patches = self.maps.patches.remove(map).unwrap_or_default();
        let (ground, doors) = (self.ground_of(*map), &self.game().maps[*map].stage.level().doors);
        let tiles = BTreeSet::from_iter(cells.iter().map(|&(cell, _)| tile_of(ground, cell)));
        patches.note(ground, tiles, |cell| bare(ground, doors, cell));
        self.maps.patches.insert(*map, patches);
    }

    pub(super) fn terrains_named(&self, names: &[String]) -> Checked<Surfaces> {
        let terrains = self.rules().terrains.iter().enumerate();
        let terrains = terrains.map(|(index, it)| (Surface::terrain(index), it.name.as_str()));
        names.iter().map(|name| named("terrain", name, terrains.clone())).collect()
    }
}

/// Any point as a script gives it, near enough to the maps for arithmetic.
pub(crate) fn point_near_map(point: [f64; 2]) -> Vec2 {
    const FARTHEST: f64 = 100_000.0;
    let [x, y] = point.map(|part| part.clamp(-FARTHEST, FARTHEST));
    Vec2::from_tiles(x, y)
}

/// Those on the map whose centres are in a place. A point stands for its whole tile.
fn cells_in(ground: &Ground, extent: &Extent) -> Checked<Vec<Tile>> {
    let mut cells = match *extent {
        Extent::Anywhere => return Err("the place needs `at`, `area`, `zone` or `near`".into()),
        Extent::Point { centre, radius: None | Some(0) } => {
            ground.cells_of(ground.tiling().tile_at(centre)).collect()
        }
        Extent::Point { centre, radius: Some(radius) } => {
            let reach = Vec2::new(radius, radius);
            cells_where(ground, [centre - reach, centre + reach], |at| {
                at.is_within(centre, radius)
            })?
        }
        Extent::Area(area) => {
            cells_where(ground, [area.corner, area.corner + area.size], |at| area.contains(at))?
        }
    };
    cells.retain(|&cell| ground.walls().contains(cell));
    Ok(cells)
}

fn cells_where(
    ground: &Ground,
    corners: [Vec2; 2],
    test: impl Fn(Vec2) -> bool,
) -> Checked<Vec<Tile>> {
    // The tiles at two corners of a box are not the outermost hexagons or triangles in it.
    let [first, last] = corners.map(|corner| ground.cell_at(corner));
    let columns = (first.column - 1).max(0)..=(last.column + 1).min(ground.width() - 1);
    let rows = (first.row - 1).max(0)..=(last.row + 1).min(ground.height() - 1);
    let cells = rows.flat_map(|row| columns.clone().map(move |column| Tile::new(column, row)));
    let cells = cells.filter(|&cell| test(ground.centre(cell)));
    let cells = Vec::from_iter(cells.take(MAX_CHANGED_CELLS + 1));
    if cells.len() > MAX_CHANGED_CELLS {
        let tiles = MAX_CHANGED_CELLS / ground.cells_per_tile().pow(2) as usize;
        return Err(format!("one call may cover {tiles} tiles of this map"));
    }
    Ok(cells)
}

/// What a cell is, with no door on it.
fn bare(ground: &Ground, doors: &[Door], cell: Tile) -> Surface {
    let (surface, Tile { column, row }) = (ground.surface(cell), tile_of(ground, cell));
    let covers = |Door { first, last, .. }: &Door| {
        (first.column..=last.column).contains(&column) && (first.row..=last.row).contains(&row)
    };
    if surface == Surface::WALL && doors.iter().any(covers) {
        ground.beneath(cell)
    } else {
        surface
    }
}

fn tile_of(ground: &Ground, cell: Tile) -> Tile {
    let side = ground.cells_per_tile();
    Tile::new(cell.column.div_euclid(side), cell.row.div_euclid(side))
}

fn surface_names(rules: &Rules) -> impl Iterator<Item = &str> + Clone {
    ["floor", "wall"].into_iter().chain(rules.terrains.iter().map(|it| it.name.as_str()))
}

fn surface_name(rules: &Rules, surface: Surface) -> &str {
    surface_names(rules).nth(surface.0.into()).unwrap_or_default()
}

fn surface_named(rules: &Rules, name: &str) -> Checked<Surface> {
    named("ground", name, (0..).map(Surface).zip(surface_names(rules)))
}
