/** @import { Rect, GameMap } from "../../sdk/index.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { colorOf, labelOf, textOf } from "../fields.js";
import { Bitmaps, blank } from "./bitmaps.js";
import { Ground, REACH } from "./ground.js";
import { noise } from "./palette.js";
import { drawPortal } from "./portals.js";
import { Prop } from "./props.js";
import { themeNamed } from "./themes.js";

/** About how many pixels wide a chunk of the map is painted. */
const CHUNK_PIXELS = 384;
/** Pixels to a tile. A closer camera stretches the floor. */
const MAX_DETAIL = 256;
/** The height of a floor label's letters, in tiles. */
const LABEL_SIZE = 0.46;
/** Stands for a chunk with nothing in it. It counts for some pixels, so that these are let go too. */
const NOTHING = blank(64, 64).canvas;
const FLAME = new Path2D(
  "M0-0.34C0.04-0.2 0.13-0.15 0.13-0.04A0.13 0.13 0 0 1-0.13-0.04C-0.13-0.15-0.03-0.2 0-0.34Z",
);

/** The map in the built-in art. Only the chunks on the screen are painted, so its size costs nothing. */
export class Terrain {
  #map;
  #ground;
  #fires;
  #isOverArt;
  #chunks = new Bitmaps(0);

  /**
   * @param {GameMap} map
   * @param {boolean} isOverArt Then it draws only what the map's own art cannot show.
   */
  constructor(map, isOverArt) {
    const props = map.zones.map(
      ({ area, look }) => new Prop(area, textOf(look.figure), colorOf(look.color)),
    );
    this.#map = map;
    this.#isOverArt = isOverArt;
    this.#ground = new Ground(map, themeNamed(map.look?.theme), props);
    this.#fires = props.filter(({ figure }) => figure === "campfire");
  }

  /** @param {Rect} area In which the ground has changed. */
  repaint([x, y, width, height]) {
    this.#chunks.discard((key) => {
      const [left = 0, top = 0, side = 0] = key.split(" ").map(Number);
      const isBeside = left > x + width + REACH || left + side < x - REACH;
      return !isBeside && top <= y + height + REACH && top + side >= y - REACH;
    });
  }

  /** @param {Pen} pen */
  draw(pen) {
    this.#drawChunks(pen);
    if (!this.#isOverArt) this.#drawTorches(pen);
    this.#drawFires(pen);
    for (const { area, name } of this.#map.portals) drawPortal(pen, area, labelOf({ name }));
    for (const label of this.#map.labels) {
      if (sees(pen.camera, label, 1 + label.text.length * LABEL_SIZE))
        pen.upright(label, () => drawLabel(pen, label));
    }
  }

  /** @param {Pen} pen */
  #drawChunks({ ctx, camera }) {
    const detail = Math.min(Math.ceil(camera.scale), MAX_DETAIL);
    const side = Math.ceil(CHUNK_PIXELS / detail);
    const [across, down] = [camera.right - camera.left, camera.bottom - camera.top];
    this.#chunks.budget = (across + 4 * side) * (down + 4 * side) * detail ** 2;

    for (let top = Math.floor(camera.top / side) * side; top < camera.bottom; top += side) {
      for (let left = Math.floor(camera.left / side) * side; left < camera.right; left += side) {
        const chunk = this.#chunks.get(`${left} ${top} ${side} ${detail}`, () => {
          if (this.#isOverArt && !this.#ground.hasExtras(left, top, side)) return NOTHING;
          const brush = blank(side * detail, side * detail, { alpha: this.#isOverArt });
          brush.setTransform(detail, 0, 0, detail, -left * detail, -top * detail);
          if (this.#isOverArt) this.#ground.paintExtras(brush, left, top, side);
          else this.#ground.paint(brush, left, top, side);
          return brush.canvas;
        });
        if (chunk !== NOTHING) ctx.drawImage(chunk, left, top, side, side);
      }
    }
  }

  /** @param {Pen} pen */
  #drawTorches(pen) {
    const { left, top, right, bottom } = pen.camera;
    for (let row = Math.floor(top); row < bottom; row++) {
      for (let column = Math.floor(left); column < right; column++) {
        if (this.#ground.lampAt(column, row) === "torch")
          drawFlame(pen, column + 0.5, row + 0.52, 1);
      }
    }
  }

  /** @param {Pen} pen */
  #drawFires(pen) {
    for (const { centre } of this.#fires) {
      if (!sees(pen.camera, centre, 2)) continue;
      for (const side of [-1, 1, 0])
        drawFlame(pen, centre.x + side / 6, centre.y + 0.08, side ? 1.7 : 2.6);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function drawFlame(pen, x, y, size) {
  const flicker = Math.sin(pen.now / 90 + noise(x * 10, y * 10) * 9) * Math.sin(pen.now / 230);
  pen.at({ x, y }, (ctx) => {
    ctx.transform(size, 0, 0.15 * flicker * size, (1 + 0.12 * flicker) * size, 0, 0);
    ctx.fillStyle = "#ff9440";
    ctx.fill(FLAME);
    ctx.scale(0.55, 0.55);
    ctx.fillStyle = "#fff0b3";
    ctx.fill(FLAME);
  });
}

/**
 * @param {Pen} pen
 * @param {GameMap["labels"][number]} label
 */
function drawLabel(pen, { x, y, text }) {
  const lines = text.split("\n");
  pen.ctx.globalAlpha = 0.8;
  lines.forEach((line, index) => {
    const down = (index - (lines.length - 1) / 2) * LABEL_SIZE * 1.3;
    pen.write(line, x, y + down, Math.min(LABEL_SIZE / pen.pixel, 48), "#e8dcb8");
  });
  pen.ctx.globalAlpha = 1;
}
