// Times one world with no networking, on one core and on two.

import { Child } from "./child.js";

/** @import { Cores } from "./machine.js" */
/** @typedef {{ monsters: number, oneCoreMs: number, twoCoresMs: number }} WorldTimes */

/** The most that it is expected to take. */
export const WORLD_SECONDS = 75;

/**
 * @param {string} binary the example `load`, which plays the world both ways by turns
 * @param {string} map
 * @param {number} monsters
 * @param {Cores} cores
 */
export async function measureWorld(binary, map, monsters, { server, bots }) {
  const command = [binary, map, `${monsters}`, "--threads", "2"];
  return parseWorld(await new Child(command, { cores: [server, bots] }).output(), monsters);
}

/**
 * @param {string[]} lines which begin with a Markdown table
 * @param {number} monsters
 * @returns {WorldTimes}
 */
export function parseWorld(lines, monsters) {
  const [head = [], ...rows] = lines.map((line) => line.split("|").map((cell) => cell.trim()));
  const ours = rows.filter(([, load = ""]) => new RegExp(`^${monsters} on \\d`).test(load));
  /** @param {string} threads */
  const meanOn = (threads) => {
    const row = ours.find((cells) => cells[head.indexOf("threads")] === threads);
    const mean = Number(row?.[head.indexOf("mean")]);
    if (mean > 0) return mean;
    throw new Error(`load printed no mean tick for ${monsters} monsters on ${threads} threads`);
  };
  return { monsters, oneCoreMs: meanOn("1"), twoCoresMs: meanOn("2") };
}
