import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { GAME, GONE, TOKEN, open, press, shows, signIn, start } from "./console.js";
import { here, until } from "./harness.js";
import { BAD_NAMES, MARKUP, NOISY, NOISY_AS_A_LINE, player } from "./player.js";

const GOLD = [255, 212, 121];
const RED = [255, 122, 112];

/** Whether a canvas has a pixel of about this colour. */
function paints(page, selector, color) {
  return page.locator(selector).evaluate((canvas, wanted) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isWanted = (at) => wanted.every((part, index) => Math.abs(data[at + index] - part) < 8);
    return data.some((alpha, at) => at % 4 === 3 && alpha > 100 && isWanted(at - 3));
  }, color);
}

test("only the right token signs in, and it lasts until signing out", async (t) => {
  const { server, page } = await start(t);
  assert.equal((await page.goto(`${server.url}admin`)).status(), 401);
  await signIn(page, "a guess");
  await shows(page, "#sign-in-error", "not the admin token");
  assert.ok(await page.locator("#console").isHidden());

  await signIn(page, TOKEN);
  await shows(page, "#rooms", "No room is open");
  await page.goto(`${server.url}admin/`);
  await shows(page, "#health", "Serving");
  await Promise.all([page.waitForEvent("load"), press(page, "Sign out")]);
  await page.getByLabel("Admin token").waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
});

test("the plots fill, and a room is watched on each of its maps", async (t) => {
  const site = await start(t);
  const { page } = site;
  const { room } = await player(t, site.server, { name: "ada" }).hears("welcome");
  await open(site);
  await shows(page, "#rooms tbody tr", room);
  for (const plot of ["#heroes-plot", "#tick-plot", "#bandwidth-plot"]) {
    await until(`${plot} has a line`, () => paints(page, plot, GOLD));
  }

  const sees = (what, hero, rat) =>
    until(`the view has ${what}`, async () => {
      const seen = [await paints(page, "#view", GOLD), await paints(page, "#view", RED)];
      return seen[0] === hero && seen[1] === rat;
    });
  await press(page, "Watch");
  await sees("the hero", true, false);
  await page.screenshot({ path: here("../../screenshots/admin.png") });
  const { width, height } = await page.locator("#minimap").boundingBox();
  await page.locator("#minimap").click({ position: { x: width * 0.9, y: height / 2 } });
  await sees("the far rat", false, true);
  await press(page, "Follow");
  await sees("the hero again", true, false);
  await page.getByRole("combobox", { name: "Map" }).selectOption("cellar");
  await sees("the cellar's rat", false, true);

  await press(page, "Stop");
  await until("the spectator has left", async () => {
    return (await page.locator("#rooms td").nth(3).textContent()) === "0";
  });
});

test("a player is found, kicked, banned and unbanned, and their name stays text", async (t) => {
  const site = await start(t);
  const { server, page } = site;
  const dialog = page.locator("dialog");
  for (const name of BAD_NAMES) {
    assert.equal((await player(t, server, { name }).hears("error")).code, "bad_name");
  }
  let { hears } = player(t, server, { name: MARKUP });
  const { token } = await hears("welcome");
  await player(t, server, { name: "bystander" }).hears("welcome");
  await open(site);
  await shows(page, "#players .count", "2");
  await page.getByLabel("Find a player").fill("onerror");
  await shows(page, "#players .count", "1");
  assert.equal(await page.locator("#players td").first().textContent(), MARKUP);

  await press(page.locator("#players"), "Kick");
  await shows(page, "dialog h1", `Kick ${MARKUP}?`);
  await press(dialog, "Kick");
  assert.equal((await hears("error")).code, "kicked");

  ({ hears } = player(t, server, { name: MARKUP, token }));
  await hears("welcome");
  await press(page.locator("#players"), "Ban");
  await dialog.getByLabel("Reason").fill(MARKUP);
  await press(dialog, "Ban");
  assert.equal((await hears("error")).code, "banned");
  await shows(page, "#bans tbody tr", MARKUP);
  assert.equal(await page.locator("#bans td").first().textContent(), MARKUP);

  assert.equal(await page.locator("img[src=x]").count(), 0);
  await press(page.locator("#bans"), "Unban");
  await press(dialog, "Unban");
  await shows(page, "#bans", "Nobody is banned");

  // A text field takes no line break, so this reason goes by the API.
  await page.request.post(`${server.url}admin/api/ban`, {
    headers: { authorization: `Bearer ${TOKEN}` },
    data: { player: "user:<u>eve</u>", reason: NOISY, allow_unknown: true },
  });
  await page.reload();
  await shows(page, "#bans tbody tr", "user:<u>eve</u>");
  assert.equal(await page.locator("#bans td").nth(2).textContent(), NOISY_AS_A_LINE);
  assert.equal(await page.locator("img[src=x], u").count(), 0);
  await player(t, server, { name: "ada", token }).hears("welcome");
});

