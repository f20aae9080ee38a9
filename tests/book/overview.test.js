// The instructor's overview of a class, and the pages that it leads to.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "../../tools/web/book/system.js";
import { assertFitsWidth, build, openPage, root, scratch, screenshot } from "./harness.js";

const solution = readFileSync(join(root, "solutions/08-vector-add/scale_add.cu"), "utf8");
const oddName = "<img src=x> #1 & 50%";
const answers = {
  ann: solution,
  [oddName]: solution.replace("if (i < n) {", "{ // </td><script>throw 1</script>"),
  cy: solution.replace("2 * a[i] + b[i];", "a[i];"),
};

process.env.WARPWISE_ASSIGNMENTS = join(scratch, "assignments");
const make = (...words) => run("make", ["-C", root, `BUILD=${build}`, "NAME=lab", ...words]);
for (const [name, text] of Object.entries(answers)) {
  mkdirSync(join(scratch, "sent", name), { recursive: true });
  writeFileSync(join(scratch, "sent", name, "scale_add.cu"), text);
}
await make("assign", "EXERCISES=08");
await make("grade", `SUBMISSIONS=${join(scratch, "sent")}`, `OUT=${join(scratch, "out")}`, "SANDBOX=none");

for (const options of [{ width: 1280 }, { width: 375, theme: "dark" }]) {
  test(`a student's row leads to their source, with the finding at its line, at ${options.width} pixels`, async (t) => {
    const page = await openPage(t, join(scratch, "out/overview.html"), options);
    const rows = page.locator("#students tr");
    assert.equal(await rows.count(), 4);
    assert.match(await rows.filter({ hasText: "cy" }).innerText(), /7\s+wrong/);
    await assertFitsWidth(page);
    await screenshot(page.locator("body"), `overview-${options.width}`);

    await page.getByRole("link", { name: oddName }).click();
    assert.equal(await page.locator("h1").textContent(), oddName);
    assert.match(await page.locator(".blamed").innerText(), /^11\s+c\[i\] = 2 \* a\[i\] \+ b\[i\];/);
    assert.match(await page.locator(".blamed + tr .finding").innerText(), /out.of.bounds/);
    assert.match(await page.locator(".source").innerText(), /<\/td><script>throw 1<\/script>/);
    assert.equal(await page.locator("script, img").count(), 0);
    await assertFitsWidth(page);
    await screenshot(page.locator("body"), `student-${options.width}`);

    await page.getByRole("link", { name: "lab" }).click();
    await page.getByRole("link", { name: "cy" }).click();
    assert.equal(await page.locator(".blamed").count(), 0);
    assert.match(await page.locator("section > .finding").first().innerText(), /wrong/);
  });
}
