import { KINDS } from "../loads.js";
import { holds, isDisturbed } from "../summary.js";
import { number, percent } from "./format.js";

/** @import { Figures, Trial } from "../summary.js" */
/** @import { Results } from "./write.js" */

/** @type {Record<string, (figures: Figures) => string>} */
const COLUMNS = {
  "Snapshots/s": (figures) => number(figures.snapshotsPerSecond, 2),
  CPU: (figures) => percent(figures.serverCores),
  "Peak MiB": (figures) => number(figures.peakMiB, 0),
  "kB/s down": (figures) => number(figures.bytesDownPerSecond / 1000, 2),
  "kB/s up": (figures) => number(figures.bytesUpPerSecond / 1000, 2),
  "Tick p50 ms": (figures) => number(figures.tickMs.p50, 1),
  "Tick p99 ms": (figures) => number(figures.tickMs.p99, 1),
  "Late p99 ms": (figures) => number(figures.lateP99Ms, 1),
  "Socket µs": (figures) => number(figures.socketMicros, 1),
  "Bots' CPU": (figures) => percent(figures.botCores),
};

/** @param {Results} results */
export function markdown(results) {
  const { plan, floor, soak } = results;
  const kinds = Object.keys(KINDS);
  const trials = results.trials.toSorted(
    (a, b) =>
      kinds.indexOf(a.kind) - kinds.indexOf(b.kind) ||
      b.side.localeCompare(a.side) ||
      a.size - b.size,
  );
  const setting = [results.machine, results.colyseus].filter(Boolean).join(". ");
  const blocks = [
    "# Benchmark results",
    `${setting}. Each trial was measured for ${plan.window} s. The run began at ` +
      `${results.startedAt} and took ${number(results.seconds / 60, 1)} minutes.`,
    plan.smoke && "**This is a smoke run: its figures say nothing about speed.**",
    disturbance(trials),
    ...section("Failures", list(results.failures)),
    ...section("Targets", targetTable(results)),
    ...section("Left out", list(results.leftOut)),
    ...section("Loads", trialTable(trials)),
    trials.length > 0 && "![Cost against size, for each load](results.svg)",
    floor &&
      `The floor costs ${number(floor.socketMicros, 1)} µs per client per tick, with ` +
        `${number(floor.clients, 0)} clients.`,
    ...section("Soak", trialTable(soak ? [soak] : [])),
    ...section("Pincer's milliseconds per tick", phaseTable(trials, "Pincer")),
    ...section("Colyseus's milliseconds per tick", phaseTable(trials, "Colyseus")),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** @param {Trial[]} trials */
function disturbance(trials) {
  const others = trials.filter(isDisturbed).map((trial) => trial.figures?.otherCores ?? 0);
  return (
    others.length > 0 &&
    `**The machine was not quiet:** in ${others.length} of ${trials.length} trials, other work ` +
      `took up to ${number(Math.max(...others), 1)} of the two cores.`
  );
}

/** @param {Results} results */
function targetTable({ targets }) {
  const rows = targets.map(({ target, figures, ratio, goal, verdict, why }) => [
    target,
    figures,
    number(ratio, 3),
    goal,
    why ? `**${verdict}** (${why})` : `**${verdict}**`,
  ]);
  return table(["Target", "Figures", "Ratio", "Goal", "Result"], rows);
}

/** @param {Trial[]} trials */
function trialTable(trials) {
  const rows = trials.map((trial) => [
    ...subject(trial),
    trial.side,
    holds(trial) ? "yes" : `no: ${trial.faults.join(", ")}`,
    ...Object.values(COLUMNS).map((show) => (trial.figures ? show(trial.figures) : "–")),
    trial.botLimit ? `perhaps: ${trial.botLimit}` : trial.figures ? "no" : "–",
  ]);
  const head = ["Load", "Size", "Server", "Holds", ...Object.keys(COLUMNS), "Bots the bottleneck"];
  return table(head, rows);
}

/**
 * @param {Trial[]} trials
 * @param {Trial["side"]} side
 */
function phaseTable(trials, side) {
  const rows = trials.flatMap((trial) => {
    if (trial.side !== side || !trial.figures) return [];
    const { phaseMs, tickMs, socketMs } = trial.figures;
    const sockets = Object.entries(socketMs).map(([way, time]) => [`socket ${way}`, time]);
    /** @type {Record<string, number | null>} */
    const times = {
      "whole tick": tickMs.mean,
      ...sorted(Object.entries(phaseMs)),
      ...sorted(sockets),
    };
    return [{ trial, times }];
  });
  const names = Object.keys(rows[0]?.times ?? {});
  return table(
    ["Load", "Size", ...names],
    rows.map(({ trial, times }) => [...subject(trial), ...names.map((n) => number(times[n], 2))]),
  );
}

/**
 * `/metrics` lists a family's members in no fixed order.
 * @param {unknown[][]} entries
 */
function sorted(entries) {
  return Object.fromEntries(entries.toSorted());
}

/** @param {Trial} trial */
function subject({ kind, size }) {
  return [KINDS[kind].title, `${number(size, 0)} ${KINDS[kind].unit}`];
}

/**
 * @param {string} title
 * @param {string} body
 */
function section(title, body) {
  return body ? [`## ${title}`, body] : [];
}

/** @param {string[]} items */
function list(items) {
  return items.map((item) => `- ${inline(item)}`).join("\n");
}

/**
 * @param {string[]} head
 * @param {string[][]} rows
 */
function table(head, rows) {
  if (rows.length === 0) return "";
  const lines = [head, head.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map(inline).join(" | ")} |`).join("\n");
}

/**
 * A failure quotes a program's own words.
 * @param {string} text
 */
function inline(text) {
  return text.replace(/\s+/g, " ").replace(/[|<]/g, "\\$&");
}
