//! The built-in games and those in `examples/`, whose own tests play them.

use std::path::Path;

use pincer_room::testing::Suite;

/// Does what `pincer test` does.
pub(crate) fn assert_passes(folder: &Path) {
    let game = pincer_content::load(Some(folder)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(game.warnings, [""; 0]);
    let files = pincer_content::read_tests(&game).unwrap();
    let suite = Suite::new(game, &files, 1).unwrap();
    assert_eq!(suite.blueprint().unmatched_listeners(), []);
    let (mut count, mut failures) = (0, Vec::new());
    for file in files.keys() {
        for name in suite.names(file).unwrap_or_else(|error| panic!("{error}")) {
            failures
                .extend(suite.run(file, &name).failures.iter().map(|it| format!("{name}: {it}")));
            count += 1;
        }
    }
    assert!(count > 0 && failures.is_empty(), "{count} tests:\n{}", failures.join("\n"));
}

macro_rules! examples {
    ($($game:ident),*) => {$(
        #[test]
        fn $game() {
            let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
            assert_passes(&examples.join(stringify!($game)));
        }
    )*};
}

examples!(arena, hexes, survivors, tiles, town);

#[test]
fn the_built_in_games() {
    ["dungeon", "classics"].map(Path::new).into_iter().for_each(assert_passes);
}
