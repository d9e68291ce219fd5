//! Blows that have left their users: bursts, warnings and pools.

use std::hash::{Hash, Hasher};

use pincer_protocol::limits::MAX_AREAS;
use pincer_protocol::{Angle, Area, TILE, Vec2};
use serde::{Deserialize, Serialize};

use super::blow::{Blow, BlowImage, Struck};
use super::fray::Fray;
use super::shape::Footprint;
use crate::body::{Body, FACING_LENGTH};
use crate::clock::Clock;
use crate::ids::Ids;
use crate::rules::{Affects, Rules};
use crate::spatial_hash::{Proxy, SpatialHash};
use crate::world_view::WorldView;

/// Each is kept through its last tick, so that clients see even one that lasts no time.
pub(crate) struct Areas {
    patches: Vec<Patch>,
    /// Those that can still do harm, as the last tick left them. A proxy's slot is its index.
    hazards: SpatialHash,
}

impl Default for Areas {
    fn default() -> Self {
        Self { patches: Vec::new(), hazards: SpatialHash::new(8 * TILE) }
    }
}

/// One area on the ground.
pub(crate) struct Patch {
    pub(crate) shown: Area,
    blow: Blow,
    first_aim: Vec2,
    /// How many times it has struck, and when it last did.
    pulses: u32,
    pulsed: u32,
    struck: Struck,
}

/// A stored [`Patch`]. Times are in seconds ago.
#[derive(Serialize, Deserialize)]
pub(super) struct AreaImage {
    blow: BlowImage,
    first_aim: Angle,
    began: f64,
    pulses: u16,
    pulsed: f64,
    struck: Struck,
}

impl Areas {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Patch> {
        self.patches.iter()
    }

    pub(super) fn hash_into(&self, state: &mut impl Hasher) {
        self.iter().for_each(|it| (it.shown.id, it.shown.at, it.shown.ends, it.pulses).hash(state));
    }

    /// Forgets those that were over before `tick`, even if that was while nobody was on the map.
    pub(crate) fn open_tick(&mut self, rules: &Rules, tick: u32) {
        if self.patches.is_empty() {
            return;
        }
        self.patches.retain(|patch| patch.shown.ends >= tick);
        for (slot, patch) in (0..).zip(&self.patches) {
            let ability = patch.blow.ability(rules);
            if ability.affects == Affects::Enemies && !ability.is_bolt() {
                let radius = patch.footprint(rules).extent(0);
                self.hazards.add(Proxy { at: patch.shown.at, radius, slot });
            }
        }
        self.hazards.sort();
    }

    #[inline]
    pub(crate) fn has_hazards(&self) -> bool {
        !self.hazards.proxies().is_empty()
    }

    /// Visits the pools and warnings whose edge may be within `distance` of `at`.
    pub(crate) fn hazards_near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Patch)) {
        self.hazards.near(at, distance, |proxy| visit(&self.patches[proxy.slot as usize]));
    }

    pub(super) fn image(&self, rules: &Rules, clock: Clock) -> Vec<AreaImage> {
        let image = |it: &Patch| AreaImage {
            blow: it.blow.image(rules),
            first_aim: it.first_aim.angle(),
            began: clock.since(it.shown.began),
            pulses: it.pulses.try_into().unwrap_or(u16::MAX),
            pulsed: clock.since(it.pulsed),
            struck: it.struck.clone(),
        };
        self.iter().filter(|it| it.shown.ends > clock.tick).map(image).collect()
    }

    pub(super) fn resume(&mut self, image: &AreaImage, ids: &Ids, world: &WorldView, clock: Clock) {
        self.patches.extend(image.blow.read(world).map(|blow| Patch {
            first_aim: image.first_aim.offset(FACING_LENGTH),
            pulses: image.pulses.into(),
            pulsed: clock.ago(image.pulsed),
            struck: image.struck.clone(),
            ..Patch::new(blow, ids, world, clock.ago(image.began))
        }));
    }

    pub(super) fn run(&mut self, fray: &mut Fray) {
        self.patches.iter_mut().for_each(|patch| patch.run(fray));
    }

    /// Lands the blows that wait, and those that they set off. No chain of `on_end` is a loop.
    pub(super) fn settle(&mut self, fray: &mut Fray) {
        while !fray.landings.is_empty() {
            for blow in std::mem::take(fray.landings) {
                self.land(blow, fray);
            }
        }
    }

    fn land(&mut self, blow: Blow, fray: &mut Fray) {
        let ability = blow.ability(fray.rules());
        if ability.affects == Affects::User {
            let owner = fray.bodies.living(blow.owner);
            fray.hits.extend(owner.map(|it| blow.hit(it, -blow.aim, fray.context.stage.rules())));
            fray.end(&blow);
        } else if ability.is_bolt() && ability.delay + ability.linger == 0 {
            fray.shoot(&blow);
        } else if self.patches.len() < MAX_AREAS {
            let world = fray.context.with(fray.bodies);
            let mut patch = Patch::new(blow, fray.ids, &world, world.tick);
            patch.run(fray);
            self.patches.push(patch);
        }
    }
}

