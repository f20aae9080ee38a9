// Opens the viewer's and the book's pages in headless Chromium. Run a test file with tests/book/node.sh.
//
//   test("the race shows", async (t) => {
//     const page = await openLesson(t, "18", { theme: "dark", width: 375, widgets: ["race"] });
//     const race = widget(page, "race");                // a Playwright locator
//     await screenshot(race, "race-dark");              // only if $SCREENSHOTS names a folder
//     await assertFitsWidth(page);
//   });
//   await openViewer(t, { lesson: "08", file: "solutions/08-vector-add/wrong/no_guard.patch" }, { theme: "dark" });
//   await openViewer(t, { file: "any.cu", flags: "-DX", args: "3" });
//
// A test fails if one of its pages logs an error, throws, or asks for anything that is missing or not local.
// $WARPWISE_BUILD is the folder with Warpwise's tools. If $WARPWISE_SITE names a built book, lessons come from there.
// Otherwise a lesson is built alone, with all its widgets or just those in `widgets`.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "../../.deps/playwright/playwright/driver/package/index.mjs";
import { buildBook } from "../../tools/web/book/book.js";
import { root, run } from "../../tools/web/book/system.js";

export { root };
export const build = resolve(root, process.env.WARPWISE_BUILD ?? "build");
export const scratch = mkdtempSync(join(tmpdir(), "warpwise-test-"));

// No name resolves, so a page that asks for the network cannot reach it.
const browserFlags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
let browser;
after(async () => {
  await (await browser)?.close();
  rmSync(scratch, { recursive: true, force: true });
});

const made = new Map();

/** Makes a thing once for each test file, in a folder of its own. */
function once(key, make) {
  const name = JSON.stringify(key);
  if (!made.has(name)) made.set(name, make(mkdtempSync(join(scratch, "made-"))));
  return made.get(name);
}

/** Opens a file, or the address of a server that the test runs. Other options go to Playwright's newContext. */
export async function openPage(t, path, { theme = "light", width = 1280, height = 900, ...options } = {}) {
  browser ??= chromium.launch({ executablePath: process.env.WARPWISE_CHROMIUM, args: browserFlags });
  const context = await (await browser).newContext({ colorScheme: theme, viewport: { width, height }, ...options });
  const url = path.startsWith("http://") ? new URL(path) : pathToFileURL(path);
  const problems = [];
  context.on("request", (request) => {
    const asked = new URL(request.url());
    if (asked.protocol.startsWith("http") && asked.origin !== url.origin) problems.push(`not local: ${asked}`);
  });
  const page = await context.newPage();
  page.on("pageerror", (error) => problems.push(`${page.url()}: ${error.stack}`));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`${message.location().url}: ${message.text()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url.href);
  return page;
}

/** Runs `warpwise see`, and gives {path, trace}: the page's file and its data. */
export function see({ lesson, file, flags, args, timeout }) {
  return once(["see", lesson, file, flags, args, timeout], async (folder) => {
    const [path, json] = [join(folder, "page.html"), join(folder, "trace.json")];
    const options = Object.entries({ file, nvccflags: flags, args, timeout, out: path, json }).filter(
      ([, value]) => value,
    );
    const words = ["see", ...(lesson ? [lesson] : []), ...options.map(([name, value]) => `--${name}=${value}`)];
    const { output } = await run(join(build, "bin/warpwise"), words, { ...process.env, WARPWISE_ROOT: root });
    assert.ok(existsSync(path), output);
    return { path, trace: JSON.parse(readFileSync(json, "utf8")) };
  });
}

export async function openViewer(t, what, options) {
  return openPage(t, (await see(what)).path, options);
}

export async function openLesson(t, number, { widgets, ...options } = {}) {
  const buildAlone = async (out) => {
    await buildBook({ build, out, lesson: number, widgets });
    return out;
  };
  const site = process.env.WARPWISE_SITE ?? (await once(["lesson", number, widgets], buildAlone));
  const name = readdirSync(join(site, "lessons")).find((folder) => folder.startsWith(number));
  return openPage(t, join(site, "lessons", name, "index.html"), options);
}

/** The frame of the widget that <!-- widget: NAME --> places. */
export function widget(page, name) {
  return page.locator(`[data-widget="${name}"]`);
}

/** Of a whole page, or of a locator. */
export async function screenshot(target, name) {
  if (!process.env.SCREENSHOTS) return;
  const path = join(process.env.SCREENSHOTS, `${name}.png`);
  // The book's menu bar would lie over a tall widget.
  await target.screenshot("goto" in target ? { path, fullPage: true } : { path, style: ".menu-bar { opacity: 0 }" });
}

/** Neither the page nor the book's column scrolls sideways. */
export async function assertFitsWidth(page) {
  const excess = await page.evaluate(() =>
    Math.max(...[...document.querySelectorAll("html, .content")].map((box) => box.scrollWidth - box.clientWidth)),
  );
  assert.equal(excess, 0, `${page.url()} is ${excess} px too wide`);
}
