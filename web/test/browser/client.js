// Tabs of the built-in client.

import { browser } from "./browser.js";
import { Tab } from "./tab.js";

// The form asks for its rooms again and again, so it may ask a server that has just stopped.
const USUAL = { viewport: { width: 800, height: 600 }, allow: /net::ERR_.*\/(api\/|icon)/ };

export const openTab = (t, server, query, options) =>
  Tab.open(t, browser, server, query, { ...USUAL, ...options });

export const joinTab = (t, server, query, options) =>
  Tab.join(t, browser, server, query, { ...USUAL, ...options });

/** Chromium cannot be given a gamepad, so the page is told of one. It returns once that is read. */
export function setGamepad({ page }, { axes = [0, 0, 0, 0], buttons = [] }) {
  const pad = {
    axes,
    buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: buttons.includes(index) })),
  };
  return page.evaluate(
    (state) => new Promise((read) => (navigator.getGamepads = () => (read(), [state]))),
    pad,
  );
}
