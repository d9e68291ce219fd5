import assert from "node:assert/strict";
import { test } from "node:test";
import { frameAt, loadArt } from "../src/sdk/art.js";

const FRAME = { image: 0, source: [0, 0, 16, 16] };
const TILES = [
  { frames: [FRAME], centre: [0, 0], size: [16, 16] },
  { frames: [FRAME], centre: [0, -16], size: [48, -16], rotation: 90 },
];
const STILL = [
  [0, 0],
  [0, 0],
];

function load(t, data) {
  t.mock.method(globalThis, "fetch", async () => (data ? Response.json(data) : Response.error()));
  return loadArt({ map: { art: "a.json" }, asset: (id) => `http://game.test/assets/${id}` });
}

async function layerOf(t, layer) {
  const art = await load(t, { version: 1, images: [], tiles: TILES, layers: [layer] });
  return art.layers[0];
}

const gridOf = (
  size,
  cells,
  steps = [
    [16, 0],
    [0, 16],
  ],
) => ({
  grid: { size, cells, steps, origin: [8, 8], staggers: STILL, backwards: [false, false] },
});
const places = (sprites) => sprites.map(({ x, y }) => `${x},${y}`).join(" ");

test("a map with no art has none, and art that cannot be had is an error", async (t) => {
  assert.equal(await loadArt({ map: {} }), null);
  await assert.rejects(load(t, null), { code: "unreachable" });
  await assert.rejects(load(t, { version: 2 }), { code: "bad_frame" });
  const art = await load(t, { version: 1, images: [{ asset: "b.png" }], tiles: [], layers: [] });
  assert.deepEqual(art.images, [{ url: "http://game.test/assets/b.png" }]);
});

test("a grid gives the tiles that reach into an area, in the order of drawing", async (t) => {
  const layer = await layerOf(t, gridOf([3, 3], [1, -1, 0, -5, 2]));
  assert.equal(places(layer.sprites([0, 0, 48, 48])), "8,8 24,8 40,40");
  assert.equal(places(layer.sprites([16, 0, 32, 4])), "24,8 40,40");
  assert.equal(places(layer.sprites([0, 16, 32, 32])), "");
});

test("finding what is in view looks at no more places on a large map", async (t) => {
  const looks = [];
  for (const side of [64, 512]) {
    const sprites = Array.from({ length: side ** 2 / 16 }, (_, nth) => [
      1,
      (nth * 64) % (side * 16),
      Math.floor((nth * 4) / side) * 64,
    ]);
    const diamonds = [
      [16, 8],
      [-16, 8],
    ];
    for (const data of [{ sprites }, gridOf([side, side], [1, 1 - side ** 2], diamonds)]) {
      const layer = await layerOf(t, data);
      const [[tile], look] = [layer.tiles, t.mock.fn(() => [-8, -8, 16, 16])];
      Object.defineProperty(tile, "box", { get: look });
      assert.ok(layer.sprites([0, 200, 200, 150]).length > 4);
      looks.push(look.mock.callCount());
    }
  }
  assert.deepEqual(looks.slice(2), looks.slice(0, 2));
});

test("an animation shows each frame for its time, and loops", () => {
  const tile = { frames: [100, 300].map((duration) => ({ ...FRAME, duration })) };
  assert.deepEqual(
    [0, 99, 100, 399, 400].map((now) => frameAt(tile, now)),
    [0, 0, 1, 1, 0],
  );
});
