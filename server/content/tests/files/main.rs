//! Games and maps on the disk.

mod art;
mod identity;

use std::fs;
use std::path::{Path, PathBuf};

use pincer_content::{Game, Map, load, load_recorded, moving_ai};
use pincer_protocol::Tile;
use tempfile::TempDir;

const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

fn write(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// A map's rows, or the line and cause of its first problem.
fn read(name: &str, content: impl AsRef<[u8]>) -> String {
    match Map::read(&write(&TempDir::new().unwrap(), name, content)) {
        Ok(Map { ground, .. }) => {
            let walls = ground.walls();
            let tile = |column, row| if walls.is_wall(Tile::new(column, row)) { '#' } else { '.' };
            let row = |row| (0..walls.width()).map(|column| tile(column, row)).collect::<String>();
            (0..walls.height()).map(row).collect::<Vec<_>>().join("/")
        }
        Err(error) => {
            format!("{}: {}", error.problems[0].line.unwrap_or(0), error.problems[0].message)
        }
    }
}

#[test]
fn maps_are_read_however_they_were_saved() {
    for text in [MOVING_AI, "...#\n###.\n", "\n  0001\n\t1110 \n\n"] {
        let utf16: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(read("any.map", bytes), "...#/###.", "{bytes:?}");
        }
    }
}

