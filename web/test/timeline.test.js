import assert from "node:assert/strict";
import { test } from "node:test";
import { ServerClock, Timeline } from "../src/sdk/index.js";
import { seeded, welcome } from "./support/fixtures.js";

const walker = (x, rest) => ({ id: 5, x, y: 0, z: 0, facing: 0, state: "chase", ...rest });

function playback() {
  const clock = new ServerClock(20);
  const timeline = new Timeline(welcome(), clock);
  const receive = (tick, contents, now = tick * 50) => {
    clock.observe(tick, now);
    timeline.push({ tick, entities: [], events: [], bolts: [], doors: [], own: null, ...contents });
  };
  return { timeline, receive };
}

/** The frame halfway between two snapshots. */
function halfway(first, second) {
  const { timeline, receive } = playback();
  receive(0, first);
  receive(1, second);
  const frame = timeline.sample(110);
  assert.equal(frame.tick, 0.5);
  return frame;
}

test("positions are mixed, and facing takes the short way round", () => {
  const { entities } = halfway(
    { entities: [walker(1, { facing: 350 })] },
    { entities: [walker(2, { facing: 30, z: 1 })] },
  );
  assert.deepEqual(entities.get(5), walker(1.5, { facing: 10, z: 0.5 }));
});

test("a respawn does not slide across the map", () => {
  const { entities } = halfway(
    { entities: [walker(1, { state: "dead" })] },
    { entities: [walker(40)] },
  );
  assert.equal(entities.get(5).x, 1);
});

test("the own hero is where the server has it exactly", () => {
  const at = (x) => ({ entities: [walker(1, { id: 1 })], own: { x, y: 0 } });
  assert.equal(halfway(at(1), at(1.03125)).entities.get(1).x, 1.015625);
});

test("a bolt stops short at the wall that ends it", () => {
  const bolts = [8, 9].map((id) => ({ id, x: 0, y: 0, velocity: [40, 0] }));
  const frame = halfway({ bolts }, { events: [{ type: "bolt_end", bolt: 9, x: 0.5, y: 0 }] });
  assert.deepEqual(
    frame.bolts.map(({ x }) => x),
    [1, 0.25],
  );
});

test("under jitter, motion stays even and each event is shown once", () => {
  const { timeline, receive } = playback();
  const random = seeded(3);
  const shown = [];
  let [tick, arrival, x] = [0, 0, 0];
  for (let now = 0; now < 10_000; now += 10) {
    for (; arrival <= now; arrival = ++tick * 50 + random() * 30) {
      receive(tick, { entities: [walker(tick)], events: [{ tick }] }, arrival);
    }
    const frame = timeline.sample(now);
    const step = frame.entities.get(5).x - x;
    x += step;
    if (now > 500) assert.ok(step > 0.15 && step < 0.35, `a step of ${step} at ${now}`);
    shown.push(...frame.events.map((event) => event.tick));
  }
  assert.deepEqual(
    shown,
    Array.from({ length: Math.floor(x) + 1 }, (_, index) => index),
  );
});

test("a hidden tab comes back to the present, with no backlog of events", () => {
  const { timeline, receive } = playback();
  for (let tick = 0; tick <= 3600; tick++) receive(tick, { events: [{ tick }] });
  const frame = timeline.sample(3600 * 50);
  assert.ok(frame.tick > 3598 && frame.events.length < 25);
});

test("when the room loses time, the picture waits and then moves smoothly again", () => {
  const { timeline, receive } = playback();
  for (let tick = 0; tick <= 10; tick++) receive(tick, {});
  assert.equal(timeline.sample(2000).tick, 10);
  for (let tick = 11; tick <= 20; tick++) receive(tick, {}, 2000 + tick * 50);
  assert.equal(timeline.sample(3010).tick, 18.5);
});
