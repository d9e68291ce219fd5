//! The images, sounds and styles that a game names.

use std::fs;
use std::io::Write;

use pincer_content::{Game, load, load_recorded};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

const WAV: &[u8] = b"RIFF\x04\0\0\0WAVE";

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut pixels = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    pixels.write_all(&vec![0; ((width + 1) * height.min(256)) as usize]).unwrap();
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in [(b"IHDR", header), (b"IDAT", pixels.finish().unwrap()), (b"IEND", vec![])]
    {
        let (chunk, mut crc) = ([name, &data[..]].concat(), flate2::Crc::new());
        crc.update(&chunk);
        file.extend(
            [&(data.len() as u32).to_be_bytes()[..], &chunk, &crc.sum().to_be_bytes()].concat(),
        );
    }
    file
}

/// Loads `game/` in a new folder, whose game file has these lines and a small map.
fn game_with(lines: &str, files: &[(&str, &[u8])]) -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    let text = format!("maps.main.size = [8, 8]\n{lines}");
    for (name, bytes) in files.iter().chain([&("game.toml", text.as_bytes())]) {
        let path = folder.path().join("game").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    (load(Some(&folder.path().join("game"))).unwrap(), folder)
}

fn described(game: &Game) -> Value {
    let id = game.kinds[0].sprite.as_ref().unwrap_or_else(|| panic!("{:?}", game.warnings));
    serde_json::from_slice(game.files.assets().get(id).unwrap().bytes()).unwrap()
}

/// The hero's animations, each as the corners of its frames.
fn animations(game: &Game) -> Vec<String> {
    let corners = |frames: &Value| {
        let corner = |frame: &Value| format!("{},{}", frame["area"][0], frame["area"][1]);
        Vec::from_iter(frames.as_array().unwrap().iter().map(corner)).join(" ")
    };
    let all = described(game)["animations"].as_object().unwrap().clone();
    all.iter().map(|(name, frames)| format!("{name}: {}", corners(frames))).collect()
}

fn cut(look: &str) -> Game {
    game_with(&format!("hero.look = {{ sprite = 'a.png', {look} }}"), &[("a.png", &png(40, 30))]).0
}

#[test]
fn a_sheet_is_cut_by_columns_rows_or_numbers() {
    let by_columns = cut("frame = 10, columns = 'down - Left', walk = '0-1', dead = 2");
    assert_eq!(by_columns.warnings, [""; 0]);
    assert_eq!(
        animations(&by_columns).join("; "),
        "dead_down: 0,20; dead_left: 20,20; idle_down: 0,0; idle_left: 20,0; \
         walk_down: 0,0 0,10; walk_left: 20,0 20,10"
    );
    assert_eq!(
        animations(&cut("frame = '20x15', rows = 'north, se'")).join("; "),
        "idle_down_right: 0,15; idle_up: 0,0; walk_down_right: 0,15 20,15; walk_up: 0,0 20,0"
    );
    assert_eq!(
        animations(&cut("frame = 8, margin = 1, spacing = 2, idle = '5-3', anim_wave_up = '1 1'")),
        ["idle: 11,11 1,11 31,1", "wave_up: 11,1 11,1"]
    );
    assert_eq!(described(&cut("fps = 4"))["animations"]["idle"][0]["seconds"], 0.25);
}

