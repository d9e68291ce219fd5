// Frames that the Rust encoder wrote, and what they must decode to.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { encodeInput } from "../src/sdk/codec.js";
import { Replica } from "../src/sdk/replica.js";

const vectors = JSON.parse(readFileSync(new URL("vectors/snapshots.json", import.meta.url)));
const [kinds, abilities] = [vectors.kinds, vectors.abilities].map((names) =>
  names.map((name) => ({ name })),
);

const replicaOf = (map) => new Replica({ tick_rate: vectors.tick_rate, kinds, abilities, map });
const byId = (list) => list.toSorted((a, b) => a.id - b.id);
const units = (tiles) => tiles * 4096;

/** A snapshot in the vectors' order and units. */
const normalised = ({ entities, bolts, doors, own, ...rest }) => ({
  ...rest,
  entities: byId(entities),
  bolts: byId(bolts),
  doors: doors.toSorted((a, b) => a.column - b.column || a.row - b.row),
  own: own && {
    x: units(own.x),
    y: units(own.y),
    step: units(own.step),
    bound_for: own.boundFor?.map(units) ?? null,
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
      assert.deepEqual(normalised(replica.apply(frame)), expected);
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
