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

targets!(client_messages, server_messages, maps, games, recordings);
