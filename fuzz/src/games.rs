//! A game folder. What loads must load again from the copy that a recording keeps, and must run.

use std::sync::Arc;

use pincer_content::Game;
use pincer_protocol::{Angle, Input, TILE, Tiling};
use pincer_room::{Blueprint, Command, Entrant, Opening, Options, Room};
use pincer_sim::scenario::Playback;

use crate::client::Client;
use crate::{Refused, folder};

/// Long enough for the default wind-up to end, and its blow to take effect.
const TICKS: u32 = 16;
/// Past these a game is only loaded, since playing it would take the time of thousands of others.
const MAX_CELLS: i32 = 128 * 128;
const MAX_MONSTERS: u32 = 200;

/// Tries one input, which is a folder.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let game = folder::load(input)?;
    if !is_small(&game) {
        return Ok(());
    }
    let again = pincer_content::load_recorded(&game.files).expect("its copy loads");
    assert_eq!(again.files, game.files);
    if let Some(scenario) = game.scenario.clone() {
        let mut playback = Playback::new(game.stage.clone(), scenario, 1);
        (0..TICKS).take_while(|_| playback.step()).for_each(drop);
    }
    play(game, TICKS)
}

pub(crate) fn is_small(game: &Game) -> bool {
    game.maps.iter().map(|map| map.stage.level()).all(|level| {
        let is_drawn_finely = level.ground.tiling() != Tiling::Square;
        level.ground.width() * level.ground.height()
            <= MAX_CELLS / if is_drawn_finely { 16 } else { 1 }
            && level.spawns.iter().map(|spawn| spawn.count).sum::<u32>() <= MAX_MONSTERS
    })
}

/// In each of the first modes, a hero of each of the first classes walks and uses every ability.
pub(crate) fn play(game: Game, ticks: u32) -> Result<(), Refused> {
    let blueprint = Blueprint::new(game.into(), Options::default());
    let blueprint = Arc::new(blueprint.map_err(|error| error.to_string())?);
    let (game, abilities) = (blueprint.game(), blueprint.ability_names().len() as u32);
    for mode in game.modes.iter().take(2) {
        let opening = Opening { mode: mode.name.clone(), ..Opening::default() };
        let mut room = Room::new(blueprint.clone(), opening);
        let mut clients = Vec::new();
        for (seat, kind) in (0..2).zip(&game.rules.kinds).filter(|(_, it)| it.hero().is_some()) {
            let (client, class) = (Client::new(seat), (seat > 0).then(|| kind.name.clone()));
            let entrant = Entrant { name: "ada".into(), class, ..Entrant::default() };
            room.apply(Command::Join { seat: client.seat, entrant: entrant.into() });
            clients.push(client);
        }
        for seq in 1..=ticks {
            let mut input = Input::new(seq, Angle((seq * 1000) as u16).offset(TILE));
            (input.ability, input.seen) = (Some((seq % abilities) as u16), Some(seq / 2));
            clients.iter().for_each(|it| room.apply(Command::Input { seat: it.seat, input }));
            let tick = room.step(|_| {});
            clients.iter_mut().for_each(|client| client.receive(&tick));
        }
    }
    Ok(())
}
