//! The directory against a real Redis, under `.ci/services`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use pincer_cluster::{Directory, Error, Listing, Node, Report, Reservation, Status};
use redis::Commands;

/// Longer than any test, which ends leases by hand when it wants them ended.
const LEASE: Duration = Duration::from_secs(600);

struct Cluster {
    url: String,
    name: String,
}

impl Cluster {
    fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let url = std::env::var("PINCER_TEST_REDIS").expect("run this under .ci/services");
        Self {
            url,
            name: format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed)),
        }
    }

    async fn node(&self, id: &str, report: Report) -> Directory {
        self.node_with_lease(id, report, LEASE).await
    }

    async fn node_with_lease(&self, id: &str, report: Report, lease: Duration) -> Directory {
        let node = Node { id: id.into(), url: format!("ws://{id}/ws") };
        let directory = Directory::new(&self.url, &self.name, node, lease).unwrap();
        directory.heartbeat(|| report).await.unwrap();
        directory
    }

    fn redis(&self) -> redis::Connection {
        redis::Client::open(&*self.url).unwrap().get_connection().unwrap()
    }

    fn key(&self, name: &str) -> String {
        format!("pincer:1:{}:{name}", self.name)
    }

    fn end_lease(&self, node: &str) {
        self.redis().zadd(self.key("leases"), node, 1).unwrap()
    }

    fn keys(&self) -> Vec<String> {
        self.redis().keys(self.key("*")).unwrap()
    }
}

fn open(load: usize) -> Report {
    let status = Status { is_open: true, can_open_rooms: true, load, ..Status::default() };
    Report { status, ..Report::default() }
}

fn room(code: &str, mode: &str) -> Listing {
    Listing { code: code.into(), mode: mode.into(), is_public: true, summary: code.into() }
}

fn with_rooms(codes: &[&str]) -> Report {
    Report { rooms: codes.iter().map(|code| room(code, "town")).collect(), ..open(0) }
}

fn with_player(player: &str) -> Report {
    Report { players: vec![player.into()], ..open(0) }
}

fn seat(id: usize) -> Reservation {
    Reservation { id: id.to_string(), mode: "town".into() }
}

async fn listed(directory: &Directory) -> Vec<String> {
    directory.public_rooms(None, "", 100).await.unwrap()
}

