//! `[terrain.NAME]`.

use pincer_protocol::limits::MAX_TERRAINS;
use pincer_protocol::{Surface, Surfaces};
use pincer_sim::rules::{Blocks, KindId, NamedEffect, Role, Rules, Terrain};

use super::units::permille_or;
use super::{effects, extra};
use crate::builder::LevelBuilder;
use crate::map::{Barrier, Paint, Palette, Sources};
use crate::names::{position, same};
use crate::problem::quoted;
use crate::reader::{Field, Table};
use crate::{Clock, Extra};

/// What a legend calls the surfaces that are no terrain, in their order.
pub(super) const PLAIN: [&str; 2] = ["floor", "wall"];
const STOPPED: [&str; 3] = ["walk", "sight", "shots"];
/// Names in one list of layers, classes, properties or values.
pub(super) const MAX_SOURCES: usize = 256;

/// The terrains that a game defines.
#[derive(Default)]
pub(super) struct Terrains<'a> {
    pub(super) all: Vec<Terrain>,
    pub(super) extras: Vec<Extra>,
    /// The tables of those that name their own sources.
    particular: Vec<(Surface, Field<'a>)>,
}

impl Terrains<'_> {
    /// Warns of each terrain whose `layers` and the like found nothing.
    pub(super) fn check_sources<'m>(&self, maps: impl Iterator<Item = &'m LevelBuilder>) {
        let credits = maps.flat_map(|builder| &builder.report.terrain_from);
        let found: Surfaces = credits.map(|&(surface, _)| surface).collect();
        for (_, table) in self.particular.iter().filter(|(surface, _)| !found.contains(*surface)) {
            table.warn(format!("no map has what the terrain {} names", table.name()));
        }
    }
}

pub(super) fn read<'a>(
    top: &mut Table<'a>,
    known: &[NamedEffect],
    clock: Clock,
) -> (Terrains<'a>, Palette) {
    let field = top.get("terrain", "Kinds of ground besides floor and wall, by name.");
    let (mut terrains, mut paints) = (Terrains::default(), Vec::new());
    for (name, field) in field.named(MAX_TERRAINS - Barrier::ALL.len()) {
        if position(&PLAIN, name).is_some() {
            field.error(format!("{} is reserved; give the terrain another name", quoted(name)));
        }
        field.table(|table| {
            let (terrain, sources) = (terrain(name, table, known, clock), sources(table));
            if sources.is_some() {
                terrains.particular.push((Surface::terrain(paints.len()), field));
            }
            paints.push(Paint { name: name.into(), blocks_walk: terrain.blocks.walk, sources });
            terrains.all.push(terrain);
            terrains.extras.push(extra::read(table));
        });
    }
    (terrains, Palette::new(paints))
}

fn terrain(name: &str, table: &mut Table<'_>, known: &[NamedEffect], clock: Clock) -> Terrain {
    let blocks = table.get("blocks", "What it stops: any of walk, sight and shots.");
    let choices = STOPPED.map(|it| (it, it));
    let listed = blocks.each(STOPPED.len(), |item| item.choice("thing to block", &choices, None));
    let [walk, sight, shots] = STOPPED.map(|it| listed.contains(&it));
    let is_barrier = Barrier::ALL.iter().any(|barrier| same(barrier.name(), name));
    let speed = table.get("speed", "The share of its speed that a body keeps on it.");
    Terrain {
        blocks: Blocks { walk: walk || is_barrier && !blocks.is_present(), sight, shots },
        speed: permille_or(speed, 0.05..=4.0, 1.0),
        effects: effects::list(table.get("effects", "What it lays on those on it."), known, clock),
        ..Terrain::new(name)
    }
}

fn sources(table: &mut Table<'_>) -> Option<Sources> {
    let fields @ [layers, classes, properties, values] = [
        ("layers", "The layers of a map that it is, in place of whatever has its name."),
        ("classes", "The classes of tile and object that it is, likewise."),
        ("properties", "The properties that mark it, each as `name` or `name=value`, likewise."),
        ("values", "LDtk: the IntGrid values that it is, by number or name, within any `layers`."),
    ]
    .map(|(key, about)| table.get(key, about));
    let owned = |field: Field<'_>| field.names(MAX_SOURCES).into_iter().map(String::from).collect();
    let values = values.each(MAX_SOURCES, |item| {
        let number = item.form(!item.is_text()).whole(1..=u32::MAX).map(|it| it.to_string());
        number.or(item.form(item.is_text()).new_name().map(String::from))
    });
    let [layers, classes, properties] = [layers, classes, properties].map(owned);
    let sources = Sources { layers, classes, properties, values };
    fields.iter().any(|field| field.is_present()).then_some(sources)
}

/// Reads a kind's `crosses`.
pub(super) fn crosses(table: &mut Table<'_>, names: &[&str]) -> Surfaces {
    let field = table.get("crosses", "Terrains that neither block nor slow it.");
    let listed = field.distinct(MAX_TERRAINS, "terrain", names);
    listed.into_iter().flatten().map(Surface::terrain).collect()
}

/// Adds the barriers that the maps have used, and lets each side cross the other's. Pets go where
/// their heroes do, and items may lie anywhere that a hero can reach.
pub(crate) fn add_barriers(palette: &Palette, rules: &mut Rules) {
    let blocks = Blocks { walk: true, ..Blocks::default() };
    let added = palette.added().into_iter().map(|it| Terrain { blocks, ..Terrain::new(it.name()) });
    rules.terrains.extend(added);
    let heroes = rules.kinds.iter().filter_map(|kind| kind.hero());
    let pets: Vec<KindId> = heroes.flat_map(|hero| hero.pets.iter().copied()).collect();
    for (id, kind) in (0..).zip(&mut rules.kinds) {
        let crosses = |&barrier: &Barrier| match kind.role {
            Role::Monster(_) => barrier == Barrier::Heroes || pets.contains(&id),
            Role::Hero(_) | Role::Item(_) => barrier == Barrier::Monsters,
        };
        let surfaces = Barrier::ALL.into_iter().filter(crosses).filter_map(|it| palette.find(it));
        kind.crosses = surfaces.fold(kind.crosses, Surfaces::with);
    }
}
