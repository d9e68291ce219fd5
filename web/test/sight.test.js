import assert from "node:assert/strict";
import { test } from "node:test";
import { lanesOf } from "../src/game/sight.js";

test("a warning has a lane for each bolt, where the server shoots it", () => {
  assert.deepEqual(lanesOf({}), [0]);
  assert.deepEqual(lanesOf({ count: 3, spread: 30 }), [-15, 0, 15]);
  assert.deepEqual(lanesOf({ count: 4, spread: 360 }), [0, 90, 180, 270]);
});
