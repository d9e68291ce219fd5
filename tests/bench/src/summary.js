// From a trial's readings to its figures, and whether it held.

/** @import { Load } from "./loads.js" */
/** @import { Metrics } from "./metrics.js" */
/** @import { Side } from "./sides.js" */

/**
 * Running totals, in seconds. `idle` is of both cores.
 * @typedef {{ at: number, serverCpu: number, botCpu: number, idle: number, metrics: Metrics }} Reading
 */
/** @typedef {{ first: Reading, last: Reading, resident: number[], peak: number }} Window */
/**
 * @typedef {Record<"connected" | "failed" | "dropped" | "desyncs" | "checksums", number>
 *   & { snapshots_per_second: number, bottleneck: string | null }} BotReport
 */
/** @typedef {ReturnType<typeof figuresOf>} Figures */
/**
 * @typedef {object} Outcome
 * @property {string[]} faults why it did not hold; none if it did
 * @property {string | null} botLimit why the bots may have been the bottleneck
 * @property {Figures | null} figures
 */
/**
 * @typedef {Outcome & { side: Side["name"] }
 *   & Pick<Load, "kind" | "size" | "heroes" | "monsters">} Trial
 */

export const LEAST_SNAPSHOTS = 19.8;
export const MOST_P99_MS = 50;
/** The share of a core at which a process counts as saturated. */
const BUSY = 0.9;
/** The most cores that other work may take on a quiet machine. */
const QUIET = 0.2;

/** @param {Outcome} outcome */
export function holds(outcome) {
  return outcome.faults.length === 0;
}

/**
 * Whether the bots were at their limit while the server had time to spare.
 * @param {Outcome} outcome
 */
export function blamesBots({ botLimit, figures }) {
  if (!botLimit || !figures) return false;
  return figures.serverCores < BUSY && (figures.tickMs.p99 ?? Infinity) <= MOST_P99_MS;
}

/** @param {Outcome} outcome */
export function isDisturbed({ figures }) {
  return figures !== null && figures.otherCores > QUIET;
}

/**
 * @param {Load} load
 * @param {Window} window
 * @param {BotReport} bots
 * @returns {Outcome}
 */
export function summarise(load, window, bots) {
  const figures = figuresOf(load, window, bots);
  const { snapshotsPerSecond, botCores } = figures;
  const { p99 } = figures.tickMs;
  const rooms = window.last.metrics.get("rooms");
  const faults = [
    snapshotsPerSecond < LEAST_SNAPSHOTS && `${snapshotsPerSecond.toFixed(2)} snapshots a second`,
    p99 === null ? "no tick ran" : p99 > MOST_P99_MS && `p99 tick over ${MOST_P99_MS} ms`,
    bots.connected < load.heroes && `${load.heroes - bots.connected} did not join`,
    bots.dropped > 0 && `${bots.dropped} dropped`,
    bots.desyncs > 0 && `${bots.desyncs} desyncs`,
    bots.checksums === 0 && "no checksum was checked",
    rooms !== load.rooms && `${rooms} rooms, not ${load.rooms}`,
  ].filter((fault) => fault !== false);
  const isBusy = botCores >= BUSY * (load.sharesCores ? 2 : 1);
  const botLimit = isBusy ? `it used ${Math.round(botCores * 100)}% of a core` : bots.bottleneck;
  return { faults, botLimit, figures };
}

/**
 * @param {Load} load
 * @param {Window} window
 * @param {BotReport} bots
 */
function figuresOf(load, { first, last, resident, peak }, bots) {
  const seconds = last.at - first.at;
  const counted = last.metrics.since(first.metrics);
  const ticks = counted.get("ticks_total");
  const tickSeconds = counted.get("tick_seconds_sum");
  const serverCpu = last.serverCpu - first.serverCpu;
  const botCpu = last.botCpu - first.botCpu;
  const otherCpu = 2 * seconds - (last.idle - first.idle) - serverCpu - botCpu;
  const snapshots = counted.get("snapshots_total");
  // Tick time is by the clock, so on a shared core it is more than the tick's CPU time.
  const isSocketCostKnown = !load.sharesCores && snapshots > 0 && serverCpu > tickSeconds;

  /** @param {number} total */
  const msPerTick = (total) => (ticks > 0 ? (total / ticks) * 1000 : null);
  /** @param {string} family */
  const byLabel = (family) =>
    Object.fromEntries(counted.family(family).map(([label, total]) => [label, msPerTick(total)]));
  /** @param {number} share */
  const percentile = (share, histogram = "tick_seconds") => {
    const quantile = counted.quantile(histogram, share);
    return quantile === null ? null : quantile * 1000;
  };
  return {
    seconds,
    snapshotsPerSecond: bots.snapshots_per_second,
    serverCores: serverCpu / seconds,
    botCores: botCpu / seconds,
    otherCores: Math.max(otherCpu / seconds, 0),
    peakMiB: peak,
    residentMiB: resident,
    monstersAtEnd: last.metrics.get("monsters"),
    bytesDownPerSecond: counted.get("sent_bytes_total") / load.heroes / seconds,
    bytesUpPerSecond: counted.get("received_bytes_total") / load.heroes / seconds,
    tickMs: { mean: msPerTick(tickSeconds), p50: percentile(0.5), p99: percentile(0.99) },
    lateP99Ms: percentile(0.99, "tick_delay_seconds"),
    phaseMs: byLabel("tick_phase_seconds_total"),
    socketMs: byLabel("socket_seconds_total"),
    socketMicros: isSocketCostKnown ? ((serverCpu - tickSeconds) / snapshots) * 1e6 : null,
  };
}
