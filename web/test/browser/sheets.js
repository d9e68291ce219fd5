// Sees which frames of a sheet of 16 × 16 frames reach the screen.

import assert from "node:assert/strict";

/**
 * From now on, notes each frame of an image that is drawn, as "COLUMN,ROW", if every one of its
 * opaque pixels is then a sharp square of the same colour on the game's canvas.
 */
export function watchSheet({ page }, id) {
  return page.evaluate((wanted) => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    const seen = ((window.framesOf ??= {})[wanted] = new Set());
    CanvasRenderingContext2D.prototype.drawImage = function (image, ...place) {
      drawImage.call(this, image, ...place);
      const [x, y] = place;
      const name = `${x / 16},${y / 16}`;
      if (!image.src?.endsWith(wanted) || this.canvas.id !== "world" || seen.has(name)) return;
      const { a: zoom, e: left, f: top } = this.getTransform();
      if (!Number.isInteger(zoom) || zoom < 2) return;
      const model = new OffscreenCanvas(16, 16).getContext("2d");
      model.drawImage(image, -x, -y);
      const frame = new Uint32Array(model.getImageData(0, 0, 16, 16).data.buffer);
      const side = 16 * zoom;
      const shown = new Uint32Array(this.getImageData(left, top, side, side).data.buffer);
      const isExact = shown.every((color, at) => {
        const own = frame[Math.floor(at / side / zoom) * 16 + Math.floor((at % side) / zoom)];
        return own >>> 24 < 255 || own === color;
      });
      if (isExact) seen.add(name);
    };
  }, id);
}

export const framesSeen = ({ page }, id) =>
  page.evaluate((wanted) => [...window.framesOf[wanted]].sort(), id);

/** The id of the image in the sprite of a kind. */
export async function imageOf(server, { sprite }) {
  return (await (await fetch(`${server.url}assets/${sprite}`)).json()).image;
}

/** The sheet's columns must face down, up, left and right, and its first four rows be the walk. */
export async function walksInFourDirections(tab, id) {
  await watchSheet(tab, id);
  for (const [column, key] of ["KeyS", "KeyW", "KeyA", "KeyD"].entries()) {
    const walk = [0, 1, 2, 3].map((row) => `${column},${row}`);
    await tab.hold(key, `${key} has shown its whole walk`, async () => {
      const seen = await framesSeen(tab, id);
      return walk.every((frame) => seen.includes(frame));
    });
    // The hero began by facing right, in that column's first frame.
    const early = (await framesSeen(tab, id)).filter((it) => it[0] > column && it !== "3,0");
    assert.deepEqual(early, []);
  }
}
