/** @import { Game } from "../../sdk/index.js" */
import { copyFrom } from "../clipboard.js";
import { button, card, make, once, setText } from "../dom.js";
import { labelOf } from "../fields.js";
import { inviteLink } from "../links.js";

/** Milliseconds over which bandwidth is averaged. */
const METER_WINDOW = 1000;

/** Where the player is, how good the link is, and the ways to invite, chat and leave. */
export class RoomPanel {
  #place = make("bdi", { id: "place" });
  #code = make("a", { id: "room-code", target: "_blank", title: "A link to this room" });
  #network = make("p", { id: "network" }, "…");
  #link = make("input", { id: "invite", ariaLabel: "Invite link", readOnly: true });
  invitation = card("invitation", this.#link);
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
    this.nav = make(
      "nav",
      {},
      button({}, () => void this.#invite(), "Invite"),
      button({ hidden: game.welcome.hero === null }, chat, "Chat"),
      button(
        {},
        once(() => game.leave()),
        "Leave",
      ),
    );
    const header = make("header", {}, this.#place, this.#code);
    // The buttons are above what may be hidden, so that they never move under a finger.
    const parts = [header, this.nav, minimap, this.#network];
    this.element = make("section", { id: "room", className: "panel" }, ...parts);
    this.#link.addEventListener("focus", () => this.#link.select());
  }

  showInvite() {
    this.invitation.hidden = false;
  }

  /**
   * @param {Game} game
   * @param {number} now
   */
  update({ map, room, stats }, now) {
    setText(this.#place, labelOf(map));
    if (this.#code.textContent !== room.code) {
      this.#code.textContent = room.code;
      this.#link.value = this.#code.href = inviteLink(room.code);
    }
    const { at, bytes } = this.#sample;
    if (now - at < METER_WINDOW) return;
    this.#sample = { at: now, bytes: stats.bytes };
    const ping = stats.ping > 0 ? `${Math.round(stats.ping)} ms · ` : "";
    setText(this.#network, `${ping}${((stats.bytes - bytes) / (now - at)).toFixed(1)} kB/s`);
  }

  async #invite() {
    this.showInvite();
    const isCopied = await copyFrom(this.#link);
    this.#toast(isCopied ? "The invite link is copied." : "Copy this link, and send it.");
  }
}
