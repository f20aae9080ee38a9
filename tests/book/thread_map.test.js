// The "Threads" tab of `make see`.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { assertFitsWidth, openViewer, screenshot, see } from "./harness.js";

const NO_GUARD = { lesson: "08", file: "solutions/08-vector-add/wrong/no_guard.patch" };
const SHAPES = { file: "tests/book/programs/map_shapes.cu" };

const caption = (page) => page.locator(".ww-map .ww-caption").textContent();
const cell = (page, title) => page.locator(`.ww-map .ww-cell:is([title="${title}"], [title^="${title}:"])`);
const toned = (page, grid, tone) =>
  page.getByRole("listbox", { name: grid, exact: true }).locator(`[data-tone=${tone}]`);

async function openShape(t, index, options) {
  const page = await openViewer(t, SHAPES, options);
  await page.getByRole("combobox", { name: "Launch" }).selectOption({ index });
  return page;
}

async function type(page, label, value) {
  await page.getByLabel(label).fill(String(value));
  await page.keyboard.press("Enter");
}

test("a missing guard opens on the first thread past the end", async (t) => {
  const page = await openViewer(t, NO_GUARD);
  const n = Number((await see(NO_GUARD)).trace.runs[0].title.match(/n = (\d+)/)[1]);
  await screenshot(page, "map-no-guard");
  const deeds = `Thread ${n} read a[${n}] and b[${n}], and wrote c[${n}]. That is out of bounds`;
  assert.ok((await caption(page)).startsWith(deeds), await caption(page));
  assert.match(await cell(page, `c[${n}]`).getAttribute("data-marks"), /ghost/);

  await page.getByRole("listbox", { name: "Threads" }).locator("[tabindex='0']").press("Home");
  assert.equal(await caption(page), "Thread 0 read a[0] and b[0], and wrote c[0].");
  assert.equal(await cell(page, "a[0]").getAttribute("data-tone"), "read");
  assert.equal(await cell(page, "c[0]").getAttribute("data-tone"), "write");
});

test("it fits a phone", async (t) => {
  const page = await openViewer(t, NO_GUARD, { width: 375, theme: "dark" });
  await screenshot(page, "map-phone");
  await assertFitsWidth(page);
});

test("a 2D launch has its arrays in rows, each of its own width, and its spare threads marked", async (t) => {
  const page = await openShape(t, 0, { theme: "dark" });
  assert.equal(await page.getByLabel("in: row width").inputValue(), "10");
  assert.equal(await page.getByLabel("out: row width").inputValue(), "6");
  await cell(page, "out[56]").click();
  assert.match(await caption(page), /Thread \(1, 2\) of block 1 wrote it\.$/);
  assert.equal(await toned(page, "Threads", "idle").count(), 8 * 8 - 2 * 6);
  await toned(page, "Threads", "write").click();
  assert.equal(await caption(page), "Thread (1, 2) of block 1 read in[29], and wrote out[56].");
  await screenshot(page, "map-2d");
  await page.keyboard.press("ArrowRight");
  assert.match(await caption(page), /^Thread \(2, 2\) of block 1 is spare/);

  await type(page, "in: row width", 12);
  await cell(page, "in[1]").press("ArrowDown");
  assert.match(await caption(page), /^in\[13\].* Thread \(3, 1\) of block 0 read it/);
});

test("a million threads are sampled, say so, and fit in 5 MB", async (t) => {
  assert.ok(statSync((await see(SHAPES)).path).size < 5e6);
  const page = await openShape(t, 1);
  assert.match(await page.locator(".ww-omissions").textContent(), /sampled: .* of its 4,096 blocks/);
  assert.ok((await page.locator(".ww-cell").count()) < 1000);
  assert.match(await page.locator(".ww-map-array").textContent(), /100 not written/);

  await type(page, "out: go to", 500_000);
  assert.match(await caption(page), /written in a part of the launch that was not recorded/);
  await type(page, "out: go to", 2 ** 20);
  assert.match(await caption(page), /No thread touched it/);
  await cell(page, `out[${2 ** 20}]`).press("ArrowLeft");
  assert.match(await caption(page), /Thread 255 of block 4095 wrote it/);
  await screenshot(page, "map-million");
  await cell(page, "block 4094").click();
  assert.match(await caption(page), /block that was not recorded/);
  assert.equal(await toned(page, "Threads", "idle").count(), 0);
});

test("a 3D block lies in layers, and a kernel with no arrays has no spare threads", async (t) => {
  const page = await openShape(t, 2);
  await cell(page, "thread (1, 2, 1), warp 0").click();
  assert.equal(await caption(page), "Thread (1, 2, 1) wrote out[21].");
  assert.match(await page.locator(".ww-map-threads").textContent(), /z 1, y 2/);
  await screenshot(page, "map-3d");

  await page.getByRole("combobox", { name: "Launch" }).selectOption({ index: 3 });
  assert.match(await caption(page), /touches no array/);
  assert.equal(await toned(page, "Threads", "idle").count(), 0);
});
