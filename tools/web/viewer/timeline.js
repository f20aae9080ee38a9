// The host's calls in order, beside the streams and the buffers that they act on.

/** @import { Run, Trace } from "viewer/trace.js" */

import { html } from "viewer/dom.js";
import { counted, namesPlace } from "viewer/model.js";
import { sourceView } from "viewer/source_view.js";
import { laneDrawing, laneHeads, lanesFor, ROW_HEIGHT } from "viewer/timeline_lanes.js";
import { hasFailed, isNeverAwaited, isTrials, livesOf, tellingCalls } from "viewer/timeline_model.js";
import { callLabel, callStory, troublesOf } from "viewer/timeline_words.js";

/** @type {Record<string, number | undefined>} */
const ROWS_OF_KEY = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const LEGEND = [
  ["•", "queued", "queued"],
  ["✓", "queued", "waited for"],
  ["+", "plain", "allocated"],
  ["−", "plain", "freed"],
  ["→", "write", "copied to"],
  ["R", "read", "read"],
  ["W", "write", "written"],
  ["!", "wrong", "never freed, or never waited for"],
];

/**
 * @param {Run} run
 * @param {number} index
 * @param {boolean} leaks
 */
function callRow(run, index, leaks) {
  const call = run.calls[index];
  if (!call) return html("div");
  const flag = hasFailed(call) ? "✕ failed" : leaks ? "! not freed" : isNeverAwaited(run, call) && "! no wait";
  const label = callLabel(run, call);
  return html(
    "div",
    { class: "ww-timeline-row", role: "option", id: `ww-call-${index}`, "aria-selected": "false", title: label },
    html(
      "span",
      { class: "ww-timeline-call", "data-trial": isTrials(run, call) },
      html("small", {}, run.places[call.place]?.line),
      html("span", {}, label),
      flag && html("b", {}, flag),
    ),
  );
}

/**
 * @param {Run} run
 * @param {number} hiddenLanes
 */
