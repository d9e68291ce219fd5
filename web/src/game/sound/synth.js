// The client's own sounds and music, which are computed and so need no files.

import { noise } from "../art/palette.js";

export const SAMPLE_RATE = 22_050;

/**
 * One tone or hiss. Its pitch, or the cut-off of its noise, glides from one frequency to another.
 * @typedef {[wave: keyof typeof WAVES | "noise", from: number, to: number, seconds: number,
 *   volume: number, start?: number]} Voice
 */

/** By the share of a cycle. */
const WAVES = {
  sine: (/** @type {number} */ at) => Math.sin(2 * Math.PI * at),
  triangle: (/** @type {number} */ at) => 4 * Math.abs(at - 0.5) - 1,
  reed: (/** @type {number} */ at) => Math.tanh(3 * Math.sin(2 * Math.PI * at)) * 0.6,
  saw: (/** @type {number} */ at) => Math.tanh(8 * at) * (1 - at) * 1.6 - 0.65,
};
/** Seconds in which a voice swells. With none it would click. */
const ATTACK = 0.005;

/** @param {number} note As MIDI counts: 69 is the A at 440 Hz. */
const hertz = (note) => 440 * 2 ** ((note - 69) / 12);

/**
 * Notes one after another. A 0 is a rest.
 * @param {Voice[0]} wave
 * @param {number[]} notes
 * @param {number} step Seconds from one to the next.
 * @param {number} ring Seconds for which each sounds.
 * @param {number} volume
 * @returns {Voice[]}
 */
const run = (wave, notes, step, ring, volume) =>
  notes.flatMap((note, nth) =>
    note ? [/** @type {Voice} */ ([wave, hertz(note), hertz(note), ring, volume, nth * step])] : [],
  );

/** @type {Map<string, Voice[]>} */
// prettier-ignore
export const SOUNDS = new Map([
  ["swing", [["noise", 3500, 500, 0.16, 0.5]]],
  ["shoot", [["triangle", 620, 240, 0.1, 0.25], ["noise", 6000, 2000, 0.08, 0.2]]],
  ["zap", [["reed", 1400, 300, 0.18, 0.22], ["sine", 2100, 900, 0.12, 0.1]]],
  ["fire", [["noise", 500, 2200, 0.35, 0.55], ["saw", 110, 180, 0.25, 0.12]]],
  ["blast", [["noise", 1800, 90, 0.6, 0.7], ["sine", 120, 38, 0.45, 0.4]]],
  ["dash", [["noise", 400, 3500, 0.22, 0.45]]],
  ["hit", [["noise", 2500, 600, 0.06, 0.4], ["sine", 220, 90, 0.09, 0.35]]],
  ["hurt", [["saw", 260, 110, 0.18, 0.35], ["noise", 1500, 400, 0.08, 0.3]]],
  ["squish", [["sine", 160, 520, 0.08, 0.35], ["sine", 380, 90, 0.14, 0.35, 0.06]]],
  ["death", [["reed", 300, 60, 0.35, 0.28], ["noise", 1200, 200, 0.25, 0.35]]],
  ["roar", [["saw", 95, 52, 1, 0.4], ["saw", 101, 49, 1, 0.3], ["noise", 700, 150, 0.9, 0.5]]],
  ["heal", run("sine", [72, 76, 79, 84], 0.06, 0.35, 0.16)],
  ["coin", run("reed", [88, 93], 0.06, 0.2, 0.16)],
  ["pickup", run("triangle", [67, 74, 79], 0.05, 0.16, 0.25)],
  ["door", [["saw", 70, 95, 0.25, 0.2], ["noise", 600, 120, 0.2, 0.7, 0.2]]],
  ["portal", [["sine", 200, 900, 0.7, 0.22], ["sine", 303, 1340, 0.7, 0.12]]],
  ["chime", run("sine", [84, 91], 0.09, 0.6, 0.15)],
  ["fanfare", run("reed", [62, 69, 0, 69, 74], 0.1, 0.5, 0.18)],
]);

