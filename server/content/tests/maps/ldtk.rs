use pincer_protocol::Vec2;

use super::*;

const PROJECT: &str = r#"{
  "defs": {"layers": [{"identifier": "Land", "intGridValues": [
    {"value": 1, "identifier": "grass"}, {"value": 2, "identifier": "stone_wall"}]}]},
  "levels": [
    {"identifier": "Yard", "layerInstances": [{"__identifier": "Land", "__type": "IntGrid",
      "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": [1, 2, 0]}]},
    {"identifier": "Cave", "layerInstances": null, "externalRelPath": "world/Cave.ldtkl"}]}"#;

const CAVE: &str = r#"{"identifier": "Cave", "layerInstances": [
  {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [
    {"__identifier": "Enemy", "px": [12, 8], "__pivot": [0.5, 1], "width": 8, "height": 16,
     "fieldInstances": [{"__identifier": "type", "__type": "LocalEnum.Kind", "__value": "Bat"},
       {"__identifier": "patrol", "__type": "Array<Point>", "__value": [{"cx": 0, "cy": 1}]}]}]},
  {"__identifier": "Collisions", "__type": "IntGrid",
   "__cWid": 2, "__cHei": 2, "__gridSize": 8, "intGridCsv": [1, 0, 0, 0]}]}"#;

#[test]
fn the_first_level_is_taken_unless_one_is_named() {
    let first = game(PROJECT, "").unwrap();
    assert_eq!(
        (rows(&first).as_str(), first.home().report.level.as_deref()),
        (".#.", Some("Yard"))
    );
    assert_says(&first.warnings, "the values 1 are floor");
    assert!(game(PROJECT, "level = 'Yard'\nwall_values = [2]").unwrap().warnings.is_empty());
    assert_says(first.warnings, "took `Yard`, the first of 2 levels");
    assert_eq!(rows(&game(PROJECT, "wall_values = [1, 2]").unwrap()), "##.");
    assert_says(game(PROJECT, "level = 'Moon'"), "no level `Moon` (valid: Yard, Cave)");
    assert_says(game(PROJECT, "level = 'Cave'"), "Cave.ldtkl` is missing");
    assert_says(game(&PROJECT.replace("1, 2, 0", "1"), ""), "has 1 values, not 3");
}

#[test]
fn a_level_in_its_own_file_has_walls_and_patrolling_monsters() {
    let toml = "maps.main = { file = 'world.ldtk', level = 'cave' }\n[monsters.bat]";
    let files = [("game.toml", toml), ("world.ldtk", PROJECT), ("world/Cave.ldtkl", CAVE)];
    let game = load(&files).unwrap();
    assert_eq!(rows(&game), "#./..");
    let bat = game.stage.rules().kind(game.stage.level().spawns[0].kind);
    assert_eq!(bat.name, "bat");
    let patrol = [Vec2::from_tiles(1.5, 0.5), Vec2::from_tiles(0.5, 1.5)];
    assert_eq!(bat.brain().unwrap().patrol, patrol);
    assert_eq!(rows(&load(&[("Cave.ldtkl", CAVE)]).unwrap()), "#./..");
}
