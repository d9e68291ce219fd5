// Signs in, and then keeps the console fresh.

import { Api, ApiError } from "./api.js";
import { Figures } from "./figures.js";
import { Health } from "./health.js";
import { Listeners } from "./listeners.js";
import { Lists } from "./lists.js";
import { LiveView } from "./live.js";
import * as actions from "./actions.js";
import { explain, find, write } from "./page.js";

/** The token lasts as long as the tab. */
const TOKEN_KEY = "pincer-admin-token";
const REFRESH_INTERVAL = 1000;
const BANS_INTERVAL = 10_000;
/** A server whose status takes longer than this is not answering. */
const STATUS_PATIENCE = 3000;

const form = find("#sign-in", HTMLFormElement);
const field = find("#token", HTMLInputElement);

form.onsubmit = (event) => {
  event.preventDefault();
  void signIn(field.value.trim());
};
const kept = sessionStorage.getItem(TOKEN_KEY);
if (kept) void signIn(kept);

/** @param {string} token */
async function signIn(token) {
  const api = new Api(token);
  try {
    // `fetch` would throw on other characters, which would read as the server being down.
    if (!/^[!-~]+$/.test(token)) throw new Error("that is not the admin token");
    await api.read("pass");
  } catch (error) {
    if (isRefusal(error)) sessionStorage.removeItem(TOKEN_KEY);
    write(find("#sign-in-error"), explain(error));
    field.select();
    return;
  }
  if (form.hidden) return;
  sessionStorage.setItem(TOKEN_KEY, token);
  form.reset();
  form.hidden = true;
  find("#console").hidden = false;
  open(api);
}

function signOut() {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
}

/** @param {Api} api */
function open(api) {
  const [figures, health, listeners] = [new Figures(), new Health(), new Listeners(api)];
  const lists = new Lists(api, new LiveView(api));
  find("#announce").onclick = () => actions.announce(api);
  find("#reload").onclick = () => actions.reload(api);
  find("#drain").onclick = () => actions.drain(api);
  find("#ban-by-id").onclick = () => actions.ban(api);
  find("#sign-out").onclick = signOut;
  find("#dialog").onclose = () => lists.refreshBans();

  void repeat(BANS_INTERVAL, () => lists.refreshBans());
  void repeat(REFRESH_INTERVAL, () => Promise.all([lists.refresh(), listeners.refresh()]));
  void repeat(REFRESH_INTERVAL, async () => {
    const late = setTimeout(() => health.showUnreachable(), STATUS_PATIENCE);
    const status = await api.read("status", { after: String(figures.latest) }).catch(tolerate);
    clearTimeout(late);
    if (!status) return health.showUnreachable();
    health.show(status);
    figures.show(status);
  });
  void awaitStops(api, health);
}

/**
 * A server that has stopped cannot be asked how that went, so a request is always waiting for it.
 * @param {Api} api
 * @param {Health} health
 */
async function awaitStops(api, health) {
  for (;;) {
    const outcome = await api.read("outcome").catch(tolerate);
    if (outcome?.stopped) health.showStopped(outcome);
    if (outcome?.stopped !== false) await sleep(REFRESH_INTERVAL);
  }
}

/**
 * One call at a time, and none while the tab is hidden.
 * @param {number} interval
 * @param {() => Promise<unknown>} task
 */
async function repeat(interval, task) {
  for (;;) {
    await task().catch(tolerate);
    await sleep(interval);
    await new Promise(requestAnimationFrame);
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Lets a failed request pass, since it will be made again.
 * @param {unknown} error
 */
function tolerate(error) {
  if (!(error instanceof ApiError)) throw error;
  // Asking again with a token that has been changed would count as guessing.
  if (isRefusal(error)) signOut();
  return null;
}

/** @param {unknown} error */
function isRefusal(error) {
  return error instanceof ApiError && error.status === 401;
}
