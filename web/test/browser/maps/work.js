// Maps that differ only in their size, and what it costs to draw them.

import { browser } from "../browser.js";
import { openPage } from "../harness.js";
import { Tab } from "../tab.js";
import { layer, range, swatches, tag, tileset, tmx, write } from "./draw.js";

/** Everything repeats after this many tiles, so that the hero sees the same on every map. */
const PERIOD = 8;

/** Writes a game on three layers and a tile object for every 64 tiles. `side` is a multiple of 32. */
export function field(folder, side) {
  const [size, across] = [[side, side], side / PERIOD];
  const prop = (id) => {
    const [x, y] = [id % across, Math.floor(id / across)].map((it) => 16 * PERIOD * it + 24);
    return tag("object", { gid: 3, x: x - 32, y, width: 32, height: 32 });
  };
  return write(folder, {
    "game.toml": `maps.main.file = "map.tmx"\nhero.at = [${side / 2}, ${side / 2}]`,
    "tiles.png": swatches(["#118811", "#22aa22", "#005544", "#aa5500"]),
    "map.tmx": tmx(
      size,
      [16, 16],
      {},
      tileset(1, "tiles.png", [16, 16]),
      layer({ name: "ground" }, size, (x, y) => 1 + ((x + y) % 2)),
      layer({ name: "flowers" }, size, (x, y) => (x + 3 * y) % PERIOD === 0 && 2),
      tag("objectgroup", { name: "trees" }, range(across ** 2).map(prop)),
      layer({ name: "above" }, size, (x, y) => x % PERIOD === 1 && y % 2 && 4),
    ),
  });
}

/** Joins in a page that counts the `images` that it draws: `all`, and the `tiles` of the map's art. */
export async function joinCounting(t, server, { name = "i", ...options } = {}) {
  const tab = new Tab(await openPage(t, browser, options));
  await tab.page.addInitScript(() => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    window.images = { tiles: 0, all: 0 };
    CanvasRenderingContext2D.prototype.drawImage = function (image, ...place) {
      const isTile = image instanceof ImageBitmap;
      window.images.tiles += isTile && this.globalCompositeOperation === "source-over";
      // The minimap is one image, which only some frames draw.
      window.images.all += this.canvas.id !== "minimap";
      drawImage.call(this, image, ...place);
    };
  });
  await tab.page.goto(`${server.url}?name=${name}`);
  await tab.playing();
  return tab;
}

/** How many tiles are drawn until the map is shown, and how many images in one frame after that. */
export async function countWork({ page }) {
  await page.waitForFunction(() => window.images.tiles > 0);
  return page.evaluate(async () => {
    const count = () => new Promise((done) => requestAnimationFrame(() => done(window.images.all)));
    const [before, after] = [await count(), await count()];
    return { loading: window.images.tiles, frame: after - before };
  });
}
