/** @import { Frame, Game } from "../sdk/index.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { Devices } from "./input/devices.js" */
import { castsOnRelease } from "./aiming.js";
import { Bounce, button, make, once, setText } from "./dom.js";
import { boardOf, textOf } from "./fields.js";
import { clickOnTaps } from "./input/taps.js";
import { AbilityBar } from "./panels/abilities.js";
import { Chat } from "./panels/chat.js";
import { Help, legend } from "./panels/help.js";
import { MenuPanel } from "./panels/menu.js";
import { Minimap } from "./panels/minimap.js";
import { Notices } from "./panels/notices.js";
import { PartyPanel } from "./panels/party.js";
import { RoomPanel } from "./panels/room.js";
import { BossBar, Scoreboard, Vitals } from "./panels/vitals.js";
import { promptOf } from "./steering.js";

/** Milliseconds between updates. Changing the page costs more than drawing the game. */
const INTERVAL = 80;

/** The panels over the game. */
export class Hud {
  minimap = new Minimap();
  legend = legend();
  #vitals = new Vitals();
  #board = new Scoreboard();
  #boss = new BossBar();
  #help = new Help();
  #fallen = make("p", { id: "fallen", role: "status", hidden: true }, "You have fallen");
  #promptKey = make("kbd");
  #promptText = make("span");
  #bounce = new Bounce();
  #prompt = button(
    { id: "prompt" },
    once(() => this.interact()),
    this.#promptKey,
    this.#promptText,
  );
  /** @type {number | undefined} */
  #reachable;
  #updatedAt = -Infinity;
  #game;
  #devices;
  #abilities;

  /**
   * @param {Game} game
   * @param {Devices} devices
   */
  constructor(game, devices) {
    this.#game = game;
    this.#devices = devices;
    this.#abilities = new AbilityBar(game, devices.touch);
    this.notices = new Notices(game);
    this.chat = new Chat(game);
    /** @param {string} text */
    const toast = (text) => this.notices.toast(text);
    game.on("ground", () => this.minimap.repaint());
    this.menu = new MenuPanel(game, devices, toast);
    this.room = new RoomPanel(game, this.minimap.element, { chat: () => this.chat.open(), toast });
    this.party = new PartyPanel(game);
    this.room.nav.prepend(this.party.opener);
    /** The foot of the screen, where a page may add a bar of its own. */
    this.footer = make("footer", {}, this.#prompt, this.#abilities.element, this.#help.element);
    /** The column under the hero's health, for what stays. */
    this.left = make("div", { id: "left" }, this.#vitals.element, this.party.summary);
    /** The middle column, for what comes and goes. */
    this.words = make(
      "div",
      { id: "words" },
      this.party.element,
      this.room.invitation,
      ...this.notices.words,
    );
    this.element = make(
      "div",
      { id: "hud" },
      devices.touch.element,
      this.#fallen,
      this.left,
      make("div", { id: "right" }, this.room.element, this.#board.element, this.legend),
      this.#boss.element,
      this.menu.element,
      this.words,
      this.footer,
      this.chat.element,
      ...this.notices.overlays,
    );
    clickOnTaps(this.element);
  }

  interact() {
    const target = this.#reachable;
    if (target === undefined || this.#bounce.test(target, this.#game.stats.ping)) return;
    this.#game.interact(target);
  }

  /**
   * @param {Catalog} catalog
   * @param {Frame} frame
   * @param {Camera} camera
   * @param {number} now
   */
  update(catalog, frame, camera, now) {
    if (now - this.#updatedAt < INTERVAL) return;
    this.#updatedAt = now;
    const [game, { device, keyboard }] = [this.#game, this.#devices];
    const role = game.welcome.hero === null ? "spectator" : "hero";
    const className = `${device} ${role}`;
    if (this.element.className !== className) this.element.className = className;

    this.#vitals.update(game, frame.hero, catalog.ailments);
    this.#board.update(boardOf(game.room.fields.board));
    this.#boss.update(catalog, frame.entities.values());
    const { own } = game;
    this.#devices.pad.abilities = own.abilities.length;
    this.#devices.pad.scriptButtons = keyboard.scriptButtons.length;
    this.#devices.pad.castsOnRelease = own.abilities.map(castsOnRelease);
    this.#abilities.update(
      own,
      frame.hero,
      role === "hero" ? keyboard.scriptButtons : [],
      this.#devices,
    );
    const aims = own.abilities.some(castsOnRelease);
    const { inspect: mayInspect, look } = game.welcome;
    this.#help.update({ device, role, aims, mayInspect, advice: textOf(look?.help) });
    this.#fallen.hidden = frame.hero?.state !== "dead";
    this.menu.update();
    this.party.update(frame, device === "gamepad", now);
    this.notices.update(game);
    this.room.update(game, now);
    this.minimap.draw(game.map, catalog, frame, camera);

    const prompt = promptOf(catalog, frame);
    this.#reachable = prompt?.id;
    this.#prompt.hidden = !prompt?.text;
    setText(this.#promptKey, device === "gamepad" ? "Y" : "E");
    setText(this.#promptText, prompt?.text ?? "");
  }
}
