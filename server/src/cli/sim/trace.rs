//! One JSON line per tick.

use std::io::{self, BufWriter, Write};

use pincer_protocol::json::{KindLabel, TraceLine, Writer};
use pincer_sim::World;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Trace {
    out: BufWriter<Box<dyn Write>>,
    json: Writer,
    line: String,
}

impl Trace {
    pub(super) fn new(out: Box<dyn Write>, world: &World) -> Self {
        let rules = world.stage().rules();
        let kinds = rules.kinds.iter().map(|kind| match kind.item() {
            Some(_) => KindLabel { item: Some(&kind.name), .."item".into() },
            None => kind.name.as_str().into(),
        });
        let abilities = rules.abilities.iter().map(|ability| ability.name.as_str());
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, out),
            json: Writer::new(rules.tick_rate, kinds, abilities)
                .with_effects(rules.effects.iter().map(|effect| &effect.name)),
            line: String::new(),
        }
    }

    pub(super) fn record(&mut self, world: &World) -> io::Result<()> {
        self.line.clear();
        let line = TraceLine {
            tick: world.tick(),
            entities: world.entities().collect(),
            events: world.events(),
            bolts: world.bolts().collect(),
            doors: world.door_tiles().collect(),
            areas: world.areas().collect(),
            statuses: world.statuses().collect(),
        };
        self.json.trace_line(&mut self.line, line);
        self.out.write_all(self.line.as_bytes())
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
