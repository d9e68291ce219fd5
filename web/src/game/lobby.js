/** @import { GameSummary, PincerError, RoomSummary } from "../sdk/index.js" */
/** @import { Heroes } from "./heroes.js" */
import { assetUrl, describeGame, listRooms } from "../sdk/index.js";
import { find, make, whenChanged } from "./dom.js";
import { explain } from "./endings.js";
import { useStyle } from "./extension.js";
import { colorOf, labelOf, textOf } from "./fields.js";
import { CodeField } from "./form/code.js";
import { NameField } from "./form/name.js";
import { figurePainter, pictureOf } from "./icon.js";
import { readLink } from "./links.js";
import { chosenFigure, nthHeroColor } from "./looks.js";

/**
 * What the player has asked for.
 * @typedef {object} Plan
 * @property {string} [name]
 * @property {string} [class]
 * @property {string} [mode]
 * @property {string} [room]
 * @property {boolean} [spectate]
 * @property {boolean} [create] A private room is to be opened first.
 */

const LIST_MILLISECONDS = 5000;
const MAX_LISTED = 20;

/** The join form, which also says why the last game ended. */
export class Lobby {
  #screen = find("#lobby", HTMLElement);
  #form = find("#join", HTMLFormElement);
  #fields = find("#fields", HTMLFieldSetElement);
  #problem = find("#problem", HTMLElement);
  #list = find("#rooms", HTMLElement);
  /** @type {GameSummary | null} */
  #game = null;
  #code;
  #server;
  #asked;
  #start;
  #asset = (/** @type {unknown} */ name) => assetUrl(this.#server, name, this.#game?.assets);
  #showRooms = whenChanged((/** @type {RoomSummary[]} */ rooms) => {
    this.#list.hidden = rooms.length === 0;
    find("#rooms ul", HTMLElement).replaceChildren(...rooms.map((room) => this.#roomItem(room)));
  });

