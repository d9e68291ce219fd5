//! The game that was built into 0.1.0 still plays, as a user's game of that time must.

use pincer_tests::{BotRun, Server};

use crate::Release;
use crate::support::{output, pincer};

#[test]
fn the_first_release_s_dungeon_loads_and_plays() {
    let game = Release::named("0.1.0").file("dungeon");
    assert!(!output(pincer(&["check"]).arg(&game)).contains("warning"));
    let server = Server::serve(&game, &[]);
    let run = BotRun::against(&server.url(), "--bots 4 --duration 3");
    assert_eq!(run.counts(), (Some(0), [4, 0, 0, 0]));
    assert!(!server.log().contains("ERROR"));
}