#[test]
fn a_bad_url_is_not_repeated() {
    let node = Node { id: "a".into(), url: String::new() };
    let error = Directory::new("http://:hunter2@host", "", node, LEASE).err().unwrap();
    assert!(error == Error::BadUrl && !error.to_string().contains("hunter2"));
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn listings_follow_the_reports_and_page_in_order() {
    let cluster = Cluster::new();
    let secret = Listing { is_public: false, ..room("S", "town") };
    let odd = Listing { summary: "\0\"é\\".into(), ..room("D", "a:b \"é\"") };
    let rooms = vec![room("A", "town"), room("C", "town"), secret, odd.clone()];
    let a = cluster.node("a", Report { rooms, ..open(0) }).await;
    let b = cluster.node("b", with_rooms(&["B"])).await;
    assert_eq!(b.public_rooms(None, "", 2).await.unwrap(), ["A", "B"]);
    assert_eq!(b.public_rooms(Some("town"), "B", 9).await.unwrap(), ["C"]);
    assert_eq!(b.public_rooms(Some(&odd.mode), "", 9).await.unwrap(), [odd.summary]);
    assert_eq!(b.find_room("S").await.unwrap().unwrap().node, *a.me());
    assert!(listed(&Cluster::new().node("c", open(0)).await).await.is_empty());

    a.list(room("E", "town")).await.unwrap();
    a.list(Listing { summary: "stolen".into(), ..room("B", "town") }).await.unwrap();
    assert_eq!(b.public_rooms(Some("town"), "A", 9).await.unwrap(), ["B", "C", "E"]);

    let rooms = vec![Listing { summary: "changed".into(), ..room("A", "town") }];
    let pulse = a.heartbeat(|| Report { rooms, ..open(0) }).await.unwrap();
    assert_eq!((pulse.was_whole, pulse.nodes.len()), (false, 2));
    assert_eq!(listed(&b).await, ["changed", "B"]);
    assert_eq!(b.find_room("S").await.unwrap(), None);
    a.leave().await.unwrap();
    b.leave().await.unwrap();
    assert_eq!(cluster.keys(), [cluster.key("pulse")]);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn of_nodes_that_claim_one_code_at_once_one_has_it() {
    let cluster = Cluster::new();
    let nodes = join_all(["a", "b", "c"].map(|id| cluster.node(id, open(0)))).await;
    let pulses = join_all(nodes.iter().map(|node| node.heartbeat(|| with_rooms(&["X"])))).await;
    let won = |index: &usize| pulses[*index].as_ref().unwrap().lost_codes.is_empty();
    let (winners, losers): (Vec<_>, Vec<_>) = (0..3).partition(won);
    assert_eq!(winners.len(), 1);
    nodes[losers[0]].heartbeat(|| open(0)).await.unwrap();
    assert_eq!(nodes[0].find_room("X").await.unwrap().unwrap().node, *nodes[winners[0]].me());
    assert_eq!(listed(&nodes[0]).await, ["X"]);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_node_that_misses_its_lease_is_reaped_and_can_come_back() {
    let cluster = Cluster::new();
    let report = || Report { players: vec!["p".into(), "q".into()], ..with_rooms(&["A", "B"]) };
    let (a, b) = (cluster.node("a", report()).await, cluster.node("b", with_rooms(&["C"])).await);
    cluster.end_lease("a");
    assert_eq!(b.public_rooms(None, "", 1).await.unwrap(), ["C"]);
    assert_eq!((b.find_room("A").await.unwrap(), b.find_node("a").await.unwrap()), (None, None));
    assert_eq!(b.place_room("1", None).await.unwrap().unwrap().id, "b");
    b.take_player("p", "").await.unwrap();
    assert_eq!(b.heartbeat(|| with_player("p")).await.unwrap().nodes, [b.me().clone()]);
    assert!(!cluster.keys().iter().any(|key| key.ends_with(":a") || key.contains(":public")));

    let pulse = a.heartbeat(report).await.unwrap();
    assert_eq!((pulse.was_whole, pulse.lost_players), (true, vec!["p".into()]));
    assert_eq!(listed(&b).await, ["A", "B"]);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn after_redis_loses_everything_nobody_takes_a_player_before_its_node_is_back() {
    let cluster = Cluster::new();
    let report = || Report { players: vec!["p".into()], ..with_rooms(&["A"]) };
    let (a, b) = (cluster.node("a", report()).await, cluster.node("b", open(0)).await);
    let () = cluster.redis().del(cluster.keys()).unwrap();
    assert!(b.heartbeat(|| open(0)).await.unwrap().was_whole);
    let hasty = tokio::time::timeout(Duration::from_millis(300), b.take_player("p", ""));
    assert!(hasty.await.is_err());
    let pulse = a.heartbeat(report).await.unwrap();
    assert_eq!((pulse.was_whole, pulse.lost_players), (true, vec![]));
    assert_eq!(listed(&b).await, ["A"]);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_redis_that_has_gone_back_in_time_is_told_everything_again() {
    let cluster = Cluster::new();
    let a = cluster.node("a", with_rooms(&["A"])).await;
    let () = cluster.redis().hincr(cluster.key("beats"), "a", -1).unwrap();
    assert!(a.heartbeat(|| with_rooms(&["B"])).await.unwrap().was_whole);
    assert_eq!(listed(&a).await, ["B"]);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_player_moves_only_once_its_node_lets_go() {
    let cluster = Cluster::new();
    let (a, b) = (cluster.node("a", open(0)).await, cluster.node("b", open(0)).await);
    a.take_player("p", "").await.unwrap();
    let awaiting = || Report { awaited: vec!["p".into()], ..open(0) };
    a.heartbeat(awaiting).await.unwrap();
    assert!(b.heartbeat(awaiting).await.unwrap().lost_players.is_empty());
    let mut has_let_go = false;
    let letting_go = async {
        let mut inbox = a.inbox();
        while inbox.receive().await.unwrap() != ["please"] {}
        has_let_go = true;
        a.heartbeat(|| open(0)).await.unwrap();
        std::future::pending().await
    };
    tokio::select! {
        taken = b.take_player("p", "please") => taken.unwrap(),
        () = letting_go => {}
    }
    assert!(has_let_go);

    let impatient = cluster.node_with_lease("c", open(0), Duration::from_millis(200)).await;
    assert_eq!(impatient.take_player("p", "").await, Err(Error::Held));
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_crowd_fills_free_seats_and_then_whole_rooms_on_the_lightest_nodes() {
    let cluster = Cluster::new();
    let (mut busy, mut draining) = (open(100), open(0));
    busy.status.free_seats.insert("town".into(), 3);
    draining.status.free_seats.insert("town".into(), 3);
    draining.status.is_open = false;
    let reports = [("busy", busy), ("draining", draining), ("x", open(0)), ("y", open(1))];
    let nodes = join_all(reports.map(|(id, report)| cluster.node(id, report))).await;
    let seats: Vec<_> = (0..19).map(seat).collect();
    let asked = seats.iter().zip(nodes.iter().cycle()).map(|(seat, n)| n.reserve_seat(seat, 4));
    let mut sent = BTreeMap::<String, Vec<Reservation>>::new();
    for (node, seat) in join_all(asked).await.into_iter().zip(&seats) {
        sent.entry(node.unwrap().unwrap().id).or_default().push(seat.clone());
    }
    let counts: Vec<_> = sent.iter().map(|(node, seats)| (node.as_str(), seats.len())).collect();
    assert_eq!(counts, [("busy", 3), ("x", 8), ("y", 8)]);

    // They have come and gone, so they no longer count against the node.
    nodes[3].heartbeat(|| Report { arrived: sent["y"].clone(), ..open(1) }).await.unwrap();
    assert_eq!(nodes[0].reserve_seat(&seat(99), 4).await.unwrap().unwrap().id, "y");
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_retried_creation_goes_to_the_same_node_while_it_lives() {
    let cluster = Cluster::new();
    let (a, b) = (cluster.node("a", open(0)).await, cluster.node("b", open(9)).await);
    assert_eq!(b.place_room("1", Some("key")).await.unwrap().unwrap().id, "a");
    a.heartbeat(|| open(99)).await.unwrap();
    assert_eq!(b.place_room("2", Some("key")).await.unwrap().unwrap().id, "a");
    assert_eq!(a.place_room("3", None).await.unwrap().unwrap().id, "b");
    cluster.end_lease("a");
    assert_eq!(b.place_room("4", Some("key")).await.unwrap().unwrap().id, "b");
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn messages_wait_in_order_and_a_broadcast_skips_its_sender() {
    let cluster = Cluster::new();
    let (a, b) = (cluster.node("a", open(0)).await, cluster.node("b", open(0)).await);
    a.broadcast("all").await.unwrap();
    a.send("b", "one").await.unwrap();
    b.send("a", "back").await.unwrap();
    assert_eq!(b.inbox().receive().await.unwrap(), ["all", "one"]);
    assert_eq!(a.inbox().receive().await.unwrap(), ["back"]);
}
