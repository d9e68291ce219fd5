// Zones that have a look. They are painted into the ground, so a frame pays nothing for them.

import { GOLD, INK, noise } from "./palette.js";
import { block, blot, ellipse, glow, TAU } from "./pen.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Area */

/**
 * With the origin at the middle of the zone.
 * @typedef {(ctx: CanvasRenderingContext2D, width: number, height: number, color: string) => void} Painter
 */

/**
 * @typedef {object} Design
 * @property {string} color
 * @property {Painter} [floor] Under the walls.
 * @property {Painter} [standing] Over them, and in place of those that it covers.
 */

/** How far outside its zone a prop's light may fall, in tiles. */
const MARGIN = 7;
/** The most tiles' worth of scattered details that one prop has. */
const MOST_DETAIL = 200;

/** @type {Design} */
const OUTLINE = {
  color: GOLD,
  floor(ctx, width, height, color) {
    ctx.beginPath();
    ctx.roundRect(0.08 - width / 2, 0.08 - height / 2, width - 0.16, height - 0.16, 0.25);
    ctx.fillStyle = ctx.strokeStyle = color;
    ctx.globalAlpha = 0.14;
    ctx.fill();
    ctx.globalAlpha = 0.7;
    ctx.lineWidth = 0.06;
    ctx.stroke();
  },
};

/** @type {Record<string, Design>} */
const DESIGNS = {
  carpet: {
    color: "#6e2230",
    floor(ctx, width, height, color) {
      block(ctx, color, -width / 2, -height / 2, width, height);
      block(ctx, "rgb(10 8 20 / 30%)", -width / 2, -height / 2, width, height);
      ctx.strokeStyle = "#9a7a42";
      ctx.lineWidth = 0.06;
      ctx.strokeRect(0.2 - width / 2, 0.2 - height / 2, width - 0.4, height - 0.4);
    },
  },
  trail: {
    color: "#5b513c",
    floor(ctx, width, height, color) {
      const count = Math.min(width * height, MOST_DETAIL) * 5;
      for (let patch = 0; patch < count * 1.3; patch++) {
        const [x, y] = [(noise(patch, 1) - 0.5) * (width - 1), (noise(patch, 2) - 0.5) * height];
        ctx.globalAlpha = 0.6;
        if (patch < count) blot(ctx, color, x, y, 0.55, 0.42);
        else blot(ctx, "#857a62", x, y, 0.04 + noise(patch, 3) * 0.08, 0.05);
      }
    },
  },
  seal: {
    color: "#c9b37a",
    floor(ctx, width, height, color) {
      const radius = Math.min(width, height) / 2;
      ctx.strokeStyle = color;
      ctx.globalAlpha = 0.16;
      ctx.lineWidth = 0.07;
      ellipse(ctx, 0, 0, radius);
      for (let point = 0; point <= 8; point++) {
        const angle = (point * 3 * TAU) / 8;
        ctx.lineTo(Math.cos(angle) * radius * 0.88, Math.sin(angle) * radius * 0.88);
      }
      ctx.arc(0, 0, radius * 0.88, 0, TAU);
      ctx.stroke();
    },
  },
  lair: {
    color: "#ff4030",
    floor(ctx, width, height, color) {
      for (const ring of [1, 0.85, 0.7, 0.5])
        blot(ctx, "rgb(6 4 10 / 40%)", 0, 0, width * 0.46 * ring, height * 0.36 * ring);
      glow(ctx, 0, 0, Math.min(width, MARGIN), color, 0.16);
      for (let bone = 0; bone < 9; bone++) {
        ctx.rotate(0.5 + noise(bone, 1));
        block(ctx, "#8f8874", Math.min(width, height) * 0.4, 0, 0.06, 0.15 + noise(bone, 2) * 0.2);
      }
    },
  },
  campfire: {
    color: "#ff8c38",
    floor: (ctx) => blot(ctx, "rgb(84 70 48 / 75%)", 0, 0.15, 1.35, 1),
    standing(ctx, _width, _height, color) {
      blot(ctx, "#241a18", 0, 0.15, 0.55, 0.38);
      for (let stone = 0; stone < 9; stone++) {
        const [x, y] = [Math.cos(stone * 0.7) * 0.58, 0.15 + Math.sin(stone * 0.7) * 0.4];
        blot(ctx, INK, x, y + 0.02, 0.17, 0.14);
        blot(ctx, "#70727e", x, y, 0.14, 0.11);
      }
      block(ctx, "#5a3820", -0.36, 0.14, 0.72, 0.15);
      glow(ctx, 0, 0, MARGIN, color, 0.36);
    },
  },
  tent: {
    color: "#b8624f",
    standing(ctx, width, height, color) {
      ctx.scale(width / 4, height / 4);
      blot(ctx, "rgb(4 8 14 / 35%)", 0.15, 0.95, 1.55, 0.35);
      const cloth = new Path2D("M-1.35 1Q-.7 0 0-1.35Q.7 0 1.35 1Z");
      ctx.strokeStyle = INK;
      ctx.lineWidth = 0.1;
      ctx.stroke(cloth);
      ctx.fillStyle = color;
      ctx.fill(cloth);
      ctx.fillStyle = "rgb(10 8 40 / 28%)";
      ctx.fill(new Path2D("M0-1.35Q.7 0 1.35 1H0Z"));
      ctx.fillStyle = "#e8dcb8";
      ctx.fill(new Path2D("M0-.5Q-.2.5-.7 1H.7Q.2.5 0-.5Z M0-1.8L.5-1.65L0-1.5Z"));
      ctx.fillStyle = INK;
      ctx.fill(new Path2D("M0-.4Q-.1.5-.42 1H.42Q.1.5 0-.4Z M-.03-1.8H.03V-1.3H-.03Z"));
    },
  },
};

export class Prop {
  #design;
  #color;

  /**
   * @param {Area} area
   * @param {string | undefined} figure Any that is not known is a tinted outline.
   * @param {string | undefined} color
   */
  constructor(area, figure = "", color) {
    this.area = area;
    this.figure = figure;
    this.#design = (Object.hasOwn(DESIGNS, figure) && DESIGNS[figure]) || OUTLINE;
    this.stands = this.#design.standing !== undefined;
    this.#color = color ?? this.#design.color;
    this.centre = { x: area[0] + area[2] / 2, y: area[1] + area[3] / 2 };
  }

  /**
   * Whether one that stands is the picture of a wall on this tile.
   * @param {number} column
   * @param {number} row
   */
  hides(column, row) {
    const [x, y, width, height] = this.area;
    // The outermost tiles are left alone, so that a prop may stand against the map's own walls.
    return column >= x + 1 && column < x + width - 1 && row >= y + 1 && row < y + height - 1;
  }

  /** @param {Area} square */
  reaches([left, top, across, down]) {
    const [x, y, width, height] = this.area;
    const isBeside = x - MARGIN > left + across || x + width + MARGIN < left;
    return !isBeside && y - MARGIN <= top + down && y + height + MARGIN >= top;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {"floor" | "standing"} layer
   * @param {Area} square The part of the map that is being painted.
   */
  paint(ctx, layer, square) {
    if (!this.reaches(square)) return;
    const [, , width, height] = this.area;
    ctx.save();
    ctx.translate(this.centre.x, this.centre.y);
    this.#design[layer]?.(ctx, width, height, this.#color);
    ctx.restore();
  }
}
