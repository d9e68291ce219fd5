//! Every seed is accepted, so that fuzzing starts from the far side of the first checks.

use std::fs;
use std::path::Path;

use pincer_fuzz::Refused;

fn accepts_its_seeds(target: &str, run: fn(&[u8]) -> Result<(), Refused>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(target);
    let seeds: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!seeds.is_empty());
    for seed in seeds {
        if let Err(cause) = run(&fs::read(&seed).unwrap()) {
            panic!("{} is refused: {cause}", seed.display());
        }
    }
}

macro_rules! targets {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            accepts_its_seeds(stringify!($target), pincer_fuzz::$target::run);
        }
    )*};
}

targets!(client_messages, server_messages, maps, games, assets, images, recordings);

/// Art that is refused is only a warning, so these would be accepted without reaching its parsers.
#[test]
fn the_seeds_with_art_have_it_served() {
    for seed in ["games/sprite-sheets", "games/aseprite", "maps/tiled-art", "maps/ldtk-art"] {
        let input = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(seed));
        let game = pincer_fuzz::load_folder(&input.unwrap()).unwrap();
        assert!(game.warnings.iter().all(|it| it.contains("ignored")), "{:?}", game.warnings);
        assert!(game.files.assets().iter().any(|it| it.id().ends_with(".json")), "{seed}");
    }
}
