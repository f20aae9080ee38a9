// The widgets about speed: strides, banks, tiles and the plots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import preparePlot from "../../tools/web/book/widgets/plot.prepare.js";
import { assertFitsWidth, openLesson, root, screenshot, widget } from "./harness.js";

const WIDGETS = {
  strides: "25",
  banks: "26",
  tiles: "28",
  "block-sizes": "17",
  registers: "17",
  yardstick: "30",
};

const read = (path) => readFileSync(join(root, "lessons", path), "utf8");

async function open(t, name, options) {
  const page = await openLesson(t, WIDGETS[name], { widgets: [name], ...options });
  const frame = widget(page, name);
  return { page, frame, caption: () => frame.locator(".ww-caption").textContent() };
}

test("strides: sectors follow the stride and the offset", async (t) => {
  const { frame, caption } = await open(t, "strides");
  const sectors = () => frame.locator(".ww-sector").count();
  assert.match(await caption(), /8 sectors, and wants 128 of 256 bytes \(50%\)/);
  const stride = frame.getByRole("slider", { name: "Stride" });
  await stride.press("Home");
  assert.deepEqual(await frame.locator(".ww-piece").allTextContents(), ["×32"]);
  // For strides of 1, 2, 3, 4, 8, 16 and 32.
  for (const expected of [4, 8, 12, 16, 32, 32, 32]) {
    await stride.press("ArrowRight");
    assert.equal(await sectors(), expected);
  }
  await stride.fill("1");
  await frame.getByRole("slider", { name: "Offset" }).press("ArrowRight");
  const used = await frame.locator(".ww-sector-name span").allTextContents();
  assert.deepEqual(
    used.map((text) => Number.parseInt(text, 10)),
    [28, 32, 32, 32, 4],
  );
  await frame.getByRole("slider", { name: "Offset" }).press("End");
  assert.match(await caption(), /4 sectors.*coalesced/);
});

test("banks: a column queues at one bank until the tile is padded", async (t) => {
  const { frame, caption } = await open(t, "banks");
  await frame.getByRole("slider").press("ArrowLeft");
  assert.match(await caption(), /32 wavefronts.* 32 different words queue at bank 2\./);
  await frame.getByRole("button", { name: "fills a row" }).press("Enter");
  assert.match(await caption(), /store.* 1 wavefront\./);
  await frame.getByRole("button", { name: "reads a column" }).press("Enter");
  await frame.getByRole("button", { name: "tile[32][33]" }).press("Enter");
  assert.match(await caption(), /load.* 1 wavefront\. There is no bank conflict/);
  // Word 5 * 33 + 2 is in bank 7.
  assert.equal(await frame.locator(".ww-bank").nth(7).locator(".ww-piece").getAttribute("title"), "tile[5][2]: lane 5");
  await screenshot(frame, "banks-padded");
});

test("tiles: a block stages one tile of each strip a step, with a quarter of the loads", async (t) => {
  const { frame, caption } = await open(t, "tiles");
  await frame.getByRole("button", { name: "Block (2, 0)" }).press("Enter");
  assert.match(await caption(), /A's rows 0 to 3, columns 4 to 7, and B's rows 4 to 7, columns 8 to 11.* 32 global/);
  const tile = (top, left, modulus) =>
    Array.from({ length: 16 }, (_, i) => String(((top + (i >> 2)) * 12 + left + (i % 4)) % modulus));
  const staged = await frame.locator(".ww-staged [data-loaded]").allTextContents();
  assert.deepEqual(staged, [...tile(0, 4, 7), ...tile(4, 8, 5)]);
  await frame.getByRole("button", { name: "Next" }).press("Enter");
  // 16 threads load 2 floats for each of 12 products, or for each of 3 steps.
  assert.deepEqual(await frame.locator(".ww-tally b").allTextContents(), ["384", "96"]);
  const counts = () => frame.locator('[data-matrix="a"] [data-loaded]').allTextContents();
  assert.deepEqual(await counts(), Array(48).fill("1"));
  await frame.getByRole("button", { name: "naive" }).press("Enter");
  assert.deepEqual(await counts(), Array(48).fill("4"));
  await screenshot(frame, "tiles-naive");
});

