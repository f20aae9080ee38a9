import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openLesson, screenshot, widget } from "./harness.js";

const cells = (frame, side, row) =>
  frame.locator(`[data-side="${side}"] [data-row="${row}"] .ww-sum-cell`).allTextContents();

for (const [theme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`the loop fills one element a turn, and the threads all at once, at ${width} px`, async (t) => {
    const page = await openLesson(t, "08", { theme, width });
    const frame = widget(page, "loop-and-threads");
    const sums = Array.from({ length: 16 }, (_, i) => String(i + 10 * ((i % 4) + 1)));
    const firstOfSums = (count) => sums.map((sum, i) => (i < count ? sum : ""));
    assert.deepEqual(await cells(frame, "host", "c"), firstOfSums(1));
    assert.deepEqual(await cells(frame, "device", "c"), sums);
    assert.deepEqual(await cells(frame, "device", "i"), [...sums.keys()].map(String));
    await screenshot(frame, `loop-${theme}`);
    await frame.getByRole("button", { name: "Next" }).press("Enter");
    assert.deepEqual(await cells(frame, "host", "c"), firstOfSums(2));
    await frame.getByRole("slider").press("End");
    assert.deepEqual(await cells(frame, "host", "c"), sums);
    await assertFitsWidth(page);
  });

  test(`values reach each array at the right one of the six steps, at ${width} px`, async (t) => {
    const page = await openLesson(t, "08", { theme, width, reducedMotion: width < 400 ? "reduce" : "no-preference" });
    const frame = widget(page, "six-steps");
    const row = async (name) => (await cells(frame, name[0] === "h" ? "host" : "device", name)).join(" ").trim();
    const [junk, b, c, freed] = ["? ? ? … ?", "1024 1023 1022 … 1", "1024 1024 1024 … 1024", "…"];
    const steps = [
      ["cudaMalloc", junk, junk, junk, junk],
      ["h_b[i] = N - i", b, junk, junk, junk],
      ["cudaMemcpyHostToDevice", b, b, junk, junk],
      ["add<<<", b, b, c, junk],
      ["cudaMemcpyDeviceToHost", b, b, c, c],
      ["cudaFree", b, freed, freed, c],
    ];
    for (const [n, [code, ...values]] of steps.entries()) {
      assert.deepEqual(await Promise.all(["h_b", "d_b", "d_c", "h_c"].map(row)), values, code);
      assert.ok((await frame.locator(".ww-source").textContent()).includes(code), code);
      if (n === 2) await screenshot(frame, `six-steps-${theme}`);
      await frame.getByRole("slider").press("ArrowRight");
    }
    await assertFitsWidth(page);
  });
}
