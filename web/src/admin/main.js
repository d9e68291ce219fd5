// Signs in, and then keeps the console fresh.

import { Api, ApiError } from "./api.js";
import { Figures } from "./figures.js";
import { Lists } from "./lists.js";
import { LiveView } from "./live.js";
import * as actions from "./actions.js";
import { explain, find, write } from "./page.js";

/** The token lasts as long as the tab. */
const TOKEN_KEY = "pincer-admin-token";
const REFRESH_INTERVAL = 1000;
const BANS_INTERVAL = 10_000;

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
  const figures = new Figures();
  const lists = new Lists(api, new LiveView(api));
  find("#announce").onclick = () => actions.announce(api);
  find("#reload").onclick = () => actions.reload(api);
  find("#drain").onclick = () => actions.drain(api);
  find("#ban-by-id").onclick = () => actions.ban(api);
  find("#sign-out").onclick = signOut;
  find("#dialog").onclose = () => lists.refreshBans();

  void repeat(BANS_INTERVAL, () => lists.refreshBans());
  void repeat(REFRESH_INTERVAL, async () => {
    try {
      figures.show(await api.read("status", { after: String(figures.latest) }));
      await lists.refresh();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Asking again with a token that has been changed would count as guessing.
      if (isRefusal(error)) signOut();
      else figures.showUnreachable();
    }
  });
}

/**
 * One call at a time, and none while the tab is hidden.
 * @param {number} interval
 * @param {() => Promise<void>} task
 */
async function repeat(interval, task) {
  for (;;) {
    await task();
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), interval));
  }
}

/** @param {unknown} error */
function isRefusal(error) {
  return error instanceof ApiError && error.status === 401;
}
