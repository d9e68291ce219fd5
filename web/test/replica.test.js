import assert from "node:assert/strict";
import { test } from "node:test";
import { PincerError } from "../src/sdk/index.js";
import { Replica } from "../src/sdk/replica.js";
import { delta, record, seeded, snapshot, varints, welcome, whole } from "./support/fixtures.js";

/** A grunt at (1, 2) of its cell, with 30 health, that steps 4 dots to the right. */
const grunt = (id) => record(1, [id, 32, 64, ...varints(0b10_0001_0001, 8, 30, 1)]);
/** A bolt from (1, 1) that flies a tile a tick to the right. */
const bolt = (age, ticks) => record(4, varints(9, 1, 1, age, ticks, 8192, 8192, 8192, 0));

function replicaOf(...blocks) {
  const replica = new Replica(welcome());
  replica.apply(snapshot(1, blocks));
  return replica;
}

test("each of the four moves does its part, in order of id", () => {
  const replica = replicaOf(whole(grunt(8), grunt(7), grunt(6), grunt(5), grunt(9)));
  const moves = delta([0b11_10_01_00, 0b11], [0x4a], [0x88, 16], varints(1 << 4, 12), [0]);
  const { entities } = replica.apply(snapshot(2, [moves]));
  assert.deepEqual(
    entities.map(({ id, x, y, facing, health }) => [id, x, y, facing, health]),
    [
      [5, 1.125, 2, 0, 30],
      [6, 1, 2.0625, 0, 30],
      [7, 1.125, 2, 90, 30],
      [8, 1.125, 2, 0, 12],
    ],
  );
});

test("cells that leave the view are forgotten", () => {
  const replica = replicaOf(whole(grunt(5)), whole(grunt(6)));
  const { entities } = replica.apply(snapshot(2, [delta(), whole()], { column: 1 }));
  assert.deepEqual(
    entities.map(({ id, x }) => [id, x]),
    [[6, 9.125]],
  );
});

test("what a later release adds is skipped", () => {
  const newcomer = record(1, [5, 0, 0, ...varints((1 << 3) | (1 << 20), 99, 1234)]);
  const longerDeath = record(20, [32, 32, 1, 5, 0xff, 0xff]);
  const block = whole(record(77, [1, 2, 3]), newcomer, longerDeath);
  const view = new Replica(welcome()).apply(snapshot(1, [block], { tail: record(50, [9]) }));
  assert.deepEqual(
    view.entities.map(({ id, state }) => [id, state]),
    [[5, "unknown"]],
  );
  assert.deepEqual(view.events, [{ type: "death", x: 1, y: 1, by: 1, target: 5 }]);
});

test("a bolt flies on by itself until its time is up", () => {
  const replica = replicaOf(whole(bolt(0, 3)));
  const places = [2, 3, 4].map((tick) => replica.apply(snapshot(tick, [delta()])).bolts[0]?.x);
  assert.deepEqual(places, [2, 3, undefined]);
});

test("a bolt is forgotten at its end, outside the view, and when a whole cell lacks it", () => {
  const after = (age, block) => replicaOf(whole(bolt(age, 20))).apply(snapshot(2, [block])).bolts;
  assert.equal(after(0, delta()).length, 1);
  assert.equal(after(0, whole(bolt(1, 20))).length, 1);
  assert.deepEqual(after(0, delta(record(21, [40, 32, 9]))), []);
  assert.deepEqual(after(6, delta()), []);
  assert.deepEqual(after(0, whole()), []);
});

test("a checksum that differs is a desync", () => {
  const frame = snapshot(2, [delta()], { tail: record(2, [0, 0, 0, 0]) });
  assert.equal(replicaOf(whole()).apply(frame).tick, 2);
  assert.throws(() => replicaOf(whole(grunt(5))).apply(frame), { code: "desync" });
});

test("a damaged frame decodes or gives a typed error", () => {
  const random = seeded(1);
  const intact = snapshot(2, [delta([1, 0x99], bolt(0, 5)), whole(grunt(6), record(3, [9, 1]))]);
  let refused = 0;
  for (let round = 0; round < 3000; round++) {
    const frame = intact.slice(0, round % 2 ? undefined : 1 + random() * intact.length);
    frame[Math.floor(random() * frame.length)] = random() * 256;
    try {
      replicaOf(whole(grunt(5)), whole()).apply(frame);
    } catch (error) {
      assert.ok(error instanceof PincerError, error.stack);
      refused++;
    }
  }
  assert.ok(refused > 1000, `only ${refused} were refused`);
});
