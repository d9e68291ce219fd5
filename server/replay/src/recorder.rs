//! Turns a room's life into chunks. No I/O and no clock.

use std::collections::BTreeMap;

use pincer_protocol::encode::Cursor;
use pincer_room::{Blueprint, Command, Credentials, Image, Room, Tick};

use crate::assets::Recorded;
use crate::chunk::{Body, Chunk, Header, kind};
use crate::entry::{self, Entry};

/// Must be told of everything that its room is given, from the start.
pub struct Recorder {
    chunks: Vec<Chunk>,
    segment: Vec<u8>,
    /// The tick before the segment's first, and the last so far.
    ticks: [u32; 2],
    has_frames: bool,
    /// By the map's name, for this version of the game.
    scenes: BTreeMap<String, Scene>,
    scene_count: u64,
    snapshot: Vec<u8>,
    assets: Recorded,
}

struct Scene {
    number: u64,
    cursor: Cursor,
}

impl Recorder {
    /// `room` must have been given nothing yet.
    pub fn start(room: &mut Room, header: &Header) -> Self {
        Self::begin(room, header, None)
    }

    /// Likewise for a room that has just been restored from `image`, with the header's opening.
    pub fn resume(room: &mut Room, header: &Header, image: &Image) -> Self {
        Self::begin(room, header, Some(image))
    }

    fn begin(room: &mut Room, header: &Header, image: Option<&Image>) -> Self {
        room.record_views(true);
        let header = serde_json::to_vec(header).expect("keys are strings");
        let mut recorder = Self {
            chunks: vec![Chunk::new(kind::HEADER, header)],
            segment: Vec::new(),
            ticks: [room.tick(); 2],
            has_frames: false,
            scenes: BTreeMap::new(),
            scene_count: 0,
            snapshot: Vec::new(),
            assets: Recorded::default(),
        };
        recorder.chunks.extend(image.map(|it| Chunk::new(kind::IMAGE, it.as_str().into())));
        recorder.note_game(room.blueprint());
        recorder
    }

    /// Call with each command that `room` is given.
    pub fn note_command(&mut self, room: &Room, command: &Command) {
        entry::write_command(command, room.blueprint().ability_names(), &mut self.segment);
    }

    /// Call with the game of each reload that succeeds.
    pub fn note_game(&mut self, game: &Blueprint) {
        self.cut();
        self.scenes.clear();
        let game = game.game().clone();
        self.chunks.extend(self.assets.add(game.files.assets()));
        self.chunks.push(Chunk { kind: kind::GAME, ticks: [0, 0], body: Body::Game(game) });
    }

    /// Call after each step. A segment is a second long, and so is the most that a crash loses.
    pub fn note_tick(&mut self, room: &Room, tick: &Tick) {
        Entry::Step.write(&mut self.segment);
        self.ticks[1] = tick.number();
        for recorded in tick.recorded_views() {
            let scene = self.scenes.entry(recorded.map.clone()).or_insert_with(|| {
                let welcome = recorded.welcome.parts(&Credentials::default()).concat();
                self.chunks.push(Chunk::new(kind::SCENE, welcome));
                self.scene_count += 1;
                Scene { number: self.scene_count - 1, cursor: Cursor::default() }
            });
            let written = scene.cursor.write(&recorded.frame, &recorded.viewer, &mut self.snapshot);
            written.expect("a recorded view is encoded");
            Entry::Frame { scene: scene.number, snapshot: &self.snapshot }.write(&mut self.segment);
            self.has_frames = true;
        }
        if self.ticks[1] - self.ticks[0] >= room.blueprint().tick_rate() {
            Entry::Hash(room.state_hash()).write(&mut self.segment);
            self.cut();
        }
    }

    /// Marks the recording as whole.
    pub fn finish(&mut self) {
        self.cut();
        self.chunks.push(Chunk::new(kind::END, Vec::new()));
    }

    /// What is ready to be written, in order.
    pub fn take_chunks(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.chunks)
    }

    /// Ends the segment. The next begins with whole views, so that a player can start from it.
    pub(crate) fn cut(&mut self) {
        if self.segment.is_empty() {
            return;
        }
        let has_frames = std::mem::take(&mut self.has_frames);
        let kind = if has_frames { kind::SEGMENT } else { kind::EMPTY_SEGMENT };
        let [before, last] = self.ticks;
        let body = Body::Bytes(std::mem::take(&mut self.segment));
        self.chunks.push(Chunk { kind, ticks: [before + 1, last], body });
        self.ticks = [last, last];
        self.scenes.values_mut().for_each(|scene| scene.cursor = Cursor::default());
    }
}
