//! Counts the bytes of the reference load in virtual time, with no sockets:
//!
//! ```text
//! cargo run --release -p pincer-room --example bandwidth -- [HEROES]
//! ```

mod common;

use std::error::Error;
use std::time::{Duration, Instant};

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::ClientMessage;
use pincer_protocol::{Angle, Input, Replica, TILE, Vec2};
use pincer_room::{Command, Phase};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const WARM_UP_TICKS: u32 = 200;
const COUNTED_TICKS: u32 = 200;
/// One client in so many decodes, and so checks, what it is sent.
const DECODERS: usize = 25;

fn main() -> Result<(), Box<dyn Error>> {
    let heroes: u32 = std::env::args().nth(1).map_or(Ok(250), |count| count.parse())?;
    let game = pincer_content::parse(&format!(
        "maps.main.size = [256, 256]\nhero.health = 1000000\nmonsters.grunt.wander = 8\n\
         spawns = [{{ kind = 'grunt', count = {} }}]",
        10 * heroes
    ))?;
    let (walls, rate) = (game.stage.level().ground.walls().clone(), game.stage.rules().tick_rate);
    let (mut room, seats) = common::full_room(game, heroes)?;
    let mut clients = Vec::from_iter(seats.iter().map(|&it| (it, Vec2::ZERO, Cursor::default())));
    let mut replicas = vec![Replica::new(walls); clients.len().div_ceil(DECODERS)];

    let (mut random, mut message) = (Pcg32::seed_from_u64(1), Vec::new());
    let (mut up, mut down, mut encoding, mut assembling) = (0, 0, Duration::ZERO, Duration::ZERO);
    for seq in 1..=WARM_UP_TICKS + COUNTED_TICKS {
        if seq == WARM_UP_TICKS + 1 {
            (up, down, encoding, assembling) = Default::default();
        }
        for (seat, course, _) in &mut clients {
            if seq == 1 || random.next_u32().is_multiple_of(rate) {
                *course = Angle(random.next_u32() as u16).offset(TILE);
            }
            let input = Input::new(seq, *course);
            // A client's frames have a mask of four bytes.
            up += framed(&ClientMessage::Input(input).to_binary()) + 4;
            room.apply(Command::Input { seat: *seat, input });
        }
        let mut last = Instant::now();
        let tick = room.step(|phase| {
            if phase == Phase::Encode {
                encoding += last.elapsed();
            }
            last = Instant::now();
        });
        for (index, (seat, _, cursor)) in clients.iter_mut().enumerate() {
            let (seat, start) = (tick.seat(*seat).ok_or("a hero has no seat")?, Instant::now());
            cursor.write(&seat.frame, &seat.viewer, &mut message)?;
            assembling += start.elapsed();
            down += framed(&message);
            if index % DECODERS == 0 {
                replicas[index / DECODERS].apply(&message)?;
            }
        }
    }

    let rate = |bytes: usize| bytes as f64 * f64::from(rate) / f64::from(heroes * COUNTED_TICKS);
    println!("Bytes a second for each client: {:.0} down, {:.0} up", rate(down), rate(up));
    let [encoding, assembling] = [encoding, assembling].map(|total| total / COUNTED_TICKS);
    println!("A tick: {encoding:.2?} to encode, {assembling:.2?} to assemble");
    Ok(())
}

/// With its websocket header.
fn framed(message: &[u8]) -> usize {
    message.len() + if message.len() < 126 { 2 } else { 4 }
}
