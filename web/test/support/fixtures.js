// A small game, and binary frames written by hand from docs/protocol.md.

import { pushVarint } from "../../src/sdk/internal/wire/bytes.js";

export const kind = (name, rest) => ({
  name,
  team: "monsters",
  radius: 0.35,
  speed: 3,
  health: 30,
  abilities: ["strike"],
  gait: "free",
  ...rest,
});

export const ability = (name, shape, cooldown) => ({
  name,
  shape,
  cooldown,
  range: 1,
  windup: 0.2,
  active: 0,
  affects: "enemies",
  auto: false,
});

export const welcome = (rest) => ({
  type: "welcome",
  hero: 1,
  room: "K7QF2M",
  tick: 0,
  tick_rate: 20,
  view: 16,
  map: { name: "main", width: 32, height: 32, walls: [1024], doors: [], labels: [] },
  kinds: [kind("hero", { team: "heroes", abilities: ["strike", "shot"] }), kind("grunt")],
  abilities: [ability("strike", "arc", 1), ability("shot", "bolt", 2)],
  teams: [
    { name: "heroes", hostile: ["monsters"] },
    { name: "monsters", hostile: ["heroes"] },
  ],
  inspect: false,
  ...rest,
});

export function varints(...values) {
  const bytes = [];
  for (const value of values) pushVarint(bytes, value);
  return bytes;
}

export const record = (tag, bytes) => [...varints(tag, bytes.length), ...bytes];
/** A JSON object, after its length. */
export function object(value) {
  const text = Buffer.from(JSON.stringify(value));
  return [...varints(text.length), ...text];
}
const sized = (records) => [...varints(records.flat().length), ...records.flat()];

// Blocks, each with its form.
export const nothing = () => ({ form: 0, bytes: [] });
export const moves = (bytes, ...records) =>
  records.length ? { form: 2, bytes: [...bytes, ...sized(records)] } : { form: 1, bytes };
export const whole = (...records) => ({ form: 3, bytes: sized(records) });

/** A snapshot whose view is one row of at most four cells. */
export const snapshot = (tick, blocks, { ack = 0, column = 0, tail = [] } = {}) =>
  Uint8Array.from([
    2,
    ...varints(0, tick, ack, column, 0, blocks.length, 1),
    blocks.reduce((forms, { form }, index) => forms | (form << (2 * index)), 0),
    ...blocks.flatMap(({ bytes }) => bytes),
    ...tail,
  ]);

/** A small seeded generator of numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
