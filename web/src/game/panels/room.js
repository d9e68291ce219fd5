/** @import { Game } from "../../sdk/index.js" */
import { button, make, setText } from "../dom.js";
import { labelOf } from "../fields.js";

/** Milliseconds over which bandwidth is averaged. */
const METER_WINDOW = 1000;

/** Where the player is, how good the link is, and the ways to invite, chat and leave. */
export class RoomPanel {
  #place = make("bdi", { id: "place" });
  #code = make("a", { id: "room-code", target: "_blank", title: "A link to this room" });
  #network = make("p", { id: "network" }, "…");
  #link = make("input", { id: "invite", ariaLabel: "Invite link", readOnly: true, hidden: true });
  #sample = { at: performance.now(), bytes: 0 };
  #toast;

  /**
   * @param {Game} game
   * @param {HTMLElement} minimap
   * @param {{chat: () => void, toast: (text: string) => void}} actions
   */
  constructor(game, minimap, { chat, toast }) {
    this.#toast = toast;
    this.#sample.bytes = game.stats.bytes;
    this.element = make(
      "section",
      { id: "room", className: "panel" },
      make("header", {}, this.#place, this.#code),
      minimap,
      this.#network,
      make(
        "nav",
        {},
        button({}, () => void this.#invite(), "Invite"),
        button({ hidden: game.welcome.hero === null }, chat, "Chat"),
        button({}, () => game.leave(), "Leave"),
      ),
      this.#link,
    );
    this.#link.addEventListener("focus", () => this.#link.select());
  }

  showInvite() {
    this.#link.hidden = false;
  }

  /**
   * @param {Game} game
   * @param {number} now
   */
  update({ map, room, stats }, now) {
    setText(this.#place, labelOf(map));
    if (this.#code.textContent !== room.code) {
      this.#code.textContent = room.code;
      this.#code.href = `?${new URLSearchParams({ room: room.code })}`;
      this.#link.value = this.#code.href;
    }
    const { at, bytes } = this.#sample;
    if (now - at < METER_WINDOW) return;
    this.#sample = { at: now, bytes: stats.bytes };
    const ping = stats.ping > 0 ? `${Math.round(stats.ping)} ms · ` : "";
    setText(this.#network, `${ping}${((stats.bytes - bytes) / (now - at)).toFixed(1)} kB/s`);
  }

  async #invite() {
    this.#link.hidden = !this.#link.hidden;
    if (this.#link.hidden) return;
    try {
      await navigator.clipboard.writeText(this.#link.value);
      this.#toast("The invite link is copied.");
    } catch {
      // Only a secure page has a clipboard.
      this.#link.focus();
    }
  }
}
