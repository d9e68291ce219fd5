/** @import { RoomSummary } from "../../sdk/index.js" */
import { describeRoom, PincerError } from "../../sdk/index.js";
import { find, setText } from "../dom.js";
import { readLink } from "../links.js";

const CODE = /^[a-z\d]{6}$/i;

/** The room's code, or a link that has it, and what the server says of that room. */
export class CodeField {
  input = find("#code", HTMLInputElement);
  /** @type {RoomSummary | null} */
  room = null;
  #hint = find("#code-hint", HTMLElement);
  #server;
  #changed;

  /**
   * @param {string} server
   * @param {() => void} changed Called when `room` has.
   */
  constructor(server, changed) {
    this.#server = server;
    this.#changed = changed;
    // Not while it is typed, when a link would be cut at its code's first letter.
    this.input.addEventListener("input", () => {
      const { room = "" } = readLink(this.input.value);
      if (CODE.test(room)) this.input.value = room;
      void this.lookUp();
    });
  }

  get value() {
    return readLink(this.input.value).room ?? this.input.value.trim();
  }

  set value(code) {
    this.input.value = code;
    this.#show(null, "");
  }

  async lookUp() {
    const code = this.value;
    this.#show(null, "");
    if (!CODE.test(code)) return;
    const found = await describeRoom(this.#server, code).catch((/** @type {PincerError} */ e) => e);
    if (code !== this.value) return;
    if (found instanceof PincerError) {
      this.#show(null, found.code === "room_not_found" ? "There is no such room now." : "");
    } else {
      const sort = found.private ? "A private" : "A public";
      this.#show(found, `${sort} room, with ${found.heroes} of ${found.max_heroes} heroes.`);
    }
  }

  /**
   * @param {RoomSummary | null} room
   * @param {string} hint
   */
  #show(room, hint) {
    this.room = room;
    setText(this.#hint, hint);
    this.#changed();
  }
}
