// What the Rust encoder wrote and the Rust movement step gave.

import { readFileSync } from "node:fs";

const load = (name) =>
  JSON.parse(readFileSync(new URL(`../vectors/${name}.json`, import.meta.url)));

export const snapshots = load("snapshots");
export const movement = load("movement");
export const ground = load("ground");
export const prediction = load("prediction");
