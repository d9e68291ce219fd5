//! Buttons, and what a client needs in order to predict.

use std::collections::VecDeque;

use pincer_protocol::movement::{self, HeroGait};
use pincer_protocol::{Angle, EntityId, Input, TILE};
use pincer_sim::ScriptEvent;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::rig::{FIELD, Rig, point};

fn push(rig: &mut Rig, hero: EntityId, buttons: &[u32]) {
    buttons.iter().for_each(|&buttons| rig.press(hero, |input| input.buttons = buttons));
}

/// Each change as held, pressed and released.
fn changes(script_events: Vec<ScriptEvent>) -> Vec<[u32; 3]> {
    let change = |event| match event {
        ScriptEvent::Buttons { buttons, pressed, released, .. } => {
            Some([buttons, pressed, released])
        }
        _ => None,
    };
    script_events.into_iter().filter_map(change).collect()
}

#[test]
fn buttons_are_reported_on_change_even_when_dead_or_paused() {
    let mut rig = Rig::new(FIELD);
    let hero = rig.spawn("hero", 5.0, 5.0);
    push(&mut rig, hero, &[0, 1, 0, 1, 3, 3]);
    assert_eq!(changes(rig.run(9)), [[1, 1, 0], [0, 0, 1], [1, 1, 0], [3, 2, 0]]);
    rig.damage(hero, 100, None);
    push(&mut rig, hero, &[2]);
    assert_eq!(changes(rig.run(1)), [[2, 0, 1]]);

    rig.revive(hero, None);
    rig.press(hero, |input| (input.seq, input.buttons, input.movement) = (77, 6, point(1.0, 0.0)));
    rig.idle();
    assert_eq!((changes(rig.run(0)), rig.hero(hero).unwrap().ack), (vec![[6, 4, 0]], 77));
    rig.restart_inputs(hero);
    assert_eq!((changes(rig.run(1)), rig.hero(hero).unwrap().ack), (vec![[0, 0, 6]], 0));
    assert_eq!(rig.get(hero).at, point(5.0, 5.0));
}

#[test]
fn a_flood_gains_no_presses_and_loses_no_button() {
    let mut rig = Rig::new(FIELD);
    let hero = rig.spawn("hero", 5.0, 5.0);
    push(&mut rig, hero, &[0; 20]);
    rig.run(1);
    push(&mut rig, hero, &[[1, 0].repeat(500), vec![8, 0]].concat());
    assert_eq!(changes(rig.run(1)), [[0, 9, 9]]);
}

#[test]
fn a_client_that_sends_seen_predicts_exactly_under_jitter() {
    for (name, gait) in [("free", HeroGait::Free), ("tile", HeroGait::Tile)] {
        let mut rig = Rig::new(&format!("{FIELD}hero.gait = '{name}'"));
        let (hero, mut random) = (rig.spawn("hero", 5.5, 5.5), Pcg32::seed_from_u64(1));
        let (own, radius) = (rig.hero(hero).unwrap().own, rig.kind_of(hero).unwrap().radius);
        let (mut predicted, mut on_the_way) = (vec![own.motion], VecDeque::new());
        let mut input = Input::default();
        for tick in 0..2000 {
            if random.next_u32() % 5 == 0 {
                let length = [0, TILE, TILE][random.next_u32() as usize % 3];
                input.movement = Angle(random.next_u32() as u16).offset(length);
            }
            (input.seq, input.seen) = (tick + 1, Some(tick));
            let from = predicted[tick as usize];
            predicted.push(movement::walk(
                rig.ground().walls(),
                from,
                gait,
                radius,
                own.step,
                input.movement,
            ));
            on_the_way.push_back((tick + random.next_u32() % 10, input));
            while let Some((_, input)) = on_the_way.pop_front_if(|(due, _)| *due <= tick) {
                rig.push_input(hero, input);
            }
            rig.run(1);
            let status = rig.hero(hero).unwrap();
            assert_eq!(status.own.motion, predicted[status.ack as usize], "{name}, tick {tick}");
        }
    }
}

#[test]
fn its_step_between_tiles_is_finished_after_half_a_second_of_silence() {
    let mut rig = Rig::new(&format!("{FIELD}hero.gait = 'tile'"));
    let hero = rig.spawn("hero", 5.5, 5.5);
    rig.press(hero, |input| (input.movement, input.seen) = (point(1.0, 0.0), Some(0)));
    rig.run(10);
    assert_eq!(rig.get(hero).at, point(5.75, 5.5));
    rig.run(3);
    assert_eq!(rig.get(hero).at, point(6.5, 5.5));
}

#[test]
fn a_dash_can_be_predicted_from_its_first_snapshot() {
    let dash = "abilities.strike = { shape = 'dash', range = 7, windup = 0, cooldown = 2 }";
    let mut rig = Rig::new(&format!("{FIELD}{dash}"));
    let hero = rig.spawn("hero", 5.0, 5.0);
    rig.press(hero, |input| (input.ability, input.at) = (Some(0), Some(point(7.0, 0.0))));
    rig.run(1);
    let (own, radius) = (rig.hero(hero).unwrap().own, rig.kind_of(hero).unwrap().radius);
    let (mut at, mut rush) = (own.motion.at, own.rush.unwrap());
    assert_eq!((own.ready_at[0], own.step, rush.ticks), (41, 0, 12));
    while rush.ticks > 0 {
        at = movement::rush(rig.ground().walls(), at, radius, &mut rush);
        rig.run(1);
        let own = rig.hero(hero).unwrap().own;
        assert_eq!((own.motion.at, own.rush), (at, (rush.ticks > 0).then_some(rush)));
    }
}