/**
 * A loop of eight bars. Each has a chord, from which its bass and its broken chord follow.
 * @typedef {object} Tune
 * @property {number} beat Seconds to each of a bar's eight steps.
 * @property {number[][]} chords
 * @property {number[]} figure Which note of the chord each step plays, from 1; 0 rests.
 * @property {number[]} melody Two notes to a bar.
 * @property {boolean} [drums]
 */

/** @type {Map<string, Tune>} */
// prettier-ignore
export const TUNES = new Map([
  ["hearth", {
    beat: 0.34,
    chords: [[53, 60, 69], [50, 57, 65], [46, 53, 62], [48, 55, 64]],
    figure: [1, 2, 3, 2, 0, 3, 2, 0],
    melody: [72, 0, 74, 69, 70, 74, 67, 0, 77, 76, 74, 0, 65, 70, 67, 0],
  }],
  ["depths", {
    beat: 0.38,
    chords: [[45, 52, 60], [45, 53, 60], [43, 50, 58], [44, 52, 59]],
    figure: [1, 0, 2, 0, 3, 0, 0, 2],
    melody: [0, 76, 77, 0, 0, 70, 71, 0, 72, 0, 69, 0, 74, 70, 68, 0],
  }],
  ["battle", {
    beat: 0.2,
    chords: [[50, 57, 65], [46, 53, 62], [43, 50, 58], [45, 52, 61]],
    figure: [1, 1, 2, 1, 3, 1, 2, 3],
    melody: [74, 69, 77, 74, 70, 74, 73, 0, 74, 81, 77, 82, 79, 74, 76, 73],
    drums: true,
  }],
]);

/**
 * The samples of a sound, or of one round of a tune.
 * @param {string} name
 * @returns {Float32Array<ArrayBuffer> | undefined}
 */
export function synthesise(name) {
  const [voices, tune] = [SOUNDS.get(name), TUNES.get(name)];
  if (tune) return mix(arrange(tune), 64 * tune.beat);
  return voices && mix(voices, Math.max(...voices.map((it) => it[3] + (it[5] ?? 0))));
}

/**
 * @param {Tune} tune
 * @returns {Voice[]}
 */
function arrange({ beat, chords, figure, melody, drums }) {
  const bars = [...chords, ...chords];
  const broken = bars.flatMap((chord) => figure.map((nth) => chord[nth - 1] ?? 0));
  const bass = bars.map(([root = 0]) => root - 12);
  /** @type {(_: unknown, nth: number) => Voice} */
  const drum = (_, nth) =>
    nth % 2
      ? ["noise", 5000, 1500, 0.09, 0.14, 2 * nth * beat]
      : ["sine", 130, 45, 0.16, 0.35, 2 * nth * beat];
  return [
    ...run("triangle", broken, beat, 3 * beat, 0.13),
    ...run("triangle", bass, 8 * beat, 9 * beat, 0.2),
    ...run(drums ? "reed" : "sine", melody, 4 * beat, 7 * beat, 0.14),
    ...(drums ? Array.from({ length: 32 }, drum) : []),
  ];
}

/**
 * What rings on past the end is heard at the start, so that a loop has no seam.
 * @param {Voice[]} voices
 * @param {number} length In seconds.
 */
function mix(voices, length) {
  const samples = new Float32Array(Math.ceil(length * SAMPLE_RATE));
  for (const [wave, from, to, seconds, volume, start = 0] of voices) {
    const [first, count] = [Math.floor(start * SAMPLE_RATE), Math.floor(seconds * SAMPLE_RATE)];
    const [glide, shape] = [(to / from) ** (1 / count), wave === "noise" ? null : WAVES[wave]];
    let [step, phase, hiss] = [from / SAMPLE_RATE, 0, 0];
    for (let nth = 0; nth < count; nth++, step *= glide) {
      phase = (phase + step) % 1;
      if (!shape) hiss += Math.min(4 * step, 1) * (2 * noise(nth, first) - 1 - hiss);
      const level = Math.min(nth / (ATTACK * SAMPLE_RATE), 1) * (1 - nth / count) ** 2;
      const at = (first + nth) % samples.length;
      samples[at] = (samples[at] ?? 0) + volume * level * (shape ? shape(phase) : hiss);
    }
  }
  return samples;
}
