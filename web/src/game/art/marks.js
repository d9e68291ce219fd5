// The marks on a body that show the effects at work on it.

/** @import { Actor } from "../actor.js" */
/** @import { Mark } from "../ailments.js" */
/** @import { Pen } from "./pen.js" */
import { drawSpriteMark } from "../sprites/spells.js";
import { noise } from "./palette.js";
import { ellipse, TAU } from "./pen.js";
import { crownOf, FEET, unitOf, WIDTH } from "./sprites.js";

const STAR = new Path2D("M0-3L0.9-0.9L3 0L0.9 0.9L0 3L-0.9 0.9L-3 0L-0.9-0.9Z");
const ICE = new Path2D("M-11 1L-10-7L-6 0L-4-4L-1 2L2-3L5 1L9-8L11 1Q0 6-11 1Z");
const VINES = new Path2D(
  "M-11 3Q-14-5-6-11Q-9-4-6 3ZM-3 5Q-5-2 2-7Q-1-1 2 5ZM6 3Q9-3 5-11Q14-5 11 3Z",
);
const ANGER = new Path2D("M-1.8-9H1.8L1.1-1.5H-1.1ZM-1.4 0H1.4V2.8H-1.4Z");

/** Small things that rise from a body or a pool, by the name of their figure. */
export const MOTES = new Map([
  ["flames", new Path2D("M0-4C1-2 2.5-1 2.5 1A2.5 2.5 0 0 1-2.5 1C-2.5-1-0.5-2 0-4Z")],
  ["crosses", new Path2D("M-1-3H1V-1H3V1H1V3H-1V1H-3V-1H-1Z")],
  ["bubbles", new Path2D("M-2.6 0A2.6 2.6 0 1 0-2.6-.01ZM-1.9-.3A1.6 1.6 0 1 0-1.9-.31Z")],
  ["sparkles", STAR],
  ["up", new Path2D("M0-3L3.5 1V3.5L0-.3L-3.5 3.5V1Z")],
  ["down", new Path2D("M0 3L3.5-1V-3.5L0 .3L-3.5-3.5V-1Z")],
]);

/**
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Mark[]} marks
 */
export function drawMarks(pen, actor, marks) {
  const { x, y, z } = actor.entity;
  const unit = unitOf(actor);
  marks.forEach(({ figure, color, art }, nth) =>
    pen.at({ x, y: y - z }, (ctx) => {
      if (art?.sprite) return drawSpriteMark(pen, art.sprite, WIDTH * unit);
      ctx.scale(unit, unit);
      ctx.fillStyle = ctx.strokeStyle = color;
      return drawMark(pen, actor, figure, nth);
    }),
  );
}

/**
 * @param {Pen} pen At the body, in its sprite's units.
 * @param {Actor} actor
 * @param {string} figure
 * @param {number} nth Keeps one mark's motes apart from another's.
 */
function drawMark({ ctx, now }, actor, figure, nth) {
  const { y, z, id } = actor.entity;
  const head = (crownOf(actor) - y + z) / unitOf(actor);
  /** @type {(shape: Path2D, across: number, down: number) => void} */
  const stamp = (shape, across, down) => {
    ctx.translate(across, down);
    ctx.fill(shape, "evenodd");
    ctx.translate(-across, -down);
  };

  if (figure === "ice") stamp(ICE, 0, FEET - 1);
  else if (figure === "vines") stamp(VINES, 0, FEET - 1);
  else if (figure === "anger") stamp(ANGER, 11, head + 6 + Math.sin(now / 90));
  else if (figure === "stars") {
    for (let star = 0; star < 3; star++) {
      const turn = now / 130 + (star * TAU) / 3;
      stamp(STAR, 8 * Math.cos(turn), head + 2 + 2.5 * Math.sin(turn));
    }
  } else if (figure === "shield") {
    ellipse(ctx, 0, (head + FEET) / 2, 16, (FEET - head) / 2 + 3);
    ctx.globalAlpha = 0.16 + 0.05 * Math.sin(now / 200);
    ctx.fill();
    ctx.globalAlpha = 0.85;
    ctx.lineWidth = 1.1;
    ctx.stroke();
  } else if (figure === "streaks") {
    for (let streak = 0; streak < 3; streak++) {
      const age = (now / 320 + streak * 0.37) % 1;
      ctx.globalAlpha = 0.9 * (1 - age);
      ellipse(ctx, -actor.flip * (12 + 12 * age), FEET - 3 - 7 * streak, 6, 0.9);
      ctx.fill();
    }
  } else {
    for (let mote = 0; mote < 3; mote++) {
      const age = now / 800 + mote / 3 + nth * 0.17;
      const risen = figure === "down" ? 1 - (age % 1) : age % 1;
      ctx.globalAlpha = Math.min(3 * (1 - (age % 1)), 1);
      const across = (noise(id + nth, Math.floor(age), mote) - 0.5) * 20;
      stamp(MOTES.get(figure) ?? STAR, across, -22 * risen);
    }
  }
}
