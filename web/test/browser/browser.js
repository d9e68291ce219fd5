// One browser, which ends with the test file that imports it. It is Chromium, or with
// PINCER_BROWSER=firefox a stock Firefox, which is driven over WebDriver BiDi.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";
import { isFirefox } from "./harness.js";

/** The program that a variable names, or else the first of these on PATH. */
function locate(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? paths.find((each) => existsSync(each));
  assert.ok(path, `Put ${names[0]} on PATH, or set ${variable}.`);
  return path;
}

export const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: locate("FIREFOX", "firefox-esr", "firefox"),
    })
  : chromium.launch({
      executablePath: locate("CHROMIUM", "chromium", "chromium-browser"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(() => browser.close());
