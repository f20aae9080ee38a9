import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { livesOf } from "../../tools/web/viewer/timeline_model.js";
import { assertFitsWidth, openPage, openViewer, scratch, screenshot, see } from "./harness.js";

const CALLS = { file: "tests/book/programs/host_calls.cu" };

async function timelineOf(page) {
  await page.getByRole("tab", { name: "Host calls" }).click();
  const view = page.locator(".ww-timeline");
  return {
    view,
    rows: view.getByRole("option"),
    caption: () => view.locator(".ww-caption").textContent(),
    litLine: () => view.locator(".ww-line[data-tone] .ww-line-text").textContent(),
    troubles: () => view.locator(".ww-timeline-trouble").allTextContents(),
  };
}

test("a failed call, a missing wait and leaks stand out", async (t) => {
  const page = await openViewer(t, CALLS);
  const { view, caption, litLine, troubles } = await timelineOf(page);
  assert.deepEqual(await troubles(), ["1 call failed", "1 call never waited for", "2 buffers never freed"]);
  assert.match(await caption(), /^On line 28/, "it opens at the first finding");
  await view.getByRole("button", { name: "failed" }).click();
  assert.match(await caption(), /line 20, cudaMalloc fails with cudaErrorMemoryAllocation/);
  assert.match(await litLine(), /d_huge, size_t/);
  await view.getByRole("button", { name: "never freed" }).click();
  assert.match(await caption(), /32 bytes of device memory: d_in\. It is never freed/);
  await view.getByRole("button", { name: "never waited for" }).click();
  assert.match(await caption(), /default stream.*Nothing ever waits/);
  assert.match(await litLine(), /twice<<<1, 8>>>/);
  assert.match(await view.textContent(), /order, not time/);
  await screenshot(page, "timeline-light");
});

test("the keyboard follows queued work to its wait, at a phone's width", async (t) => {
  const page = await openViewer(t, CALLS, { theme: "dark", width: 375 });
  const { view, rows, caption } = await timelineOf(page);
  await rows.filter({ hasText: "cudaMemsetAsync" }).click();
  assert.match(await caption(), /fills 32 bytes of d_in.*stream 1.*cudaStreamSynchronize on line 27/);
  await page.keyboard.press("ArrowDown");
  assert.match(await caption(), /twice with 8 threads\. It reads d_in, and writes d_out/);
  await assertFitsWidth(page);
  await screenshot(view, "timeline-phone");
  await page.keyboard.press("ArrowDown");
  assert.match(await caption(), /waits for stream 1.*2 earlier calls/);
  await page.keyboard.press("Home");
  assert.match(await caption(), /d_spare\. It is freed by cudaFree on line 17/);
});

test("minor calls are folded away until asked for", async (t) => {
  const { view, rows } = await timelineOf(await openViewer(t, CALLS));
  assert.equal(await rows.count(), 9);
  await view.getByRole("button", { name: "Show 3 minor calls" }).click();
  assert.equal(await rows.count(), 12);
});

test("a recording that is cut short stays narrow, and blames nothing on what it missed", async (t) => {
  const page = await openViewer(t, { ...CALLS, args: "499" });
  const { view, rows, troubles } = await timelineOf(page);
  assert.equal(await rows.count(), 1000);
  assert.deepEqual(await view.locator(".ww-timeline-buffer").allTextContents(), ["d_brief", "d_spare"]);
  assert.deepEqual(await troubles(), []);
  assert.match(await view.textContent(), /went on for 10 more calls/);
});

test("a trial's calls are shown as the trial's", async (t) => {
  const page = await openViewer(t, { lesson: "08", file: "solutions/08-vector-add/wrong/no_guard.patch" });
  const { rows, caption, troubles } = await timelineOf(page);
  assert.match(await caption(), /^The trial launches the kernel scaleAdd with 256 threads/);
  await rows.first().click();
  assert.match(await caption(), /^The trial allocates 800 bytes/);
  assert.deepEqual(await troubles(), []);
  await screenshot(page, "timeline-trial");
});

test("a program that crashed before its frees is not blamed for them", async () => {
  const [run] = (await see(CALLS)).trace.runs;
  const leaked = (kind) => livesOf(run, [{ kind, severity: "error" }]).filter(({ isLeaked }) => isLeaked).length;
  assert.deepEqual([leaked("leak"), leaked("crash")], [2, 0]);
});

test("a run without calls says so", async (t) => {
  const { path, trace } = await see(CALLS);
  const empty = { ...trace, findings: [], runs: [{ ...trace.runs[0], calls: [], buffers: [], launches: [] }] };
  const data = JSON.stringify(empty).replaceAll("<", "\\u003c");
  const file = join(scratch, "no-calls.html");
  const html = readFileSync(path, "utf8");
  writeFileSync(
    file,
    html.replace(/(<script[^>]*id="trace"[^>]*>)[^<]*/, (_, tag) => tag + data),
  );
  const page = await openPage(t, file);
  await page.getByRole("tab", { name: "Host calls" }).click();
  assert.equal(await page.getByRole("tabpanel").textContent(), "This run made no CUDA calls.");
});
