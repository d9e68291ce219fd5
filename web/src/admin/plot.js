/** @import { Sample } from "./api.js" */
import { counted } from "./format.js";
import { blank, color } from "./page.js";

/** The most seconds that a plot spans, which is as many as the server keeps. */
export const WINDOW = 300;
const MARGIN = { top: 8, bottom: 18 };
const COLORS = ["gold", "blue"];

/**
 * @typedef {object} Plot
 * @property {(keyof Sample)[]} series The first is drawn on top, and filled.
 * @property {(value: number) => string} label
 * @property {number} least The lowest top that the axis may have.
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Plot} plot
 * @param {Sample[]} samples
 */
export function drawPlot(canvas, { series, label, least }, samples) {
  const { pen, width, height } = blank(canvas);
  const values = samples.flatMap((sample) => series.map((key) => sample[key]));
  const top = roundUp(Math.max(least, ...values));
  const marks = [0, top / 2, top];
  const left = Math.max(...marks.map((mark) => pen.measureText(label(mark)).width)) + 8;
  const now = samples.at(-1)?.at ?? 0;
  const minutes = Math.max(1, Math.ceil((now - (samples[0]?.at ?? now)) / 60));
  const bottom = height - MARGIN.bottom;
  const xOf = (/** @type {number} */ at) => width - ((now - at) / (60 * minutes)) * (width - left);
  const yOf = (/** @type {number} */ value) => bottom - (value / top) * (bottom - MARGIN.top);

  pen.textAlign = "right";
  pen.textBaseline = "middle";
  for (const mark of marks) {
    pen.fillStyle = color("line");
    pen.fillRect(left, Math.round(yOf(mark)), width - left, 1);
    pen.fillStyle = color("muted");
    pen.fillText(label(mark), left - 8, yOf(mark));
  }
  pen.fillText("now", width, height - 6);
  pen.textAlign = "left";
  pen.fillText(`${counted(minutes, "minute")} ago`, left, height - 6);

  pen.lineJoin = "round";
  for (const [index, key] of [...series.entries()].reverse()) {
    pen.strokeStyle = pen.fillStyle = color(COLORS[index] ?? "text");
    pen.lineWidth = index === 0 ? 1.5 : 1;
    pen.beginPath();
    for (const sample of samples) pen.lineTo(xOf(sample.at), yOf(sample[key]));
    pen.stroke();
    if (index > 0) continue;
    pen.lineTo(width, bottom);
    pen.lineTo(xOf(samples[0]?.at ?? now), bottom);
    pen.globalAlpha = 0.12;
    pen.fill();
    pen.globalAlpha = 1;
  }
}

/**
 * The next number whose half is round too.
 * @param {number} value Over 0.
 */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
