/** @import { Frame, Game, Inspection } from "../sdk/index.js" */
/** @import { Actions } from "./input/wish.js" */
import { Pen } from "./art/pen.js";
import { Catalog } from "./catalog.js";
import { make } from "./dom.js";
import { buttonsOf } from "./fields.js";
import { Hud } from "./hud.js";
import { Devices } from "./input/devices.js";
import { onGround } from "./lens.js";
import { Warnings } from "./panels/warnings.js";
import { Soundtrack } from "./sound/soundtrack.js";
import { Steering } from "./steering.js";
import { Scene } from "./scene.js";
import { Spectator } from "./spectator.js";

/**
 * The screen on which a game is played or watched. It makes its own elements, and the page must link
 * style.css. Make it straight after the join, so that it hears the first `map` event.
 */
export class PlayScreen {
  /** @type {Set<(ctx: CanvasRenderingContext2D, frame: Frame, now: number) => void>} They draw last. */
  painters = new Set();
  #canvas = make("canvas", { id: "world", ariaLabel: "The game" });
  #pen = new Pen(this.#canvas);
  #ended = new AbortController();
  /** @type {Inspection | null} Null while the overlay is off. */
  #inspection = null;
  #request = 0;
  #game;
  #devices;
  #steering;
  #spectator;
  #catalog;
  #scene;
  #frame;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#steering = new Steering(game);
    const { signal } = this.#ended;
    this.#devices = new Devices(this.#canvas, this.#actions(), signal);
    this.hud = new Hud(game, this.#devices);
    this.soundtrack = new Soundtrack(game, signal);
    this.hud.room.nav.prepend(this.soundtrack.button);
    this.warnings = new Warnings(game);
    this.hud.words.append(this.warnings.element);
    this.#spectator = game.welcome.hero === null ? this.#addSpectator() : null;
    this.#catalog = new Catalog(game.welcome, game);
    this.#scene = new Scene(game, this.#catalog, this.#pen);
    game.on("map", () => this.#startMap());
    game.on("inspection", (latest) => (this.#inspection &&= latest));

    /**
     * Resolves when the player leaves, and rejects with the reason if the game ends otherwise.
     * @type {Promise<void>}
     */
    this.closed = new Promise((resolve, reject) => {
      game.on("state", ({ state, error }) => {
        if (state !== "closed") return;
        this.#close();
        if (error) reject(error);
        else resolve();
      });
    });

    document.body.append(this.#canvas, this.hud.element);
    this.#frame = game.frame();
    // A press or a release counts from its moment, since a slow frame may hold several.
    for (const type of ["keydown", "keyup", "blur", "pointerdown", "pointerup", "pointercancel"])
      addEventListener(type, () => this.#steer(), { signal });
    this.#request = requestAnimationFrame((now) => this.#draw(now));
  }

  /** @returns {Actions} */
  #actions() {
    return {
      interact: () => this.hud.interact(),
      chat: () => {
        if (!this.#spectator) this.hud.chat.open();
      },
      inspect: () => this.#toggleInspection(),
      choose: (option) => this.hud.menu.choose(option),
      party: () => this.hud.party.toggle(),
      browse: (step) => this.hud.party.browse(step) || this.hud.menu.browse(step),
      confirm: () => this.hud.party.confirm() || this.hud.menu.confirm(),
    };
  }

  #addSpectator() {
    const spectator = new Spectator(this.#game);
    const { minimap, footer } = this.hud;
    footer.prepend(spectator.element);
    minimap.element.addEventListener("click", (event) => {
      const point = minimap.pointAt(event);
      if (point) spectator.jump(point);
    });
    return spectator;
  }

  /** A map comes after every welcome too, so this is also where a reload takes effect. */
  #startMap() {
    const { welcome } = this.#game;
    if (welcome !== this.#catalog.welcome) this.#catalog = new Catalog(welcome, this.#game);
    this.#devices.keyboard.scriptButtons = buttonsOf(welcome.look?.buttons);
    this.#scene.close();
    this.#scene = new Scene(this.#game, this.#catalog, this.#pen);
    this.#spectator?.arrive();
  }

  #steer() {
    const wish = onGround(this.#pen.camera.lens, this.#devices.read());
    const { pointer } = this.#devices.keyboard;
    this.#steering.steer(this.#catalog, this.#frame, wish, pointer && this.#pen.toMap(pointer));
    return wish;
  }

  /** @param {number} now */
  #draw(now) {
    this.#request = requestAnimationFrame((next) => this.#draw(next));
    const { move } = this.#steer();
    this.#devices.endFrame();
    const frame = (this.#frame = this.#game.frame(now));
    const centre = this.#spectator?.centre(frame, move, now) ?? frame.hero;
    if (!centre) return;
    if (frame.hero) this.#catalog.team = frame.hero.team;
    const { pointer } = this.#devices.keyboard;
    const { preview } = this.#steering.aiming;
    this.#scene.draw(frame, { centre, pointer, inspection: this.#inspection, preview }, now);
    for (const paint of this.painters)
      this.#pen.at({ x: 0, y: 0 }, (ctx) => paint(ctx, frame, now));
    this.soundtrack.update(frame, this.#pen.camera);
    this.hud.update(this.#catalog, frame, this.#pen.camera, now);
  }

  #toggleInspection() {
    if (!this.#game.welcome.inspect) {
      const how = "start the server with --allow-inspect";
      this.hud.notices.toast(`To see what the monsters have in mind, ${how}.`);
      return;
    }
    this.#inspection = this.#inspection ? null : { tick: 0, monsters: [] };
    this.#game.inspect(this.#inspection !== null);
    this.hud.legend.hidden = this.#inspection === null;
  }

  #close() {
    cancelAnimationFrame(this.#request);
    this.#ended.abort();
    this.#canvas.remove();
    this.hud.element.remove();
  }
}
