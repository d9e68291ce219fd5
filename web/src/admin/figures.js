// The header and the three plots.

/** @import { Sample, Status } from "./api.js" */
/** @import { Plot } from "./plot.js" */
import { count, counted, milliseconds, rate, span } from "./format.js";
import { find, write } from "./page.js";
import { WINDOW, drawPlot } from "./plot.js";

/** @type {Record<string, Plot>} */
const PLOTS = {
  "#heroes-plot": { series: ["heroes"], label: count, least: 4 },
  "#tick-plot": { series: ["mean_tick", "slowest_tick"], label: milliseconds, least: 0.001 },
  "#bandwidth-plot": { series: ["sent", "received"], label: rate, least: 2000 },
};

export class Figures {
  /** @type {Sample[]} */
  #samples = [];

  constructor() {
    addEventListener("resize", () => this.#plot());
  }

  /** When the newest sample was taken. */
  get latest() {
    return this.#samples.at(-1)?.at ?? 0;
  }

  /** @param {Status} status With the samples after {@link latest}. */
  show(status) {
    const hasRestarted = status.uptime < this.latest;
    const samples = [...(hasRestarted ? [] : this.#samples), ...status.history];
    const newest = samples.at(-1);
    this.#samples = samples.filter(({ at }) => at >= (newest?.at ?? 0) - WINDOW);

    const sent = newest?.sent ?? 0;
    const { rooms, monsters, connections } = status;
    const texts = {
      "#game": status.game,
      "#about": `Pincer ${status.version} · up ${span(status.uptime)} · ${counted(connections, "connection")}`,
      "#heroes": count(status.heroes),
      "#population": `in ${counted(rooms, "room")}, with ${counted(monsters, "monster")}`,
      "#tick": milliseconds(newest?.mean_tick ?? 0),
      "#budget": `of the ${milliseconds(1 / status.tick_rate)} between ticks`,
      "#sent": rate(sent),
      "#per-hero": newest?.heroes ? `${rate(sent / newest.heroes)} for each hero` : "",
    };
    for (const [selector, text] of Object.entries(texts)) write(find(selector), text);
    this.#plot();
  }

  #plot() {
    for (const [selector, plot] of Object.entries(PLOTS)) {
      drawPlot(find(selector, HTMLCanvasElement), plot, this.#samples);
    }
  }
}
