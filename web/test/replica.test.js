import assert from "node:assert/strict";
import { test } from "node:test";
import { Replica } from "../src/sdk/internal/wire/replica.js";
import { moves, nothing, record, snapshot, varints, welcome, whole } from "./support/fixtures.js";

/** A grunt at (1, 2) of its cell, with 30 health, that steps 4 dots to the right. */
const grunt = (id) => record(1, [id, 32, 64, ...varints(0b101_0001, 8, 30, 1)]);
/** A bolt from (1, 1) that flies a tile a tick to the right. */
const bolt = (age, ticks) => record(4, varints(9, 1, 1, age, ticks, 8192, 8192, 8192, 0));

function replicaOf(...blocks) {
  const replica = new Replica(welcome());
  replica.apply(snapshot(1, blocks));
  return replica;
}

test("each code of a move does its part, in order of id", () => {
  const replica = replicaOf(whole(...[12, 8, 7, 6, 5, 9, 10, 11].map(grunt)));
  // Codes: 9 2, 10 13 4 10, 11 0 12 (a list) 4, 14, then a run of 4.
  const block = moves([0x29, 0xda, 0xa4, 0x0b, 0x4c, ...varints(1 << 4, 12), 0xfe, 0x01]);
  const { entities } = replica.apply(snapshot(2, [block]));
  assert.deepEqual(
    entities
      .toSorted((a, b) => a.id - b.id)
      .map(({ id, x, y, facing, health }) => [id, x * 32, y * 32, facing, health]),
    [
      [5, 37, 63, 354.375, 30],
      [6, 32, 66, 5.625, 30],
      [7, 36, 64, 315, 12],
      ...[9, 10, 11, 12].map((id) => [id, 36, 64, 0, 30]),
    ],
  );
});

test("a step out of a cell is refused", () => {
  const leap = snapshot(2, [moves([0x4c, ...varints(1, 2 * 224)])]);
  assert.throws(() => replicaOf(whole(grunt(5))).apply(leap), { code: "bad_frame" });
});

test("the own hero walks a stride for each ack, until a record says otherwise", () => {
  const replica = replicaOf(whole());
  const own = (tick, ack, tail) => replica.apply(snapshot(tick, [nothing()], { ack, tail })).own;
  const hero = (x, y) => ({
    at: { x: x * 4096, y: y * 4096 },
    step: 1024,
    boundFor: null,
    rush: null,
    readyAt: Array(32).fill(0),
    mana: { amount: 0, since: 0, max: 0, regen: 0 },
    stunEnds: 0,
    channelEnds: 0,
    paces: [],
  });
  assert.deepEqual(own(2, 5, record(1, varints(4096, 8192, 1024, 0, 2048, 1023))), hero(1, 2));
  assert.deepEqual(own(3, 5), hero(1, 2));
  assert.deepEqual(own(4, 7), hero(1.5, 1.75));
  assert.deepEqual([own(5, 8, record(1, [])), own(6, 9)], [null, null]);
});

test("a hero may have as many abilities as a field list has bits", () => {
  const tail = [...record(1, varints(0, 0, 0, 0, 0, 0)), ...record(4, varints(2 ** 31, 77))];
  assert.equal(replicaOf(whole()).apply(snapshot(2, [nothing()], { tail })).own.readyAt[31], 77);
});

test("cells that leave the view are forgotten", () => {
  const replica = replicaOf(whole(grunt(5)), whole(grunt(6)));
  const { entities } = replica.apply(snapshot(2, [nothing(), whole()], { column: 1 }));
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
  const places = [2, 3, 4].map((tick) => replica.apply(snapshot(tick, [nothing()])).bolts[0]?.x);
  assert.deepEqual(places, [2, 3, undefined]);
});

test("a bolt is forgotten at its end, outside the view, and when a whole cell lacks it", () => {
  const after = (age, block) => replicaOf(whole(bolt(age, 20))).apply(snapshot(2, [block])).bolts;
  assert.equal(after(0, nothing()).length, 1);
  assert.equal(after(0, whole(bolt(1, 20))).length, 1);
  assert.deepEqual(after(0, moves([], record(21, [40, 32, 9]))), []);
  assert.deepEqual(after(6, nothing()), []);
  assert.deepEqual(after(0, whole()), []);
});

test("a bolt that should have entered a cell, and was not sent, has been stopped", () => {
  // The view moves on from the cell in which it ended, so its end is not heard of.
  const after = (block) =>
    replicaOf(whole(bolt(6, 20)), whole()).apply(snapshot(2, [block], { column: 1 })).bolts;
  assert.equal(after(moves([], bolt(7, 20))).length, 1);
  assert.deepEqual(after(nothing()), []);
});

test("a checksum that differs is a desync", () => {
  const frame = snapshot(2, [nothing()], { tail: record(2, [0, 0, 0, 0]) });
  assert.equal(replicaOf(whole()).apply(frame).tick, 2);
  assert.throws(() => replicaOf(whole(grunt(5))).apply(frame), { code: "desync" });
});
