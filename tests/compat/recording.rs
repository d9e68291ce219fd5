//! A release's recording plays whole. Only that release need verify it.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use pincer_protocol::Replica;
use pincer_protocol::message::Welcome;
use pincer_tests::Server;

use crate::support::{get, pincer};
use crate::{Facts, Release, VERSION};

const FILE: &str = "tour.pincerec";

#[test]
fn the_recording_shows_every_frame() {
    for release in Release::all() {
        release.assert_kept("recording.txt", &watch(&release));
    }
}

/// So a change to the simulation comes with a new version, which is what the warning goes by.
#[test]
fn the_recording_verifies_in_its_own_version_and_others_warn() {
    for release in Release::all() {
        let output = pincer(&["replay", "--verify"]).arg(release.file(FILE)).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let version = release.version();
        if version == VERSION {
            let advice = "the simulation has changed, so this version must be frozen again";
            assert!(output.status.success() && errors.is_empty(), "{advice}: {errors}");
        } else if VERSION.strip_suffix("-dev") != Some(version) {
            assert!(errors.starts_with("warning") && errors.contains(version), "{errors}");
            assert!(matches!(output.status.code(), Some(0..=2)), "{errors}");
        }
    }
}

/// Fetches all that the viewer's page would, and applies each frame, which checks its checksum.
fn watch(release: &Release) -> Facts {
    let viewer =
        Server::run(pincer(&["replay", "--listen", "127.0.0.1:0"]).arg(release.file(FILE)));
    let get = |path: String| get(&viewer, &format!("/recording{path}"));
    let mut scenes = BTreeMap::new();
    for segment in 0..get(String::new())["segments"].as_array().unwrap().len() {
        for frame in get(format!("/segments/{segment}")).as_array().unwrap() {
            let number = frame["scene"].as_u64().unwrap();
            let scene = scenes.entry(number).or_insert_with(|| {
                Scene::new(serde_json::from_value(get(format!("/scenes/{number}"))).unwrap())
            });
            scene.show(&BASE64_STANDARD.decode(frame["snapshot"].as_str().unwrap()).unwrap());
            assert_eq!(frame["tick"], scene.replica.tick());
        }
    }
    assert_eq!(viewer.log(), "", "the recording is not read to its end");

    let mut facts = Facts::default();
    for (number, Scene { map, frames, checksums, events, .. }) in scenes {
        let counts = format!("{frames} frames, {checksums} checksums, {events} events");
        facts.insert(format!("scene {number} is on {map}: {counts}"));
    }
    facts
}

struct Scene {
    map: String,
    replica: Replica,
    frames: usize,
    checksums: usize,
    events: usize,
}

impl Scene {
    fn new(welcome: Welcome) -> Self {
        let replica = Replica::new(welcome.map.grid().unwrap());
        Self { map: welcome.map.name, replica, frames: 0, checksums: 0, events: 0 }
    }

    fn show(&mut self, snapshot: &[u8]) {
        self.replica.apply(snapshot).unwrap();
        self.frames += 1;
        self.checksums += usize::from(self.replica.is_verified());
        self.events += self.replica.events().len();
    }
}
