//! Which heroes each frame shows, so that a viewer can follow one from map to map.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use pincer_protocol::Replica;
use pincer_protocol::message::ServerMessage;

use crate::{Frame, Recording};

/// Scenes whose maps are kept from one segment to the next.
const KEPT: usize = 64;
/// The first of a welcome's kinds.
const HERO: u16 = 0;

/// Decodes frames to find their heroes.
#[derive(Default)]
pub struct HeroFinder {
    /// By scene, a replica that has seen nothing. `None` for one that is damaged.
    blanks: BTreeMap<u64, Option<Replica>>,
}

impl HeroFinder {
    /// The heroes' ids in each of one segment's frames. A frame that is damaged has none.
    pub fn find(
        &mut self,
        recording: &mut Recording<impl Read + Seek>,
        frames: &[Frame],
    ) -> Vec<Vec<u32>> {
        let mut replicas = BTreeMap::new();
        let mut heroes = |Frame { scene, snapshot, .. }: &Frame| {
            let replica = replicas.entry(*scene).or_insert_with(|| self.blank(recording, *scene));
            let replica = replica.as_mut()?;
            replica.apply(snapshot).ok()?;
            Some(replica.entities().filter(|it| it.kind == HERO).map(|it| it.id.0).collect())
        };
        frames.iter().map(|frame| heroes(frame).unwrap_or_default()).collect()
    }

    fn blank(
        &mut self,
        recording: &mut Recording<impl Read + Seek>,
        scene: u64,
    ) -> Option<Replica> {
        if self.blanks.len() > KEPT {
            self.blanks.clear();
        }
        let load = || {
            let json = recording.scene(scene.try_into().ok()?).ok()??;
            let ServerMessage::Welcome(welcome) = ServerMessage::from_json(&json).ok()? else {
                return None;
            };
            Replica::for_map(&welcome, &welcome.map).ok()
        };
        Some(self.blanks.entry(scene).or_insert_with(load).as_ref()?.empty_for(None))
    }
}
