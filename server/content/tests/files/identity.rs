//! Which games are taken for versions of one.

use std::fs;

use pincer_content::Identity;

/// Of a game in a folder with this name, whose script has a line for each number.
fn game(name: &str, keys: &str, lines: impl Iterator<Item = u32>) -> Identity {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join(name);
    fs::create_dir(&folder).unwrap();
    let text = format!("{keys}\nscript = 'main.luau'\nmaps.main.size = [8, 8]");
    fs::write(folder.join("game.toml"), text).unwrap();
    let script = String::from_iter(lines.map(|number| format!("print({number})\n")));
    fs::write(folder.join("main.luau"), script).unwrap();
    pincer_content::load(Some(&folder)).unwrap().identity
}

#[test]
fn ids_decide_if_both_games_have_one() {
    let first = game("a", "id = 'one'", 0..9);
    assert!(first.is_same_game(&game("b", "id = 'one'", 50..99)));
    assert!(!first.is_same_game(&game("a", "id = 'two'", 0..9)));
    assert!(game("b", "", 0..9).is_same_game(&first), "a game may gain an id");
}

#[test]
fn without_ids_a_version_keeps_its_name_its_title_or_most_of_its_lines() {
    for size in [10, 100, 5000] {
        let (first, unlike) = (game("a", "", 0..size), || size..2 * size);
        assert!(first.is_same_game(&game("a", "", unlike())));
        assert!(first.is_same_game(&game("b", "", size / 5..size + size / 5)));
        for other in [unlike(), size - size / 5..2 * size, 0..size / 5, 0..size * 5] {
            assert!(!first.is_same_game(&game("b", "", other.clone())), "{size} {other:?}");
        }
        let titled = game("a", "look.title = 'Moss'", 0..size);
        assert!(titled.is_same_game(&game("b", "look.title = 'Moss'", unlike())));
        assert!(!titled.is_same_game(&game("b", "look.title = 'Fern'", unlike())));
    }
}

#[test]
fn bare_maps_are_not_one_game_for_having_the_same_monsters() {
    let folder = tempfile::tempdir().unwrap();
    let [one, other] = [("a.txt", "....\n.##."), ("b.txt", ".....\n..#..")].map(|(name, grid)| {
        fs::write(folder.path().join(name), grid).unwrap();
        pincer_content::load(Some(&folder.path().join(name))).unwrap().identity
    });
    assert!(!one.is_same_game(&other));
}
