// The targets, each as a ratio of two figures.

import { FULL_SIZES } from "./loads.js";
import { scaled } from "./plan.js";
import { number, percent } from "./report/format.js";
import { bracket } from "./search.js";
import { LEAST_SNAPSHOTS, blamesBots, holds, isDisturbed } from "./summary.js";

/** @import { Findings } from "./bench.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Figures, Trial } from "./summary.js" */

/**
 * @typedef {object} Comparison
 * @property {number} ratio
 * @property {string} figures
 * @property {Trial[]} mustHold Pincer's trials, whose figures count only at the full rate
 * @property {string} [doubt] why the ratio proves nothing
 */
/**
 * @typedef {object} Verdict
 * @property {string} target
 * @property {string} goal
 * @property {number | null} ratio
 * @property {string} figures
 * @property {"met" | "missed" | "not judged" | "not measured"} verdict
 * @property {string} [why]
 */

const LARGE_BYTES_PER_SECOND = 8000;
const LARGE_MIB = 100;
const DUNGEON_MIB = 110;
const FLAT = 1.05;

/** @type {(limit: number, words?: string) => { text: string, test(ratio: number): boolean }} */
const atMost = (limit, words = `${limit}`) => ({
  text: `at most ${words}`,
  test: (ratio) => ratio <= limit,
});
/** @param {number} limit */
const atLeast = (limit) => ({
  text: `at least ${limit}`,
  test: (/** @type {number} */ ratio) => ratio >= limit,
});

/**
 * @param {Findings} findings
 * @param {Plan} plan
 * @returns {Verdict[]}
 */
export function judge(findings, plan) {
  /** @type {(side: Trial["side"], kind: Trial["kind"], size: number) => Trial | undefined} */
  const find = (side, kind, size) =>
    findings.trials.find((each) => each.side === side && each.kind === kind && each.size === size);
  const ours = find("Pincer", "reference", plan.peerHeroes);
  const theirs = find("Colyseus", "reference", plan.peerHeroes);
  const large = find("Pincer", "reference", plan.largeHeroes);
  const rooms = scaled(plan, FULL_SIZES.rooms);
  const pinned = scaled(plan, FULL_SIZES.pinnedRooms);
  const [ourRooms, theirRooms] = [
    find("Pincer", "pinnedRooms", pinned),
    find("Colyseus", "pinnedRooms", pinned),
  ];
  const [dungeon, walkers] = ["dungeon", "walkers"].map((kind) =>
    findings.trials.find((each) => each.kind === kind),
  );
  const [atPeer, atLarge] = [plan.peerHeroes, plan.largeHeroes].map(
    (h) => `at H = ${number(h, 0)}`,
  );
  const [cpu, bytes, memory] = [MEASURES.cpu, MEASURES.bytes, MEASURES.memory];

  /** @type {[string, ReturnType<typeof atMost>, Comparison | undefined][]} */
  const targets = [
    ["Largest H that holds, to Colyseus's", atLeast(9), largest(findings)],
    [`CPU ${atPeer}, to Colyseus's`, atMost(1 / 3, "1/3"), beside(ours, theirs, cpu)],
    [
      `CPU ${atLarge} with hooks, to without`,
      atMost(1.15),
      against(find("Pincer", "hooks", plan.largeHeroes), large?.figures?.serverCores, cpu),
    ],
    [
      `CPU ${atLarge} with terrain, to without`,
      atMost(1.3),
      against(find("Pincer", "terrain", plan.largeHeroes), large?.figures?.serverCores, cpu),
    ],
    [
      `CPU ${atLarge} with fog, to without`,
      atMost(1.3),
      against(find("Pincer", "fog", plan.largeHeroes), large?.figures?.serverCores, cpu),
    ],
    [
      `Socket cost per client per tick ${atLarge}, to the floor`,
      atMost(2),
      socketCost(large, findings),
    ],
    [
      `Bytes per client ${atPeer}, to Colyseus's`,
      atMost(1 / 3, "1/3"),
      beside(ours, theirs, bytes),
    ],
    [
      `Bytes per client ${atLarge}, to the limit`,
      atMost(1),
      against(large, LARGE_BYTES_PER_SECOND, bytes),
    ],
    [`Peak memory ${atLarge}, to the limit`, atMost(1), against(large, LARGE_MIB, memory)],
    [`Memory ${atLarge}, end of the soak to its start`, atMost(FLAT), growth(findings.soak)],
    [
      `${rooms} small rooms hold: snapshots, to the least`,
      atLeast(1),
      against(find("Pincer", "rooms", rooms), LEAST_SNAPSHOTS, MEASURES.snapshots),
    ],
    [
      `CPU with ${pinned} small rooms, to Colyseus's`,
      atMost(1 / 3, "1/3"),
      beside(ourRooms, theirRooms, cpu),
    ],
    [
      "CPU of the dungeon, to as many walkers'",
      atMost(2.2),
      against(dungeon, walkers?.figures?.serverCores, cpu),
    ],
    ["Peak memory of the dungeon, to the limit", atMost(1), against(dungeon, DUNGEON_MIB, memory)],
    ["One world's tick on one core, to that on two", atLeast(1.5), speedUp(findings)],
  ];
  return targets.map(([target, goal, comparison]) => {
    const stated = { target, goal: goal.text };
    if (!comparison) return { ...stated, ratio: null, figures: "", verdict: "not measured" };
    const { ratio, figures, mustHold, doubt } = comparison;
    const row = { ...stated, ratio, figures };
    const fault = mustHold.flatMap((trial) => trial.faults)[0];
    if (plan.smoke) return { ...row, verdict: "not judged", why: "a smoke run" };
    if (fault) return { ...row, verdict: "missed", why: `Pincer did not hold: ${fault}` };
    if (doubt) return { ...row, verdict: "not judged", why: doubt };
    return { ...row, verdict: goal.test(ratio) ? "met" : "missed" };
  });
}

