// The viewer's "Fragments" and "Pipeline" tabs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openViewer, screenshot } from "./harness.js";

const sample = (name) => ({ file: `tests/simulator/programs/${name}.cu` });

test("a fragment has the layout of the PTX manual, and a pick lights its lane everywhere", async (t) => {
  const page = await openViewer(t, sample("tensor--mma-with-ldmatrix"));
  await page.getByRole("tab", { name: "Fragments" }).click();
  await page
    .getByRole("listbox", { name: "A", exact: true })
    .getByRole("option")
    .nth(9 * 16 + 11)
    .click();
  assert.equal(
    await page.locator(".ww-caption").textContent(),
    "A: row 9, column 11 is element 7 of lane 5, in its register 3.",
  );
  assert.deepEqual(await page.locator('.ww-fragments [data-tone="lit"]').allTextContents(), Array(8 + 4 + 4).fill("5"));
  await screenshot(page, "fragments");
});

test("a pipeline has later stages in flight while threads read an earlier one", async (t) => {
  const page = await openViewer(t, sample("async--three-stages"));
  assert.equal(await page.getByRole("tab", { name: "Fragments" }).count(), 0);
  await page.getByRole("tab", { name: "Pipeline" }).click();
  const caption = page.locator(".ww-caption");
  assert.match(await caption.textContent(), /^Started: a copy into \w+\[0\]/);
  for (let i = 0; i < 30 && !(await caption.textContent()).startsWith("Now"); i++) {
    await page.getByRole("button", { name: "Next" }).click();
  }
  assert.match(await caption.textContent(), /^Now: threads read \w+\[0\].* In flight: a copy into \w+\[1\]/);
  assert.equal(await page.locator(".ww-omissions").textContent(), "");
  await screenshot(page, "pipeline");
});

test("both fit a phone, with a warpgroup's products", async (t) => {
  const page = await openViewer(t, sample("tensor--wgmma-with-a-producer"), { theme: "dark", width: 375 });
  await page.getByRole("tab", { name: "Fragments" }).click();
  assert.equal(await page.getByText("B is read from shared memory").count(), 1);
  await assertFitsWidth(page);
  await page.getByRole("tab", { name: "Pipeline" }).click();
  assert.ok((await page.locator('rect[data-kind="product"]').count()) > 0);
  await assertFitsWidth(page);
  await screenshot(page, "pipeline-dark");
});
