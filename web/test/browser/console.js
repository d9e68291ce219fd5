// A server with a console, and a page to open it in.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { browser } from "./browser.js";
import { openPage, scratch, serve } from "./harness.js";

export const TOKEN = "0123456789abcdef-token";
export const GAME = `
  script = "main.luau"
  maps.main.size = [90, 20]
  maps.cellar.size = [10, 10]
  hero.at = [4.5, 4.5]
  monsters.rat = { sight = 1, hearing = 0 }
  spawns = [{ kind = "rat", map = "cellar", at = [5, 5] }, { kind = "rat", at = [80, 10] }]
`;
/** What a page sees of a server that is stopping. */
export const GONE = /status of 401|status of 503.*\/bans|ERR_CONNECTION|ERR_EMPTY|ERR_SOCKET/;
const SCRIPT = `pincer.on.message("spin", function() for _ = 1, 20000 do end end)
  pincer.on.message("earn", function(it) pincer.saved(it.hero).gold = it.data end)
`;

export async function start(t, allow = /status of 401/, flags = [], game = GAME) {
  const folder = scratch(t);
  const file = join(folder, "game.toml");
  writeFileSync(join(folder, "main.luau"), SCRIPT);
  writeFileSync(file, game);
  const server = await serve(t, file, { flags, env: { PINCER_ADMIN_TOKEN: TOKEN } });
  const page = await openPage(t, browser, { allow, viewport: { width: 1360, height: 900 } });
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  page.on("websocket", (socket) => urls.push(socket.url()));
  t.after(() => assert.ok(!urls.some((url) => url.includes(TOKEN))));
  return { server, page, file };
}

export async function signIn(page, token) {
  await page.getByLabel("Admin token").fill(token);
  await page.keyboard.press("Enter");
}

export async function open({ server, page }) {
  await page.goto(`${server.url}admin`);
  await signIn(page, TOKEN);
  await shows(page, "#health", "Serving");
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