/** @typedef {{ of(figures: Figures): number | null, show(value: number): string }} Measure */

/** @satisfies {Record<string, Measure>} */
const MEASURES = {
  cpu: { of: (figures) => figures.serverCores, show: (cores) => `${percent(cores)} of a core` },
  bytes: {
    of: (figures) => figures.bytesDownPerSecond + figures.bytesUpPerSecond,
    show: (rate) => `${number(rate / 1000, 2)} kB/s`,
  },
  socket: { of: (figures) => figures.socketMicros, show: (micros) => `${number(micros, 1)} µs` },
  memory: { of: (figures) => figures.peakMiB, show: (size) => `${number(size, 1)} MiB` },
  snapshots: {
    of: (figures) => figures.snapshotsPerSecond,
    show: (rate) => `${number(rate, 2)}/s`,
  },
};

/**
 * @param {Trial | undefined} trial
 * @param {number | null | undefined} base
 * @param {Measure} measure
 * @returns {Comparison | undefined}
 */
function against(trial, base, { of, show }) {
  if (!trial || !base) return undefined;
  const value = trial.figures && of(trial.figures);
  if (value === null && holds(trial)) return undefined;
  const figures = value === null ? "" : `${show(value)} to ${show(base)}`;
  return { ratio: (value ?? NaN) / base, figures, mustHold: [trial] };
}

/**
 * @param {Trial | undefined} ours
 * @param {Trial | undefined} theirs
 * @param {Measure} measure
 */
function beside(ours, theirs, measure) {
  if (!theirs?.figures) return undefined;
  const comparison = against(ours, measure.of(theirs.figures), measure);
  const doubt = holds(theirs) ? undefined : `Colyseus did not hold: ${theirs.faults[0]}`;
  return comparison && { ...comparison, doubt };
}

/**
 * @param {Trial | undefined} trial
 * @param {Findings} findings
 */
function socketCost(trial, { floor }) {
  const comparison = against(trial, floor?.socketMicros, MEASURES.socket);
  const doubt = "other work lengthened the ticks, which lowers this figure";
  return comparison?.mustHold.some(isDisturbed) ? { ...comparison, doubt } : comparison;
}

/**
 * @param {Findings} findings
 * @returns {Comparison | undefined}
 */
function largest({ trials, searched }) {
  /** @param {Trial["side"]} side */
  const bracketOf = (side) =>
    bracket(trials.filter((trial) => trial.side === side && trial.kind === "reference"));
  const [ours, theirs] = [bracketOf("Pincer"), bracketOf("Colyseus")];
  if (!searched || !theirs.held || !(ours.held ?? ours.failed)) return undefined;

  /** @param {ReturnType<typeof bracket>} found */
  const show = ({ held, failed }) => {
    const cause = failed && blamesBots(failed) ? ", perhaps for its bots" : "";
    const next = failed ? `${number(failed.size, 0)} failed${cause}` : "none failed";
    return `${number(held?.size ?? 0, 0)} (${next})`;
  };
  const isLimitKnown = theirs.failed && !blamesBots(theirs.failed);
  return {
    ratio: (ours.held?.size ?? 0) / theirs.held.size,
    figures: `${show(ours)} to ${show(theirs)}`,
    mustHold: [],
    doubt: isLimitKnown ? undefined : "Colyseus's own limit was not found",
  };
}

/**
 * @param {Findings} findings
 * @returns {Comparison | undefined}
 */
function speedUp({ world }) {
  if (!world) return undefined;
  const { monsters, oneCoreMs, twoCoresMs } = world;
  const times = `${number(oneCoreMs, 1)} ms to ${number(twoCoresMs, 1)} ms`;
  const figures = `${times}, with ${number(monsters, 0)} monsters`;
  return { ratio: oneCoreMs / twoCoresMs, figures, mustHold: [] };
}

/**
 * The mean of the last tenth to that of the second. In the first, buffers grow to their size.
 * @param {Trial | undefined} soak
 */
function growth(soak) {
  /** @type {(figures: Figures, index: number) => number} */
  const tenth = ({ residentMiB }, index) => {
    const length = residentMiB.length / 10;
    const samples = residentMiB.slice(index * length, (index + 1) * length);
    return samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  };
  const start = soak?.figures ? tenth(soak.figures, 1) : LARGE_MIB;
  return against(soak, start, { of: (figures) => tenth(figures, 9), show: MEASURES.memory.show });
}