#[test]
fn a_bad_map_names_its_line_and_cause() {
    for (text, problem) in [
        (
            MOVING_AI.replace("height 2", "height 3"),
            "6: the map has 2 rows, but the header's height is 3",
        ),
        (
            MOVING_AI.replace("height 2", "height 1"),
            "6: the map has 2 rows, but the header's height is 1",
        ),
        (
            MOVING_AI.replace("width 4", "width 5"),
            "5: this row has 4 tiles, but the header's width is 5",
        ),
        (MOVING_AI.replace("width 4", "width x"), "3: `width` must be a whole number, not `x`"),
        (MOVING_AI.replace("width 4", "width 9999999999"), "4: the map is 9999999999 x 2"),
        (MOVING_AI.replace("width 4\n", ""), "3: the header gives no `width`"),
        (MOVING_AI.replace('W', "é"), "6: `é` at tile [2, 1] is neither floor (. G S) nor wall"),
        (String::new(), "1: the map has no rows"),
    ] {
        assert!(read("a.map", &text).starts_with(problem), "{}", read("a.map", &text));
    }
    assert!(read("a.txt", b"..\n\xff\xff").starts_with("2: this is not UTF-8"));
    assert!(read("a.txt", b"\xfe\xff\0.\0\n\0").starts_with("2: this is not UTF-8"));
    assert_eq!(read("a.TMX", "<map/>"), "1: this is not a Tiled map or an LDtk project");
    assert_eq!(read("a.ldtk", r#"{"levels":[]}"#), "0: the project has no levels");
}

#[test]
fn trips_may_be_split_by_tabs_or_spaces() {
    let folder = TempDir::new().unwrap();
    let rows =
        "version 1\r\n0\tmy map.map\t4\t2\t0\t1\t2\t3\t2.5\r\n1 a.map 4 2 -1 0 0 0 0\r\n\r\n";
    let trips = moving_ai::read_trips(&write(&folder, "a.scen", rows)).unwrap();
    assert_eq!((trips[0].start, trips[0].goal), (Tile::new(0, 1), Tile::new(2, 3)));
    assert_eq!((trips.len(), trips[0].length, trips[1].start.column), (2, Some(2.5), -1));

    assert!(moving_ai::read_trips(&write(&folder, "a.scen", "\n")).is_err());
    let rows = "version 1\n0 a.map 4 2 0 0 1 1\n0 a.map 4 2 0 0.5 1 1 1";
    let problems = moving_ai::read_trips(&write(&folder, "a.scen", rows)).unwrap_err().problems;
    assert!(problems[0].headline().contains("a.scen:2: a row has 9 fields"));
    assert!(
        problems[1].headline().ends_with(":3: the start's y must be a whole number, not `0.5`")
    );
}

#[test]
fn a_game_finds_its_map_beside_it_and_is_named_after_its_folder() {
    let folder = TempDir::new().unwrap();
    let file = write(&folder, "crypt/game.toml", "\u{feff}[maps.main]\r\nfile = 'maps/a.map'\r\n");
    assert!(load(Some(&file)).unwrap_err().to_string().contains("game.toml:2: "));

    write(&folder, "crypt/maps/a.map", MOVING_AI);
    for path in [&file, file.parent().unwrap()] {
        let game = load(Some(path)).unwrap();
        assert_eq!(
            (game.name.as_str(), game.stage.level().ground.walls().wall_count()),
            ("crypt", 4)
        );
    }
    write(&folder, "crypt/maps/a.map", "..\n.?");
    assert!(load(Some(&file)).unwrap_err().to_string().contains("a.map:2: `?` at tile [1, 1]"));
}

#[test]
fn a_bare_map_gets_monsters_to_suit_its_floor() {
    let folder = TempDir::new().unwrap();
    let monsters = |side: usize| {
        let game = load(Some(&write(&folder, "a.txt", (".".repeat(side) + "\n").repeat(side))));
        let spawns = game.unwrap().stage.level().spawns.clone();
        assert!(spawns.iter().all(|spawn| spawn.respawn.is_some()));
        (spawns.len(), spawns.iter().map(|spawn| spawn.count).sum::<u32>())
    };
    assert_eq!([monsters(2), monsters(100)], [(1, 1), (5, 233)]);
    let solid = load(Some(&write(&folder, "a.txt", "##"))).unwrap_err();
    assert_eq!(solid.problems[0].message, "the map has no floor for heroes");
}

#[test]
fn a_huge_file_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = write(&folder, "big.toml", "");
    fs::File::create(&path).unwrap().set_len(1 << 30).unwrap();
    assert_eq!(load(Some(&path)).unwrap_err().problems[0].message, "the file is over 8 MiB");
}

#[test]
fn the_built_in_games_load_with_no_warning() {
    assert_eq!(load(None).unwrap().name, "dungeon");
    for name in ["dungeon", "classics"] {
        assert_eq!(load(Some(Path::new(name))).unwrap().warnings, [""; 0]);
    }
    let unknown = load(Some(Path::new("dungoen"))).unwrap_err().to_string();
    assert_eq!(unknown, "dungoen: no such file, folder or built-in game (classics, dungeon)");
}

fn script_paths(game: &Game) -> Vec<&str> {
    game.script.iter().flat_map(|script| script.sources.keys()).map(String::as_str).collect()
}

#[test]
fn scripts_are_gathered_from_the_games_folder_alone() {
    let folder = TempDir::new().unwrap();
    let file = write(&folder, "g/Game.toml", "script = 'rules\\MAIN.luau'\nmaps.a.size = [3, 3]");
    write(&folder, "g/rules/main.luau", "\u{feff}a()\r\nb()\r\n");
    let others =
        "g/lib/a.lua g/b.luau g/pincer.d.luau g/public/c.luau g/.git/d.lua g/e.txt out.luau";
    others.split(' ').for_each(|name| _ = write(&folder, name, ""));
    write(&folder, "g/latin.lua", b"\xe9");
    #[cfg(unix)]
    for (link, target) in [("g/leak.luau", "../out.luau"), ("g/up", ".."), ("g/lib/loop", "..")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }

    let game = load(file.parent()).unwrap();
    assert_eq!(script_paths(&game), ["b.luau", "lib/a.lua", "rules/main.luau"]);
    let script = game.script.as_ref().unwrap();
    assert_eq!(script.sources[&script.main], "a()\nb()\n");
    assert!(
        matches!(&game.warnings[..], [only] if only.contains("latin.lua:1: this is not UTF-8"))
    );
    assert_eq!((game.name.as_str(), game.public), ("g", Some(folder.path().join("g/public"))));
    assert!(game.files.paths().contains(&folder.path().join("g/lib/a.lua")));

    for (script, cause) in [
        ("../out.luau", "must be inside the game's folder"),
        ("public/c.luau", "must not be in `public`"),
        ("gone.luau", "`gone.luau` is missing"),
    ] {
        write(&folder, "g/Game.toml", format!("script = '{script}'\nmaps.a.size = [3, 3]"));
        assert!(load(Some(&file)).unwrap_err().to_string().contains(cause), "{script}");
    }
}

#[test]
fn a_script_that_is_not_named_is_warned_of() {
    let folder = TempDir::new().unwrap();
    write(&folder, "game.toml", "maps.a.size = [3, 3]");
    write(&folder, "main.luau", "");
    let game = load(Some(folder.path())).unwrap();
    assert!(game.script.is_none() && game.warnings[0].contains("main.luau is not run"));
}

#[test]
fn a_game_loads_again_from_its_recorded_files_once_they_are_gone() {
    let folder = TempDir::new().unwrap();
    let grid = write(&folder, "elsewhere/b.map", MOVING_AI);
    let toml =
        format!("script = 'main.luau'\nmaps.main.file = 'maps/a.tmx'\nmaps.b.file = {grid:?}");
    let file = write(&folder, "g/game.toml", toml);
    let map = r#"<map width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="..\..\Sets\a.tsx"/>
        <layer name="a"><data encoding="csv">0,1</data></layer></map>"#;
    let map = write(&folder, "g/maps/a.tmx", map);
    let solid = r#"<properties><property name="solid" value="true"/></properties>"#;
    write(&folder, "sets/a.tsx", format!(r#"<tileset><tile id="0">{solid}</tile></tileset>"#));
    write(&folder, "g/lib.luau", "return 1");
    write(&folder, "g/main.luau", "");
    let games = [&file, &map].map(|path| load(Some(path)).unwrap());

    write(&folder, "g/lib.luau", "return 2");
    let edited = load(Some(&file)).unwrap().files;
    assert!(edited.same_but_for_scripts(&games[0].files) && edited != games[0].files);
    write(&folder, "sets/a.tsx", "<tileset/>");
    assert!(!load(Some(&file)).unwrap().files.same_but_for_scripts(&edited));

    folder.close().unwrap();
    for game in games.into_iter().chain([load(None).unwrap()]) {
        let recorded = serde_json::to_string(&game.files).unwrap();
        let again = load_recorded(&serde_json::from_str(&recorded).unwrap()).unwrap();
        let summary = |game: &Game| {
            let levels: Vec<_> = game.maps.iter().map(|map| map.stage.level()).collect();
            format!("{:?}", (&game.name, &game.rules, levels, &game.script, game.is_bare_map))
        };
        assert!(game.stage.level().ground.walls().wall_count() > 0);
        assert_eq!(summary(&again), summary(&game));
        assert_eq!(again.files, game.files);
    }
}

#[test]
fn a_script_is_kept_out_of_the_served_folder_in_any_letter_case() {
    let folder = TempDir::new().unwrap();
    write(&folder, "Public/main.luau", "");
    let game = write(&folder, "game.toml", "script = 'Public/main.luau'\nmaps.main.size = [1, 1]");
    let error = load(Some(&game)).unwrap_err().to_string();
    assert!(error.contains("must not be in `public`"), "{error}");
}
