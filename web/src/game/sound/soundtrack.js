/** @import { Frame, Game, Look, Point } from "../../sdk/index.js" */
/** @import { Camera } from "../camera.js" */
import { toScreen } from "../camera.js";
import { button, make } from "../dom.js";
import { recordOf } from "../fields.js";
import { Mixer } from "./mixer.js";
import { SOUNDS, TUNES } from "./synth.js";

const AUDIO = /\.(ogg|wav|mp3|m4a|flac)$/;
const SOUND_KEY = /^sound(_|$)/;
/** In tiles from the middle of the screen: as far as a sound is at its loudest, and is heard at all. */
const [NEAR, FAR] = [3, 18];

/** @typedef {[look: Look | undefined, key: string]} Source */

/** What is heard of a game: the sounds and the music that its looks name. */
export class Soundtrack {
  /** Hidden in a game that has no sound. */
  button = button({ id: "mute", ariaLabel: "Mute" }, () => this.#mute(), make("i"));
  #game;
  #mixer;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Camera | undefined} */
  #camera;
  /** @type {string | undefined} */
  #mapName;

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    this.#game = game;
    this.#mixer = new Mixer(signal);
    this.#showButton(false);
    const ability = (/** @type {string | null} */ name) =>
      game.welcome.abilities.find((it) => it.name === name)?.look;
    const entity = (/** @type {number} */ id) => this.#frame?.entities.get(id)?.look;

    game.on("map", () => this.#arrive());
    game.on("attack", (it) => this.#cue("attack", it, [ability(it.ability), "sound"]));
    game.on("land", (it) => this.#cue("land", it, [ability(it.ability), "sound_land"]));
    game.on("hit", (it) => {
      this.#cue("hit", it, [ability(it.ability), "sound_hit"]);
      if (it.damage > 0) this.#cue("hurt", it, [entity(it.target), "sound_hurt"]);
    });
    // Harm over time would drone.
    game.on("hurt", (it) => {
      if (!it.ability) this.#cue("hurt", it, [entity(it.target), "sound_hurt"]);
    });
    game.on("heal", (it) => this.#cue("heal", it, [ability(it.ability), "sound_heal"]));
    game.on("death", (it) => this.#cue("death", it, [entity(it.target), "sound_death"]));
    game.on("pickup", (it) => {
      const item = game.welcome.kinds.find((kind) => kind.item === it.item);
      this.#cue("pickup", it, [item?.look, "sound"]);
    });
    game.on("chat", () => this.#cue("chat"));
    game.on("message", ({ name, data }) => {
      const { name: sound, x, y } = recordOf(data);
      const at = typeof x === "number" && typeof y === "number" ? { x, y } : undefined;
      if (name === "sound") this.play(sound, at);
      else this.#cue(name);
    });
  }

  /**
   * @param {Frame} frame
   * @param {Camera} camera
   */
  update(frame, camera) {
    const [before, { welcome, map, room }] = [this.#frame, this.#game];
    [this.#frame, this.#camera] = [frame, camera];
    const look = map.look?.music === undefined ? welcome.look : map.look;
    const music = this.#find(room.fields.music ?? look?.music);
    this.#mixer.loop(music, volumeOf(look));
    if (music && this.button.hidden) this.#showButton(true);
    if (!before || this.button.hidden) return;

    const wasOpen = new Map(before.doors.map((it) => [`${it.column} ${it.row}`, it.open]));
    const moved = frame.doors.find((it) => wasOpen.get(`${it.column} ${it.row}`) === !it.open);
    if (moved) this.#cue("door", map.centre(moved.column, moved.row));
    for (const { name } of frame.hero?.statuses ?? []) {
      if (before.hero?.statuses?.some((it) => it.name === name)) continue;
      this.#cue("effect", undefined, [
        welcome.effects?.find((it) => it.name === name)?.look,
        "sound",
      ]);
    }
  }

  /**
   * @param {unknown} name One in `[assets]`, a path that a look names, or one of the client's own.
   * @param {Point} [at] Without it, the sound is heard everywhere.
   */
  play(name, at, volume = 1) {
    const [sound, camera] = [this.#find(name), this.#camera];
    if (!sound) return;
    if (this.button.hidden) this.#showButton(true);
    if (!at || !camera) return this.#mixer.play(sound, volume, 0);
    const [{ x, y }, { width, height }] = [toScreen(camera, at), camera.screen];
    const [across, down] = [(x - width / 2) / camera.scale, (y - height / 2) / camera.scale];
    const nearness = Math.min((FAR - Math.hypot(across, down)) / (FAR - NEAR), 1);
    return this.#mixer.play(sound, volume * nearness, Math.tanh(across / FAR));
  }

  /**
   * Plays the sound that something has for an event, or else the game's.
   * @param {string} event
   * @param {Point} [at]
   * @param {Source} [own]
   */
  #cue(event, at, [look, key] = [undefined, ""]) {
    const usual = this.#game.welcome.look;
    if (look?.[key] === undefined) this.play(usual?.[`sound_${event}`], at, volumeOf(usual));
    else this.play(look[key], at, volumeOf(look));
  }

  /** @param {unknown} name */
  #find(name) {
    if (typeof name !== "string") return undefined;
    const url = this.#game.asset(name);
    if (url && AUDIO.test(url)) return url;
    return SOUNDS.has(name) || TUNES.has(name) ? name : undefined;
  }

  #arrive() {
    const { welcome, map } = this.#game;
    const things = [welcome, ...welcome.kinds, ...welcome.abilities, ...(welcome.effects ?? [])];
    const named = things.flatMap(({ look = {} }) => Object.entries(look));
    const sounds = named.flatMap(([key, name]) => (SOUND_KEY.test(key) && this.#find(name)) || []);
    for (const sound of new Set(sounds)) if (AUDIO.test(sound)) this.#mixer.prefetch(sound);
    if (sounds.length > 0) this.#showButton(true);
    if (this.#mapName && this.#mapName !== map.name) this.#cue("travel");
    [this.#mapName, this.#frame] = [map.name, undefined];
  }

  #mute() {
    this.#mixer.mute(!this.#mixer.isMuted);
    this.#showButton(true);
  }

  /** @param {boolean} isShown */
  #showButton(isShown) {
    const { isMuted } = this.#mixer;
    const title = isMuted ? "Turn the sound on" : "Mute";
    Object.assign(this.button, { hidden: !isShown, ariaPressed: String(isMuted), title });
  }
}

/** @param {Look | undefined} look */
const volumeOf = (look) => (typeof look?.volume === "number" ? Math.min(look.volume, 2) : 1);
