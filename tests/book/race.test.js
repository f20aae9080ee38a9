// Lessons 18 and 22: a kernel without its barrier, and with it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openLesson, screenshot, widget } from "./harness.js";

const LESSONS = {
  // Threads 0 and 1 read before threads 3 and 2 have written.
  18: {
    early: "Thread 0 reads junk from tile[3]. Too early: thread 3 has not filled tile[3] yet.",
    line: "tile[partner]",
    next: "Thread 1 writes 20 to tile[1].",
    earlyReads: 2,
    wrong: "out: junk junk 20 10 ✕ should be 40 30 20 10",
    right: "out: 40 30 20 10 ✓ right",
    barriers: 1,
  },
  // Of {3, 1, 4, 1, 5, 9, 2, 6}, thread 0 adds slots 4, 2 and 1 as they were at the start: 3 + 5 + 4 + 1.
  22: {
    early:
      "Thread 0 reads 8 from partial[0] and 4 from partial[2], and writes 12 to partial[0]. " +
      "Too early: thread 2 has not updated partial[2] yet.",
    line: "partial[t + half]",
    next: "Thread 0 reads 12 from partial[0] and 1 from partial[1], and writes 13 to partial[0].",
    earlyReads: 3,
    wrong: "total: 13 ✕ should be 31",
    right: "total: 31 ✓ right",
    barriers: 3,
  },
};

for (const [lesson, expected] of Object.entries(LESSONS)) {
  for (const [theme, width] of [
    ["light", 1280],
    ["dark", 375],
  ]) {
    test(`lesson ${lesson} shows the early read, and the barrier mends it, at ${width} px`, async (t) => {
      const page = await openLesson(t, lesson, { theme, width, widgets: ["race"] });
      const race = widget(page, "race");
      const text = (selector) => race.locator(selector).textContent();
      const earlyReads = race.locator(".ww-race-row [data-tone=wrong]");
      assert.equal(await text(".ww-caption"), expected.early);
      assert.ok((await text(".ww-line[data-tone=wrong]")).includes(expected.line));
      assert.equal(await earlyReads.count(), expected.earlyReads);
      assert.equal(await text(".ww-race-result"), expected.wrong);
      await screenshot(race, `race-${lesson}-${theme}`);
      await assertFitsWidth(page);

      await race.getByRole("slider").press("ArrowRight");
      assert.ok((await text(".ww-caption")).startsWith(expected.next));

      await race.getByRole("button", { name: "in place" }).press("Enter");
      assert.equal(await text(".ww-race-result"), expected.right);
      assert.equal(await earlyReads.count(), 0);
      assert.equal(await race.locator(".ww-race-barrier").count(), expected.barriers);
      assert.match(await text(".ww-line[data-tone=lit]"), /__syncthreads/);
      await screenshot(race, `race-${lesson}-${theme}-mended`);
    });
  }
}
