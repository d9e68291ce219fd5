//! Times a room in which every monster has a brain, beside the same room with none:
//!
//! ```text
//! cargo run --release -p pincer-room --example brains -- [MONSTERS]
//! ```

mod common;

use std::error::Error;
use std::time::{Duration, Instant};

use pincer_protocol::{Angle, Input, TILE};
use pincer_room::{Command, Output, Phase};

const WARM_UP_TICKS: u32 = 200;
const COUNTED_TICKS: u32 = 600;
const MONSTERS_PER_HERO: u32 = 20;

/// Each monster circles its target, closes in for every fourth second, and counts its thoughts.
const BRAIN: &str = r#"
pincer.on.think("grunt", function(grunt)
	grunt.memory.thoughts = (grunt.memory.thoughts or grunt.entity) + 1
	if not grunt.target then
		return nil
	elseif grunt.memory.thoughts % 16 < 4 then
		return { tactic = "chase" }
	end
	return { orbit = 4, use = "strike" }
end)
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let monsters: u32 = std::env::args().nth(1).map_or(Ok(1000), |count| count.parse())?;
    for (label, script) in [("No brain", ""), ("A brain", BRAIN)] {
        print!("{label}: ");
        measure(monsters, script)?;
    }
    Ok(())
}

fn measure(monsters: u32, script: &str) -> Result<(), Box<dyn Error>> {
    let (heroes, side) = (monsters.div_ceil(MONSTERS_PER_HERO), (monsters * 16).isqrt().max(16));
    let file = format!(
        "script = 'main.luau'\nmaps.main.size = [{side}, {side}]\nhero.health = 1000000\n\
         monsters.grunt.sight = 32\nspawns = [{{ kind = 'grunt', count = {monsters} }}]"
    );
    let game = pincer_content::parse_with(&file, &[("main.luau", script)])?;
    let (mut room, seats) = common::full_room(game, heroes)?;

    let (mut ticks, mut scripts) = (Vec::new(), Duration::ZERO);
    for seq in 1..=WARM_UP_TICKS + COUNTED_TICKS {
        if seq == WARM_UP_TICKS + 1 {
            (ticks, scripts) = Default::default();
        }
        for (number, &seat) in (0..).zip(&seats) {
            let course = Angle((number * 7919 + seq * 400) as u16).offset(TILE / 2);
            room.apply(Command::Input { seat, input: Input::new(seq, course) });
        }
        let start = Instant::now();
        let mut last = start;
        room.step(|phase| {
            if phase == Phase::Scripts {
                scripts += last.elapsed();
            }
            last = Instant::now();
        });
        ticks.push(start.elapsed());
        for output in room.take_outputs() {
            if let Output::Log { is_error: true, text } = output {
                return Err(text.into());
            }
        }
    }

    let entities = room.worlds().flat_map(|(_, world)| world.entities());
    let hunting = entities.filter(|it| it.target.is_some()).count();
    ticks.sort();
    let (mean, p99) =
        (ticks.iter().sum::<Duration>() / COUNTED_TICKS, ticks[ticks.len() * 99 / 100]);
    println!(
        "{mean:.2?} a tick (p99 {p99:.2?}), of which scripts {:.2?}; \
         {hunting} of {monsters} monsters hunt {heroes} heroes",
        scripts / COUNTED_TICKS
    );
    Ok(())
}
