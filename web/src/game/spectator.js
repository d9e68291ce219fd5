/** @import { Entity, Frame, Game, Point } from "../sdk/index.js" */
/** @import { Vector } from "./input/wish.js" */
import { button, make, setText, whenChanged } from "./dom.js";
import { labelOf } from "./fields.js";
import { isStill } from "./input/wish.js";

/** Tiles a second. */
const PAN_SPEED = 14;
/** Milliseconds between the messages that move the view. */
const LOOK_INTERVAL = 100;
/** Milliseconds for which a followed hero may be missing, as it is when it changes map. */
const PATIENCE = 1000;

/** Where a spectator looks, and the bar that moves it. It follows a hero until told otherwise. */
export class Spectator {
  #caption = make("bdi", { id: "watching" });
  #maps = make("select", { ariaLabel: "Map", onchange: () => this.#changeMap() });
  #next = button({}, () => this.#followNext(), "Follow a hero");
  element = make(
    "section",
    { id: "spectator", className: "panel" },
    this.#caption,
    this.#maps,
    this.#next,
  );
  #game;
  /** @type {Point | null} */
  #centre = null;
  /** @type {number | null} */
  #followed = null;
  /** @type {Entity[]} */
  #heroes = [];
  /** Whether the player has moved the view, which then follows nobody by itself. */
  #roams = false;
  /** Whether the server has yet to hear where the view is. */
  #untold = false;
  #toldAt = -Infinity;
  #seenAt = 0;
  #movedAt = 0;
  #listMaps = whenChanged((/** @type {string[]} */ names) => {
    this.#maps.replaceChildren(...names.map((name) => new Option(labelOf({ name }), name)));
    this.#maps.hidden = names.length < 2;
  });

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** The view is on another map. */
  arrive() {
    this.#centre = null;
    this.#listMaps(this.#game.welcome.maps);
    this.#maps.value = this.#game.map.name;
  }

  /** @param {Point} point */
  jump({ x, y }) {
    this.#roams = true;
    this.#rest(x, y);
  }

  /**
   * @param {Frame} frame
   * @param {Vector} move
   * @param {number} now
   * @returns {Point} The middle of the picture.
   */
  centre({ entities }, move, now) {
    this.#heroes = [...entities.values()].filter(({ kind }) => kind === "hero");
    if (this.#followed === null && !this.#roams) this.#followNext();
    const hero = this.#followed === null ? undefined : entities.get(this.#followed);
    if (hero) [this.#centre, this.#seenAt] = [{ x: hero.x, y: hero.y }, now];
    const [width, height] = this.#game.map.extent;
    const [first] = entities.values();
    const { x, y } = this.#centre ?? first ?? { x: width / 2, y: height / 2 };

    const step = (PAN_SPEED * Math.min(now - this.#movedAt, 100)) / 1000;
    this.#movedAt = now;
    const isAdrift = this.#followed === null ? !this.#centre : now - this.#seenAt > PATIENCE;
    if (!isStill(move)) this.jump({ x: x + move[0] * step, y: y + move[1] * step });
    else if (isAdrift) this.#rest(x, y);

    if (this.#untold && this.#centre && now - this.#toldAt >= LOOK_INTERVAL) {
      this.#game.watch({ map: this.#game.map.name, at: [this.#centre.x, this.#centre.y] });
      [this.#untold, this.#toldAt] = [false, now];
    }
    setText(this.#caption, hero ? `Watching ${hero.name}` : "Watching");
    setText(this.#next, hero ? "Next hero" : "Follow a hero");
    this.#next.disabled = this.#heroes.length <= (hero ? 1 : 0);
    return this.#centre ?? { x, y };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #rest(x, y) {
    const [width, height] = this.#game.map.extent;
    this.#centre = { x: Math.min(Math.max(x, 0), width), y: Math.min(Math.max(y, 0), height) };
    [this.#followed, this.#untold] = [null, true];
  }

  #followNext() {
    const ids = this.#heroes.map(({ id }) => id).sort((a, b) => a - b);
    const follow = ids.find((id) => id > (this.#followed ?? 0)) ?? ids[0];
    if (follow === undefined) return;
    [this.#followed, this.#roams, this.#untold] = [follow, false, false];
    this.#game.watch({ follow });
  }

  #changeMap() {
    this.#maps.blur();
    // It rests until the new map comes, and there follows whomever it finds.
    [this.#followed, this.#roams, this.#untold] = [null, true, false];
    const stop = this.#game.on("map", () => {
      this.#roams = false;
      stop();
    });
    this.#game.watch({ map: this.#maps.value });
  }
}
