// Lesson 07: the lanes on each side of a branch, in one block of 80 threads.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openLesson, screenshot, widget } from "./harness.js";

for (const [theme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`only a warp whose lanes disagree makes two passes, at ${width} px`, async (t) => {
    const page = await openLesson(t, "07", { theme, width, widgets: ["divergence"] });
    const view = widget(page, "divergence");
    const masks = async () => (await view.locator(".ww-pass-mask").allTextContents()).join(" ");
    const caption = () => view.locator(".ww-caption").textContent();

    assert.equal(await masks(), "55555555 aaaaaaaa 55555555 aaaaaaaa 00005555 0000aaaa");
    assert.match(await caption(), /^6 passes for 3 warps\. Every warp is split/);
    assert.equal(await view.locator(".ww-pass [data-state=active]").count(), 80);
    await screenshot(view, `divergence-${theme}`);

    await view.getByRole("button", { name: "warp % 2 == 0" }).press("Enter");
    assert.equal(await masks(), "ffffffff ffffffff 0000ffff");
    assert.match(await caption(), /^3 passes/);

    await view.getByRole("button", { name: "threadIdx.x < limit" }).press("Enter");
    assert.equal(await masks(), "ffffffff 0000ffff ffff0000 0000ffff");
    assert.match(await caption(), /^4 passes for 3 warps\. Only warp 1 is split/);
    await screenshot(view, `divergence-${theme}-limit`);
    for (let n = 0; n < 4; n++) await view.getByRole("slider").press("ArrowRight");
    assert.equal(await masks(), "ffffffff ffffffff 0000ffff");
    await assertFitsWidth(page);
  });
}
