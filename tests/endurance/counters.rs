//! Ticks, inputs and ids past what 16 bits hold.

use pincer_tests::{Client, Folder, Server, in_both_forms};
use serde_json::json;

#[test]
fn nothing_changes_past_tick_and_input_65536() {
    const GAME: &str = r#"
        tick_rate = 120
        rooms.max_heroes = 1
        maps.main.size = [16, 8]
        hero = { at = [2.5, 2.5], speed = 15 }
        abilities.strike = { shape = "circle", range = 20, damage = 1, windup = 0.1, cooldown = 0.4, auto = true }
        monsters.post = { speed = 0, health = 1000000, abilities = [] }
        spawns = [{ kind = "post", at = [4.5, 6.5] }]
    "#;
    const END: u32 = 65_536 + 600;
    const TICKS_PER_STRIKE: u32 = 60;
    /// Half of what a hero may bank, so that none is dropped however they bunch up.
    const MOST_UNACKED: u32 = 30;
    /// The hero goes four tiles right and back again, an eighth of a tile for each input.
    fn x_after(inputs: u32) -> f64 {
        2.5 + f64::from((inputs % 64).min(64 - inputs % 64)) / 8.0
    }

    let server = Server::start(GAME, &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        let post = client.view.entities.values().find(|it| it.name.is_none()).unwrap().id;
        let first_hit = client.until("a strike", |view| view.attacks > 0).clone();
        let mut sent = 0;
        while client.view.tick < END || client.view.ack < END {
            let (tick, ack) = (client.view.tick, client.view.ack);
            if sent - ack < MOST_UNACKED {
                let direction = (x_after(sent + 1) - x_after(sent)).signum();
                sent = client.input(json!({"move": [direction, 0], "seen": tick}));
            }
            let view = client.snapshot().clone();
            assert!(view.tick > tick && (ack..=sent).contains(&view.ack), "{view:?} after {tick}");
            assert_eq!(client.hero().x, x_after(view.ack), "{view:?}");
            let strikes = (view.tick - first_hit.tick) / TICKS_PER_STRIKE;
            let health = first_hit.entities[&post].health - strikes;
            assert_eq!(view.entities[&post].health, health, "{view:?}");
        }

        let resume = json!({"resume": client.welcome.resume});
        let resumed = Client::try_join(&server, form, resume).unwrap();
        assert!(resumed.welcome.tick >= client.view.tick && resumed.view.tick >= END);
        assert_eq!(resumed.welcome.hero, client.welcome.hero);
    });
}

#[test]
fn of_70000_spawned_in_the_tick_of_a_kill_none_has_an_old_id_or_inherits_anything() {
    const GAME: &str = r#"
        script = "main.luau"
        tick_rate = 8
        maps.main.size = [22, 6]
        hero.at = [10.5, 4.5]
        monsters.post = { speed = 0, radius = 0.2, health = 30, abilities = [] }
    "#;
    // A post is new for one tick and marked for one more. Its heir appears where it dies.
    const SCRIPT: &str = r#"
        local new, marked, row = {}, {}, 1
        pincer.on.start(function()
            pincer.every(1 / 8, "turn")
        end)
        pincer.on.timer("turn", function()
            local heirs = {}
            row = 3 - row
            for index = 1, 20 do
                local old = marked[index]
                if old then
                    pincer.damage(old, 1000)
                    if index % 2 == 0 then
                        pincer.remove(old)
                    end
                end
                local heir = pincer.spawn("post", { at = { index, row } })
                local born = pincer.get(heir)
                assert(born.max_health == 30 and born.team == "monsters")
                assert(pincer.field(heir, "mark") == nil)
                heirs[index] = heir
            end
            for _, post in new do
                pincer.set(post, { name = "marked", max_health = 99, health = 7, team = "heroes" })
                pincer.set_field(post, "mark", true)
            end
            new, marked = heirs, new
        end)
    "#;
    const EACH_TICK: usize = 20;

    let server = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]).serve(&[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        client.idle(3);
        let (mut newest, mut spawned) = (0, 0);
        while spawned < 70_000 {
            let view = client.snapshot();
            let mut posts =
                view.entities.values().rev().filter(|it| it.name.as_deref() != Some("ada"));
            for new in posts.by_ref().take(EACH_TICK) {
                assert!(new.id > newest, "{new:?} has come after {newest}");
                assert_eq!((new.health, &new.name), (30, &None), "{new:?}");
                spawned += 1;
            }
            let (marked, dead): (Vec<_>, Vec<_>) = posts.partition(|it| it.health > 0);
            assert!(marked.iter().all(|it| it.health == 7 && it.name.is_some()), "{marked:?}");
            assert_eq!(marked.len(), EACH_TICK);
            // Bodies lie for half a second.
            assert!((1..=4 * EACH_TICK).contains(&dead.len()), "{} bodies", dead.len());
            newest = *view.entities.keys().last().unwrap();
        }
    });
    assert!(!server.log().contains("ERROR"), "the script has found nothing inherited");
}