test("tiles: its kernels are the lesson's", () => {
  const kernels = /^__global__ void naive.*?void tiled.*?^}/ms;
  const lesson = read("28-matmul/matmul.cu").replace(/^#.*\n/gm, "");
  assert.equal(kernels.exec(read("28-matmul/widgets/tiles.cu"))[0], kernels.exec(lesson)[0]);
});

test("plot: lesson 17's bars are its measured output, explored by keyboard", async (t) => {
  const { page, frame, caption } = await open(t, "block-sizes");
  const [measured] = read("17-timing/README.md").split("## Break it");
  const rows = [...measured.matchAll(/(\d+) threads: (\S+ ms), (\d+) GB/g)];
  const rates = rows.map((row) => Number(row[3]));
  assert.deepEqual(
    await frame.locator(".ww-plot b").allTextContents(),
    rates.map((rate) => `${rate} GB/s`),
  );
  const widths = await frame.locator(".ww-plot i").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  for (const [n, rate] of rates.entries()) {
    assert.ok(Math.abs(widths[n] / Math.max(...widths) - rate / Math.max(...rates)) < 0.01);
  }
  await frame.getByRole("radio").first().focus();
  await page.keyboard.press("ArrowRight");
  assert.match(await caption(), new RegExp(`^${rows[1][1]} threads: \\d+% of the speed of `));
  await frame.getByRole("button", { name: "Time" }).press("Enter");
  assert.deepEqual(
    await frame.locator(".ww-plot b").allTextContents(),
    rows.map((row) => row[2]),
  );
  assert.match(await frame.textContent(), /Measured on an H100 80GB HBM3 with CUDA \d/);
});

test("plot: a refused launch has no bar, and lesson 30 compares with the copy", async (t) => {
  const registers = await open(t, "registers");
  await registers.frame.getByRole("radio", { name: "1024 threads" }).check();
  assert.match(await registers.caption(), /^1024 threads: no measured speed\. Time:\srefused/);
  const rate = (name) =>
    Number(new RegExp(`^\\| \`${name}\`.* (\\d+) \\|$`, "m").exec(read("30-speed-of-light/README.md"))[1]);
  const { frame, caption } = await open(t, "yardstick");
  await frame.getByRole("radio", { name: "twiceByOne" }).check();
  const share = Math.round((100 * rate("twiceByOne")) / rate("cudaMemcpy"));
  assert.ok((await caption()).startsWith(`twiceByOne: ${share}% of the speed of the yardstick, cudaMemcpy.`));
});

test("plot: it follows a page's table, and refuses a page that lacks the figures", () => {
  const markdown =
    "On a Card.\n\n| Kind | Time |\n|---|--:|\n| `a` | 1,200 ms |\n| b | **0.5 ms** |\n| c | refused |\n";
  const options = { hardware: "Card", table: "Kind", columns: ["Time"] };
  const { names, columns, reference } = preparePlot({ options, markdown });
  assert.deepEqual(names, ["a", "b", "c"]);
  assert.deepEqual(
    columns[0].figures.map(({ value }) => value),
    [1200, 0.5, null],
  );
  assert.equal(reference, 1);
  const changes = [
    [{ table: "Sort" }, /no figures for the plot/],
    [{ columns: ["Rate"] }, /no figures under "Rate"/],
    [{ hardware: "Other" }, /does not name/],
    [{ yardstick: "c" }, /yardstick/],
  ];
  for (const [change, error] of changes) {
    assert.throws(() => preparePlot({ options: { ...options, ...change }, markdown }), error);
  }
});

for (const name of Object.keys(WIDGETS)) {
  test(`${name} fits a phone`, async (t) => {
    const { page, frame } = await open(t, name);
    await screenshot(frame, `${name}-light`);
    await page.close();
    const phone = await open(t, name, { theme: "dark", width: 375 });
    assert.equal(await phone.frame.evaluate((box) => box.scrollWidth - box.clientWidth), 0);
    await assertFitsWidth(phone.page);
    await screenshot(phone.frame, `${name}-dark-phone`);
  });
}
