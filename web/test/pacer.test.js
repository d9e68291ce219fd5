import assert from "node:assert/strict";
import { test } from "node:test";
import { sendEachTick } from "../src/sdk/index.js";
import { joined } from "./support/fake-server.js";
import { snapshot, whole } from "./support/fixtures.js";

/** A room at 20 ticks a second, and the times at which inputs reached it. */
async function paced(t) {
  const { server, connection } = await joined(t);
  const times = [];
  sendEachTick(connection, () => times.push(Date.now()) && { move: [1, 0] });
  const run = (milliseconds, { acking = true } = {}) => {
    for (let step = 0; step < milliseconds; step++) {
      t.mock.timers.tick(1);
      const ack = acking ? server.received.length : 0;
      if (Date.now() % 50 === 0) server.sendBytes(snapshot(Date.now() / 50, [whole()], { ack }));
    }
  };
  /** Time passes, and timers only fire at its end. */
  const freeze = (milliseconds) => t.mock.timers.tick(milliseconds);
  run(1000, { acking: false });
  times.length = 0;
  return { connection, times, run, freeze };
}

test("one input goes out midway between each two snapshots", async (t) => {
  const { times, run } = await paced(t);
  run(5000);
  assert.equal(times.length, 100);
  for (const time of times) assert.ok(Math.abs((time % 50) - 25) <= 1, `sent at ${time}`);
});

test("a slow frame is made up", async (t) => {
  const { times, run, freeze } = await paced(t);
  freeze(200);
  run(800);
  assert.equal(times.length, 20);
});

test("a sleep is not made up", async (t) => {
  const { times, freeze } = await paced(t);
  freeze(5000);
  assert.equal(times.length, 1);
});

test("a stalled link builds no backlog, and play resumes after it", async (t) => {
  const { connection, times, run } = await paced(t);
  run(8000, { acking: false });
  assert.equal(connection.unacknowledged, 30);
  times.length = 0;
  run(1050);
  assert.equal(times.length, 20);
});

test("it stops with the connection", async (t) => {
  const { connection, times, run } = await paced(t);
  connection.close();
  run(1000);
  assert.deepEqual(times, []);
});