impl Patch {
    fn new(mut blow: Blow, ids: &Ids, world: &WorldView, began: u32) -> Self {
        let (ability, mut shown) = (blow.ability(world.rules()), blow.show(ids.next(), world));
        (shown.began, shown.lands) = (began, began + ability.delay);
        shown.ends = shown.lands + ability.linger.max(ability.active);
        // Whoever can see an area and step out of it is judged by where it is.
        if shown.ends > shown.began {
            blow.lag = 0;
        }
        Self { shown, first_aim: blow.aim, blow, pulses: 0, pulsed: 0, struck: Struck::default() }
    }

    /// The ground that it covers, if its owner is an enemy of `body`.
    pub(crate) fn threat_to(&self, body: &Body, world: &WorldView) -> Option<Footprint> {
        let Blow { owner, side, .. } = self.blow;
        let is_threat = owner.id != body.handle.id && side.is_hostile_to(body, world.rules());
        is_threat.then(|| self.footprint(world.rules()))
    }

    fn footprint(&self, rules: &Rules) -> Footprint {
        let Blow { from, aim, .. } = self.blow;
        Footprint { shape: self.blow.ability(rules).shape, from, aim, reach: self.shown.reach }
    }

    fn run(&mut self, fray: &mut Fray) {
        let (rules, tick) = (fray.rules(), fray.context.tick);
        if tick < self.shown.lands {
            return;
        }
        let ability = self.blow.ability(rules);
        let (is_bolt, active) = (ability.is_bolt(), ability.active);
        let repeats =
            tick >= self.pulsed + ability.every && tick < self.shown.lands + ability.linger;
        if self.pulses == 0 || repeats {
            self.pulse(fray);
        }
        if !is_bolt && tick <= self.pulsed + active {
            self.sweep(fray);
        }
        // Each bolt has an end of its own.
        if !is_bolt && tick == self.shown.ends {
            fray.end(&self.blow);
        }
    }

    fn pulse(&mut self, fray: &mut Fray) {
        self.blow.turn_from(self.first_aim, self.pulses, fray.rules());
        (self.pulses, self.pulsed) = (self.pulses + 1, fray.context.tick);
        self.struck.clear();
        if self.blow.ability(fray.rules()).is_bolt() {
            return fray.shoot(&self.blow);
        }
        let now = self.blow.show(self.shown.id, &fray.context.with(fray.bodies));
        (self.shown.aim, self.shown.reach) = (now.aim, now.reach);
    }

    /// With `include_self`, its owner is hit like anyone else who is in it.
    fn sweep(&mut self, fray: &mut Fray) {
        let (world, blow, first) = (fray.context.with(fray.bodies), &self.blow, fray.hits.len());
        let includes_owner = blow.ability(world.rules()).include_self;
        let is_due = |body: &Body| {
            (blow.affects(body, world.rules())
                || (includes_owner && body.handle.id == blow.owner.id))
                && !self.struck.has(body)
        };
        blow.sweep(&world, fray.history, is_due, fray.hits);
        self.struck.add(&fray.hits[first..]);
    }
}