  /**
   * @param {string} server
   * @param {Heroes} heroes
   * @param {Plan} asked What the page's address says.
   * @param {(plan: Plan) => void} start
   */
  constructor(server, heroes, asked, start) {
    this.#server = server;
    this.#asked = asked;
    this.#start = start;
    this.name = new NameField(heroes);
    this.name.show(asked.name ?? "");
    this.#code = new CodeField(server, () => this.#showRoomsMode());
    this.#code.value = asked.room ?? "";
    this.#form.addEventListener("paste", (event) => {
      if (this.#takeLink(event.clipboardData?.getData("text") ?? "")) event.preventDefault();
    });
    // Some phones paste as if by typing.
    this.#code.input.addEventListener("change", () => this.#takeLink(this.#code.input.value));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.submitter?.id === "create" ? { create: true, room: undefined } : {});
    });
    setInterval(() => {
      if (!this.#screen.hidden && !document.hidden) void this.#refresh();
    }, LIST_MILLISECONDS);
  }

  /** @param {PincerError} [error] */
  show(error) {
    const { headline = "", reason = "" } = error ? explain(error) : {};
    this.#problem.replaceChildren(headline, make("span", { dir: "auto" }, reason));
    this.#problem.hidden = !error;
    this.#screen.hidden = this.#fields.disabled = false;
    this.name.show();
    void this.#code.lookUp();
    // After an error the focus stays off the form: one still holding Space would press a button.
    if (!error && !this.name.value) this.name.input.focus();
    if (error) this.#problem.scrollIntoView({ block: "nearest" });
    void this.#refresh();
  }

  showJoining() {
    this.#problem.hidden = this.#fields.disabled = true;
  }

  /** @param {Plan} plan What is being played, which the form will offer again. */
  hide(plan) {
    this.#code.value = plan.room ?? "";
    if (plan.name) this.name.show(plan.name);
    this.#screen.hidden = true;
  }

  /**
   * Takes an invitation or a hero's link, whichever field it was put in.
   * @param {string} text
   */
  #takeLink(text) {
    const { room, guest } = readLink(text);
    if (!room && !guest) return false;
    if (guest) this.name.adopt(guest);
    if (room || this.#code.input.value === text) this.#code.value = room ?? "";
    void this.#code.lookUp();
    return true;
  }

  /** A room has its own mode, so there is no choice while the code is one's. */
  #showRoomsMode() {
    const mode = this.#code.room?.mode;
    for (const radio of find("#mode-choice", HTMLElement).querySelectorAll("input")) {
      radio.disabled = mode !== undefined && radio.value !== mode;
      if (radio.value === mode) radio.checked = true;
    }
  }

  /** @param {Plan} overrides */
  #submit(overrides) {
    const form = new FormData(this.#form);
    /** @param {string} key */
    const value = (key) => textOf(form.get(key)).trim() || undefined;
    const [name, room] = [this.name.value || undefined, this.#code.value || undefined];
    const mode = overrides.room || (room && !overrides.create) ? undefined : value("mode");
    this.#start({ name, room, mode, class: value("class"), ...overrides });
  }

  async #refresh() {
    try {
      if (!this.#game) this.#describe(await describeGame(this.#server));
      this.#showRooms((await listRooms(this.#server)).slice(0, MAX_LISTED));
    } catch {
      // The form works without either, and a join will say what is wrong.
      this.#showRooms([]);
    }
  }

  /** @param {GameSummary} game */
  #describe(game) {
    // A second answer, on a slow link, would undo the player's choices.
    if (this.#game) return;
    this.#game = game;
    const title = textOf(game.look?.title, 64) || labelOf({ name: game.name });
    find("#title", HTMLElement).textContent = document.title = title;
    find("#motto", HTMLElement).textContent = textOf(game.look?.description);
    // A game that has begun meanwhile has its own version's.
    if (!this.#screen.hidden) useStyle(this.#asset(game.look?.style));
    if (this.#asset(game.look?.icon))
      find("#join img", HTMLElement).replaceWith(pictureOf(this.#asset, game));
    this.#offer("class", game.classes, this.#asked.class);
    this.#offer("mode", game.modes.length > 1 ? game.modes : [], this.#asked.mode);
    this.#showRoomsMode();
  }

  /**
   * @param {"class" | "mode"} key
   * @param {GameSummary["classes"]} choices
   * @param {string | undefined} asked
   */
  #offer(key, choices, asked) {
    const chosen = choices.find(({ name }) => name === asked) ?? choices[0];
    const cards = choices.map((choice, index) => {
      const { name, look } = choice;
      const color = colorOf(look?.color) ?? nthHeroColor(index);
      const drawn = figurePainter(chosenFigure(choice) ?? "knight", color);
      return make(
        "label",
        {},
        make("input", { type: "radio", name: key, value: name, checked: choice === chosen }),
        key === "class" ? pictureOf(this.#asset, choice, drawn) : "",
        make("b", {}, labelOf(choice)),
        make("span", {}, textOf(look?.description)),
      );
    });
    const group = find(`#${key}-choice`, HTMLElement);
    group.replaceChildren(...cards);
    group.hidden = cards.length === 0;
  }

  /** @param {RoomSummary} room */
  #roomItem({ code, mode, heroes, max_heroes, spectators, max_spectators, locked }) {
    const described = this.#game?.modes.find(({ name }) => name === mode);
    const join = () => this.#form.reportValidity() && this.#submit({ room: code });
    const watch = () => this.#start({ room: code, spectate: true });
    const disabled = locked || heroes >= max_heroes;
    return make(
      "li",
      {},
      make("code", {}, code),
      make("bdi", {}, labelOf(described ?? { name: mode })),
      make("span", {}, locked ? "Locked" : `${heroes} / ${max_heroes}`),
      spectators < max_spectators
        ? make("button", { type: "button", onclick: watch }, "Watch")
        : make("span", {}),
      make("button", { type: "button", onclick: join, disabled }, "Join"),
    );
  }
}
