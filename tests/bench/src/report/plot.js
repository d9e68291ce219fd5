// The plot: a grid of charts of cost against size.

import { KINDS } from "../loads.js";
import { holds } from "../summary.js";
import { CHART, drawChart, heading, marker, text } from "./chart.js";

/** @import { Figures, Trial } from "../summary.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Results } from "./write.js" */
/** @typedef {{ label: string, of(figures: Figures): number | null }} Measure */

const COLUMNS = 3;
const HEADER = 64;
const COLOURS = { Pincer: "#0969da", Colyseus: "#d4620b" };

/** @type {Measure} */
const CPU = { label: "Server CPU, % of a core", of: (figures) => figures.serverCores * 100 };
/** @type {Measure[]} */
const REFERENCE_MEASURES = [
  CPU,
  { label: "p99 tick, ms", of: (figures) => figures.tickMs.p99 },
  { label: "Sent to each client, kB/s", of: (figures) => figures.bytesDownPerSecond / 1000 },
  { label: "Peak memory, MiB", of: (figures) => figures.peakMiB },
];

/** @param {Results} results */
export function plot({ trials, plan }) {
  const kinds = /** @type {Trial["kind"][]} */ (Object.keys(KINDS));
  const charts = kinds
    .flatMap((kind) =>
      (kind === "reference" ? REFERENCE_MEASURES : [CPU]).map((of) => chart(trials, kind, of)),
    )
    .filter(({ lines }) => lines.length > 0);
  const width = COLUMNS * CHART.width;
  const height = HEADER + Math.ceil(charts.length / COLUMNS) * CHART.height;
  const key = [
    ...Object.entries(COLOURS).map(([label, colour]) => ({ label, colour, hollow: false })),
    { label: "Did not hold", colour: "#57606a", hollow: true },
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="sans-serif" font-size="11">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    heading(16, 26, `Cost against size${plan.smoke ? " (a smoke run)" : ""}`, 17),
    ...key.flatMap(({ label, colour, hollow }, index) => [
      marker(21 + index * 84, 44, colour, hollow),
      text(30 + index * 84, 48, label),
    ]),
    ...charts.map((each, index) => {
      const x = (index % COLUMNS) * CHART.width;
      const y = HEADER + Math.floor(index / COLUMNS) * CHART.height;
      return `<g transform="translate(${x} ${y})">\n${drawChart(each)}\n</g>`;
    }),
    "</svg>\n",
  ].join("\n");
}

/**
 * @param {Trial[]} trials
 * @param {Trial["kind"]} kind
 * @param {Measure} measure
 * @returns {Chart}
 */
function chart(trials, kind, measure) {
  const lines = Object.entries(COLOURS).map(([side, colour]) => {
    const dots = trials
      .filter((trial) => trial.side === side && trial.kind === kind)
      .flatMap((trial) => {
        const y = trial.figures && measure.of(trial.figures);
        return y === null ? [] : [{ x: trial.size, y, hollow: !holds(trial) }];
      });
    return { colour, dots: dots.sort((a, b) => a.x - b.x) };
  });
  const { title, unit } = KINDS[kind];
  return { title, x: unit, y: measure.label, lines: lines.filter(({ dots }) => dots.length > 0) };
}
