// Tabs of the built-in client.

import { browser } from "./browser.js";
import { Tab } from "./tab.js";

// The page may ask a server that has just stopped, or about a room that is gone.
const USUAL = {
  viewport: { width: 800, height: 600 },
  allow: /net::ERR_.*\/(api\/|icon|play\/guests)|404.*\/api\/rooms\//,
};

export const openTab = (t, server, query, options) =>
  Tab.open(t, browser, server, query, { ...USUAL, ...options });

export const joinTab = (t, server, query, options) =>
  Tab.join(t, browser, server, query, { ...USUAL, ...options });

export const press = ({ page }, name) => page.getByRole("button", { name, exact: true }).click();

/** A browser cannot be given a gamepad, so the page is told of one. It returns once that is read. */
export function setGamepad({ page }, { axes = [0, 0, 0, 0], buttons = [], mapping = "standard" }) {
  const pad = {
    mapping,
    axes,
    buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: buttons.includes(index) })),
  };
  return page.evaluate(
    (state) => new Promise((read) => (navigator.getGamepads = () => (read(), [state]))),
    pad,
  );
}