#[test]
fn both_of_aseprites_exports_give_the_same_animations() {
    let cel = |number: u32| {
        json!({
            "frame": { "x": number, "y": 0, "w": 1, "h": 2 },
            "spriteSourceSize": { "x": 3, "y": 4, "w": 1, "h": 2 },
            "sourceSize": { "w": 16, "h": 24 },
            "duration": 50,
        })
    };
    let meta = json!({ "image": "C:\\art\\A.png", "frameTags": [
        { "name": "Run Down", "from": 8, "to": 11, "direction": "pingpong" },
        { "name": "leftSlash", "from": 1, "to": 2, "direction": "reverse" },
    ]});
    // By name, frame 10 would come before frame 2.
    let hash = Vec::from_iter((0..12).map(|it| format!("\"a {it}.ase\": {}", cel(it)))).join(",");
    let array = json!(Vec::from_iter((0..12).map(cel)));
    for frames in [format!("{{{hash}}}"), array.to_string()] {
        let export = format!("\u{feff}{{\"frames\": {frames},\r\n\"meta\": {meta}}}");
        let files = [("art/a.json", export.as_bytes()), ("art/a.png", &png(12, 2))];
        let (game, _) =
            game_with(r"hero.look = { sprite = 'Art\a.json', attack = 'slash' }", &files);
        let (sprite, animations) = (described(&game), animations(&game));
        assert!(animations.contains(&"walk_down: 8,0 9,0 10,0 11,0 10,0 9,0".into()));
        assert!(animations.contains(&"attack_left: 2,0 1,0".into()), "{animations:?}");
        assert_eq!(sprite["frame"], json!([16, 24]));
        let first = json!([{ "area": [8, 0, 1, 2], "offset": [3, 4], "seconds": 0.05 }]);
        assert_eq!(sprite["animations"]["idle_down"], first);
        assert_eq!(game.files.assets().iter().count(), 2, "the export itself is not served");
    }
}

#[test]
fn what_cannot_be_used_is_named_on_its_line_and_not_served() {
    let (good, mut flipped) = (png(32, 32), png(32, 32));
    flipped[43] ^= 1;
    let files: [(_, &[u8]); 9] = [
        ("cut.png", &good[..good.len() - 14]),
        ("flipped.png", &flipped),
        ("wide.png", &png(20_000, 1)),
        ("heavy.png", &[good.clone(), vec![0; 16 << 20]].concat()),
        ("rules.png", b"local secret = '<svg width=\"1\" height=\"1\">'"),
        ("lfs.png", b"version https://git-lfs.github.com/spec/v1"),
        ("cut.ogg", b"OggS\0\x02"),
        ("spawns.json", b"{\"spawns\": []}"),
        ("../outside.png", &good),
    ];
    for (look, warning) in [
        ("sprite = 'gone.png'", "the image `gone.png` is missing"),
        ("sprite = 'cut.png'", "the image `cut.png` is damaged"),
        ("icon = 'flipped.png'", "the image `flipped.png` is damaged"),
        ("sprite = 'wide.png'", "`wide.png` is too large at 20000 × 1"),
        ("sprite = 'heavy.png'", "`heavy.png` is over 16 MiB"),
        ("sprite = 'rules.png'", "`rules.png` is not a PNG"),
        ("sprite = 'lfs.png'", "git lfs pull"),
        ("sprite = 'spawns.json'", "`spawns.json` is not used: it is not JSON from Aseprite"),
        ("sprite = '../outside.png'", "`../outside.png` is outside the game's folder"),
        ("sound = 'cut.ogg'", "the sound `cut.ogg` is damaged"),
        ("sound_death = 'game.toml'", "the sound `game.toml` is not an Ogg"),
        ("sound = 'bang'", "unknown sound `bang` (valid: swing,"),
        ("figure = 'dragon'", "unknown figure `dragon` (valid: knight,"),
    ] {
        let files = files.into_iter().filter(|(name, _)| look.contains(name));
        let lines = format!("[hero.look]\n{look}\n[classes.heir]");
        let (game, _) = game_with(&lines, &Vec::from_iter(files));
        let [only] = &game.warnings[..] else { panic!("{look}: {:?}", game.warnings) };
        assert!(only.contains("game.toml:3: ") && only.contains(warning), "{only}");
        assert_eq!(game.files.assets().iter().count(), 0, "{look}");
    }
    for key in ["module", "style"] {
        let (game, _) = game_with(&format!("look.{key} = 'game.toml'"), &[]);
        assert!(game.warnings[0].contains("`game.toml` is not a ."), "{:?}", game.warnings);
        assert_eq!(game.files.assets().iter().count(), 0);
    }
}

