// The viewer's "Memory cost" tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsWidth, openViewer, screenshot } from "./harness.js";

const TRANSPOSE = { file: "lessons/26-transpose/transpose.cu", flags: "-DSIDE=64" };
const WIDE = { file: "tests/book/programs/widths.cu" };

async function openCosts(t, what, launch, options) {
  const page = await openViewer(t, what, options);
  if (launch !== undefined) await page.getByLabel("Launch", { exact: true }).selectOption({ index: launch });
  await page.getByRole("tab", { name: "Memory cost" }).click();
  return { page, view: page.locator(".ww-costs"), caption: page.locator(".ww-access .ww-caption") };
}

test("it starts at the naive transpose's scattered store, and menus reach any other access", async (t) => {
  const { page, view, caption } = await openCosts(t, TRANSPOSE, 1);
  // 64 x 64 floats are 128 requests.
  const cost = await view.locator('.ww-cost[aria-pressed="true"]').textContent();
  assert.equal(cost, "512 load sectors (4 a request)4,096 store sectors (32 a request)");
  assert.match(await caption.textContent(), /store 4 bytes.* 32 sectors, and wants 128 of 1,024 bytes.* fit in 4\./);
  assert.equal(await view.locator(".ww-sector").count(), 32);
  await screenshot(page, "costs-sectors");

  await view.getByLabel("Block").selectOption("(1, 0)");
  await view.getByLabel("Warp").selectOption("2");
  await view.getByLabel("Turn").focus();
  await page.keyboard.press("ArrowDown");
  await view.getByLabel("Access", { exact: true }).selectOption({ index: 0 });
  assert.match(await caption.textContent(), /load 4 bytes.* 4 sectors.*coalesced/);
  await view.getByText("Lane by lane").click();
  // Row 2 + 8, from column 32.
  const lane5 = await view.locator("tbody tr").nth(5).locator("td").allTextContents();
  assert.match(lane5.join(" "), /^5 \w+\[677\] 84$/);
});

test("a line is picked by keyboard, and a conflict is told from none", async (t) => {
  const { page, view, caption } = await openCosts(t, TRANSPOSE, 2, { theme: "dark" });
  assert.match(await caption.textContent(), /32 wavefronts.* 32 different words queue at bank 0\./);
  assert.equal(await view.locator(".ww-piece-queued").count(), 31);
  assert.deepEqual(await view.locator(".ww-cost-wastes").allTextContents(), ["4,096 shared load wavefronts"]);
  await screenshot(page, "costs-banks-dark");
  await view.getByRole("button", { name: /shared store/ }).press("Enter");
  await view.getByLabel("Access", { exact: true }).selectOption("store to tile");
  assert.match(await caption.textContent(), /1 wavefront\. There is no bank conflict/);
  await view.getByRole("button", { name: /barrier/ }).press("Enter");
  assert.ok(await view.getByText("No access to global or shared memory was recorded on this line.").isVisible());
  assert.ok(await caption.isHidden());
});

test("the pictures of 1- to 16-byte accesses agree with the simulator", async (t) => {
  const page = await openViewer(t, WIDE);
  const launches = await page.evaluate(async () => {
    const { accessPicture } = await import("viewer/access_picture.js");
    const { costedLines } = await import("viewer/line_costs.js");
    const [run] = JSON.parse(document.getElementById("trace").textContent).runs;
    const { element, show } = accessPicture();
    const depth = (banks) => Math.max(...[...banks.querySelectorAll(".ww-bank")].map((b) => b.children.length - 1));
    return run.launches.map((launch) =>
      costedLines(run, launch)
        .flatMap(({ requests }) => requests)
        .map(({ access, array }) => {
          show(access, array);
          const wavefronts = [...element.querySelectorAll(".ww-banks")].reduce((sum, row) => sum + depth(row), 0);
          const drawn = wavefronts + element.querySelectorAll(".ww-sector").length;
          return { size: access.size, cost: access.cost, drawn };
        }),
    );
  });
  assert.deepEqual(
    launches.map(([{ size }]) => size),
    [1, 4, 8, 16],
  );
  for (const accesses of launches) {
    // 4 strides, with 8 copies each.
    assert.equal(accesses.length, 4 * 8 * 2);
    assert.deepEqual(
      accesses.map(({ drawn }) => drawn),
      accesses.map(({ cost }) => cost),
    );
  }
});

test("pairs of lanes that share a float4 are a broadcast, by half warps, and fit a phone", async (t) => {
  const { page, view, caption } = await openCosts(t, WIDE, 3, { width: 375 });
  await view
    .getByRole("button", { name: /shared load/ })
    .first()
    .click();
  await view.getByLabel("Access", { exact: true }).selectOption("load from stage");
  await view.getByLabel("Turn").selectOption("2");
  assert.match(await caption.textContent(), /2 wavefronts.* 2 groups of lanes.* no bank conflict.* a broadcast/);
  assert.deepEqual(await view.locator(".ww-piece").allTextContents(), Array(16).fill("×2"));
  await assertFitsWidth(page);
  await screenshot(page, "costs-wide-phone");
});

test("without costs by line it says so, and still draws the accesses", async (t) => {
  const page = await openViewer(t, TRANSPOSE);
  await page.evaluate(async () => {
    const { costView } = await import("viewer/cost_view.js");
    const trace = JSON.parse(document.getElementById("trace").textContent);
    const [run] = trace.runs;
    document.body.replaceChildren(costView({ trace, run, launch: { ...run.launches[1], lineCosts: [] } }));
  });
  assert.match(await page.locator(".ww-costs").textContent(), /^This launch has no costs by line\./);
  assert.equal(await page.locator(".ww-sector").count(), 32);
});

test("a pointer one float into its allocation straddles five sectors", async (t) => {
  const what = { file: "lessons/25-coalescing/coalescing.cu", flags: "-DELEMENTS=256 -DOFFSET=1" };
  const { view, caption } = await openCosts(t, what, 4);
  assert.match(await caption.textContent(), /5 sectors, and wants 128 of 160 bytes/);
  assert.equal(await view.locator(".ww-sector").count(), 5);
});
