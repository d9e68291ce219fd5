import assert from "node:assert/strict";
import { test } from "node:test";
import { Reader, unzigzag, zigzag } from "../src/sdk/internal/wire/bytes.js";
import { encodeInput } from "../src/sdk/internal/wire/codec.js";
import { Ground } from "../src/sdk/internal/ground/ground.js";
import { gameMap } from "../src/sdk/internal/ground/map.js";
import { varints, welcome } from "./support/fixtures.js";

const mapOf = (data) => gameMap(data, new Ground(data));
const reader = (bytes) => new Reader(Uint8Array.from(bytes));
const encode = (seq, input) => [...encodeInput(seq, input, welcome().abilities)];

test("varints cover all 32 bits, and no more", () => {
  assert.deepEqual(varints(300), [0xac, 0x02]);
  for (const value of [0, 127, 128, 65536, 2 ** 31, 2 ** 32 - 1]) {
    assert.equal(reader(varints(value)).varint(), value);
  }
  assert.throws(() => reader([0xff, 0xff, 0xff, 0xff, 0x10]).varint(), { code: "bad_frame" });
  assert.throws(() => reader([0x80]).varint(), { code: "bad_frame" });
});

test("signed numbers alternate", () => {
  const signed = [0, -1, 1, -2, 2 ** 31 - 1, -(2 ** 31)];
  assert.deepEqual(signed.map(zigzag), [0, 1, 2, 3, 2 ** 32 - 2, 2 ** 32 - 1]);
  assert.deepEqual(signed.map(zigzag).map(unzigzag), signed);
});

test("an input holds the fields that are set, in the order of their bits", () => {
  assert.deepEqual(encode(1, { move: [1, 0] }), [1, 1, 0x80, 0x40, 0]);
  const input = {
    move: [0, -1],
    aim: -90,
    use: "shot",
    at: [2, -1],
    target: 7,
    buttons: 5,
    seen: 9,
  };
  assert.deepEqual(
    encode(70000, input),
    varints(1, 70000, 0, 8191, 63, 49152, 1, 16384, 8191, 7, 5, 9),
  );
});

test("wild numbers in an input stay in range", () => {
  const bytes = encode(1, { move: [NaN, 1e39], aim: Infinity });
  assert.deepEqual(bytes, varints(1, 1, 0, 2 ** 32 - 2, 1, 0));
});

test("an ability that the game lacks is not sent", () => {
  assert.deepEqual(encode(1, { use: "fly" }), encode(1, {}));
});

test("walls are runs, floor first, with wall all round", () => {
  const map = mapOf({ width: 3, height: 3, walls: [0, 4, 1, 4] });
  for (let row = -1; row <= 3; row++) {
    for (let column = -1; column <= 3; column++) {
      assert.equal(map.isWall(column, row), column !== 1 || row !== 1);
    }
  }
});

test("a shut door blocks but is no wall, and no door opens a wall", () => {
  const data = { width: 2, height: 1, walls: [1, 1] };
  const ground = new Ground(data);
  const map = gameMap(data, ground);
  const tiles = () =>
    [0, 1, 2].map((column) => [map.isWall(column, 0), ground.stopsShots(column, 0)].join());
  for (const column of [0, 1, 2]) ground.setDoor({ column, row: 0, open: false });
  assert.deepEqual(tiles(), ["false,true", "true,true", "true,true"]);
  for (const column of [0, 1, 2]) ground.setDoor({ column, row: 0, open: true });
  assert.deepEqual(tiles(), ["false,false", "true,true", "true,true"]);
});

test("the far corner of the largest map is addressed rightly", () => {
  const map = mapOf({ width: 4096, height: 4096, walls: [4096 * 4096 - 2, 1, 1] });
  assert.deepEqual(
    [4093, 4094, 4095].map((column) => map.isWall(column, 4095)),
    [false, true, false],
  );
});
