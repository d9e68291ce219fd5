import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { MAPS } from "./loads.js";
import { DEFAULT_PARTS, PARTS, isPart } from "./parts.js";
import { FULL, SMOKE } from "./plan.js";

export const USAGE = `Usage: node tests/bench/run.js [options]

  --maps DIR     The folder that holds ${MAPS.map((map) => `${map}.map`).join(" and ")}
  --only A,B     Run only these parts
  --soak         Add the part "soak", which takes ten minutes more
  --smoke        Try every part at tiny sizes, in about a minute
  --cores S,B    The server's core and the bots' [default: the first two]
  --out DIR      Where the results go [default: tests/bench/results]

Parts:
${Object.entries(PARTS)
  .map(([name, { about }]) => `  ${name.padEnd(15)}${about}`)
  .join("\n")}`;

export class UsageError extends Error {}

/** @typedef {ReturnType<typeof parseOptions>} Options */

/** @param {string[]} args */
export function parseOptions(args) {
  const flags = parseFlags(args);
  const parts = new Set(flags.only?.split(",").map(parsePart) ?? DEFAULT_PARTS);
  if (flags.soak) parts.add("soak");
  return {
    help: flags.help ?? false,
    plan: flags.smoke ? SMOKE : FULL,
    parts,
    maps: flags.maps === undefined ? undefined : checkMaps(resolve(flags.maps)),
    cores: flags.cores === undefined ? undefined : parseCores(flags.cores),
    out: resolve(flags.out ?? fileURLToPath(new URL("../results", import.meta.url))),
  };
}

/** @param {string[]} args */
function parseFlags(args) {
  const text = /** @type {const} */ ({ type: "string" });
  const flag = /** @type {const} */ ({ type: "boolean" });
  const help = { ...flag, short: "h" };
  const options = { maps: text, only: text, cores: text, out: text, soak: flag, smoke: flag, help };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new UsageError(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
  }
}

/** @param {string} name */
function parsePart(name) {
  if (isPart(name)) return name;
  throw new UsageError(`unknown part "${name}"; the parts are ${Object.keys(PARTS).join(", ")}`);
}

/** @param {string} folder */
function checkMaps(folder) {
  const missing = MAPS.find((map) => !existsSync(join(folder, `${map}.map`)));
  if (missing) throw new UsageError(`--maps: there is no ${missing}.map in ${folder}`);
  return folder;
}

/** @param {string} text */
function parseCores(text) {
  const [, server, bots] = (/^(\d+),(\d+)$/.exec(text) ?? []).map(Number);
  if (server === undefined || bots === undefined || server === bots) {
    throw new UsageError(`--cores takes two different cores, such as 0,2, not "${text}"`);
  }
  return { server, bots };
}
