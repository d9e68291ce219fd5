/** @import { Frame, Game, Party, PartyAction } from "../../sdk/index.js" */
import { PincerError } from "../../sdk/index.js";
import { button, card, isComposing, make, once, setText, whenChanged } from "../dom.js";
import { labelOf, textOf } from "../fields.js";

/** Heroes in view that are listed, to be invited with no typing. */
const MAX_NEARBY = 4;

/** @typedef {{id: number, name: string}} Neighbour */

/** The player's party and the queue. It shows nothing in a game that has neither. */
export class PartyPanel {
  #sections = make("div");
  #field = make("input", {
    ariaLabel: "A player to invite",
    placeholder: "Name, or name#12345",
    maxLength: 40,
    autocomplete: "off",
    spellcheck: false,
  });
  #form = make("form", {}, this.#field, make("button", {}, "Invite"));
  #answer = make("p", { role: "status" });
  #handle = make("bdi");
  /** The panel itself, which the player opens. */
  element = card(
    "party",
    make("h2", {}, "Party ", make("small", {}, "You are ", this.#handle)),
    this.#sections,
    this.#form,
    this.#answer,
  );
  /** Opens and closes it. */
  opener = button({ id: "party-opener", hidden: true }, () => this.toggle(), "Party");
  /** What stays on the screen: who is in the party, who invites, and the wait. */
  summary = button({ id: "party-summary", className: "panel", hidden: true }, () => this.toggle());
  #wait = make("span");
  #queuedAt = 0;
  /** @type {string | undefined} */
  #queue;
  /** @type {string | undefined} The key of the button that a pad has picked. */
  #picked;
  #game;
  #lay = whenChanged((/** @type {[Party, Neighbour[], boolean]} */ shown) => this.#show(...shown));

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const name = this.#field.value.trim();
      if (!name || !(await this.#ask("invite", name))) return;
      this.#field.value = "";
      this.#field.blur();
    });
    this.#field.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !isComposing(event)) this.toggle();
    });
    game.on("welcome", () => (this.element.hidden = true));
  }

  toggle() {
    this.element.hidden = !this.element.hidden || this.opener.hidden;
    setText(this.#answer, "");
    this.#pick(undefined);
  }

  /**
   * @param {Frame} frame
   * @param {boolean} hasPad
   * @param {number} now
   */
  update(frame, hasPad, now) {
    const { party } = this.#game;
    if (!party) return;
    if (party.queue !== this.#queue) [this.#queue, this.#queuedAt] = [party.queue, now];
    setText(this.#wait, `${Math.floor((now - this.#queuedAt) / 1000)} s`);
    this.#lay([party, this.element.hidden ? [] : neighbours(frame, party), hasPad]);
  }

  /**
   * @param {number} step
   * @returns {boolean} Whether the panel is open, and so has taken it.
   */
  browse(step) {
    const buttons = this.#buttons;
    const at = buttons.findIndex(({ name }) => name === this.#picked);
    const next = buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length);
    if (!this.element.hidden) this.#pick(next?.name);
    return !this.element.hidden;
  }

  /** With nothing picked it picks the first, so that no press does what the player has not seen. */
  confirm() {
    const picked = this.#buttons.find(({ name }) => name === this.#picked);
    if (this.element.hidden) return false;
    if (picked) picked.click();
    else this.browse(1);
    return true;
  }

  get #buttons() {
    return [...this.#sections.querySelectorAll("button")];
  }

  /** @param {string | undefined} key */
  #pick(key) {
    this.#picked = key;
    for (const each of this.#buttons) {
      if (each.classList.toggle("highlighted", each.name === key)) {
        each.scrollIntoView({ block: "nearest" });
      }
    }
  }

  /**
   * @param {PartyAction} action
   * @param {string | number} [target]
   * @returns {Promise<boolean>} Whether it was done.
   */
  async #ask(action, target) {
    setText(this.#answer, "");
    try {
      await this.#game.askParty(action, target);
      return true;
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      setText(this.#answer, textOf(error.message));
      return false;
    }
  }

  /**
   * @param {string} label
   * @param {PartyAction} action
   * @param {string | number} [target]
   */
  #action(label, action, target) {
    const act = once(() => void this.#ask(action, target));
    return button({ name: `${action} ${target}` }, act, label);
  }

  /**
   * @param {Party} party
   * @param {Neighbour[]} nearby
   * @param {boolean} hasPad
   */
  #show(party, nearby, hasPad) {
    const { handle, members, invited, invitations, queue, queues, max_size } = party;
    const leads = members[0]?.handle === handle;
    const mayInvite = leads && members.length < max_size;
    const titleOf = (/** @type {string} */ name) =>
      labelOf({ name, look: { label: queues.find((it) => it.name === name)?.label ?? "" } });
    const act = this.#action.bind(this);

    const invitationRows = invitations.map((from) =>
      row(
        nameOf(from),
        "invites you",
        act("Accept", "accept", from),
        act("Decline", "decline", from),
      ),
    );
    const memberRows = members.map((member, index) => {
      const note = member.online ? (index === 0 ? "leader" : "") : "offline";
      if (member.handle === handle) return row(member.name, note, act("Leave party", "leave"));
      const powers = [act("Lead", "promote", member.handle), act("Remove", "kick", member.handle)];
      return row(member.name, note, ...(leads ? powers : []));
    });
    const invitedRows = invited.map((to) =>
      row(nameOf(to), "invited", ...(leads ? [act("Cancel", "kick", to)] : [])),
    );
    const queueRows = queues.map(({ name, size }) => {
      if (name === queue) return row(titleOf(name), "searching…", act("Cancel", "unqueue"));
      const fits = leads && members.length <= size;
      return row(titleOf(name), `for ${size}`, ...(fits ? [act("Queue", "queue", name)] : []));
    });
    const nearbyRows = nearby.map(({ id, name }) =>
      row(name, "nearby", act("Invite", "invite", id)),
    );
    const lists = [
      invitationRows,
      [...(members.length > 1 ? memberRows : []), ...invitedRows],
      queueRows,
      mayInvite ? nearbyRows : [],
    ];
    this.#sections.replaceChildren(
      ...lists.flatMap((rows) => (rows.length > 0 ? make("ul", {}, ...rows) : [])),
    );
    this.#pick(this.#picked);
    this.#form.hidden = !mayInvite;
    setText(this.#handle, handle);

    const lines = [
      ...(members.length > 1 ? members : []).map(({ name, online }, index) =>
        line(online ? "" : "offline", name, index === 0 ? " ★" : ""),
      ),
      ...invitations.slice(-1).map((from) => line("urgent", nameOf(from), " invites you")),
      ...(queue ? [line("urgent", titleOf(queue), ": searching, ", this.#wait)] : []),
    ];
    this.summary.replaceChildren(...lines, ...(hasPad ? [make("kbd", {}, "Back")] : []));
    this.summary.hidden = lines.length === 0;
    this.opener.hidden = false;
  }
}

/** @param {string} handle */
const nameOf = (handle) => handle.slice(0, handle.lastIndexOf("#"));

/** @type {(name: string, note: string, ...buttons: Node[]) => HTMLElement} */
const row = (name, note, ...buttons) =>
  make("li", {}, make("bdi", {}, name), make("small", {}, note), ...buttons);

/** @type {(className: string, name: string, ...rest: (Node | string)[]) => HTMLElement} */
const line = (className, name, ...rest) =>
  make("span", { className }, make("bdi", {}, name), ...rest);

/**
 * The nearest heroes that are neither in the party nor invited, in an order that walking keeps.
 * @param {Frame} frame
 * @param {Party} party
 * @returns {Neighbour[]}
 */
function neighbours({ hero, entities }, { members, invited }) {
  if (!hero) return [];
  const others = members
    .map(({ handle }) => handle)
    .concat(invited)
    .map(nameOf);
  // Another hero may have the player's own name.
  const own = others.indexOf(hero.name ?? "");
  const known = others.filter((_, index) => index !== own);
  const distance = (/** @type {{x: number, y: number}} */ { x, y }) =>
    Math.hypot(x - hero.x, y - hero.y);
  return [...entities.values()]
    .filter(
      ({ kind, id, name }) => kind === "hero" && id !== hero.id && !known.includes(name ?? ""),
    )
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_NEARBY)
    .map(({ id, name }) => ({ id, name: name ?? "" }))
    .sort((a, b) => a.id - b.id);
}
