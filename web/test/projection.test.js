import assert from "node:assert/strict";
import { test } from "node:test";
import { projection } from "../src/sdk/index.js";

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

test("a tile needs a size", () => {
  assert.throws(() => projection({ tileSize: 0 }), RangeError);
});
