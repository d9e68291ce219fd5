import assert from "node:assert/strict";
import { test } from "node:test";

import { FULL } from "../src/plan.js";
import { judge } from "../src/targets.js";
import { parseWorld } from "../src/world.js";
import { findings, trial } from "./support.js";

const SLOW = { faults: ["slow"] };

function verdictOf(name, trials, more, plan = FULL) {
  return judge(findings(trials, more), plan).find(({ target }) => target.startsWith(name));
}

test("what was not run is not measured", () => {
  const verdicts = new Set(judge(findings([]), FULL).map(({ verdict }) => verdict));
  assert.deepEqual([...verdicts], ["not measured"]);
});

test("a ratio counts only when both sides held", () => {
  const cpu = (ours, theirs, plan) =>
    verdictOf("CPU", [trial("Pincer", 250, ours), trial("Colyseus", 250, theirs)], {}, plan)
      .verdict;
  assert.equal(cpu({ serverCores: 0.16 }), "met");
  assert.equal(cpu({ serverCores: 0.17 }), "missed");
  assert.equal(cpu({ serverCores: 0.1, ...SLOW }), "missed");
  assert.equal(cpu({ serverCores: 0.1 }, SLOW), "not judged");
  assert.equal(cpu({ serverCores: 0.1 }, {}, { ...FULL, smoke: true }), "not judged");
});

test("bytes count both ways, and sockets are set against the floor", () => {
  const large = [trial("Pincer", 1000, { bytesDownPerSecond: 7500 })];
  assert.equal(verdictOf("Bytes per client at H = 1,000", large).verdict, "missed");
  assert.equal(verdictOf("Socket", large, { floor: { socketMicros: 10 } }).ratio, 1.5);
  assert.equal(verdictOf("Socket", large, { floor: { socketMicros: 7 } }).verdict, "missed");
  assert.equal(verdictOf("Peak memory", large).ratio, 0.5);
});

test("socket cost is not judged on a busy machine", () => {
  const large = [trial("Pincer", 1000, { otherCores: 0.5 })];
  assert.equal(verdictOf("Socket", large, { floor: { socketMicros: 10 } }).verdict, "not judged");
});

test("a load too heavy to measure is missed", () => {
  const rooms = { ...trial("Pincer", 300, { kind: "rooms", ...SLOW }), figures: null };
  assert.equal(verdictOf("300 small rooms", [rooms]).verdict, "missed");
});

test("the largest size is judged only against the peer's own limit", () => {
  const largest = (ours, ...theirs) =>
    verdictOf("Largest", [trial("Pincer", ours), trial("Colyseus", 300), ...theirs], {
      searched: true,
    }).verdict;
  const limit = trial("Colyseus", 320, SLOW);
  assert.equal(largest(2700, limit), "met");
  assert.equal(largest(2690, limit), "missed");
  assert.equal(largest(2700), "not judged");
  assert.equal(largest(2700, { ...limit, botLimit: "busy" }), "not judged");
  const bothBusy = trial("Colyseus", 320, { ...SLOW, botLimit: "busy", serverCores: 0.99 });
  assert.equal(largest(2700, bothBusy), "met");
});

test("the dungeon is set against the walkers of the same run", () => {
  const run = (serverCores) => [
    trial("Pincer", 600, { kind: "dungeon", serverCores, peakMiB: 121 }),
    trial("Pincer", 600, { kind: "walkers", serverCores: 0.1 }),
  ];
  assert.equal(verdictOf("CPU of the dungeon", run(0.21)).verdict, "met");
  assert.equal(verdictOf("CPU of the dungeon", run(0.23)).verdict, "missed");
  assert.equal(verdictOf("Peak memory of the dungeon", run(0.21)).ratio, 1.1);
});

test("two cores are judged by the mean tick of the large load", () => {
  const table = [
    "| ms | threads | mean |",
    "| 500 on a hero | 1 | 1 |",
    "| 500 on 1000 heroes | 1 | 3.2 |",
    "| 500 on 1000 heroes | 2 | 2 |",
  ];
  assert.equal(verdictOf("One world", [], { world: parseWorld(table, 500) }).ratio, 1.6);
  assert.throws(() => parseWorld(table, 600), /no mean tick/);
});

test("memory is flat if it stops growing in the first tenth", () => {
  const flat = (sizeAt) => {
    const residentMiB = Array.from({ length: 600 }, (_, second) => sizeAt(second));
    return verdictOf("Memory", [], { soak: trial("Pincer", 1000, { residentMiB }) }).verdict;
  };
  assert.equal(
    flat((second) => Math.min(second, 50)),
    "met",
  );
  assert.equal(
    flat((second) => 50 + second / 100),
    "missed",
  );
});
