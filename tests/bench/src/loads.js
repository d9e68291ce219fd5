// The loads, each as a game file and the bots that play it.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Load
 * @property {keyof typeof KINDS} kind
 * @property {number} size in its kind's unit
 * @property {number} heroes
 * @property {number} monsters that its game file spawns, in all rooms
 * @property {number} rooms
 * @property {string} game
 * @property {string} [script] its `main.luau`
 * @property {string} [folder] of its other files
 * @property {number} [field] the side of its open field, if Colyseus plays it too
 * @property {"wander" | "fight"} style
 * @property {boolean} [sharesCores]
 * @property {number} [extraWarmUps]
 */

export const KINDS = {
  reference: { title: "Reference load", unit: "heroes" },
  hooks: { title: "Reference load with hooks", unit: "heroes" },
  terrain: { title: "Reference load with terrain", unit: "heroes" },
  fog: { title: "Reference load with fog", unit: "heroes" },
  rooms: { title: "Small rooms", unit: "rooms" },
  pinnedRooms: { title: "Small rooms on one core", unit: "rooms" },
  dungeon: { title: "The dungeon in rooms of four", unit: "heroes" },
  walkers: { title: "Walkers in an empty field", unit: "heroes" },
  den520d: { title: "Packs on den520d", unit: "heroes" },
  "16room_000": { title: "Packs on 16room_000", unit: "heroes" },
  spot: { title: "Heroes in one spot", unit: "heroes" },
  horde: { title: "A horde on one hero", unit: "monsters" },
};

export const MAPS = /** @type {const} */ (["den520d", "16room_000"]);
export const FULL_SIZES = {
  rooms: 300,
  pinnedRooms: 50,
  dungeonRooms: 150,
  map: 1000,
  spot: 300,
  horde: 5000,
  world: 50_000,
};

const MONSTERS_PER_HERO = 10;
/** Of a small room. */
const SEATS = 4;
const DUNGEON = fileURLToPath(new URL("../../compat/releases/0.1.0/dungeon", import.meta.url));

/**
 * @param {number} heroes
 * @returns {Load}
 */
export function reference(heroes) {
  const monsters = heroes * MONSTERS_PER_HERO;
  const game = gameFile({ map: field(256), monsters });
  return {
    kind: "reference",
    size: heroes,
    heroes,
    monsters,
    rooms: 1,
    field: 256,
    game,
    style: "wander",
  };
}

/** Each hit is changed before it lands, and counted after. */
const HOOKS = `
pincer.state.damage, pincer.state.deaths = {}, 0
pincer.on.before_hit(function(hit)
	hit.damage += 1
end)
pincer.on.hit(function(hit)
	local damage = pincer.state.damage
	damage[hit.target] = (damage[hit.target] or 0) + hit.damage
end)
pincer.on.death(function()
	pincer.state.deaths += 1
end)
`;

/**
 * @param {number} heroes
 * @returns {Load}
 */
export function withHooks(heroes) {
  const load = reference(heroes);
  return { ...load, kind: "hooks", game: `script = "main.luau"\n${load.game}`, script: HOOKS };
}

/**
 * A tenth of the field is water and a tenth is mud, in scattered patches of 4 × 4 tiles.
 * @param {number} heroes
 * @returns {Load}
 */
export function withTerrain(heroes) {
  /** @type {(column: number, row: number) => string} */
  const tile = (column, row) => {
    const patch = createHash("sha256").update(`${column >> 2},${row >> 2}`);
    return "~m"[patch.digest().readUInt32LE() % 10] ?? ".";
  };
  const places = Array.from({ length: 256 }, (_, place) => place);
  const grid = places.map((row) => places.map((column) => tile(column, row)).join(""));
  const load = reference(heroes);
  const map = `legend = { "~" = "water", m = "mud" }\ngrid = """\n${grid.join("\n")}\n"""`;
  const terrain = '[terrain]\nwater.blocks = ["walk"]\nmud.speed = 0.25\n';
  return { ...load, kind: "terrain", game: terrain + gameFile({ map, monsters: load.monsters }) };
}

const TEAMS = `
[teams]
red.hostile = ["blue", "monsters"]
blue.hostile = ["red", "monsters"]
`;
const PICK_TEAM = `
pincer.on.join(function(event)
	pincer.set(event.hero, { team = if event.hero % 2 == 0 then "red" else "blue" })
end)
`;

