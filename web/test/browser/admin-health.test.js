// What the console says of a server that is not well.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GAME, GONE, open, press, shows, start } from "./console.js";
import { here } from "./harness.js";
import { player } from "./player.js";

const LOCK = `import sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=60)
database.execute("BEGIN IMMEDIATE")
print("locked", flush=True)
sys.stdin.read()`;

/** Keeps the server from writing, as a careless backup might. It returns a function that lets go. */
async function lockDatabase(t, server) {
  const holder = spawn("python3", ["-c", LOCK, join(server.data, "pincer.db")]);
  t.after(() => holder.kill());
  await once(holder.stdout, "data");
  return () => holder.stdin.end();
}

test("saves that fail are shown while they do, and so is a drain that leaves some", async (t) => {
  const site = await start(t, GONE, ["--save-interval", "1", "--stop-timeout", "1"]);
  const { server, page } = site;
  const ada = player(t, server, { name: "ada" });
  await ada.hears("welcome");
  await open(site);
  const failToSave = async (data) => {
    const unlock = await lockDatabase(t, server);
    ada.send({ type: "message", name: "earn", data });
    await shows(page, "#health", "In trouble");
    await shows(page, "#problems", "The database is not taking saves");
    return unlock;
  };
  (await failToSave(1))();
  await shows(page, "#health", "Serving");

  await failToSave(2);
  await press(page.locator("nav"), "Drain");
  await press(page.locator("dialog"), "Drain");
  await shows(page, "#health", "Stopped with an error");
  await shows(page, "#problems", /did not take 1 saves .* for the next start to write/);
  await page.screenshot({ path: here("../../screenshots/admin-failed.png") });
});

test("a server that hangs is not answering within seconds, and then recovers", async (t) => {
  const site = await start(t);
  const { server, page } = site;
  await open(site);
  void server.stop("SIGSTOP");
  // Less than a request's own patience.
  await page.locator("#health", { hasText: "Not answering" }).waitFor({ timeout: 20_000 });
  void server.stop("SIGCONT");
  await shows(page, "#health", "Serving");
  assert.ok(await page.locator("#problems").isHidden());
});

test("a drain that is given time lasts until the room has finished", async (t) => {
  const site = await start(t, GONE);
  const { server, page } = site;
  const ada = player(t, server, { name: "ada" });
  await ada.hears("welcome");
  await open(site);
  await press(page.locator("nav"), "Drain");
  await page.getByLabel("Time for the others").selectOption("An hour");
  await page.screenshot({ path: here("../../screenshots/admin-drain.png") });
  await press(page.locator("dialog"), "Drain");
  await shows(page, "#health", /Draining, .* left/);
  assert.equal((await player(t, server, { name: "bo" }).hears("error")).code, "shutting_down");
  await shows(page, "#players", "ada");
  ada.leave();
  await shows(page, "#health", "Stopped, with everything saved");
});

test("a room that persists is marked as old, until a reload is sent to it", async (t) => {
  const game = `rooms.persist = true\n${GAME}`;
  const site = await start(t, undefined, [], game);
  const { server, page, file } = site;
  await player(t, server, { name: "ada" }).hears("welcome");
  await open(site);
  writeFileSync(file, `hero.health = 7\n${game}`);
  const reload = async (label, said) => {
    await press(page, "Reload game");
    await page.getByLabel("Who gets the new version").selectOption({ label });
    await press(page.locator("dialog"), "Reload");
    await shows(page, "#toast", said);
  };
  await reload("New rooms", "Reloaded, for new rooms");
  await shows(page, "#rooms .warning", "old version");
  await reload("Running rooms that persist, too", "Reloaded, for new rooms and 1 running");
  await page.locator("#rooms tbody tr", { hasText: "old version" }).waitFor({ state: "detached" });
});
