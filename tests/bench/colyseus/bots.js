// node bots.js URL BOTS WARM_UP SECONDS: wandering bots. They count for SECONDS after the warm-up,
// and print the figures that the harness takes from `pincer-bot --json`.

import { setTimeout as sleep } from "node:timers/promises";

import { joinCounting, joinDecoding } from "./clients.js";
import { INPUT_SCALE, TICK_RATE } from "./rules.js";

/** @import { Mover } from "./clients.js" */

const PERIOD_MS = 1000 / TICK_RATE;

const server = new URL(process.argv[2] ?? "");
const [bots = 1, warmUp = 0, seconds = 1] = process.argv.slice(3).map(Number);

const tally = { snapshots: 0, dropped: 0, audits: 0, desyncs: 0 };
const inputs = { sent: 0, late: 0 };
const witness = await joinDecoding(server, tally);
/** @type {Mover[]} */
const movers = [witness];
while (movers.length < bots) movers.push(await joinCounting(server, tally));

for (const mover of movers) void wander(mover);
// The server is busy as it starts. The harness times the warm-up from its first answer too.
await fetch(new URL("/metrics", server));
await sleep(warmUp * 1000);
const before = { at: performance.now(), snapshots: tally.snapshots };
inputs.sent = inputs.late = 0;
setInterval(witness.audit, 500);
await sleep(seconds * 1000);

const elapsed = (performance.now() - before.at) / 1000;
const report = {
  connected: movers.length,
  failed: 0,
  dropped: tally.dropped,
  desyncs: tally.desyncs,
  checksums: tally.audits,
  bottleneck: inputs.late > inputs.sent / 100 ? "it sent over 1 input in 100 late" : null,
  snapshots_per_second: (tally.snapshots - before.snapshots) / elapsed / bots,
};
process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit());

/**
 * Sends one input a tick, out of step with the other bots, and turns about once a second.
 * @param {Mover} mover
 */
async function wander(mover) {
  let angle = Math.random() * 2 * Math.PI;
  for (let due = performance.now() + Math.random() * PERIOD_MS; ; due += PERIOD_MS) {
    await sleep(Math.max(due - performance.now(), 0));
    inputs.sent++;
    if (performance.now() - due > PERIOD_MS / 2) inputs.late++;
    if (Math.random() < 1 / TICK_RATE) angle = Math.random() * 2 * Math.PI;
    mover.move(Math.cos(angle) * INPUT_SCALE, Math.sin(angle) * INPUT_SCALE);
  }
}
