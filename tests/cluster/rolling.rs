//! Three nodes behind the shipped nginx configuration, under bots: a rolling restart, then a kill.
//! `PINCER_TEST_BOTS` sets how many.

use std::collections::BTreeMap;

use pincer_tests::{Folder, Nginx, eventually, free_address};
use rustix::process::Signal;

use crate::cluster::Cluster;
use crate::swarm::Swarm;

/// Each hero counts in its saved table, and the room logs every count. A hero that came back from
/// an old save would log some number twice.
const SCRIPT: &str = r#"
pincer.on.start(function()
	pincer.every(0.5, "count")
end)

pincer.on.timer("count", function()
	local line = {}
	for _, hero in pincer.heroes() do
		local saved = pincer.saved(hero)
		saved.count = (saved.count or 0) + 1
		table.insert(line, `<{pincer.player(hero).id} {saved.count}>`)
	end
	if #line > 0 then
		print(table.concat(line))
	end
end)
"#;
const SAVE_INTERVAL: &str = "2";
/// Counts that a kill may lose: an interval's, and one at each end.
const MAX_LOST: usize = 6;

/// Every count of each player in these logs, in rising order.
fn counts(logs: &str) -> BTreeMap<&str, Vec<usize>> {
    let mut counts = BTreeMap::<_, Vec<usize>>::new();
    for entry in logs.split('<').skip(1).filter_map(|rest| rest.split_once('>')) {
        let (player, count) = entry.0.split_once(' ').unwrap();
        counts.entry(player).or_default().push(count.parse().unwrap());
    }
    counts.values_mut().for_each(|counts| counts.sort_unstable());
    counts
}

/// Waits until every bot has a hero, and each of those has counted this many more times.
fn play(cluster: &Cluster, bots: usize, times: usize) {
    let totals = || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        let logs: String = cluster.nodes.iter().map(|node| node.log()).collect();
        BTreeMap::from_iter(counts(&logs).iter().map(|(id, all)| (id.to_string(), all.len())))
    };
    let before = totals();
    eventually("every bot to play", || {
        let has_played =
            |(id, total): &(String, usize)| *total >= before.get(id).unwrap_or(&0) + times;
        (totals().into_iter().filter(has_played).count() == bots).then_some(())
    });
    cluster.await_total("pincer_heroes", bots);
}

#[test]
#[ignore = "needs Postgres, Redis and nginx"]
fn behind_nginx_a_rolling_restart_loses_no_save_and_a_kill_at_most_an_interval() {
    let bots = std::env::var("PINCER_TEST_BOTS").map_or(24, |bots| bots.parse().unwrap());
    let game = format!(
        r#"script = "main.luau"
        rooms.max_heroes = {}
        maps.main.size = [64, 64]
        monsters.grunt = {{ wander = 8 }}
        spawns = [{{ kind = "grunt", count = 20, respawn = 1 }}]"#,
        (bots / 12).clamp(1, 50),
    );
    let game = Folder::with(&[("game.toml", &game), ("main.luau", SCRIPT)]);
    let flags = ["--save-interval", SAVE_INTERVAL, "--trusted-proxies", "127.0.0.1"];
    let mut cluster = Cluster::with_no_nodes(game, &flags);
    let (front, addresses) = (free_address(), [(); 3].map(|()| free_address()));
    let start = |cluster: &Cluster, index: usize| {
        cluster.start_node(addresses[index], &format!("ws://{front}/n{}/ws", index + 1))
    };
    cluster.nodes = Vec::from_iter((0..3).map(|index| start(&cluster, index)));
    let _nginx = Nginx::cluster(front, addresses);
    cluster.await_nodes(3);

    let swarm = Swarm::start(&format!("ws://{front}/ws"), bots, &[]);
    play(&cluster, bots, 3);
    let spread = cluster.metric("pincer_heroes");
    assert!(spread.iter().all(|&heroes| heroes >= bots / 6), "{spread:?}");

    let mut logs = String::new();
    for index in 0..3 {
        cluster.nodes[index].signal(Signal::TERM);
        assert!(cluster.nodes[index].exit_status().success());
        logs += &cluster.nodes[index].log();
        cluster.nodes[index] = start(&cluster, index);
        play(&cluster, bots, 3);
    }
    let so_far = cluster.nodes.iter().fold(logs.clone(), |logs, node| logs + &node.log());
    assert_eq!(counts(&so_far).len(), bots);
    for (player, counts) in counts(&so_far) {
        assert_eq!(counts, Vec::from_iter(1..=counts.len()), "{player} lost a save");
    }

    // Long enough that going back to the last join would lose more than is allowed.
    play(&cluster, bots, MAX_LOST);
    let heroes = cluster.metric("pincer_heroes");
    let busiest = (0..3).max_by_key(|&index| heroes[index]).unwrap();
    let mut victim = cluster.nodes.remove(busiest);
    victim.signal(Signal::KILL);
    victim.exit_status();
    logs += &victim.log();
    // Past all that was lost, so that each hero's highest count is also its last.
    play(&cluster, bots, MAX_LOST + 1);

    let report = swarm.report();
    for node in &mut cluster.nodes {
        node.signal(Signal::TERM);
        assert!(node.exit_status().success());
        logs += &node.log();
    }
    let mut most_lost = 0;
    for (player, counts) in counts(&logs) {
        most_lost = most_lost.max(counts.windows(2).filter(|pair| pair[0] == pair[1]).count());
        assert_eq!(cluster.saved(player)["count"], counts[counts.len() - 1]);
    }
    let figures = ["connected", "failed", "dropped", "desyncs", "changed_players"];
    assert_eq!(
        figures.map(|name| report[name].as_u64().unwrap()),
        [bots as u64, 0, 0, 0, 0],
        "{report}"
    );
    assert!(most_lost <= MAX_LOST, "the kill lost {most_lost} counts");

    println!("heroes on each node at first: {spread:?}; on the one killed: {}", heroes[busiest]);
    println!("most play lost to the kill: {} s", most_lost as f64 / 2.0);
    for name in ["rejoins", "redirects", "snapshots_per_second", "input_ack_ms", "join_ms"] {
        println!("{name}: {}", report[name]);
    }
}
