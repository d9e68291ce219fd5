//! Plays each example of `docs/abilities.md`, and what comes of combining their parts.

use std::collections::BTreeSet;

use pincer_protocol::{Angle, Effects, EntityId, Input, TILE, Vec2, to_tiles};
use pincer_sim::Aim;

use crate::rig::{POST, Rig, point};

const DOCS: &str = include_str!("../../../../docs/abilities.md");

fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    DOCS.split("\n### ").filter_map(|section| {
        let (_, code) = section.split_once("```toml\n")?;
        Some((section.lines().next()?, code.split_once("```")?.0))
    })
}

pub(crate) fn example(heading: &str) -> &'static str {
    examples().find(|(its, _)| *its == heading).expect(heading).1
}

/// A hero at (5.5, 10.5) with all of a game's abilities. A wall at x = 20 crosses the whole map.
struct Range {
    rig: Rig,
    hero: EntityId,
}

impl Range {
    fn new(game: &str) -> Self {
        let wall = "doors = [{ area = [20, 0, 1, 21] }]";
        let mut rig = Rig::new(&format!("maps.main.size = [40, 21]\n{wall}\n{POST}{game}"));
        let hero = rig.spawn("hero", 5.5, 10.5);
        let all = (0..rig.stage().rules().abilities.len() as u16).collect();
        rig.change_kind(hero, |kind| kind.abilities = all);
        Self { rig, hero }
    }

    fn posts<const N: usize>(&mut self, points: [[f64; 2]; N]) -> [EntityId; N] {
        points.map(|[x, y]| self.rig.spawn("post", x, y))
    }

    /// Asks for an ability in each of so many ticks.
    fn hold(&mut self, ability: &str, ticks: u32, fill: impl Fn(&mut Input)) {
        let ability = Some(self.rig.ability(ability));
        for _ in 0..ticks {
            self.rig.press(self.hero, |input| {
                input.ability = ability;
                fill(input);
            });
            self.rig.run(1);
        }
    }

    /// Asks once, and runs so many ticks in all.
    fn cast(&mut self, ability: &str, [x, y]: [f64; 2], ticks: u32) {
        self.hold(ability, 1, |input| input.at = Some(point(x, y)));
        self.rig.run(ticks - 1);
    }

    fn losses<const N: usize>(&self, ids: [EntityId; N]) -> [u32; N] {
        ids.map(|id| 100 - self.rig.get(id).health)
    }

    fn mana(&self) -> u32 {
        self.rig.mana(self.hero).unwrap()
    }
}

#[test]
fn every_example_is_played() {
    let tests = include_str!("spells.rs");
    let unplayed = examples().filter(|(it, _)| !tests.contains(&format!("example({it:?})")));
    assert_eq!(unplayed.collect::<Vec<_>>(), []);
}

#[test]
fn mana_pays_for_uses_and_comes_back() {
    let mut range = Range::new(example("Mana"));
    let post = range.posts([[6.5, 10.5]]);
    range.hold("smite", 60, |_| {});
    assert_eq!((range.losses(post), range.mana()), ([40], 14_750));
    range.hold("smite", 5, |_| {});
    assert_eq!((range.losses(post), range.mana()), ([60], 1_000));
    range.rig.run(500);
    assert_eq!(range.mana(), 30_000);
}

#[test]
fn an_interrupted_wind_up_gives_its_mana_back() {
    let mut range = Range::new(
        "hero.mana = 10\nabilities.slow = { cost = 10, windup = 1 }\nabilities.jab.stagger = 0.1",
    );
    let ([post], jab) = (range.posts([[6.5, 10.5]]), range.rig.ability("jab"));
    range.cast("slow", [9.0, 10.5], 1);
    assert_eq!(range.mana(), 0);
    range.rig.use_ability(post, jab, Aim::Target(range.hero));
    range.rig.run(6);
    assert_eq!(range.mana(), 10_000);
}

