//! A hero's blow is judged against what its player saw.

use pincer_protocol::{EntityId, EventKind};
use pincer_sim::{MonsterOrder, ScriptEvent};

use crate::rig::{FIELD, Rig, at, point};

/// The tick at whose end the runner is level with the hero.
const LEVEL: u32 = 20;

/// A runner passes one tile below a hero, at half a tile a tick. It is within half a tile of reach,
/// edge to edge, from a tick before [`LEVEL`] to a tick after.
struct Race {
    rig: Rig,
    hero: EntityId,
    runner: EntityId,
}

impl Race {
    fn new(strike: &str, more: &str) -> Self {
        let mut rig = Rig::new(&format!(
            "{FIELD}{more}\nabilities.strike = {{ {strike} }}\nmonsters.runner.speed = 10"
        ));
        let (hero, runner) = (rig.spawn("hero", 20.0, 5.0), rig.spawn("runner", 10.0, 6.0));
        rig.order(runner, Some(MonsterOrder::Go(point(70.0, 6.0))));
        Self { rig, hero, runner }
    }

    /// Runs up to and including `tick`, with a screen that is `lag` behind.
    fn watch_until(&mut self, tick: u32, lag: u32) -> Vec<ScriptEvent> {
        while self.rig.tick() < tick {
            let seen = (self.rig.tick() + 1).saturating_sub(lag);
            self.rig.press(self.hero, |input| input.seen = Some(seen));
            self.rig.step(|_| {});
        }
        self.rig.run(0)
    }

    /// Strikes at the runner in the next tick, and returns whether that ever hurts it.
    fn strike(mut self, seen: Option<u32>) -> bool {
        let target = Some(self.runner);
        self.rig.press(self.hero, |it| (it.ability, it.target, it.seen) = (Some(0), target, seen));
        self.rig.run(20);
        self.rig.entity(self.runner).is_some_and(|runner| runner.health < 30)
    }
}

fn lands(strike: &str, more: &str, tick: u32, seen: Option<u32>) -> bool {
    let mut race = Race::new(strike, more);
    race.watch_until(tick - 1, 5);
    race.strike(seen)
}

#[test]
fn every_shape_hits_what_was_in_reach_on_screen() {
    for shape in [
        "shape = 'arc', angle = 10",
        "shape = 'circle'",
        "shape = 'box', size = [1, 2]",
        "shape = 'dash', range = 1, speed = 20",
        "shape = 'bolt', range = 1, speed = 100",
    ] {
        let strike = format!("{shape}, windup = 0");
        assert!(lands(&strike, "", LEVEL + 7, Some(LEVEL)), "{shape}");
        assert!(!lands(&strike, "", LEVEL + 7, None), "{shape}");
    }
}

#[test]
fn either_tick_of_the_blend_counts_and_no_other() {
    let landed = |seen: &u32| lands("shape = 'circle', windup = 0", "", LEVEL + 5, Some(*seen));
    let seen: Vec<u32> = (LEVEL - 5..LEVEL + 9).filter(landed).collect();
    assert_eq!(seen, [LEVEL - 2, LEVEL - 1, LEVEL, LEVEL + 1]);
    assert!(!lands("shape = 'circle', windup = 0", "", LEVEL, Some(LEVEL - 6)));
}

#[test]
fn a_client_cannot_stretch_the_limit() {
    let strike = "shape = 'circle', windup = 0";
    assert!(lands(strike, "", LEVEL + 11, Some(0)) && !lands(strike, "", LEVEL + 12, Some(LEVEL)));
    assert!(!lands(strike, "rewind = 0", LEVEL + 3, Some(LEVEL)));
    assert!(lands(strike, "", LEVEL, Some(u32::MAX)));
}

#[test]
fn the_lag_carries_through_the_wind_up() {
    let strike = "angle = 10, windup = 0.4";
    assert!(lands(strike, "", LEVEL - 1, Some(LEVEL - 8)));
    assert!(!lands(strike, "", LEVEL + 7, Some(LEVEL)));
}

#[test]
fn the_past_does_not_hold_the_dead_the_teleported_or_those_behind_a_door() {
    let after = |meddle: fn(&mut Race)| {
        let door = "hero.at = [2, 2]\ndoors = [{ area = [19, 7, 3, 1], open = true }]";
        let mut race = Race::new("shape = 'circle', range = 3, windup = 0", door);
        race.rig.teleport(race.hero, at(20.0, 9.0));
        race.watch_until(LEVEL + 8, 5);
        meddle(&mut race);
        race.strike(Some(LEVEL))
    };
    assert!(after(|_| {}));
    assert!(!after(|race| race.rig.set_door(0, false)));
    assert!(!after(|race| assert!(race.rig.teleport(race.runner, at(26.0, 6.0)))));
    assert!(!after(|race| {
        race.rig.remove(race.runner);
        race.runner = race.rig.spawn("runner", 60.0, 6.0);
    }));
    assert!(!after(|race| {
        race.rig.damage(race.runner, 30, None);
        race.rig.press(race.hero, |input| (input.ability, input.seen) = (Some(0), Some(LEVEL)));
        race.rig.run(1);
        assert!(matches!(race.rig.events(), [one] if matches!(one.kind, EventKind::Attack { .. })));
    }));
}

#[test]
fn an_auto_ability_fires_when_the_target_is_in_reach_on_screen() {
    let mut race = Race::new("auto = true, angle = 10, windup = 0", "");
    let is_hit = |event: &ScriptEvent| matches!(event, ScriptEvent::Hit(_));
    assert!(!race.watch_until(LEVEL + 3, 6).iter().any(is_hit));
    assert!(race.watch_until(LEVEL + 4, 6).iter().any(is_hit));
}