function notesOn(run, hiddenLanes) {
  return [
    "This shows order, not time: queued work may run at any point between its call and the wait for it.",
    run.calls.some((call) => isTrials(run, call)) && "The trial's calls are the grader's own, and not in your file.",
    run.omitted.calls > 0 &&
      `The run went on for ${counted(run.omitted.calls, "more call")}, which may free or wait for what is open here.`,
    hiddenLanes > 0 && `There is no room for ${counted(hiddenLanes, "more lane")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * A call that the run's first finding points at, or else one that went wrong, or else a launch.
 * @param {Trace} trace
 * @param {Run} run
 * @param {number[]} troubled
 * @param {number[]} shown
 */
function firstPick({ findings }, run, troubled, shown) {
  const finding = findings.find(({ trial = "main" }) => trial === run.title);
  /** @param {number} index */
  const isNamed = (index) => namesPlace(finding, run.places[run.calls[index]?.place ?? -1]);
  const launch = shown.find((index) => run.calls[index]?.kind === "launch");
  return [...troubled, ...shown].find(isNamed) ?? troubled[0] ?? launch ?? shown[0] ?? 0;
}

/** @param {{trace: Trace, run: Run}} data */
export function timeline({ trace, run }) {
  if (run.calls.length === 0) return html("p", { class: "ww-caption" }, "This run made no CUDA calls.");
  const lives = livesOf(run, trace.findings);
  const leaks = new Set(lives.flatMap(({ born, isLeaked }) => (isLeaked ? [born] : [])));
  const troubles = troublesOf(run, lives);
  const { lanes, hidden } = lanesFor(run, lives);
  const telling = tellingCalls(run);
  const all = run.calls.map((_, index) => index);

  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const sources = new Map(Object.entries(trace.sources).map(([file, lines]) => [file, sourceView(lines)]));
  const sourcePane = html("div", { class: "ww-timeline-source" });
  const list = html("div", { class: "ww-timeline-list" });
  const head = html("div", { class: "ww-timeline-head" }, html("b", {}, "The host calls"), ...laneHeads(lanes));
  const chart = html(
    "div",
    { class: "ww-timeline-chart", tabindex: 0, role: "listbox", "aria-label": "The host's calls" },
    html("div", { "data-crowded": lanes.length > 7 }, head, list),
  );
  head.setAttribute("aria-hidden", "true");
  chart.style.setProperty("--ww-lanes", String(lanes.length));
  chart.style.setProperty("--ww-row", `${ROW_HEIGHT}px`);

  let shown = telling.length > 0 ? telling : all;
  let picked = firstPick(
    trace,
    run,
    troubles.map(({ index }) => index),
    shown,
  );
  /** @type {HTMLElement[]} */
  let rows = [];
  /** @type {ReturnType<typeof laneDrawing> | undefined} */
  let drawing;

  function reveal() {
    const top = shown.indexOf(picked) * ROW_HEIGHT;
    const room = chart.clientHeight - head.offsetHeight;
    if (top < chart.scrollTop || top + ROW_HEIGHT > chart.scrollTop + room) chart.scrollTop = top - room / 2;
  }

  /** @param {number} index */
  function pick(index) {
    const call = run.calls[index];
    if (!call) return;
    picked = index;
    for (const [row, element] of rows.entries()) element.setAttribute("aria-selected", String(shown[row] === index));
    chart.setAttribute("aria-activedescendant", `ww-call-${index}`);
    caption.textContent = callStory(run, lives, index);
    drawing?.light(index);
    const place = run.places[call.place];
    const file = place && sources.has(place.file) ? place.file : trace.file;
    const source = sources.get(file);
    if (source && !sourcePane.contains(source.element)) sourcePane.replaceChildren(source.element);
    const isWrong = hasFailed(call) || leaks.has(index) || isNeverAwaited(run, call);
    source?.light(place?.file === file ? [place.line] : [], isWrong ? "wrong" : "lit");
    reveal();
  }

  function draw() {
    rows = shown.map((index) => {
      const row = callRow(run, index, leaks.has(index));
      row.addEventListener("click", () => pick(index));
      return row;
    });
    drawing = laneDrawing(run, lanes, shown);
    const end = run.omitted.calls > 0 ? "The recording ends" : "The run ends";
    list.replaceChildren(...rows, html("div", { class: "ww-timeline-end" }, end), drawing.element);
    pick(shown.find((index) => index >= picked) ?? shown.at(-1) ?? 0);
  }

  chart.addEventListener("keydown", (event) => {
    const move = ROWS_OF_KEY[event.key];
    if (!move) return;
    event.preventDefault();
    pick(shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(picked) + move))] ?? picked);
  });
  new ResizeObserver(reveal).observe(chart);

  const minor = all.length - shown.length;
  const unfold = html("button", { type: "button", "aria-pressed": "false" }, `Show ${counted(minor, "minor call")}`);
  unfold.addEventListener("click", () => {
    shown = shown === all ? telling : all;
    unfold.setAttribute("aria-pressed", String(shown === all));
    draw();
  });
  const jumps = troubles.map(({ text, index }) => {
    const button = html("button", { type: "button", class: "ww-timeline-trouble" }, text);
    button.addEventListener("click", () => pick(index));
    return button;
  });
  const legend = LEGEND.map(([sign, look, meaning]) =>
    html("span", {}, html("i", { class: `ww-timeline-${look}` }, sign), meaning),
  );

  draw();
  return html(
    "div",
    { class: "ww-timeline" },
    html("div", { class: "ww-controls" }, ...jumps, minor > 0 && unfold),
    caption,
    html("div", { class: "ww-timeline-panes" }, chart, sourcePane),
    html("p", { class: "ww-note ww-timeline-legend" }, ...legend),
    html("p", { class: "ww-note" }, notesOn(run, hidden)),
  );
}
