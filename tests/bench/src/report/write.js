import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { markdown } from "./markdown.js";
import { plot } from "./plot.js";

/**
 * @typedef {object} Circumstances
 * @property {string} startedAt
 * @property {number} seconds
 * @property {import("../plan.js").Plan} plan
 * @property {string} machine
 * @property {string | undefined} colyseus
 * @property {import("../targets.js").Verdict[]} targets
 */
/** @typedef {Circumstances & import("../bench.js").Findings} Results */

/**
 * Returns the Markdown.
 * @param {Results} results
 * @param {string} folder
 */
export function writeReport(results, folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.json"), `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(join(folder, "results.svg"), plot(results));
  const text = markdown(results);
  writeFileSync(join(folder, "results.md"), text);
  return text;
}
