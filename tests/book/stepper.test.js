// The viewer's stepper, on the kernels of stepper.cu.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openViewer, screenshot } from "./harness.js";

async function open(t, kernel, options) {
  const page = await openViewer(t, { file: "tests/book/stepper.cu" }, options);
  page.setDefaultTimeout(8000);
  const launches = page.getByLabel("Launch", { exact: true });
  const names = await launches.locator("option").allTextContents();
  await launches.selectOption({ index: names.findIndex((name) => name.includes(kernel)) });
  await page.getByRole("tab", { name: "Steps" }).click();
  const view = page.locator(".ww-stepper");
  return {
    page,
    view,
    press: (name) => view.getByRole("button", { name, exact: true }).click(),
    caption: () => view.locator(".ww-caption").textContent(),
    litLines: () => view.locator(".ww-line[data-tone]").evaluateAll((rows) => rows.map((row) => +row.dataset.line)),
    lanes: (state) =>
      view
        .locator(".ww-warp")
        .evaluateAll((rows, s) => rows.map((row) => row.querySelectorAll(`[data-state=${s}]`).length), state),
    cells: (array, tone) => view.locator(`[data-array=${array}] .ww-cell${tone ? `[data-tone=${tone}]` : ""}`),
    sides: () => view.locator(".ww-race-side:visible").allTextContents(),
  };
}

test("a correct kernel is stepped from its start to its end, by keyboard", async (t) => {
  const { page, view, press, caption, litLines, lanes, cells } = await open(t, "flipsRows");
  assert.match(await view.textContent(), /Step 1 of.*one of many legal ones/s);
  assert.equal(await view.getByText("Go to the mistake").count(), 0);
  assert.equal(await cells("tile", "unwritten").count(), 40);
  assert.deepEqual(await lanes("empty"), [0, 24]);

  const stepUntil = async (pattern) => {
    await view.getByRole("slider").focus();
    for (let n = 0; n < 12 && !pattern.test(await caption()); n++) await page.keyboard.press("ArrowRight");
    assert.match(await caption(), pattern);
  };
  await stepUntil(/Threads \(0, 0\) to \(7, 3\) write tile\[0\]\[0\] to tile\[3\]\[7\]/);
  assert.deepEqual(await litLines(), [5]);
  assert.equal(await cells("tile", "unwritten").count(), 8);
  assert.equal(await cells("tile").nth(19).textContent(), "23");
  const [first, below] = [await cells("tile").nth(0).boundingBox(), await cells("tile").nth(8).boundingBox()];
  assert.ok(first.x === below.x && first.y < below.y);

  await press("Next warp");
  assert.deepEqual(
    [await lanes("waiting"), await lanes("active")],
    [
      [32, 0],
      [0, 8],
    ],
  );
  await screenshot(view, "stepper-waiting");
  await press("Next barrier");
  assert.match(await caption(), /All 40 threads have reached the barrier on line 6/);
  assert.deepEqual(await lanes("waiting"), [32, 8]);
  assert.equal(await cells("tile", "write").count(), 40);

  await stepUntil(/read tile\[4\]\[0\]/);
  assert.deepEqual(
    [await lanes("active"), await lanes("idle")],
    [
      [8, 0],
      [24, 8],
    ],
  );
  await press("Next warp");
  assert.deepEqual([await cells("tile", "read").count(), await cells("tile", "write").count()], [8, 0]);
  assert.deepEqual(await lanes("finished"), [32, 0]);
  await cells("tile").nth(33).click();
  assert.match(await view.textContent(), /tile\[4\]\[1\] is 41\. Read by thread \(1, 0\) on line 7/);

  await view.getByRole("slider").press("End");
  assert.deepEqual(await lanes("finished"), [32, 8]);
  await view.getByRole("combobox").selectOption("1");
  await press("Next barrier");
  await stepUntil(/write out\[40\]/);
});

