import { download, loader } from "../assets.js";
import { SAMPLE_RATE, synthesise } from "./synth.js";

const MUTED = "pincer.muted";
/** Sounds at once. In a larger brawl the rest are left out. */
const MAX_VOICES = 16;
/** Seconds between two starts of one sound, or a blow on a crowd would be as loud as the crowd. */
const GAP = 0.06;
/** Seconds after which a sound that had to be fetched is too late to play. */
const STALE = 0.5;
const MUSIC_VOLUME = 0.5;
/** Seconds in which one piece of music gives way to another. */
const FADE = 0.6;

/** @typedef {{sound: string, level: AudioParam, stop: () => void}} Music */

/**
 * Plays sounds, each of which is an address or the name of one of the client's own. It touches no
 * audio device until there is something to play and the player has touched the page.
 */
export class Mixer {
  isMuted = recall();
  /** @type {{context: AudioContext, output: AudioNode} | undefined} */
  #device;
  #voices = 0;
  /** @type {Map<string, number>} */
  #startedAt = new Map();
  /** @type {{sound?: string, volume: number}} */
  #wanted = { volume: 1 };
  /** @type {Music | undefined} */
  #music;
  #load = loader((sound) => this.#decode(sound));
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
    // Browsers let sound start only from within a gesture.
    for (const type of ["pointerup", "keydown", "visibilitychange"])
      document.addEventListener(type, () => this.#update(), { signal, capture: true });
    signal.addEventListener("abort", () => void this.#device?.context.close());
  }

  /** @param {boolean} isMuted */
  mute(isMuted) {
    this.isMuted = isMuted;
    try {
      localStorage.setItem(MUTED, isMuted ? "1" : "");
    } catch {
      // It then holds for this visit.
    }
    this.#update();
  }

  /**
   * Fetches a sound's bytes, so that its first use is not late.
   * @param {string} url
   */
  prefetch(url) {
    if (!this.isMuted)
      download(url)
        .then((it) => it.arrayBuffer())
        .catch(ignore);
  }

  /**
   * @param {string} sound
   * @param {number} volume
   * @param {number} pan From -1 for the left to 1 for the right.
   */
  play(sound, volume, pan) {
    const device = this.#open();
    if (!device || volume <= 0) return;
    const { context, output } = device;
    const asked = performance.now() / 1000;
    if (asked < (this.#startedAt.get(sound) ?? -GAP) + GAP) return;
    this.#startedAt.set(sound, asked);
    this.#load(sound).then((buffer) => {
      const isLate = performance.now() / 1000 > asked + STALE;
      if (isLate || this.#voices >= MAX_VOICES || !this.#isAudible) return;
      const source = new AudioBufferSourceNode(context, { buffer });
      const gain = new GainNode(context, { gain: volume });
      source.connect(gain).connect(new StereoPannerNode(context, { pan })).connect(output);
      source.onended = () => this.#voices--;
      this.#voices++;
      source.start();
    }, ignore);
  }

  /**
   * Loops this from now on, or nothing.
   * @param {string | undefined} sound
   * @param {number} volume
   */
  loop(sound, volume) {
    if (sound === this.#wanted.sound && volume === this.#wanted.volume) return;
    this.#wanted = { sound, volume };
    this.#update();
  }

  get #isAudible() {
    return !this.isMuted && !document.hidden && !this.#signal.aborted;
  }

  #open() {
    const mayStart = globalThis.AudioContext && (navigator.userActivation?.hasBeenActive ?? true);
    if (!this.#isAudible || !mayStart) return undefined;
    if (this.#device) return this.#device;
    const context = new AudioContext();
    // Many sounds at once are turned down, and do not crackle.
    const output = new DynamicsCompressorNode(context, { threshold: -10, ratio: 8 });
    output.connect(context.destination);
    return (this.#device = { context, output });
  }

  #update() {
    const { sound, volume } = this.#wanted;
    const device = (sound && this.#open()) || this.#device;
    if (!device) return;
    const { context, output } = device;
    (this.#isAudible ? context.resume() : context.suspend()).catch(ignore);
    if (this.#music && this.#music.sound !== sound) {
      this.#music.stop();
      this.#music = undefined;
    }
    if (sound && this.#isAudible) this.#music ??= this.#startMusic(context, output, sound);
    this.#music?.level.setTargetAtTime(MUSIC_VOLUME * volume, context.currentTime, FADE / 4);
  }

  /**
   * Music is not kept once it stops, since a minute of it takes 20 MB.
   * @param {AudioContext} context
   * @param {AudioNode} output
   * @param {string} sound
   * @returns {Music}
   */
  #startMusic(context, output, sound) {
    const gain = new GainNode(context, { gain: 0 });
    gain.connect(output);
    const started = this.#decode(sound).then((buffer) => {
      const source = new AudioBufferSourceNode(context, { buffer, loop: true });
      source.connect(gain);
      source.start();
      return source;
    });
    started.catch(ignore);
    const stop = () => {
      const now = context.currentTime;
      gain.gain.setTargetAtTime(0, now, FADE / 4);
      started.then((source) => source.stop(now + FADE), ignore);
    };
    return { sound, level: gain.gain, stop };
  }

  /** @param {string} sound */
  async #decode(sound) {
    const samples = synthesise(sound);
    if (samples) {
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
      buffer.copyToChannel(samples, 0);
      return buffer;
    }
    const bytes = await (await download(sound)).arrayBuffer();
    if (!this.#device) throw new Error("There is no audio device to decode for.");
    return this.#device.context.decodeAudioData(bytes);
  }
}

/** A sound that cannot be fetched or decoded is silence. */
function ignore() {}

function recall() {
  try {
    return Boolean(localStorage.getItem(MUTED));
  } catch {
    return false;
  }
}