#[test]
fn a_fireball_bursts_wherever_it_ends_and_not_through_walls() {
    let mut range = Range::new(example("A fireball"));
    let posts = range.posts([[5.5, 6.5], [7.0, 6.5], [16.0, 12.0], [19.5, 4.0], [21.5, 2.5]]);
    range.cast("fireball", [5.5, 0.0], 30);
    assert_eq!(range.losses(posts), [15, 10, 0, 0, 0]);
    range.cast("fireball", [30.0, 10.5], 30);
    assert_eq!(range.losses(posts), [15, 10, 10, 0, 0]);
    range.rig.teleport(range.hero, crate::rig::at(15.5, 2.5));
    range.cast("fireball", [30.0, 2.5], 5);
    range.rig.remove(range.hero);
    range.rig.run(30);
    assert_eq!(range.losses(posts)[3..], [10, 0]);
}

#[test]
fn a_meteor_warns_and_then_lands_though_its_user_is_dead() {
    let mut range = Range::new(example("A meteor"));
    let posts = range.posts([[12.0, 5.0], [12.0, 8.0], [8.0, 8.0]]);
    range.cast("meteor", [11.0, 6.0], 5);
    let [area] = range.rig.areas().collect::<Vec<_>>()[..] else { panic!("one warning") };
    assert_eq!((area.at, area.reach, area.began, area.lands), (point(11.0, 6.0), 2 * TILE, 5, 25));
    range.rig.damage(range.hero, 100, None);
    range.rig.run(19);
    assert_eq!(range.losses(posts), [0; 3]);
    range.rig.run(1);
    assert_eq!((range.losses(posts), range.rig.areas().count()), ([40, 40, 0], 1));
    range.rig.run(1);
    assert_eq!(range.rig.areas().count(), 0);
}

#[test]
fn an_aim_is_held_to_the_range_and_to_a_clear_line() {
    let far = Vec2::new(i32::MIN, 21 * TILE / 2);
    for (from, at, lands) in
        [(15.5, Some(far), 6.15), (15.5, Some(point(23.0, 10.5)), 20.0), (5.5, None, 14.85)]
    {
        let mut range = Range::new(example("A meteor"));
        range.rig.teleport(range.hero, crate::rig::at(from, 10.5));
        range.hold("meteor", 5, |input| input.at = at);
        let x = to_tiles(range.rig.areas().next().unwrap().at.x);
        assert!((x - lands).abs() < 0.01 && x < 20.0, "{x} is not {lands}");
    }
}

#[test]
fn a_pool_bites_those_who_are_in_it_at_each_beat() {
    let mut range = Range::new(example("A pool"));
    let [inside, outside] = range.posts([[10.0, 10.5], [13.0, 10.5]]);
    range.cast("pool", [10.0, 10.5], 30);
    assert_eq!(range.rig.get(inside).effects, Effects::SLOW);
    let [late] = range.posts([[10.0, 11.5]]);
    range.rig.run(100);
    assert_eq!(range.losses([inside, outside, late]), [30, 0, 15]);
}

#[test]
fn a_missile_turns_after_its_prey_and_its_legs_join_up() {
    let mut range = Range::new(example("A homing missile"));
    let posts = range.posts([[11.0, 16.0], [3.0, 10.5]]);
    range.cast("missile", [20.0, 10.5], 5);
    let mut legs = BTreeSet::new();
    loop {
        let Some(bolt) = range.rig.bolts().next() else { break };
        legs.insert(bolt.launched);
        range.rig.run(1);
        let now = range.rig.tick();
        assert!(range.rig.bolts().all(|next| (next.id, next.at(now)) == (bolt.id, bolt.at(now))));
    }
    assert!(range.losses(posts) == [5, 0] && legs.len() > 1, "{legs:?}");
}

