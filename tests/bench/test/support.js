/** A trial that held, unless given faults. */
export function trial(
  side,
  size,
  { kind = "reference", faults = [], botLimit = null, ...own } = {},
) {
  const figures = {
    snapshotsPerSecond: 20,
    serverCores: 0.5,
    botCores: 0.1,
    otherCores: 0,
    peakMiB: 50,
    residentMiB: [],
    bytesDownPerSecond: 9000,
    bytesUpPerSecond: 1000,
    tickMs: { mean: 5, p50: 5, p99: 9 },
    phaseMs: { crowd: 5 },
    socketMs: { write: 1 },
    socketMicros: 15,
    ...own,
  };
  return { side, kind, size, faults, botLimit, figures };
}

export function findings(trials, more = {}) {
  return { trials, searched: false, leftOut: [], failures: [], ...more };
}
