// The tag that says how the server is, and the list of what is wrong with it.

/** @import { Outcome, Status } from "./api.js" */
import { moment, span } from "./format.js";
import { explain, find, make, write } from "./page.js";

const NAMES = {
  serving: "Serving",
  unwell: "In trouble",
  draining: "Draining",
  stopped: "Stopped, with everything saved",
  failed: "Stopped with an error",
  unreachable: "Not answering",
};

export class Health {
  /** @type {Status | null} The latest. */
  #status = null;
  /** @type {Outcome | null} Set from a stop until a new process answers. */
  #outcome = null;
  /** @type {string | null} It outlasts the restart, which may come before anyone has looked. */
  #failedStop = null;

  /** @param {Status} status */
  show(status) {
    // An answer that the old process sent just before its last.
    if (this.#outcome && status.draining) return;
    [this.#status, this.#outcome] = [status, null];
    const problems = status.problems.map(({ message }) => message);
    const state = status.draining ? "draining" : problems.length > 0 ? "unwell" : "serving";
    this.#present(state, problems);
    if (status.drain_seconds)
      write(find("#health"), `Draining, ${span(status.drain_seconds)} left`);
  }

  /** @param {Outcome} outcome */
  showStopped(outcome) {
    this.#outcome = outcome;
    const when = moment(Date.now() / 1000);
    if (outcome.error === null) return this.#present("stopped", []);
    this.#failedStop = `The stop of ${when} failed. ${explain(outcome.error)}.`;
    this.#present("failed", []);
  }

  showUnreachable() {
    if (this.#outcome) return;
    const doubt = this.#status?.draining
      ? "The server did not say how its drain ended. Its log has what was saved."
      : "The server is not answering, so these figures are old.";
    this.#present("unreachable", [doubt]);
  }

  /**
   * @param {keyof typeof NAMES} state
   * @param {string[]} problems
   */
  #present(state, problems) {
    find("#console").dataset.state = state;
    write(find("#health"), NAMES[state]);
    find("#drain", HTMLButtonElement).disabled = !["serving", "unwell", "draining"].includes(state);

    const [list, lines] = [find("#problems"), problems.concat(this.#failedStop ?? [])];
    if (list.textContent === lines.join("")) return;
    list.replaceChildren(...lines.map((textContent) => make("li", { textContent })));
  }
}
