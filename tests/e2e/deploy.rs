//! That `server/deploy` names what the server really has, which no other tool can check.

use std::fs;
use std::path::Path;

use pincer_tests::{Client, Form, Server, binary, free_address};
use serde_json::json;

use crate::FIELD;

/// The words of a file that are this prefix and more.
fn names(file: &str, prefix: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/deploy");
    let text = fs::read_to_string(folder.join(file)).unwrap();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let is_wanted = |word: &&str| word.starts_with(prefix) && *word != prefix;
    let names: Vec<_> = words.filter(is_wanted).map(str::to_owned).collect();
    assert!(!names.is_empty(), "{file}");
    names
}

#[test]
fn every_variable_is_a_flag() {
    let help = binary("pincer").args(["serve", "--help"]).output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    for file in ["Dockerfile", "compose.yaml", "kubernetes.yaml", "pincer.service"] {
        for name in names(file, "PINCER_") {
            let is_known = ['=', ']'].iter().any(|end| help.contains(&format!("env: {name}{end}")));
            assert!(is_known, "{file} sets {name}");
        }
    }
}

#[test]
fn the_images_address_takes_its_port_from_the_platform() {
    let dockerfile = include_str!("../../server/deploy/Dockerfile");
    assert!(dockerfile.contains("PINCER_LISTEN=0.0.0.0 "), "the image names a host and no port");
    let wanted = free_address();
    let command = |listen, port: &str| {
        let mut command = binary("pincer");
        command.env("PINCER_LISTEN", listen).env("PORT", port);
        command
    };
    let port = wanted.port().to_string();
    let server = Server::run(&mut command("127.0.0.1", &port));
    assert_eq!(server.address, wanted);
    assert_ne!(Server::run(&mut command("127.0.0.1:0", &port)).address, wanted);
    let error = command("127.0.0.1", "http").output().unwrap().stderr;
    assert!(String::from_utf8(error).unwrap().contains("PORT is \"http\""));
}

#[test]
fn every_alert_is_on_a_metric() {
    let server = Server::start(FIELD, &[]);
    // Errors are listed only after the first.
    assert!(Client::try_join(&server, Form::Json, json!({"room": "NOWHERE"})).is_err());
    let metrics = server.get("/metrics", "");
    for name in names("prometheus/alerts.yml", "pincer_") {
        let family = name.trim_end_matches("_total").trim_end_matches("_bucket");
        assert!(metrics.contains(&format!("# TYPE {family} ")), "{name}");
    }
}
