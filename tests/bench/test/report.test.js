import assert from "node:assert/strict";
import { test } from "node:test";

import { FULL } from "../src/plan.js";
import { axisTicks } from "../src/report/chart.js";
import { markdown } from "../src/report/markdown.js";
import { plot } from "../src/report/plot.js";
import { judge } from "../src/targets.js";
import { findings, trial } from "./support.js";

function results(trials, more) {
  const found = findings(trials, more);
  const circumstances = { machine: "A box", startedAt: "noon", seconds: 60, plan: FULL };
  return { ...found, ...circumstances, targets: judge(found, FULL) };
}

test("a trial with no figures is in the table and not in the plot", () => {
  const lost = { ...trial("Pincer", 1000, { faults: ["only 3 joined"] }), figures: null };
  const run = results([trial("Pincer", 250), lost]);
  assert.match(markdown(run), /1,000 heroes \| Pincer \| no: only 3 joined \| – /);
  assert.doesNotMatch(markdown(run) + plot(run), /NaN|undefined|null|Infinity/);
  assert.doesNotMatch(plot(run), /1,000/);
});

test("the report owns up to what weakens it", () => {
  assert.doesNotMatch(markdown(results([trial("Pincer", 250)])), /not quiet|Failures|Left out/);
  const more = { leftOut: ["maps"], failures: ["a\n<b> | c"] };
  const text = markdown(results([trial("Pincer", 250, { otherCores: 0.7 })], more));
  assert.match(text, /not quiet.*0\.7/);
  assert.ok(text.includes("## Left out\n\n- maps") && text.includes("- a \\<b> \\| c"));
});

test("axes have round ticks that cover the data", () => {
  assert.deepEqual(axisTicks(1730), [0, 500, 1000, 1500, 2000]);
  assert.deepEqual(axisTicks(0.33), [0, 0.1, 0.2, 0.3, 0.4]);
  assert.deepEqual(axisTicks(0), [0, 1]);
});
