// What both of lesson 08's widgets take from a trace, and the rows of cells in which they show it.

/** @import { Trace } from "viewer/trace.js" */

import { html } from "viewer/dom.js";

/**
 * The trace's one launch, which adds its first two arrays into its third.
 * @param {Trace | undefined} trace
 */
export function sumOf(trace) {
  const run = trace?.runs[0];
  const launch = run?.launches[0];
  const [a, b, c] = launch?.arrays ?? [];
  if (!trace || !run || !launch || !a || !b || !c) throw new Error("It needs the trace of a launch with three arrays.");
  return { trace, run, launch, a, b, c };
}

/**
 * @param {string} name
 * @param {{text: string | number, look: string}[]} cells
 */
export function arrayRow(name, cells) {
  return html(
    "div",
    { class: "ww-sum-row", "data-row": name },
    html("span", { class: "ww-sum-name" }, name),
    ...cells.map(({ text, look }) => html("span", { class: "ww-sum-cell", "data-look": look }, text)),
  );
}

/**
 * @param {"host" | "device"} side
 * @param {string} title
 * @param {Node[]} children
 */
export function sidePanel(side, title, ...children) {
  return html("div", { class: "ww-sum-panel", "data-side": side }, html("b", {}, title), ...children);
}