#[test]
fn a_beam_hits_all_on_its_line_as_far_as_a_wall() {
    let mut range = Range::new(example("A beam"));
    let posts = range.posts([[16.5, 10.5], [19.0, 11.0], [18.0, 11.3], [21.5, 10.5], [14.5, 10.5]]);
    range.rig.teleport(range.hero, crate::rig::at(15.5, 10.5));
    range.cast("beam", [30.0, 10.5], 5);
    assert_eq!(range.losses(posts), [5, 5, 0, 0, 0]);
    assert_eq!(range.rig.areas().next().map(|it| (it.reach + 8) / (TILE / 2)), Some(9));
}

#[test]
fn a_channel_follows_the_aim_until_it_is_let_go_or_unpaid() {
    let mut range = Range::new(&format!("hero.mana = 14\n{}", example("A beam")));
    let posts = range.posts([[9.0, 10.5], [5.5, 14.0]]);
    range.hold("ray", 10, |input| input.aim = Some(Angle(0)));
    range.hold("ray", 10, |input| input.aim = Some(Angle::from_degrees(90.0)));
    assert_eq!((range.losses(posts), range.mana()), ([10, 10], 8_000));
    assert_eq!(range.rig.get(range.hero).effects, Effects::CHANNEL);
    range.rig.walk(range.hero, Vec2::ZERO, 1);
    assert_eq!((range.rig.get(range.hero).ability, range.rig.areas().count()), (None, 0));
    assert_eq!(range.rig.hero(range.hero).unwrap().own.ready_at[2], 21 + 20);

    range.rig.run(19);
    range.hold("ray", 45, |input| input.aim = Some(Angle(0)));
    assert_eq!((range.losses(posts), range.mana()), ([10 + 25, 10], 0));
}

#[test]
fn a_channelled_storm_lands_wherever_the_player_now_points() {
    let storm = "{ shape = 'circle', origin = 'aim', range = 9, channel = 1, windup = 0 }";
    let mut range = Range::new(&format!("abilities.storm = {storm}"));
    let posts = range.posts([[9.0, 10.5], [5.5, 14.0]]);
    range.hold("storm", 5, |input| input.target = Some(posts[0]));
    range.cast("storm", [5.5, 14.0], 30);
    assert_eq!(range.losses(posts), [5, 5]);
}

#[test]
fn a_roll_goes_the_way_of_the_walk_and_through_bolts() {
    let gun = "abilities.gun = { shape = 'bolt', range = 9, windup = 0 }\n";
    for (rolls, loss) in [(true, 0), (false, 5)] {
        let mut range = Range::new(&format!("{gun}{}", example("A dodge roll")));
        let ([post], gun) = (range.posts([[9.5, 10.5]]), range.rig.ability("gun"));
        range.rig.use_ability(post, gun, Aim::At(point(0.0, 10.5)));
        range.hold(if rolls { "roll" } else { "strike" }, 1, |input| {
            (input.movement, input.aim) = (Vec2::new(TILE, 0), Some(Angle::from_degrees(90.0)));
        });
        assert_eq!(range.rig.get(range.hero).effects.contains(Effects::DODGE), rolls);
        range.rig.run(20);
        assert_eq!(range.losses([range.hero, post]), [loss, 0]);
        assert_eq!(range.rig.gap(range.hero, point(8.75, 10.5)) < 0.01, rolls);
    }
}

#[test]
fn a_spiral_shoots_all_round_whether_channelled_or_left_behind() {
    let channelled = example("A spiral");
    for game in [channelled, &channelled.replace("channel =", "linger =")] {
        let mut range = Range::new(game);
        range.cast("spiral", [9.0, 10.5], 1);
        let mut bolts = BTreeSet::new();
        for _ in 0..80 {
            range.rig.run(1);
            let notch = |step: Vec2| (step.angle().to_degrees() / 18.0).round() as u32 % 20;
            bolts.extend(range.rig.bolts().map(|it| (it.id, it.launched, notch(it.step))));
        }
        let told: Vec<_> = bolts.iter().map(|&(_, tick, notch)| (tick, notch)).collect();
        let due = (0..20).flat_map(|nth| [nth, (nth + 10) % 20].map(|notch| (5 + 2 * nth, notch)));
        assert_eq!(told, due.collect::<Vec<_>>());
    }
}

