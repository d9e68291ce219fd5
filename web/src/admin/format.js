const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function count(value) {
  return whole.format(value);
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
export function milliseconds(seconds) {
  return `${rough.format(Math.round(seconds * 1e5) / 100)} ms`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1) return `${rough.format(seconds)} s`;
  return seconds >= 1e-3 ? milliseconds(seconds) : `${rough.format(seconds * 1e6)} µs`;
}

/** @param {number} bytes In a second. */
export function rate(bytes) {
  if (bytes >= 1e6) return `${rough.format(bytes / 1e6)} MB/s`;
  return bytes >= 1e3 ? `${rough.format(bytes / 1e3)} kB/s` : `${count(bytes)} B/s`;
}

/** @param {number} seconds */
export function span(seconds) {
  if (seconds >= 2 * 86_400) return counted(Math.floor(seconds / 86_400), "day");
  if (seconds >= 2 * 3600) return counted(Math.floor(seconds / 3600), "hour");
  if (seconds >= 120) return counted(Math.floor(seconds / 60), "minute");
  return counted(Math.floor(seconds), "second");
}

/** @param {number} time Seconds since 1970. */
export function moment(time) {
  const date = new Date(time * 1000);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
