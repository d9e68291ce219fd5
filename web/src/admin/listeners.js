// What each of the script's listeners has cost.

/** @import { Api, Listener } from "./api.js" */
import { count, duration } from "./format.js";
import { find } from "./page.js";
import { Table } from "./table.js";

export class Listeners {
  #api;
  #table = new Table("#listeners", {
    key: (/** @type {Listener} */ it) => `${title(it)} ${it.source}`,
    columns: [
      { title: "Hook", text: title, style: "code" },
      { title: "Source", text: (it) => it.source, style: "code muted" },
      { title: "Calls", text: (it) => count(it.calls) },
      { title: "Steps a call", text: (it) => count(it.steps / it.calls) },
      { title: "Time a call", text: (it) => duration(it.seconds / it.calls) },
      { title: "Time in all", text: (it) => duration(it.seconds) },
    ],
    actions: {},
    empty: "",
    isRanked: true,
  });

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  async refresh() {
    const { listeners } = await this.#api.read("listeners");
    find("#listeners").hidden = listeners.length === 0;
    this.#table.show(listeners);
  }
}

/** @param {Listener} listener */
function title({ hook, name }) {
  return name ? `${hook} "${name}"` : hook;
}
