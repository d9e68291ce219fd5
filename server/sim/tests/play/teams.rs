//! Guards, pets, shopkeepers and heroes against heroes.

use pincer_protocol::{EntityId, State};

use crate::trace::{HERO, gap, play};

#[test]
fn guards_fight_monsters_and_nobody_hurts_a_shopkeeper() {
    let trace = play(
        "maps.main.size = [20, 9]\nteams = { watch.hostile = ['monsters'], trade.hostile = [] }\nabilities.strike = { shape = 'circle', range = 3, damage = 1 }\n\
         monsters = { guard.team = 'watch', keeper.team = 'trade', rat = {} }\n\
         spawns = [{ kind = 'guard', at = [5.5, 4.5] }, { kind = 'keeper', at = [6.5, 5.5] }, { kind = 'rat', at = [12.5, 4.5] }]\n\
         scenario = { seconds = 6, heroes = [{ at = [4.5, 6.5], use = 'strike' }] }",
    );
    assert_eq!(trace.kinds_hit_by(trace.ids("guard")[0]), ["rat"]);
    assert_eq!(trace.kinds_hit_by(trace.ids("rat")[0]), ["guard"]);
    assert!(
        trace.kinds_hit_by(HERO).is_empty()
            && trace.kinds_hit_by(trace.ids("keeper")[0]).is_empty()
    );
}

#[test]
fn a_pet_follows_fights_and_leaves_with_its_owner() {
    let trace = play(
        "maps.main.size = [40, 12]\ndoors = [{ area = [10, 0, 1, 9] }]\nhero.pets = ['dog']\n\
         monsters = { dog = { team = 'heroes', speed = 6 }, rat = { health = 10 } }\nspawns = [{ kind = 'rat', at = [34.5, 2.5] }]\n\
         scenario = { seconds = 18, heroes = [{ at = [2.5, 2.5], walk = [[8.5, 10.5], [14.5, 10.5], [28.5, 2.5]], leave = 17 }] }",
    );
    let dog = trace.ids("dog")[0];
    assert_eq!(trace.kinds_hit_by(dog), ["rat"]);
    assert!(gap(trace.at(16.0)[&dog].at, trace.at(16.0)[&HERO].at) < 3.0);
    assert_eq!(trace.at(16.0)[&dog].state, State::Idle);
    assert!(trace.last().is_empty());
}

#[test]
fn heroes_hurt_each_other_only_where_the_game_says_so_and_neither_is_quicker() {
    let duel = |teams| {
        play(&format!(
            "maps.main.size = [9, 5]\nhero = {{ health = 5, respawn = false }}\nabilities.strike.shape = 'circle'\n{teams}\n\
             scenario = {{ seconds = 1, heroes = [{{ at = [2.5, 2.5], use = 'strike' }}, {{ at = [3.5, 2.5], use = 'strike' }}] }}"
        ))
    };
    assert!(duel("").hits().is_empty());
    let trace = duel("teams.heroes.hostile = ['heroes']");
    assert_eq!([HERO, EntityId(2)].map(|id| trace.last()[&id].state), [State::Dead; 2]);
}