/**
 * The heroes are in two hostile teams.
 * @param {number} heroes
 * @returns {Load}
 */
export function withFog(heroes) {
  const load = reference(heroes);
  const world = load.game.replace("[rooms]", "[rooms]\nfog = true");
  const game = `script = "main.luau"\n${world}${TEAMS}`;
  return { ...load, kind: "fog", game, script: PICK_TEAM };
}

/**
 * @param {number} rooms
 * @returns {Load}
 */
export function smallRooms(rooms) {
  const monsters = 100;
  return {
    kind: "rooms",
    size: rooms,
    heroes: rooms * SEATS,
    monsters: rooms * monsters,
    rooms,
    field: 64,
    game: gameFile({ map: field(64), seats: SEATS, monsters }),
    style: "wander",
    sharesCores: true,
  };
}

/**
 * @param {number} rooms
 * @returns {Load}
 */
export function pinnedRooms(rooms) {
  return { ...smallRooms(rooms), kind: "pinnedRooms", sharesCores: false };
}

/**
 * The game that was built into 0.1.0, which is frozen, so that only the engine can make it cheaper.
 * @param {number} rooms
 * @returns {Load}
 */
export function dungeon(rooms) {
  const released = readFileSync(join(DUNGEON, "game.toml"), "utf8");
  return {
    kind: "dungeon",
    size: rooms * SEATS,
    heroes: rooms * SEATS,
    monsters: 0,
    rooms,
    game: released.replace("[rooms]", `[rooms]\nmax_heroes = ${SEATS}`),
    folder: DUNGEON,
    style: "fight",
    // For the bots to leave the camp, and meet the waves.
    extraWarmUps: 4,
  };
}

/**
 * Each is nearly always alone in its view, so this is what players cost with no game.
 * @param {number} heroes
 * @returns {Load}
 */
export function walkers(heroes) {
  const game = gameFile({ map: field(1024), monsters: 0 });
  return { kind: "walkers", size: heroes, heroes, monsters: 0, rooms: 1, game, style: "wander" };
}

/**
 * @param {(typeof MAPS)[number]} map
 * @param {string} folder
 * @param {number} heroes
 * @returns {Load}
 */
export function packs(map, folder, heroes) {
  const load = reference(heroes);
  const game = gameFile({
    map: `file = ${JSON.stringify(join(folder, `${map}.map`))}`,
    monsters: load.monsters,
    grunt: ['tactic = "pincer"'],
    // Bots kill monsters, and the load must not thin out.
    spawn: ["respawn = 1"],
  });
  return { ...load, kind: map, game, style: "fight" };
}

/**
 * The field is no wider than a view, so however they wander, each hero sees all the others.
 * @param {number} heroes
 * @returns {Load}
 */
export function spot(heroes) {
  const game = gameFile({ map: field(16), monsters: 0 });
  return { kind: "spot", size: heroes, heroes, monsters: 0, rooms: 1, game, style: "wander" };
}

/**
 * @param {number} monsters
 * @returns {Load}
 */
export function horde(monsters) {
  return {
    kind: "horde",
    size: monsters,
    heroes: 1,
    monsters,
    rooms: 1,
    game: gameFile({ map: field(80), monsters, hero: ["at = [40, 40]"], grunt: ["hearing = 120"] }),
    style: "wander",
    // For the horde to close in.
    extraWarmUps: 1,
  };
}

/** @param {number} side */
function field(side) {
  return `size = [${side}, ${side}]`;
}

/**
 * The reference world, with any changes.
 * @param {{ map: string, monsters: number, seats?: number }
 *   & Partial<Record<"hero" | "grunt" | "spawn", string[]>>} changes
 */
function gameFile({ map, monsters, seats = 10000, hero = [], grunt = [], spawn = [] }) {
  const tables = [
    ["[rooms]", `max_heroes = ${seats}`],
    ["[maps.main]", map],
    ["[hero]", "health = 1000000", ...hero],
    ["[monsters.grunt]", "wander = 8", ...grunt],
    ["[[spawns]]", 'kind = "grunt"', `count = ${monsters}`, ...spawn],
  ];
  return tables.map((lines) => `${lines.join("\n")}\n`).join("\n");
}
