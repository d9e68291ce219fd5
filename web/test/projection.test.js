import assert from "node:assert/strict";
import { test } from "node:test";
import { projection } from "../src/sdk/index.js";
import { TILINGS } from "../src/sdk/internal/ground/tiling.js";

const origin = { x: 100, y: 200 };
const rounded = (numbers) => Object.values(numbers).map((it) => Math.round(it * 1e6) / 1e6 + 0);

const LAYOUTS = [
  [{ tileSize: 32 }, [96, 32]],
  [{ tileSize: [32, 16], origin }, [196, 216]],
  [{ tileSize: 32, origin, yUp: true }, [196, 168]],
  [{ tileSize: 64, origin, isometric: true }, [164, 264]],
  [{ tileSize: [64, 48], origin, isometric: true, yUp: true }, [164, 104]],
];
for (const [layout, pixel] of LAYOUTS) {
  test(`points and directions agree in ${JSON.stringify(layout)}`, () => {
    const view = projection(layout);
    const from = view.toScreen({ x: 3, y: 1 });
    assert.deepEqual(rounded(from), pixel);
    assert.deepEqual(rounded(view.toWorld(from)), [3, 1]);
    assert.equal(view.toScreen({ x: 3, y: 1, z: 1 }).y > from.y, layout.yUp ?? false);

    const [x, y] = view.move(3, 4);
    const to = view.toScreen({ x: 3 + x, y: 1 + y });
    const rotation = view.rotation((Math.atan2(y, x) * 180) / Math.PI);
    assert.deepEqual(
      rounded([Math.hypot(x, y), Math.atan2(to.y - from.y, to.x - from.x), rotation]),
      rounded([1, Math.atan2(4, 3), Math.atan2(4, 3)]),
    );
    assert.deepEqual(rounded([...view.move(0, 0), Math.hypot(...view.move(0.5, 0))]), [0, 0, 0.5]);
  });
}

// The pixel in the middle of tile (3, 1).
for (const [layout, pixel] of [
  [{ tiling: "hex", pixels: [32, 0, 0, 30.0222, 0, 2.6667] }, [128, 46]],
  [{ tiling: "square", pixels: [32, 16, -32, 16, 128, -48], origin }, [292, 232]],
  [{ tiling: "hex_even", tileSize: [64, 32] }, [224, 40]],
  [{ tiling: "flat_hex_even", tileSize: [40, 32], yUp: true, origin }, [210, 152]],
  [{ tiling: "hex", tileSize: 26 }, [104, 38]],
  [{ tiling: "triangle", tileSize: [40, 30] }, [80, 50]],
]) {
  test(`a tile is where its map has it in ${JSON.stringify(layout)}`, () => {
    const [x, y] = TILINGS.get(layout.tiling)
      .centre(3, 1)
      .map((units) => units / 4096);
    const view = projection(layout);
    const from = view.toScreen({ x, y });
    assert.deepEqual([from.x, from.y].map(Math.round), pixel);
    assert.deepEqual(rounded(view.toWorld(from)), rounded([x, y]));
  });
}

test("a tile needs a size and a shape", () => {
  assert.throws(() => projection({ tileSize: 8, tiling: "round" }), RangeError);
  assert.throws(() => projection({ tileSize: 0 }), RangeError);
});
