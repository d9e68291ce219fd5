import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser } from "./browser.js";
import { here, openPage, scratch, serve, until } from "./harness.js";
import { BAD_NAMES, MARKUP, NOISY, NOISY_AS_A_LINE, player } from "./player.js";

const TOKEN = "0123456789abcdef-token";
const GOLD = [255, 212, 121];
const RED = [255, 122, 112];
const GAME = `
  maps.main.size = [90, 20]
  maps.cellar.size = [10, 10]
  hero.at = [4.5, 4.5]
  monsters.rat = { sight = 1, hearing = 0 }
  spawns = [{ kind = "rat", map = "cellar", at = [5, 5] }, { kind = "rat", at = [80, 10] }]
`;

async function start(t, allow = /status of 401/) {
  const file = join(scratch(t), "game.toml");
  writeFileSync(file, GAME);
  const server = await serve(t, file, { env: { PINCER_ADMIN_TOKEN: TOKEN } });
  const page = await openPage(t, browser, { allow, viewport: { width: 1360, height: 900 } });
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  page.on("websocket", (socket) => urls.push(socket.url()));
  t.after(() => assert.ok(!urls.some((url) => url.includes(TOKEN))));
  return { server, page, file };
}

async function signIn(page, token) {
  await page.getByLabel("Admin token").fill(token);
  await page.keyboard.press("Enter");
}

async function open({ server, page }) {
  await page.goto(`${server.url}admin`);
  await signIn(page, TOKEN);
  await shows(page, "#health", "Serving");
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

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

  assert.equal(await page.locator("img[src=x]").count(), 0);
  await press(page.locator("#bans"), "Unban");
  await press(dialog, "Unban");
  await shows(page, "#bans", "Nobody is banned");

  // A text field takes no line break, so this reason goes by the API.
  await page.request.post(`${server.url}admin/api/ban`, {
    headers: { authorization: `Bearer ${TOKEN}` },
    data: { player: "user:<u>eve</u>", reason: NOISY },
  });
  await page.reload();
  await shows(page, "#bans tbody tr", "user:<u>eve</u>");
  assert.equal(await page.locator("#bans td").nth(1).textContent(), NOISY_AS_A_LINE);
  assert.equal(await page.locator("img[src=x], u").count(), 0);
  await player(t, server, { name: "ada", token }).hears("welcome");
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
  const site = await start(t, /status of (401|422)|ERR_CONNECTION|ERR_EMPTY|ERR_SOCKET/);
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

  await press(page.locator("nav"), "Drain");
  await press(dialog, "Drain");
  assert.equal((await hears("error")).code, "shutting_down");
  await shows(page, "#health", "Not answering");
});
