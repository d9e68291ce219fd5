// One Chromium, which ends with the test file that imports it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
assert.ok(executablePath, "Put chromium on PATH, or set CHROMIUM.");

export const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());