test("a ban on an unknown id, or in place of a longer one, is made only on purpose", async (t) => {
  const site = await start(t, /status of (401|404|409)/);
  const { page } = site;
  const dialog = page.locator("dialog");
  await open(site);
  for (const [length, refusal, override] of [
    ["For good", "Nobody with that id", "Ban this id anyway"],
    ["An hour", "already banned for good", "Replace that ban"],
  ]) {
    await press(page, "Ban by id");
    await dialog.getByLabel("Player's id").fill("user:eve");
    await dialog.getByLabel("How long").selectOption(length);
    await press(dialog, "Ban");
    await shows(page, "#dialog-error", refusal);
    await dialog.getByLabel(override).check();
    await page.screenshot({ path: here("../../screenshots/admin-ban.png") });
    await press(dialog, "Ban");
    await shows(page, "#bans td", length === "For good" ? "never" : /\d:\d\d/);
  }
});

test("a slow answer does not close a later question", async (t) => {
  const site = await start(t);
  const { page } = site;
  const dialog = page.locator("dialog");
  await open(site);
  let held;
  await page.route("**/api/reload", (route) => (held = route));
  await press(page, "Reload game");
  await press(dialog, "Reload");
  await press(dialog, "Cancel");
  await press(page, "Announce");
  await (await until("the reload is asked for", () => held)).continue();
  await shows(page, "#toast", "Reloaded");
  await dialog.getByLabel("Message").fill("Still here");
  await press(dialog, "Send");
  await shows(page, "#toast", "Announced");
});

test("the operator announces, sees why a reload failed, and drains", async (t) => {
  const site = await start(t, new RegExp(`status of 422|${GONE.source}`));
  const { server, page, file } = site;
  const dialog = page.locator("dialog");
  const { hears } = player(t, server, { name: "ada" });
  await hears("welcome");
  await open(site);

  await press(page, "Announce");
  await dialog.getByLabel("Message").fill("Back soon");
  await page.keyboard.press("Enter");
  assert.equal((await hears("notice")).text, "Back soon");

  writeFileSync(file, `tick_rat = 10\n${GAME}`);
  await press(page, "Reload game");
  await press(dialog, "Reload");
  await shows(page, "#dialog-error", "tick_rat");
  writeFileSync(file, readFileSync(file, "utf8").replace("tick_rat", "tick_rate"));
  await press(dialog, "Reload");
  await shows(page, "#budget", "100 ms");
  await shows(page, "#rooms .warning", "old version");

  await press(page.locator("nav"), "Drain");
  await press(dialog, "Drain");
  assert.equal((await hears("error")).code, "shutting_down");
  await shows(page, "#health", "Stopped, with everything saved");
});

test("no row moves under the pointer as players and rooms come and go", async (t) => {
  const site = await start(t);
  const { server, page } = site;
  const ada = player(t, server, { name: "ada" });
  await ada.hears("welcome");
  await player(t, server, { name: "bob" }).hears("welcome");
  await open(site);
  const kick = page.locator("#players tr", { hasText: "bob" }).getByText("Kick");
  await kick.hover();
  const place = await kick.boundingBox();

  ada.leave();
  await shows(page, "#players tr[inert]", "ada");
  await page.request.post(`${server.url}api/rooms`, { data: {} });
  await player(t, server, { name: "a newcomer with a long name" }).hears("welcome");
  await shows(page, "#rooms .count", "2");
  await shows(page, "#players", "newcomer");
  assert.deepEqual(await kick.boundingBox(), place);
  await page.screenshot({ path: here("../../screenshots/admin-rows.png") });

  await page.mouse.move(0, 0);
  await page.locator("#players tr", { hasText: "ada" }).waitFor({ state: "detached" });
});

test("each listener's calls and steps are shown", async (t) => {
  const site = await start(t);
  const ada = player(t, site.server, { name: "ada" });
  await ada.hears("welcome");
  for (const name of ["spin", "earn", "spin"]) ada.send({ type: "message", name, data: 1 });
  await open(site);
  await shows(site.page, "#listeners tbody tr", /message "spin"main\.luau:1220,\d{3}[\d.]+ [µm]?s/);
  await shows(site.page, "#listeners tbody tr", /message "earn"main\.luau:21/);
  await site.page.screenshot({
    path: here("../../screenshots/admin-listeners.png"),
    fullPage: true,
  });
});
