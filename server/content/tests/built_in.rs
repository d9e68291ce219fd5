//! The built-in games keep their promises when they are played. `dungeon` has scripts, so it is
//! played in the tests of `pincer-room`.

use pincer_protocol::to_tiles;
use pincer_sim::World;
use pincer_sim::level::Label;
use pincer_sim::rules::HERO;
use pincer_sim::scenario::Playback;

const CLASSICS: &str = include_str!("../games/classics/game.toml");

fn play(game: &str, scenario: &str, mut watch: impl FnMut(&World)) {
    let game = pincer_content::parse(&format!("{game}\n[scenario]\n{scenario}")).unwrap();
    let mut playback = Playback::new(game.stage, game.scenario.unwrap(), 1);
    while playback.step() {
        watch(playback.world());
    }
}

#[test]
fn in_classics_no_monster_follows_a_hero_out_into_the_halls() {
    const HALLS: [f64; 2] = [17.0, 51.0];
    let visit = |label: &Label| {
        let [x, y] = label.at.to_tiles();
        let hall = HALLS[usize::from(y > 34.0)];
        let inside = hall + (y - hall).signum() * 8.0;
        // It lingers until the monsters are at its heels.
        let pacing = format!("[{x}, {inside}], [{x}, {}], ", inside + 0.5).repeat(20);
        format!("{{ at = [{x}, {hall}], walk = [{pacing}[{x}, {hall}]] }},")
    };
    let labels = pincer_content::parse(CLASSICS).unwrap().stage.level().labels.clone();
    let heroes: String = labels.iter().map(visit).collect();
    let mut most_hunting = 0;
    play(CLASSICS, &format!("seconds = 15\nheroes = [{heroes}]"), |world| {
        let pets = &world.stage().rules().kind(HERO).hero().unwrap().pets;
        let monsters = || world.entities().filter(|it| it.kind != HERO && !pets.contains(&it.kind));
        most_hunting = most_hunting.max(monsters().filter(|it| it.target.is_some()).count());
        for monster in monsters() {
            let y = to_tiles(monster.at.y);
            assert!(HALLS.iter().all(|hall| (y - hall).abs() > 2.0), "{monster:?}");
        }
    });
    assert!(most_hunting > 50, "{most_hunting}");
}
