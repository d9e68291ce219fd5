import assert from "node:assert/strict";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { here, scratch, serve, until } from "./harness.js";
import { BAD_NAMES, MARKUP, NOISY, NOISY_AS_A_LINE, player } from "./player.js";
import { Tab } from "./tab.js";
import { joinTab, openTab, setGamepad } from "./client.js";

const STALL = here("stall");

const gone = ({ page }, selector) => page.locator(selector).waitFor({ state: "hidden" });

test("a game's fields and menu are shown as text, and malformed ones break nothing", async (t) => {
  const ada = await joinTab(t, await serve(t, STALL), { name: "ada" });
  const { page } = ada;
  await ada.draws("<i>Trader</i>");
  await ada.shows("#rows", "<i>Stock</i>3 / 4");
  await ada.shows("#board", "<i>bo</i>9");
  await ada.shows("#boss", "Trader");
  await ada.shows("#prompt", "<i>Haggle</i>");
  await page.keyboard.press("KeyR");
  await ada.shows("#banner", "<i>Dong</i>");

  await page.keyboard.press("KeyE");
  await page.getByRole("button", { name: "<i>Pear</i>" }).click();
  await ada.shows("#notice", "<i>Sold</i>");
  await page.keyboard.press("Digit2");
  await ada.shows("#answer", "<i>Not for sale</i>");
  await ada.screenshot("menu");

  // Up from the first option is the last.
  await setGamepad(ada, { buttons: [12] });
  await setGamepad(ada, { buttons: [3] });
  await gone(ada, "#menu");

  await ada.outwaitBounce();
  await page.click("#prompt");
  await page.getByRole("button", { name: "Nonsense" }).click();
  await ada.shows("#rows", /^Garbled$/);
  await Promise.all([gone(ada, "#menu"), gone(ada, "#board")]);
  await ada.hold("KeyS", "the hero still walks", () => ada.hero.y > 7);
});

test("two tabs of one browser are two heroes, who see each other and chat in text", async (t) => {
  const server = await serve(t, STALL);
  const name = MARKUP;
  const ada = await joinTab(t, server, { name: "ada" });
  const eve = new Tab(await ada.page.context().newPage());
  await eve.page.goto(`${server.url}?${new URLSearchParams({ name, room: ada.welcome.room })}`);
  await eve.playing();
  assert.notEqual(eve.welcome.player, ada.welcome.player);
  await ada.draws(name);

  const before = eve.hero;
  await eve.page.keyboard.press("Enter");
  await eve.page.keyboard.type("<u>sad</u>");
  await eve.page.keyboard.press("Enter");
  await ada.shows("#chat li", `${name} <u>sad</u>`);
  assert.deepEqual([eve.hero.x, eve.hero.y], [before.x, before.y], "typing does not walk");
  for (const { page } of [ada, eve]) assert.equal(await page.locator("img[src=x], u").count(), 0);
  await eve.hold("KeyS", "ada sees eve walk", () => ada.entity(before.id).y > before.y + 1);

  const { hero } = ada.welcome;
  await ada.page.reload();
  await ada.playing();
  assert.equal(ada.welcome.hero, hero);
});

test("line breaks and control characters do not reach a player's screen", async (t) => {
  const server = await serve(t, STALL);
  const ada = await joinTab(t, server, { name: "ada" });
  for (const name of BAD_NAMES) {
    assert.equal((await player(t, server, { name }).hears("error")).code, "bad_name");
  }
  const eve = player(t, server, { name: "eve" });
  await eve.hears("welcome");
  eve.send({ type: "chat", text: NOISY });
  await ada.shows("#chat li", "eve");
  assert.equal(await ada.page.textContent("#chat li"), `eve ${NOISY_AS_A_LINE}`);
  assert.equal(await ada.page.locator("u").count(), 0);

  await ada.page.goto(`${server.url}?${new URLSearchParams({ name: NOISY })}`);
  await ada.shows("#problem", "control character");
});

test("in a window of any size, a toast is clear of the menu and the panels", async (t) => {
  const ada = await joinTab(t, await serve(t, STALL), { name: "ada" });
  const { page } = ada;
  await ada.shows("#prompt");
  await page.keyboard.press("KeyE");
  const box = (selector) => page.locator(selector).last().boundingBox();
  for (const [width, height] of [
    [800, 600],
    [700, 390],
    [390, 700],
    [320, 570],
  ]) {
    await page.setViewportSize({ width, height });
    await ada.shows("#menu");
    await page.keyboard.press("KeyI");
    const [toast, menu] = [await box("#notice p"), await box("#menu")];
    if (width === 390) assert.ok(menu.y + menu.height < height / 2, "the hero can be seen");
    for (const selector of ["#menu", "#vitals", "#room"]) {
      const panel = await box(selector);
      const isApart = (start, size) =>
        toast[start] >= panel[start] + panel[size] || panel[start] >= toast[start] + toast[size];
      assert.ok(
        isApart("x", "width") || isApart("y", "height"),
        `${selector} at ${width}×${height}`,
      );
    }
  }
});

test("in a hidden tab the hero stands still, and nothing is made up on return", async (t) => {
  const ada = await joinTab(t, await serve(t, STALL), { name: "ada" });
  await ada.page.keyboard.press("KeyR");
  await ada.shows("#banner", "Dong");
  await ada.page.keyboard.down("KeyS");
  await until("the hero walks", () => ada.hero.y > 6);
  await ada.setHidden(true);
  await until("it has been silent for a second", async () => {
    const count = ada.inputs.length;
    await ada.ticks(20);
    return ada.inputs.length === count;
  });
  const [sent, { x, y }] = [ada.inputs.length, ada.hero];
  await gone(ada, "#banner h2");
  assert.equal(ada.inputs.length, sent);

  await ada.setHidden(false);
  await until("it is heard from again", () => ada.inputs.length > sent + 2);
  assert.deepEqual([ada.hero.x, ada.hero.y], [x, y]);
  assert.ok(
    ada.inputs
      .slice(sent)
      .flat()
      .every((part) => part === 0),
  );
  await ada.hold("KeyD", "the hero walks again", () => ada.hero.x > x + 1);
});

test("a spectator follows a hero, moves the view and changes map", async (t) => {
  const server = await serve(t, STALL);
  const ada = await joinTab(t, server, { name: "ada" });
  const eye = await openTab(t, server, { spectate: "", room: ada.welcome.room });
  await eye.shows("#watching", "Watching ada");
  assert.equal(eye.welcome.hero, null);

  await eye.hold("KeyD", "ada is out of view", () => !eye.entity(ada.welcome.hero));
  await eye.page.click("#minimap", { position: { x: 110, y: 55 } });
  await eye.draws("Far stalls");
  await eye.page.getByLabel("Map", { exact: true }).selectOption("cellar");
  await eye.draws("Barrels");
  await eye.screenshot("spectator");
});

test("a bad edit stays on the screen until a good one is loaded", async (t) => {
  const folder = scratch(t);
  cpSync(STALL, folder, { recursive: true });
  const ada = await joinTab(t, await serve(t, folder, { flags: ["--watch"] }), {
    name: "ada",
  });
  appendFileSync(join(folder, "main.luau"), "if true then\n");
  await ada.shows("#fault", "main.luau");
  await ada.screenshot("fault");

  const { welcome } = ada;
  appendFileSync(join(folder, "main.luau"), "end\n");
  await gone(ada, "#fault");
  await until("the game is welcomed again", () => ada.welcome !== welcome);
  await ada.hold("KeyS", "the hero walks", () => ada.hero?.y > 7);
});
