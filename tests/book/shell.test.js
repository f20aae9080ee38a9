// The page of `make see`, around its views.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openViewer, screenshot } from "./harness.js";

const MARKUP = { file: "tests/book/programs/markup.cu" };
const openTab = (page) => page.getByRole("tab", { selected: true }).textContent();

test("markup in the source and the output stays text", async (t) => {
  const page = await openViewer(t, MARKUP, { width: 375 });
  assert.ok((await page.locator(".ww-finding").textContent()).includes("</script><img src=x onerror=alert(1)>"));
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    assert.equal(await page.locator("img").count(), 0);
    await assertFitsWidth(page);
  }
  const printed = '</script><img src=x onerror=alert(2)><!-- "TRACE" /*STYLE*/\n';
  assert.equal(await page.locator(".ww-output").textContent(), printed);
});

test("a run with no launch opens on the host's calls, and the tabs follow the arrow keys", async (t) => {
  const page = await openViewer(t, MARKUP);
  assert.equal(await openTab(page), "Host calls");
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  assert.equal(await openTab(page), "Output");
  await page.keyboard.press("ArrowRight");
  assert.equal(await openTab(page), "Threads");
  assert.match(await page.getByRole("tabpanel").textContent(), /^No kernel ran in this run/);
});

test("the page allows no network, and its theme can be switched", async (t) => {
  const page = await openViewer(t, MARKUP, { theme: "dark" });
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy, /^default-src 'none';/);
  assert.doesNotMatch(policy, /\*|http|'self'/);
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.notEqual(await paper(), "rgb(255, 255, 255)");
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.equal(await paper(), "rgb(255, 255, 255)");
});

test("a race opens on the steps, and the thread map names both its sides", async (t) => {
  const page = await openViewer(t, { file: "lessons/10-index-map/index_map.cu", flags: "-DFORGET_BLOCK_DIM" });
  assert.equal(await openTab(page), "Steps");
  await page.getByRole("tab", { name: "Threads" }).click();
  const caption = await page.locator(".ww-map .ww-caption").textContent();
  assert.match(caption, /race for owners\[1\], between thread 0 of block 1 and thread 1 of block 0/);
  await screenshot(page, "shell-race");
});

test("a launch that a mistake stopped is not called sampled, nor are its other threads spare", async (t) => {
  const page = await openViewer(t, { file: "solutions/10-index-map/wrong/host_pointers.patch" });
  assert.equal(await openTab(page), "Threads");
  const notice = "This launch was stopped before it had finished. The page has the steps of 1 of its 3 blocks.";
  assert.equal(await page.locator(".ww-omissions").textContent(), notice);
  assert.equal(await page.locator(".ww-cells [data-tone=idle]").count(), 0);
});