test("a race in a loop has its sides in the turns that no barrier parts", async (t) => {
  const { view, press, caption, litLines, cells, sides } = await open(t, "refills");
  const text = await view.locator(".ww-race-panel:visible").textContent();
  const slot = Number(text.match(/race on slots\[(\d+)\], in shared memory/)[1]);
  assert.match(text, /No barrier lies between them/);
  assert.ok((await sides()).some((side) => side.startsWith(`Thread ${63 - slot} reads slots[${slot}] on line 21`)));
  assert.ok((await sides()).some((side) => side.startsWith(`Thread ${slot} writes slots[${slot}] on line 19`)));
  assert.match(await caption(), /in the race on/);

  await press("Go to this write");
  assert.deepEqual(await litLines(), [19]);
  assert.deepEqual(await cells("slots", "wrong").allTextContents(), ["2"]);
  await press("Go to this read");
  assert.deepEqual(await litLines(), [21]);
});

test("a race between blocks says so, and that one of them was not recorded", async (t) => {
  const { view, sides, litLines } = await open(t, "crossesBlocks");
  const [write, read] = await sides();
  assert.match(write, /Thread 0 of block 2000 writes out\[0\] on line 26.*Its block was not recorded/);
  assert.match(read, /Thread 0 of block 3000 reads out\[0\] on line 27.*Go to this read/);
  assert.match(await view.textContent(), /in global memory.*different blocks/s);
  assert.equal(await view.getByRole("combobox").inputValue(), "3000");
  assert.deepEqual(await litLines(), [27]);
});

test("one of several readers is found among the steps", async (t) => {
  const { press, sides, litLines } = await open(t, "hasManyReaders");
  assert.match((await sides()).join("|"), /reads out\[0\] on line 31.*\|Thread 95 writes out\[0\] on line 32/);
  await press("Go to this read");
  assert.deepEqual(await litLines(), [31]);
});

for (const [kernel, line, words, culprits] of [
  ["skipsBarrier", 37, /40 threads have reached the barrier on line 37\. 24 threads passed it by/, [0, 0]],
  ["usesJunk", 45, /Threads 30 and 31 use a value that nothing has written/, [2]],
  ["omitsLanes", 53, /Threads 28 to 31 give a mask that does not match/, [4]],
  ["namesAbsentLanes", 58, /Threads 0 to 7 give a mask that does not match/, [8]],
  ["overruns", 49, /Out of bounds: threads 28 to 31 write out\[128\] to out\[131\], but out has 128 elements/, [4]],
]) {
  test(`${kernel} opens at its mistake, and can return to it`, async (t) => {
    const { view, press, caption, litLines, lanes } = await open(t, kernel);
    assert.match(await caption(), words);
    assert.deepEqual([await litLines(), await lanes("wrong")], [[line], culprits]);
    assert.equal(await view.locator(".ww-warp > :last-child").last().textContent(), `line ${line}`);
    await screenshot(view, `stepper-${kernel}`);
    await view.getByRole("slider").press("Home");
    assert.doesNotMatch(await caption(), words);
    await press("Go to the mistake");
    assert.match(await caption(), words);
  });
}

test("a kernel that never ends opens in its loop", async (t) => {
  const page = await openViewer(t, { file: "tests/book/programs/endless.cu", timeout: 2 });
  const view = page.locator(".ww-stepper");
  assert.match(await view.locator(".ww-caption").textContent(), /line 4 with 1 lane.*still in this loop/);
  assert.equal(await view.locator(".ww-warp [data-state=wrong]").count(), 1);
  await screenshot(view, "stepper-endless");
});

test("a warp that was cut is not shown as finished", async (t) => {
  const { view, lanes } = await open(t, "runsLong");
  assert.match(await view.textContent(), /1 warp ran too long to record/);
  await view.getByRole("slider").press("End");
  assert.deepEqual(await lanes("unrecorded"), [32]);
});

for (const [theme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`the stepper fits ${width} px`, async (t) => {
    const { page, view } = await open(t, "refills", { theme, width });
    await assertFitsWidth(page);
    await screenshot(view, `stepper-${theme}`);
  });
}
