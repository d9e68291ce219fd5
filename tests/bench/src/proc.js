// Reads Linux's /proc.

import { readFileSync } from "node:fs";

/** The unit of times in /proc, whatever the kernel's own tick rate. */
const USER_HZ = 100;

/**
 * CPU time so far, user and system, of all threads.
 * @param {number} pid
 */
export function cpuSeconds(pid) {
  return parseCpuSeconds(readFileSync(`/proc/${pid}/stat`, "utf8"));
}

/** @param {string} stat */
export function parseCpuSeconds(stat) {
  // The name before these fields may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / USER_HZ;
}

/**
 * Resident memory in MiB: now, and the most since the process began.
 * @param {number} pid
 */
export function memory(pid) {
  const mebibytes = (/** @type {string} */ key) => parseInt(statusField(pid, key)) / 1024;
  return { now: mebibytes("VmRSS"), peak: mebibytes("VmHWM") };
}

/**
 * The time for which these cores have had nothing to do.
 * @param {number[]} cores
 */
export function idleSeconds(cores) {
  return parseIdleSeconds(readFileSync("/proc/stat", "utf8"), cores);
}

/**
 * @param {string} stat
 * @param {number[]} cores
 */
export function parseIdleSeconds(stat, cores) {
  const rows = stat.split("\n").map((line) => line.split(/ +/));
  const chosen = rows.filter(([name]) => cores.some((core) => name === `cpu${core}`));
  return chosen.reduce((sum, row) => sum + Number(row[4]) + Number(row[5]), 0) / USER_HZ;
}

export function allowedCores() {
  return parseCoreList(statusField(process.pid, "Cpus_allowed_list"));
}

/** @param {string} list such as "0-3,8" */
export function parseCoreList(list) {
  return list.split(",").flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

/**
 * @param {number} pid
 * @param {string} key
 */
function statusField(pid, key) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const value = new RegExp(`^${key}:\\s*(.+)$`, "m").exec(status)?.[1];
  if (value === undefined) throw new Error(`process ${pid} has no ${key}`);
  return value;
}
