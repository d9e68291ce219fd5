import assert from "node:assert/strict";
import { test } from "node:test";
import { eyesOf, Vision } from "../src/game/vision.js";

/** A bush from x = 4 to 7, and a wall from x = 12 on. */
const map = {
  groundAt: (x) => ({
    blocks: x >= 12 ? ["walk", "sight", "shots"] : x >= 4 && x < 7 ? ["sight"] : [],
  }),
};

test("a bush stops sight from afar, is seen into from close by, and is seen out of", () => {
  const vision = new Vision(map, 10);
  const east = (x) => x + vision.reach({ x, y: 0.5 }, 0);
  assert.deepEqual([0.5, 3.5, 4.5, 5.5].map(east), [4, 5.5, 6.5, 12.5]);
  assert.equal(vision.reach({ x: 0.5, y: 0.5 }, Math.PI), 10);
});

test("the living of a team see for it, unless it fights itself", () => {
  const at = (id, team, more) => [id, { id, team, x: id, y: 0, state: "idle", ...more }];
  const entities = new Map([
    at(1, "red"),
    at(2, "red"),
    at(3, "red", { state: "dead" }),
    at(4, "red", { kind: "item" }),
    at(5, "blue"),
  ]);
  const eyes = (hostile) =>
    eyesOf({ teams: [{ name: "red", hostile }] }, { hero: entities.get(1), entities });
  assert.deepEqual(
    [eyes(["blue"]), eyes(["red"])].map((list) => list.map(({ id }) => id)),
    [[1, 2], [1]],
  );
});
