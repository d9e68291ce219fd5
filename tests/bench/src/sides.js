// The commands that start each server and its bots.

import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @import { Load } from "./loads.js" */
/** @import { Binaries } from "./tools.js" */

/**
 * The server's first line holds its address, and the bots' only line is their JSON report.
 * @typedef {object} Side
 * @property {"Pincer" | "Colyseus"} name
 * @property {(load: Load, folder: string) => string[]} server
 * @property {(load: Load, host: string, warmUp: number, seconds: number) => string[]} bots
 */

/** Wandering needs no decoding, so a sample is enough to check the stream. */
const DECODING_WANDERERS = 20;

/**
 * @param {Binaries} binaries
 * @returns {Side}
 */
export function pincer(binaries) {
  return {
    name: "Pincer",
    server(load, folder) {
      const game = join(folder, "game.toml");
      if (load.folder) cpSync(load.folder, folder, { recursive: true });
      writeFileSync(game, load.game);
      if (load.script) writeFileSync(join(folder, "main.luau"), load.script);
      return [binaries.server, "serve", game, "--listen", "127.0.0.1:0", "--data", folder];
    },
    bots: (load, host, warmUp, seconds) => [
      binaries.bot,
      `ws://${host}/ws`,
      `--bots=${load.heroes}`,
      `--style=${load.style}`,
      `--decode=${load.style === "fight" ? load.heroes : DECODING_WANDERERS}`,
      `--warmup=${warmUp}`,
      `--duration=${seconds}`,
      "--json",
    ],
  };
}

/**
 * It plays only the loads that have a `field`.
 * @param {string} node
 * @returns {Side}
 */
export function colyseus(node) {
  /** @type {(script: string, ...args: (string | number)[]) => string[]} */
  const command = (script, ...args) => [
    node,
    fileURLToPath(new URL(`../colyseus/${script}`, import.meta.url)),
    ...args.map(String),
  ];
  return {
    name: "Colyseus",
    server: ({ heroes, monsters, rooms, field = NaN }) =>
      command("server.js", heroes / rooms, monsters / rooms, field),
    bots: (load, host, warmUp, seconds) =>
      command("bots.js", `http://${host}`, load.heroes, warmUp, seconds),
  };
}
