// A lesson's whole program, in the order in which its page writes it.

import { player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { sourceView } from "viewer/source_view.js";
import { prose } from "./prose.js";

/**
 * @typedef {object} Walkthrough
 * @property {string[]} source
 * @property {("CPU" | "GPU" | "both" | "")[]} sides where each line runs
 * @property {{lines: number[], caption: string, fact: string}[]} steps the fact is what the trace shows of the lines
 */

const WHOLE =
  "That is the whole program. The lines tagged GPU run in the threads of a launch, and the CPU runs the rest.";

/** @param {string | undefined} side */
function tag(side) {
  return side && html("span", { class: "ww-walk-tag", "data-side": side }, side);
}

/** @param {Walkthrough} data */
export default function ({ source, sides, steps }) {
  const view = sourceView(source, { gutter: (line) => tag(sides[line - 1]) });
  const caption = html("div", { class: "ww-walk-caption ww-caption", "aria-live": "polite" });
  // All lie in one grid cell, so that the source below stays still from step to step.
  const captions = [...steps, { lines: [], caption: WHOLE, fact: "" }].map(({ caption, fact }) =>
    html("div", {}, html("div", {}, ...prose(caption)), fact && html("div", { class: "ww-note" }, ...prose(fact))),
  );
  caption.append(...captions);

  const controls = player({
    count: captions.length,
    label: "Part",
    onStep(step) {
      const written = new Set(steps.slice(0, step + 1).flatMap(({ lines }) => lines));
      for (const [n, row] of view.element.querySelectorAll(".ww-line").entries()) {
        row.classList.toggle("ww-walk-unwritten", step < steps.length && !written.has(n + 1));
      }
      for (const [n, text] of captions.entries()) text.setAttribute("aria-hidden", String(n !== step));
      view.light(steps[step]?.lines ?? []);
    },
  });
  controls.go(0);
  return html("div", { class: "ww-walk" }, controls.element, caption, view.element);
}
