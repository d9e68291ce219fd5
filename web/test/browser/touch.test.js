// These need Chromium, whose protocol can hold one finger down while another taps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { joinTab, openTab } from "./client.js";
import { here, scratch, serve, until } from "./harness.js";
import { swatches, write } from "./maps/draw.js";

const BAZAAR = here("bazaar");
const PANELS = "#vitals, #room, #board, #boss, #menu, #words > *, #chat li, footer > *";

/** A phone that has joined, with a way to put fingers on it. */
async function phone(t, game, width, height) {
  const options = { viewport: { width, height }, hasTouch: true, isMobile: true };
  const tab = await joinTab(t, await serve(t, game), { name: "ada" }, options);
  const screen = await tab.page.context().newCDPSession(tab.page);
  const send = (type, touchPoints, timestamp) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  return Object.assign(tab, {
    touch: (type, ...points) => send(type, points),
    /** Taps beside the fingers that are `down`, `times` times in a tenth of a second each. */
    async tap(selector, { down = [], times = 1 } = {}) {
      const target = tab.page.locator("#hud").locator(selector);
      await target.scrollIntoViewIfNeeded();
      const box = await target.boundingBox();
      const finger = { id: 9, x: box.x + box.width / 2, y: box.y + box.height / 2 };
      for (let nth = 0, start = Date.now() / 1000; nth < times; nth++) {
        await send("touchStart", [...down, finger], start + nth / 10);
        await send("touchEnd", [finger], start + nth / 10 + 0.05);
      }
      await tab.outwaitBounce();
    },
  });
}

test("a phone walks by the left thumb, and attacks by the right", async (t) => {
  const ada = await phone(t, here("yard.toml"), 390, 780);
  const { page, touch } = ada;
  await page.touchscreen.tap(300, 500);
  await ada.draws("11");
  await page.locator("#abilities li", { hasText: "Shot" }).tap();
  await ada.draws("12");

  await touch("touchStart", { x: 90, y: 600 });
  await touch("touchMove", { x: 90, y: 660 });
  await until("the hero walks down", () => ada.hero.y > 7);
  await ada.screenshot("phone");
  await touch("touchEnd");
  await until("the hero stops", () => ada.inputs.at(-1).every((part) => part === 0));
});

test("taps count beside a thumb on a stick, and a double tap counts once", async (t) => {
  const ada = await phone(t, BAZAAR, 750, 342);
  await ada.tap("#prompt", { times: 2 });
  const down = [{ id: 1, x: 90, y: 230 }];
  await ada.touch("touchStart", ...down);
  await ada.tap("#prompt", { down });
  await ada.tap("#menu >> text=Pear", { down, times: 2 });
  await ada.tap("text=Upgrade 1", { down, times: 2 });
  await ada.shows("#rows", "talks2pears1upgrades1");
  await ada.tap("#board summary", { down });
  await ada.shows("#board ol");

  // A finger cannot hover, so the first tap only asks what an item is.
  await ada.tap("text=Browse", { down });
  await ada.tap("[aria-label^=Gem]", { down });
  await ada.shows("#tooltip", "Shiny");
  await ada.screenshot("phone-grid");
  await ada.tap("#tooltip button", { down });
  await ada.shows("#rows", "pears2");
  await ada.tap("text=Chat", { down });
  await ada.shows("#chat input");
});

/** What is wrong with the layout. It runs in the page. */
function faults(panels) {
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((element) => element.checkVisibility())
      .map((element) => [element.id || element.textContent, element.getBoundingClientRect()]);
  const found = [];
  const shown = boxes(panels).filter(([, { height }]) => height > 0);
  shown.forEach(([name, a], index) => {
    if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight) {
      found.push(`${name} is off the screen`);
    }
    for (const [other, b] of shown.slice(index + 1)) {
      const meet = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meet) found.push(`${name} covers ${other}`);
    }
  });
  for (const [name, { width, height }] of boxes("#hud :is(button, summary, .slot)")) {
    if (Math.min(width, height) < 44) found.push(`${name} is small`);
  }
  for (const element of document.querySelectorAll("#answer, #room button, #prompt")) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (height > 0 && !element.contains(top)) found.push(`${element.textContent} is hidden`);
  }
  return found;
}

test("on any phone the panels are apart, the buttons large and the answer in sight", async (t) => {
  const ada = await phone(t, BAZAAR, 750, 342);
  const { page } = ada;
  await ada.tap("text=Chat");
  await page.keyboard.type("Where is everyone?\n");
  await ada.shows("#chat li");
  for (const hasMenu of [false, true]) {
    if (hasMenu) {
      await ada.tap("#prompt");
      await ada.tap("#menu >> text=Pear");
      await ada.tap("text=Moon");
      await ada.shows("#answer", "Not for sale");
    }
    for (const [width, height] of [
      [568, 320],
      [320, 568],
      [390, 664],
      [1024, 700],
      [750, 342],
    ]) {
      await page.setViewportSize({ width, height });
      await page.waitForFunction((wanted) => innerWidth === wanted, width);
      await ada.screenshot(`phone-${width}${hasMenu ? "-menu" : ""}`);
      assert.deepEqual(await page.evaluate(faults, PANELS), [], `${width} × ${height}`);
    }
  }
});

test("on a phone's side, Play is in sight under a game's icon, classes and modes", async (t) => {
  const game = write(scratch(t), {
    "icon.png": swatches(["#ff0000"]),
    "game.toml": `
      look = { icon = "icon.png", description = "A game." }
      maps.main.size = [9, 9]
      rooms.mode = "day"
      modes = { day.maps = ["main"], night.maps = ["main"] }
      classes = { red.look.sprite = "icon.png", plain = {} }`,
  });
  const options = { viewport: { width: 750, height: 342 }, hasTouch: true, isMobile: true };
  const { page } = await openTab(t, await serve(t, game), {}, options);
  await page.locator("header .icon").waitFor({ state: "attached" });
  const { y, height } = await page.locator("#enter").boundingBox();
  assert.ok(y + height <= 342, `Play ends at ${y + height}.`);
});
