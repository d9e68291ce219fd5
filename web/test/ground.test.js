import assert from "node:assert/strict";
import { test } from "node:test";
import { Plane } from "../src/sdk/internal/ground/plane.js";
import { Feed } from "../src/sdk/internal/playback/feed.js";
import { gaitOf } from "../src/sdk/internal/prediction/forecast.js";
import { carry, walk } from "../src/sdk/internal/prediction/movement.js";
import { outline } from "../src/game/art/outline.js";
import { record, snapshot, welcome, whole } from "./support/fixtures.js";
import { ground as vectors } from "./support/vectors.js";

const WATER = { name: "water", blocks: ["walk"], speed: 1 };
/** The example in docs/protocol.md. */
const GROUND = { cells_per_tile: 2, patterns: "DJFMB", tiles: "DDBC" };
const MAP = { name: "main", width: 4, height: 1, walls: [2, 1, 1], ground: GROUND };

/** Gives a function that reads a snapshot. */
function feedOf(message) {
  const feed = new Feed();
  feed.readMessage({ ...message, type: "welcome" });
  return (frame = snapshot(1, [whole()])) => feed.readSnapshot(frame);
}

const layoutOf = ({ tiling = "square", ground }) => `${tiling} × ${ground.cells_per_tile}`;
const pair = ({ x, y }) => [x, y];
const areaOf = (corners) =>
  corners.reduce((sum, a, index) => {
    const b = corners.at(index - 1);
    return sum + (b.x * a.y - a.x * b.y) / 2;
  }, 0);

for (const { welcome: told, rounds } of vectors.maps) {
  test(`every gait walks and dashes as it does in Rust on ${layoutOf(told.map)}`, () => {
    const read = feedOf(told);
    for (const { snapshot: hex, walks } of rounds) {
      const { ground } = read(Buffer.from(hex, "hex")).scene;
      assert.ok(walks.length > 0);
      for (const { radius, crosses, step, from, legs, dash, ...kind } of walks) {
        const body = { walls: new Plane(ground, radius, crosses), radius };
        let motion = { at: { x: from[0], y: from[1] }, boundFor: null };
        for (const [inputs, x, y, ...expected] of legs) {
          for (let input = 0; input < inputs; input++)
            motion = walk(body, motion, gaitOf(kind), step, { x, y });
          assert.deepEqual([motion.at, motion.boundFor ?? []].flat().flatMap(pair), expected);
        }
        let carried = { at: motion.at, rush: { left: { x: dash[0], y: dash[1] }, ticks: 4 } };
        while (carried.rush.ticks) carried = carry(body, carried.at, carried.rush);
        assert.deepEqual(pair(carried.at), dash.slice(2));
      }
    }
  });

  test(`the ways to read ${layoutOf(told.map)} agree`, () => {
    const { map } = feedOf(told)().scene;
    const tiles = Array.from({ length: 144 }, (_, index) => [index % 12, Math.floor(index / 12)]);
    const walls = map.walls.flatMap((length, run) => Array(length).fill(run % 2 === 1));
    assert.deepEqual(
      tiles.map((tile) => map.isWall(...tile)),
      walls,
    );
    for (const tile of tiles) {
      const centre = map.centre(...tile);
      assert.deepEqual(map.tileAt(centre.x, centre.y), tile);
      for (const { x, y } of map.neighbours(...tile).map((other) => map.centre(...other)))
        assert.ok(Math.abs(Math.hypot(x - centre.x, y - centre.y) - 1) < 0.001);
    }

    let covered = 0;
    for (const { terrain, corners } of map.shapes([0, 0, ...map.extent])) {
      const [x, y] = ["x", "y"].map((axis) => corners.reduce((sum, it) => sum + it[axis], 0));
      assert.equal(map.groundAt(x / corners.length, y / corners.length), terrain);
      covered += Math.abs(areaOf(corners));
    }
    assert.ok(Math.abs(covered - 144 * Math.abs(areaOf(map.corners(0, 0)))) < 0.001);
  });
}

test("a change shows on the map, is told once, and leaves a shut door shut", () => {
  const read = feedOf(welcome({ map: MAP, terrains: [WATER] }));
  const { map, ground } = read().scene;
  const names = () => [0.7, 1.2, 2.2, 3.2, 3.7, 4.2].map((x) => map.groundAt(x, 0.2).name);
  assert.deepEqual(names(), ["floor", "floor", "water", "floor", "floor", "wall"]);
  assert.ok(map.isWall(2, 0) && !ground.stopsShots(2.2, 0.2) && ground.stopsShots(3.7, 0.7));

  const frame = snapshot(2, [whole(record(3, [1, 0]), record(6, [0, 0, 3, 1, 1, 2, 0, 10]))]);
  assert.deepEqual(read(frame).changes, [[0, 0, 3, 1]]);
  assert.deepEqual(read(frame).changes, []);
  assert.deepEqual(names(), ["wall", "floor", "floor", "floor", "floor", "wall"]);
  assert.ok(!map.isWall(2, 0) && ground.stopsShots(1.5, 0.5));
});

test("ground that does not add up is refused", () => {
  for (const map of [
    { tiling: "penrose" },
    { tiling: "hex" },
    { width: 4096, height: 4096 },
    ...[
      { cells_per_tile: 3 },
      { tiles: "DDB" },
      { tiles: "DDBCC" },
      { patterns: "DJFM" },
      { tiles: "D!" },
    ].map((change) => ({ ground: { ...GROUND, ...change } })),
  ]) {
    assert.throws(() => feedOf(welcome({ map: { ...MAP, ...map } })), { code: "bad_frame" });
  }
  for (const bytes of [
    [3, 0, 2, 1, 0, 8],
    [0, 0, 1, 1, 64, 4],
    [0, 0, 1, 1, 0, 5],
    [0, 0, 1, 1],
  ]) {
    const read = feedOf(welcome({ map: MAP }));
    assert.throws(() => read(snapshot(1, [whole(record(6, bytes))])), { code: "bad_frame" });
  }
});

test("the stairs of a slanted wall are drawn as one straight line", () => {
  const { map } = feedOf(vectors.maps[2].welcome)().scene;
  const loops = outline(map, [0, 0, 8, 8], (_, { x, y }) => y > 2 + x / 3);
  const along = loops.flat().filter(({ x }) => x > 1 && x < 7);
  assert.ok(loops.length === 1 && along.length > 8);
  const heights = along.map(({ x, y }) => y - x / 3);
  assert.ok(Math.max(...heights) - Math.min(...heights) < 0.001, String(heights));
});
