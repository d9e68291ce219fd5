// What a run measures, and in which order.

import {
  FULL_SIZES,
  KINDS,
  MAPS,
  dungeon,
  horde,
  packs,
  pinnedRooms,
  reference,
  smallRooms,
  spot,
  walkers,
  withFog,
  withHooks,
  withTerrain,
} from "./loads.js";
import { scaled } from "./plan.js";

/** @import { Bench } from "./bench.js" */
/**
 * @typedef {"peer" | "large" | "hooks" | "terrain" | "fog" | "floor" | "largest"
 *   | "dungeon" | "peer-rooms" | "rooms" | "maps" | "spot" | "horde" | "world" | "soak"} Part
 */

/** @type {Record<Part, { about: string, run(bench: Bench): Promise<unknown> }>} */
export const PARTS = {
  peer: {
    about: "CPU and bytes of both servers at 250 heroes",
    async run(bench) {
      await bench.trial(bench.pincer, reference(bench.plan.peerHeroes));
      await bench.trial(bench.colyseus, reference(bench.plan.peerHeroes));
    },
  },
  large: {
    about: "Pincer's bytes, memory and sockets at 1,000 heroes",
    run: (bench) => bench.trial(bench.pincer, reference(bench.plan.largeHeroes)),
  },
  hooks: {
    about: "The same with a script on every hit and death; compared with `large`",
    run: (bench) => bench.trial(bench.pincer, withHooks(bench.plan.largeHeroes)),
  },
  terrain: {
    about: "The same with a fifth of the map mud and water; compared with `large`",
    run: (bench) => bench.trial(bench.pincer, withTerrain(bench.plan.largeHeroes)),
  },
  fog: {
    about: "The same with fog and two teams; compared with `large`",
    run: (bench) => bench.trial(bench.pincer, withFog(bench.plan.largeHeroes)),
  },
  floor: {
    about: "Bare sockets for 1,000 clients",
    run: (bench) => bench.floor(),
  },
  largest: {
    about: "The most heroes that each server holds",
    async run(bench) {
      await bench.search(bench.pincer, bench.plan.largeHeroes);
      await bench.search(bench.colyseus, bench.plan.peerHeroes);
      bench.findings.searched = true;
    },
  },
  dungeon: {
    about: "600 bots in the dungeon of 0.1.0 in rooms of four, and 600 in an empty field",
    async run(bench) {
      const load = dungeon(scaled(bench.plan, FULL_SIZES.dungeonRooms));
      await bench.trial(bench.pincer, load);
      await bench.trial(bench.pincer, walkers(load.heroes));
    },
  },
  "peer-rooms": {
    about: "CPU and memory of both servers with 50 rooms of 4 heroes and 100 monsters",
    async run(bench) {
      const load = pinnedRooms(scaled(bench.plan, FULL_SIZES.pinnedRooms));
      await bench.trial(bench.pincer, load);
      await bench.trial(bench.colyseus, load);
    },
  },
  rooms: {
    about: "Up to 300 rooms of 4 heroes and 100 monsters",
    run: (bench) => bench.grow(smallRooms, FULL_SIZES.rooms),
  },
  maps: {
    about: "Packs and fighting bots on two real maps; needs --maps",
    async run(bench) {
      const folder = bench.maps;
      for (const map of MAPS) {
        if (folder) await bench.grow((heroes) => packs(map, folder, heroes), FULL_SIZES.map);
        else bench.findings.leftOut.push(`${KINDS[map].title}: no --maps folder was given`);
      }
    },
  },
  spot: {
    about: "Up to 300 heroes in one spot",
    run: (bench) => bench.grow(spot, FULL_SIZES.spot),
  },
  horde: {
    about: "Up to 5,000 monsters on one hero",
    run: (bench) => bench.grow(horde, FULL_SIZES.horde),
  },
  world: {
    about: "One world of 50,000 hunting monsters, on one core and on two; needs --maps",
    run: (bench) => bench.world(scaled(bench.plan, FULL_SIZES.world)),
  },
  soak: {
    about: "Pincer's memory at 1,000 heroes for ten minutes; off by default",
    run: (bench) => bench.soak(),
  },
};

const ALL_PARTS = Object.keys(PARTS).filter(isPart);
export const DEFAULT_PARTS = ALL_PARTS.filter((part) => part !== "soak");

/**
 * @param {string} name
 * @returns {name is Part}
 */
export function isPart(name) {
  return Object.hasOwn(PARTS, name);
}

/** @param {Set<Part>} parts */
export function needsColyseus(parts) {
  return parts.has("peer") || parts.has("peer-rooms") || parts.has("largest");
}

/**
 * @param {Bench} bench
 * @param {Set<Part>} parts
 */
export async function runParts(bench, parts) {
  for (const part of ALL_PARTS) {
    if (parts.has(part)) await PARTS[part].run(bench);
    else bench.findings.leftOut.push(`The part "${part}": not chosen`);
  }
  return bench.findings;
}
