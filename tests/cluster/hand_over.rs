//! Rooms that move from a node that stops to one that does not.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use pincer_tests::{Folder, Server, eventually, free_address};
use rustix::process::Signal;
use serde_json::json;

use crate::cluster::Cluster;
use crate::swarm::Swarm;

const GAME: &str = r#"
    script = "main.luau"
    rooms = { max_heroes = 4, persist = true }
    maps.main.size = [20, 20]
    hero = { health = 500, respawn = 1 }
    monsters.grunt = { health = 10, hearing = 40 }
"#;
/// A wave follows when the last is beaten, and the room logs who is in it twice a second.
const SCRIPT: &str = r#"
local state = pincer.state
pincer.on.start(function()
	state.wave, state.beat = 0, 0
	pincer.every(0.5, "beat")
end)

pincer.on.timer("beat", function()
	if #pincer.find({ kind = "grunt" }) == 0 then
		state.wave += 1
		for _ = 1, 4 do
			pincer.spawn("grunt", { near = pincer.heroes()[1], radius = 5 })
		end
	end
	state.beat += 1
	local line = {}
	for _, hero in pincer.heroes() do
		local seat = `{pincer.room().code}/{hero}`
		table.insert(line, `<{pincer.player(hero).id} {seat} {state.beat} {state.wave}>`)
	end
	print(table.concat(line))
end)
"#;

/// What the rooms have logged of one player.
#[derive(Debug, Default)]
struct Run {
    seats: BTreeSet<String>,
    /// The room's beat and wave, in order of beat.
    beats: Vec<(u32, u32)>,
}

fn runs(logs: &str) -> BTreeMap<String, Run> {
    let mut runs = BTreeMap::<_, Run>::new();
    for (entry, _) in logs.split('<').skip(1).filter_map(|rest| rest.split_once('>')) {
        let [player, seat, beat, wave] = Vec::from_iter(entry.split(' '))[..] else { continue };
        let run = runs.entry(player.to_owned()).or_default();
        run.seats.insert(seat.into());
        run.beats.push((beat.parse().unwrap(), wave.parse().unwrap()));
    }
    runs.values_mut().for_each(|run| run.beats.sort_unstable());
    runs
}

/// Three nodes that clients reach directly, so that only a node's own word leads them on.
fn start(flags: &[&str]) -> Cluster {
    let game = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]);
    let mut cluster = Cluster::with_no_nodes(game, flags);
    cluster.nodes = Vec::from_iter((0..3).map(|_| node_at(&cluster, free_address())));
    cluster.await_nodes(3);
    cluster
}

fn node_at(cluster: &Cluster, address: std::net::SocketAddr) -> Server {
    cluster.start_node(address, &format!("ws://{address}/ws"))
}

fn stop(node: &mut Server) {
    node.signal(Signal::TERM);
    assert!(node.exit_status().success());
}

/// `PINCER_TEST_BOTS` sets how many.
#[test]
#[ignore = "needs Postgres and Redis"]
fn through_a_rolling_restart_every_bot_keeps_its_room_hero_and_wave() {
    let bots = std::env::var("PINCER_TEST_BOTS").map_or(12, |bots| bots.parse().unwrap());
    let mut cluster = start(&[]);
    let swarm = Swarm::start(&cluster.nodes[0].url(), bots, &["--style", "fight"]);
    let mut old_logs = String::new();
    let play = |cluster: &Cluster, old_logs: &str| {
        let read =
            || runs(&cluster.nodes.iter().fold(old_logs.to_owned(), |all, it| all + &it.log()));
        let before = read();
        eventually("every bot to fight on", || {
            std::thread::sleep(Duration::from_millis(200));
            let has_played = |(player, run): &(&String, &Run)| {
                run.beats.len() >= before.get(*player).map_or(0, |it| it.beats.len()) + 3
                    && run.beats.last().is_some_and(|&(_, wave)| wave > 1)
            };
            Some(read()).filter(|runs| runs.iter().filter(has_played).count() == bots)
        })
    };
    play(&cluster, &old_logs);
    let (mut moved, mut last) = (0, BTreeMap::new());
    for index in 0..3 {
        moved += cluster.metric("pincer_heroes")[index];
        stop(&mut cluster.nodes[index]);
        old_logs += &cluster.nodes[index].log();
        cluster.nodes[index] = node_at(&cluster, cluster.nodes[index].address);
        last = play(&cluster, &old_logs);
    }

    let report = swarm.report();
    assert_eq!(last.len(), bots);
    for (player, Run { seats, beats }) in &last {
        assert_eq!(seats.len(), 1, "{player} was in {seats:?}");
        let follows = |pair: &[(u32, u32)]| {
            pair[1].0 == pair[0].0 + 1 && (pair[0].1..=pair[0].1 + 1).contains(&pair[1].1)
        };
        assert!(beats.windows(2).all(follows), "{player} went through {beats:?}");
    }
    let figures = ["connected", "resumes", "rejoins", "failed", "dropped", "desyncs"];
    let figures = figures.map(|name| report[name].as_u64().unwrap() as usize);
    assert_eq!(figures, [bots, moved, 0, 0, 0, 0], "{report}");
    assert!(moved >= bots);
    println!("{bots} bots in {} rooms resumed {moved} times", report["rooms"]);
    println!("longest pause: {} ms, of {}", report["pause_ms"]["max"], report["pause_ms"]);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_resume_finds_its_room_through_any_node_with_or_without_redis() {
    let mut cluster = start(&[]);
    let (mut ada, home) = cluster.join(0, json!({}));
    let (first, resume) = (ada.welcome.clone(), json!({"resume": ada.welcome.resume}));
    stop(&mut cluster.nodes.remove(home));
    let url = ada.expect("error")["url"].clone();
    let successor = cluster.nodes.iter().position(|node| url == node.url()).unwrap();
    let (ada, landed) = cluster.join(1 - successor, resume);
    assert_eq!((landed, &ada.welcome.room, ada.welcome.hero), (successor, &first.room, first.hero));

    cluster.redis.kill();
    let mut node = cluster.nodes.remove(successor);
    node.await_metric("pincer_cluster_nodes", |nodes| nodes == 0.0);
    stop(&mut node);
    let resume = json!({"resume": ada.welcome.resume});
    let (ada, _) = eventually("the resume", || cluster.try_join(0, resume.clone()).ok());
    assert_eq!((&ada.welcome.room, ada.welcome.hero), (&first.room, first.hero));
}
