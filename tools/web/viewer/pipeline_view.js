// The "Pipeline" tab: each shared array from top to bottom, and what happens to it from left to right.

/** @import { Launch, Run, Span, Trace } from "viewer/trace.js" */
/** @typedef {{trace: Trace, run: Run, launch: Launch}} Subject */
import { legend } from "viewer/cells.js";
import { player } from "viewer/controls.js";
import { html, svg } from "viewer/dom.js";
import { elementName } from "viewer/model.js";
import { lineText } from "viewer/step_words.js";

/** @type {Record<Span["kind"], string>} */
const DOERS = {
  copyIn: "a copy into",
  copyOut: "a copy out of",
  product: "a product that reads",
  read: "threads read",
  write: "threads write",
};

/**
 * One phrase for each line and array, with neighbouring spans joined.
 * @param {Subject} subject
 * @param {Span[]} spans
 */
function phrasesFor(subject, spans) {
  /** @type {Span[]} */
  const joined = [];
  for (const span of [...spans].sort((a, b) => a.bytes[0] - b.bytes[0])) {
    const before = joined.find(
      ({ kind, place, array, bytes }) =>
        kind === span.kind && place === span.place && array === span.array && bytes[1] >= span.bytes[0],
    );
    if (before) before.bytes = [before.bytes[0], Math.max(before.bytes[1], span.bytes[1])];
    else joined.push({ ...span });
  }
  const phrases = joined.map(({ kind, place, array, bytes: [first, end] }) => {
    const traced = subject.launch.arrays[array];
    const part = traced && `${elementName(traced, first)} to ${elementName(traced, end - traced.elementSize)}`;
    return `${DOERS[kind]} ${part} (${lineText(subject, place)})`;
  });
  return phrases.length > 4 ? `${phrases.slice(0, 3).join("; ")}; and ${phrases.length - 3} more` : phrases.join("; ");
}

/**
 * @param {Subject} subject
 * @param {number} moment
 */
function captionAt(subject, moment) {
  const { spans } = subject.launch.pipeline;
  /** @type {[string, (span: Span) => boolean][]} */
  const parts = [
    ["Now", ({ start, end }) => start === moment && end === moment],
    ["Started", ({ start, end }) => start === moment && end !== moment],
    ["Finished", ({ start, end }) => start < moment && end === moment],
    ["In flight", ({ start, end = Infinity }) => start < moment && end > moment],
  ];
  const sentences = parts.flatMap(([label, holds]) => {
    const chosen = spans.filter(holds);
    return chosen.length > 0 ? `${label}: ${phrasesFor(subject, chosen)}.` : [];
  });
  return sentences.join(" ");
}

/** @param {Subject} subject */
export function pipelineView(subject) {
  const { arrays, pipeline } = subject.launch;
  const { spans } = pipeline;
  if (spans.length === 0) return html("p", { class: "ww-empty" }, "The first block started nothing asynchronous.");
  const moments = [...new Set(spans.flatMap(({ start, end }) => [start, end ?? start]))].sort((a, b) => a - b);
  /** @type {SVGRectElement[]} */
  const cursors = [];
  const figures = arrays.flatMap(({ name }, index) => {
    const own = spans.filter(({ array }) => array === index);
    if (own.length === 0) return [];
    const height = Math.max(...own.map(({ bytes }) => bytes[1]));
    const bars = own.map((span) => {
      const x = moments.indexOf(span.start);
      const width = (span.end === undefined ? moments.length : moments.indexOf(span.end) + 1) - x;
      const box = { x, width, y: span.bytes[0], height: span.bytes[1] - span.bytes[0], "data-kind": span.kind };
      return svg("rect", box, svg("title", {}, phrasesFor(subject, [span])));
    });
    const cursor = svg("rect", { class: "ww-now", width: 1, height });
    cursors.push(cursor);
    const frame = {
      viewBox: `0 0 ${moments.length} ${height}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${name} over time`,
    };
    return html("figure", {}, html("figcaption", {}, html("code", {}, name)), svg("svg", frame, ...bars, cursor));
  });
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const controls = player({
    count: moments.length,
    label: "Moment",
    onStep(step) {
      for (const cursor of cursors) cursor.setAttribute("x", String(step));
      caption.textContent = captionAt(subject, moments[step] ?? 0);
    },
  });
  controls.go(0);
  const key = legend([
    ["write", "being filled"],
    ["read", "being read"],
  ]);
  const note = `Each array runs from top to bottom, and the first block's events from left to right. A bar lasts until the wait that ends it.${pipeline.isCut ? " Later events are left out." : ""}`;
  return html(
    "div",
    { class: "ww-pipeline" },
    controls.element,
    caption,
    ...figures,
    key,
    html("p", { class: "ww-note" }, note),
  );
}
