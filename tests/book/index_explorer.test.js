// The index explorer of lessons 04, 09, 10, 11 and 14. The numbers are those that the lessons' prose works out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openLesson, screenshot, widget } from "./harness.js";

async function open(t, lesson, options) {
  const page = await openLesson(t, lesson, { widgets: ["index-explorer"], ...options });
  const frame = widget(page, "index-explorer");
  const text = (selector) => () => frame.locator(selector).textContent();
  return {
    page,
    frame,
    caption: text(".ww-caption"),
    summary: text(".ww-index-summary"),
    formula: text(".ww-index-formula"),
    slide: (name, key) => frame.getByRole("slider", { name, exact: true }).press(key),
    choose: (name) => frame.getByRole("button", { name }).click(),
    cell: (title) => frame.locator(`.ww-cell:is([title="${title}"], [title^="${title}:"])`),
  };
}

test("04: job 9 changes hands with the launch's shape", async (t) => {
  const it = await open(t, "04");
  assert.equal(await it.caption(), "Thread 1 of block 2 takes job 9.");
  assert.match(await it.formula(), /2 \* 4 \+ 1 = 9/);
  await it.choose("without blockDim.x");
  assert.match(await it.summary(), /6 jobs left without a thread and 4 jobs taken more than once/);
  await screenshot(it.frame, "index-04");
  await it.choose("the global index");
  await it.slide("Blocks", "ArrowLeft");
  await it.slide("Threads a block", "End");
  await it.cell("job 9").click();
  assert.equal(await it.caption(), "Job 9 goes to thread 3 of block 1: 9 / 6 is 1, and 9 % 6 is 3.");
});

test("09: rounding up and the guard are both needed", async (t) => {
  const it = await open(t, "09", { theme: "dark" });
  assert.match(await it.summary(), /<<<3, 4>>> starts 12 threads for 10 elements, 2 spare\. ✓/);
  await it.cell("thread 1 of block 2").press("ArrowRight");
  assert.match(await it.formula(), /10 < 10 is false/);
  await it.choose("no guard");
  assert.match(await it.summary(), /2 threads past the end/);
  await screenshot(it.frame, "index-09");
  await it.choose("rounded down");
  assert.match(await it.summary(), /<<<2, 4>>>.* 2 elements left without a thread/);
  await it.slide("Elements", "Home");
  assert.match(await it.summary(), /✓/);
});

test("10: an element leads back to its threads", async (t) => {
  const it = await open(t, "10");
  assert.equal(await it.caption(), "Thread 2 of block 1 takes element 6.");
  await screenshot(it.frame, "index-10");
  await it.choose("without blockDim.x");
  await it.cell("element 1").click();
  assert.equal(await it.caption(), "Element 1 goes to thread 1 of block 0 and thread 0 of block 1.");
  await it.page.keyboard.press("End");
  assert.equal(await it.caption(), "No thread takes element 9.");
});

test("11: a thread strides by the number of threads", async (t) => {
  const it = await open(t, "11");
  await screenshot(it.frame, "index-11");
  await it.slide("Elements", "ArrowRight");
  await it.slide("Threads a block", "ArrowRight");
  await it.cell("thread 1 of block 1").click();
  assert.equal(await it.caption(), "Thread 1 of block 1 takes elements 5 and 13.");
  await it.choose("block-stride loop");
  assert.match(await it.summary(), /20 elements taken more than once/);
});

test("14: spare threads lie along two edges", async (t) => {
  const it = await open(t, "14");
  assert.match(await it.summary(), /96 threads for 60 pixels, 36 spare/);
  assert.equal(await it.caption(), "Thread (1, 2) of block (1, 0) takes pixel 25.");
  assert.match(await it.formula(), /2 \* 10 \+ 5 = 25/);
  await screenshot(it.frame, "index-14");
  await it.choose("rounded down");
  assert.match(await it.summary(), /28 pixels left without a thread/);
});

for (const lesson of ["11", "14"]) {
  test(`${lesson}: the biggest setting fits a phone`, async (t) => {
    const it = await open(t, lesson, { width: 375, theme: "dark" });
    for (const range of await it.frame.getByRole("slider").all()) await range.press("End");
    await screenshot(it.frame, `index-${lesson}-phone`);
    await assertFitsWidth(it.page);
  });
}
