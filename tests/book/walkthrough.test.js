import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { captionsOf, fitsOf, quotationsOf } from "../../tools/web/book/widgets/quotations.js";
import prepare from "../../tools/web/book/widgets/walkthrough.prepare.js";
import { functionsOf } from "../../tools/web/viewer/cuda_text.js";
import { assertFitsWidth, openLesson, root, screenshot, widget } from "./harness.js";

/** A trace of this source in which nothing ran, but for these launches. */
function traceOf(file, source, launches = []) {
  const places = source.map((_, n) => ({ file, line: n + 1 }));
  return { file, sources: { [file]: source }, runs: [{ places, launches, calls: [], omitted: { calls: 0 } }] };
}

test("a quotation skips lines only where it says so, and the tightest fit comes first", () => {
  const source = ["a", "x", "a", "  b", "c", "d"];
  assert.deepEqual(fitsOf(["a", "b", "// ...", "d"], source), [[3, 4, 6]]);
  assert.deepEqual(fitsOf(["a", "...", "c"], source), [[3, 5]]);
  assert.deepEqual(fitsOf(["a", "c"], source), []);
  assert.deepEqual(fitsOf(["a"], source), [[1], [3]]);
});

test("a paragraph between two quotations is shared out, and loses its markup", () => {
  const quote = (code) => `<!-- quote: p.cu -->\n\`\`\`cuda\n${code}\n\`\`\``;
  const page = [
    "## The program",
    "**1. Start** in [p.cu](p.cu).",
    quote("first(a * b);"),
    "`first` takes `a * b`. Then `second` follows:",
    quote("second();"),
    "## Break it",
    quote("third();"),
  ].join("\n\n");
  assert.deepEqual(captionsOf(quotationsOf(page, "p.cu")), [
    "1. Start in p.cu. `first` takes `a * b`.",
    "Then `second` follows.",
  ]);
});

test("functions are told apart by where they run, whatever comments, strings and macros hold", () => {
  const source = [
    "#define OPEN \\",
    "  f() {",
    "__device__ int table[size(2)] = {1, 2};",
    "template <int N>",
    "__global__ void __launch_bounds__(32) kernel() { // }",
    '  printf("}");',
    "}",
    "struct Add { __host__ __device__ int operator()(int a) { return a; } };",
    "/* __device__ */ int main() {}",
  ];
  assert.deepEqual(functionsOf(source), [
    { name: "kernel", from: 4, to: 7, side: "GPU" },
    { name: "operator", from: 8, to: 8, side: "both" },
    { name: "main", from: 9, to: 9, side: "CPU" },
  ]);
});

test("threads are counted once each, and only where all their steps were recorded", () => {
  const source = ["__global__ void k() {", "work();", "}"];
  const markdown = "<!-- quote: p.cu -->\n```cuda\nwork();\n```\n";
  const step = { warp: 0, place: 1, lanes: 0b111 };
  const factFor = (grid, cutWarps) => {
    const blocks = [0, 1].map((index) => ({ index, steps: [step, step], cutWarps }));
    const launch = { kernel: "k", grid: [grid, 1, 1], block: [4, 1, 1], blocks };
    return prepare({ traces: [traceOf("p.cu", source, [launch])], markdown }).steps[0].fact;
  };
  assert.equal(factFor(2, []), "In `k<<<2, 4>>>`, 6 threads ran line 2.");
  assert.equal(factFor(9, []), "In block 0 of `k<<<9, 4>>>`, 3 threads ran line 2.");
  assert.equal(factFor(2, [0]), "");
});

test("every lesson, and the template, has steps with lines and a caption", () => {
  const lessons = readdirSync(join(root, "lessons")).map((name) => join("lessons", name));
  for (const folder of [...lessons, "templates/exercise/lesson"]) {
    const read = (name) => readFileSync(join(root, folder, name), "utf8");
    const file = /^program = "(.*)"/m.exec(read("lesson.toml"))[1];
    const source = read(file).split("\n");
    const { steps, sides } = prepare({ traces: [traceOf(file, source)], markdown: read("README.md") });
    assert.ok(steps.length > 0, folder);
    for (const { lines, caption } of steps) {
      assert.ok(lines.length > 0, folder);
      assert.match(caption, /\S/, `${folder}, line ${lines[0]}`);
      assert.doesNotMatch(caption, /\*\*|\]\(|<!--/, folder);
    }
    for (const [n, line] of source.entries()) {
      if (/^__global__/.test(line)) assert.equal(sides[n], "GPU", `${folder}: ${line}`);
      if (/^int main|^\s*\w+<<</.test(line)) assert.equal(sides[n], "CPU", `${folder}: ${line}`);
    }
  }
});

for (const [theme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`lesson 08's walkthrough goes from the kernel to the host, at ${width} px`, async (t) => {
    const page = await openLesson(t, "08", { theme, width });
    const walk = widget(page, "walkthrough");
    const caption = () => walk.locator('.ww-caption > [aria-hidden="false"]').textContent();
    const lit = (part) => walk.locator(`.ww-line[data-tone] ${part}`).allTextContents();
    assert.match(await caption(), /^Start with the kernel.*1,024 threads ran lines 14–16/);
    assert.deepEqual(await lit(".ww-walk-tag"), Array(6).fill("GPU"));
    await screenshot(walk, `walkthrough-${theme}`);

    await walk.getByRole("button", { name: "Next" }).press("Enter");
    assert.match(await caption(), /^1\. Allocate\..*allocated 12,288 bytes/);
    for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
    assert.deepEqual(await lit(".ww-line-text"), ["    add<<<1, THREADS>>>(d_a, d_b, d_c, N);", "    CHECK_LAUNCH();"]);
    assert.deepEqual(await lit(".ww-walk-tag"), ["CPU", "CPU"]);
    await screenshot(walk, `walkthrough-launch-${theme}`);
    assert.match(await caption(), /launched 1,024 threads/);
    await assertFitsWidth(page);
  });
}