#[test]
fn a_war_cry_buffs_its_user_and_taunts_those_near() {
    let mut range = Range::new(example("A buff"));
    let [near, far] = range.posts([[6.5, 10.5], [15.0, 10.5]]);
    range.cast("war_cry", [9.0, 10.5], 5);
    let shown = [range.hero, near, far].map(|id| range.rig.get(id).effects.0);
    assert_eq!(shown, [Effects::HASTE.0 | Effects::SHIELD.0, Effects::TAUNT.0, 0]);
    let own = range.rig.hero(range.hero).unwrap().own;
    assert_eq!((own.step, own.outlook.paces[0].from, own.outlook.paces[0].step), (1536, 86, 1024));
    range.cast("strike", [9.0, 10.5], 5);
    assert_eq!(range.losses([near]), [10]);
}

#[test]
fn hits_stun_root_and_stack() {
    let mut range = Range::new(example("Stuns, roots and stacks"));
    let [post] = range.posts([[6.5, 10.5]]);
    range.hold("sunder", 110, |_| {});
    assert_eq!(range.losses([post]), [5 + 6 + 7 + 8 + 8]);
    assert_eq!(range.rig.statuses().map(|it| (it.on, it.stacks)).collect::<Vec<_>>(), [(post, 3)]);
    range.cast("bash", [9.0, 10.5], 5);
    range.cast("snare", [9.0, 10.5], 5);
    assert_eq!(range.rig.get(post).effects.0, Effects::STUN.0 | Effects::ROOT.0);
}

#[test]
fn a_root_forbids_a_dash_but_not_a_blow() {
    let mut range = Range::new(
        "abilities.leap = { shape = 'dash', range = 3 }
        abilities.dig = { affects = 'self', effects = ['rooted'] }
        effects.rooted = { seconds = 2, root = true }",
    );
    let post = range.posts([[6.5, 10.5]]);
    for ability in ["dig", "leap", "strike"] {
        range.cast(ability, [9.0, 10.5], 10);
    }
    assert_eq!((range.rig.get(range.hero).at, range.losses(post)), (point(5.5, 10.5), [5]));
}

#[test]
fn a_chain_goes_from_a_dash_through_shrapnel_to_pools() {
    let mut range = Range::new(
        "[abilities]
        leap = { shape = 'dash', range = 4, on_end = 'shards' }
        shards = { shape = 'bolt', range = 3, count = 4, spread = 360, on_end = 'fire' }
        fire = { shape = 'circle', radius = 1, delay = 0.5, linger = 1 }",
    );
    range.cast("leap", [30.0, 10.5], 25);
    let rounded = |at: Vec2| at.to_tiles().map(|it| (it * 2.0).round() / 2.0);
    let pools: Vec<_> = range.rig.areas().map(|area| rounded(area.at)).collect();
    assert_eq!(pools, [[12.5, 10.5], [9.5, 13.5], [6.5, 10.5], [9.5, 7.5]]);
}

#[test]
fn the_last_of_a_full_action_bar_has_its_own_cooldown() {
    let bar: String = (1..32).map(|nth| format!("abilities.a{nth}.cooldown = 9\n")).collect();
    let mut range = Range::new(&bar);
    let post = range.posts([[6.5, 10.5]]);
    range.hold("a31", 20, |_| {});
    range.hold("a30", 20, |_| {});
    assert_eq!(range.losses(post), [10]);
    assert_eq!(range.rig.hero(range.hero).unwrap().own.ready_at[29..], [0, 205, 185]);
}
