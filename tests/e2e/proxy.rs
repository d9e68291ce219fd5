//! The server behind a real nginx, with the configuration in `server/deploy`.

use std::time::{Duration, Instant};

use pincer_tests::{Nginx, Server, free_address};

use crate::FIELD;
use crate::visit::{Certificate, Encrypted, connect_from, join, next, open, request, step};

/// In place of the file's 60 s. It need only be over the time between pings.
const PROXY_TIMEOUT: u64 = 12;

struct Site {
    server: Server,
    nginx: Nginx,
    certificate: Certificate,
}

impl Site {
    fn start(flags: &[&str]) -> Self {
        let server = Server::start(FIELD, &[&["--trusted-proxies", "127.0.0.1"], flags].concat());
        let (certificate, address) = (Certificate::new(), free_address());
        let folder = certificate.folder.path().display().to_string();
        let changes = [
            ("listen 443", format!("listen {address}")),
            ("listen 80", format!("listen {}", free_address())),
            ("127.0.0.1:7777", server.address.to_string()),
            ("/etc/letsencrypt/live/game.example.com", folder),
            ("proxy_read_timeout 60s", format!("proxy_read_timeout {PROXY_TIMEOUT}s")),
        ];
        Self { server, nginx: Nginx::start("single.conf", &changes, address), certificate }
    }

    fn connect_from(&self, host: u8) -> Encrypted {
        self.certificate.secure(connect_from(host, self.nginx.address)).unwrap()
    }
}

#[test]
#[ignore = "needs nginx"]
fn clients_behind_nginx_are_told_apart_by_their_real_addresses() {
    let site = Site::start(&["--exempt", "none", "--connections-per-address", "1"]);
    let _first = join(site.connect_from(2), &[]).unwrap();
    let disguise = &[("X-Forwarded-For", "192.0.2.1")];
    assert_eq!(join(site.connect_from(2), disguise).err().unwrap(), "too_many");
    step(&mut join(site.connect_from(3), &[("Origin", "https://game.test")]).unwrap(), 1);

    assert_eq!(open(site.connect_from(4), &[("Origin", "https://other.test")]).err(), Some(403));
    assert_eq!(request(site.connect_from(4), "GET /", &[], "").0, 200);
    assert_eq!(request(site.connect_from(4), "GET /metrics", &[], "").0, 404);
}

#[test]
#[ignore = "needs nginx"]
fn an_idle_player_outlasts_three_timeouts_and_one_who_never_answers_is_removed() {
    let site = Site::start(&["--grace", "0"]);
    let mut idle = join(site.connect_from(2), &[]).unwrap();
    let _gone = join(site.connect_from(3), &[]).unwrap();

    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(3 * PROXY_TIMEOUT) {
        assert_ne!(next(&mut idle)["type"], "error");
    }
    site.server.await_metric(r#"pincer_errors_total{code="timeout"}"#, |count| count == 1.0);
    site.server.await_metric("pincer_connections", |count| count == 1.0);
    site.server.await_metric("pincer_heroes", |count| count == 1.0);
    step(&mut idle, 1);
}

#[test]
#[ignore = "needs nginx"]
fn each_node_has_a_path_and_a_dead_one_is_passed_over() {
    let nodes =
        ["one", "two", "three"].map(|token| Server::start(FIELD, &["--admin-token", token]));
    let nginx = Nginx::cluster(free_address(), nodes.each_ref().map(|node| node.address));
    let get = |path: &str| {
        let headers = &[("Authorization", "Bearer two")];
        request(connect_from(1, nginx.address), &format!("GET {path}"), headers, "").0
    };
    assert_eq!(["/n1/admin", "/n2/admin", "/n3/admin", "/admin"].map(get), [401, 200, 401, 302]);
    assert_eq!(["/metrics", "/n2/metrics", "/n2//%6detrics"].map(get), [404; 3]);

    let [first, second, _third] = nodes;
    drop((first, second));
    for _ in 0..3 {
        step(&mut join(connect_from(1, nginx.address), &[]).unwrap(), 1);
    }
}
