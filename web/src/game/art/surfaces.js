// Water, mud and the like. A terrain looks as its game file says, or else as its name suggests, or
// else as what it does.

/** @import { Rect, Terrain } from "../../sdk/index.js" */
import { colorOf, textOf } from "../fields.js";
import { noise } from "./palette.js";
import { block, blot } from "./pen.js";

const LIGHT = "rgb(255 255 255 / 20%)";
const DARK = "rgb(6 7 16 / 24%)";
const RIPPLE = new Path2D("M-.26 0Q-.13-.13 0-.02Q.13.07.26-.05Q.13.16 0 .05Q-.13-.05-.26 0Z");
const BLADES = new Path2D("M-.16.2L-.26-.16L-.07.06L0-.3L.07.06L.26-.2L.16.2Z");
const SPIKE = new Path2D("M-.13.14L0-.24L.13.14Z");

/**
 * @typedef {object} Design
 * @property {string} words In a terrain's name, which choose it.
 * @property {string} color
 * @property {number} [depth] How much of its far bank is seen.
 * @property {boolean} [isBuilt] Its corners are sharp, and its marks are in rows.
 * @property {(ctx: CanvasRenderingContext2D, chance: number) => void} mark About a tile's worth.
 */

/** @type {(path: Path2D, color: string) => Design["mark"]} */
const stamp = (path, color) => (ctx) => {
  ctx.fillStyle = color;
  ctx.fill(path);
};

/** @satisfies {Record<string, Design>} */
const DESIGNS = {
  water: {
    words: "water river lake sea ocean pond moat stream ford shallows",
    color: "#2f6590",
    depth: 0.16,
    mark: stamp(RIPPLE, LIGHT),
  },
  lava: {
    words: "lava magma fire embers",
    color: "#d4501e",
    depth: 0.12,
    mark(ctx, chance) {
      blot(ctx, chance < 0.5 ? "rgb(255 214 90 / 60%)" : DARK, 0, 0, 0.12 + chance * 0.2, 0.1);
    },
  },
  pit: { words: "pit hole chasm abyss void gap cliff", color: "#08090f", depth: 0.45, mark() {} },
  mud: {
    words: "mud swamp bog marsh tar",
    color: "#59452f",
    mark(ctx, chance) {
      blot(ctx, DARK, 0, 0, 0.14 + chance * 0.18, 0.1);
      blot(ctx, LIGHT, -0.04, -0.02, 0.06, 0.02);
    },
  },
  sand: {
    words: "sand dune road path gravel dirt",
    color: "#93815a",
    mark: (ctx, chance) => blot(ctx, chance < 0.5 ? LIGHT : DARK, 0, 0, 0.06, 0.04),
  },
  ice: {
    words: "ice snow glass window",
    color: "#86b4cc",
    mark(ctx, chance) {
      ctx.rotate(-0.7);
      block(ctx, LIGHT, -0.2, 0, 0.25 + chance * 0.3, 0.06);
    },
  },
  grass: {
    words: "grass bush bushes brush reeds hedge forest thicket",
    color: "#35683c",
    mark: (ctx, chance) => stamp(BLADES, chance < 0.5 ? LIGHT : DARK)(ctx, chance),
  },
  spikes: { words: "spikes thorns trap", color: "#4a4450", mark: stamp(SPIKE, "#b9bdcc") },
  planks: {
    words: "planks bridge deck wood fence crate wall",
    color: "#86603a",
    isBuilt: true,
    mark(ctx) {
      for (const x of [-0.5, -0.17, 0.17]) block(ctx, DARK, x, -0.5, 0.04, 1);
    },
  },
};

/**
 * Whether it is drawn over the floor. A map's `monster_wall` means nothing to players.
 * @param {Terrain} terrain
 */
export const isDrawn = ({ name }) => !["floor", "wall", "monster_wall"].includes(name);

/**
 * @param {Terrain} terrain
 * @returns {Design}
 */
export function designOf({ name, look, blocks, speed }) {
  // The last word is the noun: "deep_water" is water.
  const words = [...name.toLowerCase().split(/[^a-z]+/), textOf(look.figure)].reverse();
  const named = words.flatMap((word) =>
    Object.values(DESIGNS).filter((design) => design.words.split(" ").includes(word)),
  );
  const [walk, sight, shots] = ["walk", "sight", "shots"].map((it) =>
    blocks.some((is) => is === it),
  );
  const fitting = sight ? "grass" : shots ? "planks" : walk ? "water" : speed < 1 ? "mud" : "sand";
  const design = named[0] ?? DESIGNS[fitting];
  return { ...design, color: colorOf(look.color) ?? design.color };
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Terrain} terrain
 * @param {Path2D} path Its edge.
 * @param {Rect} area The part of the map that is being painted.
 */
export function paintSurface(ctx, terrain, path, [left, top, width, height]) {
  const { color, depth = 0, isBuilt, mark } = designOf(terrain);
  const stops = terrain.blocks.includes("walk");
  ctx.save();
  ctx.clip(path);
  block(ctx, color, left, top, width, height);
  for (let row = top; row < top + height; row++) {
    for (let column = left; column < left + width; column++) {
      for (let salt = 0; salt < (isBuilt ? 1 : 2); salt++) {
        const [x, y] = [1, 3].map((it) => (isBuilt ? 0.5 : noise(column, row, it + salt)));
        ctx.save();
        ctx.translate(column + (x ?? 0), row + (y ?? 0));
        mark(ctx, noise(column, row, 5 + salt));
        ctx.restore();
      }
    }
  }
  // What can be waded in has no bank, so that players can tell the two apart.
  if (stops && depth) {
    const bank = new Path2D(path);
    bank.addPath(path, { f: depth });
    ctx.fillStyle = "#33302f";
    ctx.fill(bank, "evenodd");
  }
  ctx.strokeStyle = stops ? "rgb(6 7 16 / 60%)" : DARK;
  ctx.lineWidth = 0.12;
  ctx.stroke(path);
  ctx.restore();
}
