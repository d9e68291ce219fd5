//! Times the reference load with and without fog and private loot, in virtual time and with no
//! sockets. It runs on an open field, and on each map file that it is given:
//!
//! ```text
//! cargo run --release -p pincer-room --example fog -- [HEROES] [MAP…]
//! ```

mod common;

use std::error::Error;
use std::time::{Duration, Instant};

use pincer_protocol::encode::Cursor;
use pincer_protocol::{Angle, Input, TILE, Vec2};
use pincer_room::{Command, Room, SeatId};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const WARM_UP_TICKS: u32 = 100;
const TIMED_TICKS: u32 = 200;

const TWO_TEAMS: &str = r#"pincer.on.join(function(it)
    pincer.set(it.hero, { team = if it.hero % 2 == 0 then "red" else "blue" })
end)"#;
const LOOT: &str = r#"pincer.on.join(function(it)
    for _ = 1, 3 do
        pincer.set(pincer.spawn("coin", { near = it.hero, radius = 8 }), { visible_to = { it.hero } })
    end
end)"#;
/// A name, whether there is fog, and a script. The first is what the others are compared with.
const CASES: [(&str, bool, &str); 4] = [
    ("no fog", false, ""),
    ("fog, one team", true, ""),
    ("fog, two teams", true, TWO_TEAMS),
    ("no fog, 3 private items each", false, LOOT),
];

fn main() -> Result<(), Box<dyn Error>> {
    let heroes: u32 = std::env::args().nth(1).map_or(Ok(1000), |count| count.parse())?;
    let mut maps = vec![("size = [256, 256]".to_owned(), None)];
    for file in std::env::args().skip(2) {
        maps.push(("file = 'level.map'".to_owned(), Some((std::fs::read_to_string(&file)?, file))));
    }
    for (map, file) in &maps {
        println!("{}", file.as_ref().map_or("An open field", |(_, name)| name));
        let mut loads = Vec::new();
        for (_, fog, script) in CASES {
            let game = format!(
                "script = 'main.luau'\nrooms.fog = {fog}\nmaps.main.{map}\nhero.health = 1000000\n\
                 teams.red.hostile = ['blue', 'monsters']\nteams.blue.hostile = ['red', 'monsters']\n\
                 items.coin.pickup = 'interact'\nmonsters.grunt.wander = 8\n\
                 spawns = [{{ kind = 'grunt', count = {} }}]",
                10 * heroes
            );
            let level = file.as_ref().map_or("", |(text, _)| text);
            let game =
                pincer_content::parse_with(&game, &[("main.luau", script), ("level.map", level)])?;
            loads.push(Load::new(common::full_room(game, heroes)?));
        }
        // By turns, so that all meet the same noise on the machine.
        for seq in 1..=WARM_UP_TICKS + TIMED_TICKS {
            for load in &mut loads {
                load.step(seq)?;
            }
        }
        for ((name, ..), load) in CASES.iter().zip(&loads) {
            let ratio = load.time.div_duration_f64(loads[0].time);
            let (time, bytes) =
                (load.time / TIMED_TICKS, load.bytes / (heroes * TIMED_TICKS) as usize);
            println!("  {name:30}{time:8.2?} a tick ({ratio:.2}×), {bytes} bytes a snapshot");
        }
    }
    Ok(())
}

/// A room whose heroes wander, and what it has cost to step it and assemble its snapshots.
struct Load {
    room: Room,
    clients: Vec<(SeatId, Vec2, Cursor)>,
    random: Pcg32,
    time: Duration,
    bytes: usize,
}

impl Load {
    fn new((room, seats): (Room, Vec<SeatId>)) -> Self {
        let clients = seats.into_iter().map(|seat| (seat, Vec2::ZERO, Cursor::default())).collect();
        Self { room, clients, random: Pcg32::seed_from_u64(1), time: Duration::ZERO, bytes: 0 }
    }

    fn step(&mut self, seq: u32) -> Result<(), Box<dyn Error>> {
        let (start, mut message, mut bytes) = (Instant::now(), Vec::new(), 0);
        for (seat, course, _) in &mut self.clients {
            if seq == 1 || self.random.next_u32().is_multiple_of(20) {
                *course = Angle(self.random.next_u32() as u16).offset(TILE);
            }
            self.room.apply(Command::Input { seat: *seat, input: Input::new(seq, *course) });
        }
        let tick = self.room.step(|_| {});
        for (seat, _, cursor) in &mut self.clients {
            let seat = tick.seat(*seat).ok_or("a hero has no seat")?;
            cursor.write(&seat.frame, &seat.viewer, &mut message)?;
            bytes += message.len();
        }
        if seq > WARM_UP_TICKS {
            (self.time, self.bytes) = (self.time + start.elapsed(), self.bytes + bytes);
        }
        Ok(())
    }
}
