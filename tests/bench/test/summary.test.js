import assert from "node:assert/strict";
import { test } from "node:test";

import { Meter } from "../colyseus/meter.js";
import { reference } from "../src/loads.js";
import { Metrics } from "../src/metrics.js";
import { summarise } from "../src/summary.js";

const BOTS = {
  connected: 100,
  failed: 0,
  dropped: 0,
  desyncs: 0,
  checksums: 9,
  snapshots_per_second: 20,
  bottleneck: null,
};

/** Ten seconds of 100 clients, after a slow start that must not count. */
function outcome({ slowTicks = 0, bots = {}, botCpu = 1 } = {}) {
  const meter = new Meter();
  meter.rooms++;
  meter.sockets.push({ bytesWritten: 5e6, bytesRead: 7e3 });
  for (let tick = 0; tick < 50; tick++) meter.countTick(0.5, 0);
  const first = {
    at: 5,
    serverCpu: 30,
    botCpu: 0,
    idle: 0,
    metrics: Metrics.parse(meter.render()),
  };
  for (let tick = 0; tick < 200; tick++) meter.countTick(tick < slowTicks ? 0.05 : 0.003, 0.004);
  meter.snapshots += 200 * 100;
  meter.sockets.push({ bytesWritten: 4e6, bytesRead: 2e5 });
  const last = { at: 15, serverCpu: 32, botCpu, idle: 14, metrics: Metrics.parse(meter.render()) };
  return summarise(reference(100), { first, last, resident: [], peak: 9 }, { ...BOTS, ...bots });
}

function near(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);
}

test("figures cover the window alone", () => {
  const { faults, botLimit, figures } = outcome();
  assert.deepEqual([faults, botLimit], [[], null]);
  near(figures.serverCores, 0.2);
  near(figures.otherCores, 0.3);
  near(figures.bytesDownPerSecond, 4000);
  near(figures.bytesUpPerSecond, 200);
  near(figures.tickMs.mean, 7);
  near(figures.tickMs.p50, 7.5);
  near(figures.phaseMs.encode, 4);
  near(figures.socketMicros, 30);
});

test("one tick in a hundred may be slow, and no more", () => {
  assert.deepEqual(outcome({ slowTicks: 2 }).faults, []);
  assert.deepEqual(outcome({ slowTicks: 3 }).faults, ["p99 tick over 50 ms"]);
});

test("each thing that the bots can see wrong is a fault", () => {
  const faults = (bots) => outcome({ bots }).faults;
  assert.deepEqual(faults({ snapshots_per_second: 19.8 }), []);
  assert.deepEqual(faults({ snapshots_per_second: 19.79 }), ["19.79 snapshots a second"]);
  assert.deepEqual(faults({ connected: 99 }), ["1 did not join"]);
  assert.deepEqual(faults({ dropped: 2, desyncs: 3 }), ["2 dropped", "3 desyncs"]);
  assert.deepEqual(faults({ checksums: 0 }), ["no checksum was checked"]);
});

test("busy or late bots are named as a limit", () => {
  assert.match(outcome({ botCpu: 9.5 }).botLimit, /95%/);
  assert.equal(outcome({ bots: { bottleneck: "late" } }).botLimit, "late");
});

test("a missing metric is an error, and an empty histogram has no quantile", () => {
  const metrics = Metrics.parse(`# HELP x_a_total A.\n${new Meter().render()}# EOF\n`);
  assert.throws(() => metrics.get("a_total"), /no a_total/);
  assert.equal(metrics.quantile("tick_seconds", 0.5), null);
});
