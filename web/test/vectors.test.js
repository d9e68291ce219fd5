// JavaScript must read and walk as Rust does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeInput } from "../src/sdk/internal/wire/codec.js";
import { gaitOf } from "../src/sdk/internal/prediction/forecast.js";
import { carry, walk } from "../src/sdk/internal/prediction/movement.js";
import { Replica } from "../src/sdk/internal/wire/replica.js";
import { Ground } from "../src/sdk/internal/ground/ground.js";
import { Plane } from "../src/sdk/internal/ground/plane.js";
import { movement, snapshots as vectors } from "./support/vectors.js";

const abilities = vectors.abilities.map((name) => ({ name }));
// What an entity takes from its kind, where the JSON form leaves it out.
const OF_KIND = { team: "usual", max_health: 77, radius: 0.5, look: {}, fields: {} };
const kinds = vectors.kinds.map((kind) => ({ ...kind, team: "usual", health: 77, radius: 0.5 }));

const effects = vectors.effects.map((name) => ({ name }));
const replicaOf = (map) =>
  new Replica({ tick_rate: vectors.tick_rate, kinds, abilities, effects, map });
const byId = (list) => list.toSorted((a, b) => a.id - b.id);
const point = ([x, y]) => ({ x, y });
const pair = ({ x, y }) => [x, y];

/** A snapshot in the vectors' order and names. */
const normalised = ({ entities, bolts, areas, doors, own, ownDetails, ...rest }, abilityCount) => ({
  ...rest,
  entities: byId(entities),
  bolts: byId(bolts),
  areas: byId(areas),
  doors: doors.toSorted((a, b) => a.column - b.column || a.row - b.row),
  own_details: ownDetails,
  own: own && {
    ...own.at,
    step: own.step,
    bound_for: own.boundFor && pair(own.boundFor),
    rush: own.rush && { left: pair(own.rush.left), ticks: own.rush.ticks },
    ready_at: own.readyAt.slice(0, abilityCount),
    mana: own.mana,
    stun_ends: own.stunEnds,
    channel_ends: own.channelEnds,
    paces: own.paces,
  },
});

test("there are vectors of each sort", () => {
  assert.ok(vectors.sessions.length > 0 && vectors.inputs.length > 0 && vectors.bad.length > 0);
});

for (const { name, width, height, frames } of vectors.sessions) {
  test(`the replica follows ${name}`, () => {
    const replica = replicaOf({ width, height });
    for (const { hex, checked, ...expected } of frames) {
      const frame = Buffer.from(hex, "hex");
      const entities = expected.entities.map((entity) => ({ ...OF_KIND, ...entity }));
      const view = normalised(replica.apply(frame), expected.own?.ready_at.length);
      assert.deepEqual(view, { ...expected, entities, patches: [] });
      if (checked) assert.equal(replica.checksum(), frame.readUInt32LE(frame.length - 4));
    }
  });
}

test("inputs are encoded as Rust encodes them", () => {
  for (const { input, hex } of vectors.inputs) {
    assert.equal(Buffer.from(encodeInput(input.seq, input, abilities)).toString("hex"), hex);
  }
});

test("frames that Rust refuses are refused", () => {
  for (const { cause, hex } of vectors.bad) {
    const apply = () => replicaOf({ width: 16, height: 8 }).apply(Buffer.from(hex, "hex"));
    assert.throws(apply, { code: cause.includes("checksum") ? "desync" : "bad_frame" }, cause);
  }
});

test("every gait walks as it does in Rust", () => {
  const gaits = new Set();
  for (const { map, radius, step, from, steps, ...kind } of movement.walks) {
    const [body, gait] = [
      { walls: new Plane(new Ground(movement.maps[map]), radius), radius },
      gaitOf(kind),
    ];
    gaits.add(gait);
    let motion = { at: point(from), boundFor: null };
    for (const [x, y, ...expected] of steps) {
      motion = walk(body, motion, gait, step, { x, y });
      assert.deepEqual([motion.at, motion.boundFor ?? []].flat().flatMap(pair), expected);
    }
  }
  assert.equal(gaits.size, 4);
});

test("a rush goes as it does in Rust", () => {
  assert.ok(movement.rushes.length > 0);
  for (const { map, radius, from, left, ticks, steps } of movement.rushes) {
    const body = { walls: new Plane(new Ground(movement.maps[map]), radius), radius };
    let [at, rush] = [point(from), { left: point(left), ticks }];
    for (const expected of steps) {
      ({ at, rush } = carry(body, at, rush));
      assert.deepEqual([at, rush.left].flatMap(pair), expected);
    }
  }
});