#[test]
fn a_slip_in_a_sprites_look_is_named() {
    for (look, warning, is_used) in [
        ("frame = 64", "a frame of 64 × 64 does not fit in 40 × 30", false),
        ("frame = 0", "`frame` must be a size", false),
        ("frame = 10, rows = 'up down left right'", "only 3 `rows`", false),
        ("frame = 10, columns = 'dwon'", "`dwon` is not one", false),
        ("frame = 10, walk = '0-12'", "in `walk`, there is no frame 12: the last is 11", true),
        ("fps = 0", "`fps` must be a number from", true),
    ] {
        let game = cut(look);
        assert!(game.warnings[0].contains(warning), "{look}: {:?}", game.warnings);
        assert_eq!(game.kinds[0].sprite.is_some(), is_used, "{look}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let (_, folder) = game_with("look.icon = 'link.png'", &[("../outside.png", &png(1, 1))]);
    let path = folder.path().join("game");
    std::os::unix::fs::symlink("../outside.png", path.join("link.png")).unwrap();
    let game = load(Some(&path)).unwrap();
    assert!(game.warnings[0].ends_with("is outside the game's folder"), "{:?}", game.warnings);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_pass_off_a_secret_as_code_for_browsers() {
    let (_, folder) =
        game_with("look = { module = 'a.js', style = 'a.css' }", &[("x.luau", b"--")]);
    let path = folder.path().join("game");
    std::os::unix::fs::symlink("x.luau", path.join("a.js")).unwrap();
    std::os::unix::fs::symlink("game.toml", path.join("a.css")).unwrap();
    let game = load(Some(&path)).unwrap();
    let links = game.warnings.iter().filter(|it| it.ends_with("a link to a file of another type"));
    assert_eq!((links.count(), game.files.assets().iter().count()), (2, 0));
}

#[test]
fn names_paths_and_style_sheets_lead_to_ids() {
    let lines = "assets = { Bang = 'a.wav', cell = 'ui/a b.png#xywh=8,0,8,8' }\n\
                 look = { style = 'ui/a.css', music = 'bang' }";
    let css = b"/* url(old.png) */ a { b: URL( 'a%20b.png' ); c: url(data:,x) url(gone.png) }";
    let (game, _) =
        game_with(lines, &[("a.wav", WAV), ("ui/a b.png", &png(16, 8)), ("ui/a.css", css)]);
    assert_eq!(game.assets["bang"], game.assets["Bang"]);
    let image = game.assets["cell"].strip_suffix("#xywh=8,0,8,8").unwrap();
    let served = game.files.assets().get(&game.assets["ui/a.css"]).unwrap().bytes();
    let wanted = String::from_utf8_lossy(css).replace("a%20b.png", image);
    assert_eq!(String::from_utf8_lossy(served), wanted);
    assert!(matches!(&game.warnings[..], [only] if only.ends_with("`ui/gone.png` is missing")));
}

#[test]
fn art_is_part_of_a_version_but_not_of_its_world() {
    let lines = "hero.look = { sprite = 'a.png', sound_hurt = 'a.wav' }";
    let (game, folder) = game_with(lines, &[("a.png", &png(8, 8))]);
    let path = folder.path().join("game");
    assert!(game.files.paths().contains(&path.join("a.wav")), "a missing file is watched");

    let stored = serde_json::to_string(&game.files).unwrap();
    let again = load_recorded(&serde_json::from_str(&stored).unwrap()).unwrap();
    assert_eq!((&again.files, &again.kinds), (&game.files, &game.kinds));

    fs::write(path.join("a.png"), png(9, 9)).unwrap();
    let repainted = load(Some(&path)).unwrap();
    assert!(repainted.files != game.files && repainted.files.same_but_for_scripts(&game.files));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_file_is_either_served_or_named_in_a_warning(tail in prop::collection::vec(any::<u8>(), 0..64)) {
        let heads: [&[u8]; 9] = [
            &png(1, 1)[..33], b"\xff\xd8\xff", b"GIF89a", b"BM", b"RIFF\0\0\0\0WEBPVP8X",
            b"RIFF\0\0\0\0WEBPVP8L", b"RIFF\0\0\0\0WEBPVP8 ", b"<svg ", b"OggS",
        ];
        let files = heads.map(|head| [head, &tail].concat());
        let names = ["a.png", "b.jpg", "c.gif", "d.bmp", "e.webp", "f.webp", "g.webp", "h.svg", "i.ogg"];
        let lines = names.map(|name| format!("assets.{} = '{name}'\n", &name[..1])).concat();
        let (game, _) = game_with(&lines, &Vec::from_iter(names.into_iter().zip(files.iter().map(Vec::as_slice))));
        prop_assert_eq!(game.assets.len() + game.warnings.len(), names.len());
    }
}
