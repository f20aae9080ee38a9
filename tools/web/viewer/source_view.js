// Numbered CUDA source, in which lines can be lit.

/** @import { Child } from "viewer/dom.js" */
/** @import { Launch, Run, Trace } from "viewer/trace.js" */

import { functionsOf, tokensOf } from "viewer/cuda_text.js";
import { html } from "viewer/dom.js";
import { isBarrier } from "viewer/model.js";

/**
 * @param {string[]} lines a whole file
 * @param {{from?: number, to?: number, gutter?: (line: number) => Child}} options lines count from 1, `to` included
 */
export function sourceView(lines, { from = 1, to = lines.length, gutter } = {}) {
  const first = Math.max(from, 1);
  const rows = tokensOf(lines)
    .slice(first - 1, to)
    .map((tokens, n) =>
      html(
        "div",
        { class: "ww-line", "data-line": first + n },
        html("span", { class: "ww-line-number" }, first + n),
        gutter && html("span", { class: "ww-line-gutter" }, gutter(first + n)),
        html(
          "span",
          { class: "ww-line-text" },
          ...tokens.map(({ kind, text }) =>
            kind === "plain" || kind === "name" ? text : html("span", { class: `ww-token-${kind}` }, text),
          ),
        ),
      ),
    );
  const element = html(
    "div",
    { class: "ww-source", tabindex: 0, role: "group", "aria-label": "Source code" },
    html("div", { class: "ww-source-lines" }, ...rows),
  );

  /** @type {HTMLElement[]} */
  let lit = [];
  // Not scrollIntoView, which would move the page too.
  function reveal() {
    const [top, bottom] = [lit[0], lit.at(-1)];
    if (!top || !bottom) return;
    const height = bottom.offsetTop + bottom.offsetHeight - top.offsetTop;
    const above = top.offsetTop - element.scrollTop;
    if (above >= 0 && above + height <= element.clientHeight) return;
    element.scrollTop = top.offsetTop - Math.max((element.clientHeight - height) / 2, top.offsetHeight);
  }
  // Lines are often lit before the view is on the page, when it has no size yet.
  new ResizeObserver(reveal).observe(element);

  /**
   * Lights these lines, and no others.
   * @param {number[]} numbers
   * @param {"lit" | "wrong"} tone
   */
  function light(numbers, tone = "lit") {
    for (const row of lit) row.removeAttribute("data-tone");
    lit = rows.filter((_, n) => numbers.includes(first + n));
    for (const row of lit) row.setAttribute("data-tone", tone);
    reveal();
  }
  return { element, light };
}

/**
 * The lines that hold a launch's kernel, and the device functions of the same file that it ran.
 * @param {Trace} trace
 * @param {Run} run
 * @param {Launch} launch
 */
export function kernelLines(trace, run, launch) {
  const ids = new Set(launch.blocks.flatMap(({ steps }) => steps.flatMap((s) => (isBarrier(s) ? [] : [s.place]))));
  const places = [...ids].flatMap((id) => run.places[id] ?? []).filter(({ file }) => file in trace.sources);
  const file = places.some((place) => place.file === trace.file) ? trace.file : (places[0]?.file ?? trace.file);
  const source = trace.sources[file] ?? [];
  const ran = places.filter((place) => place.file === file).map(({ line }) => line);
  const name = launch.kernel.replace(/<.*/, "").replace(/.*::/, "");
  const ends = functionsOf(source)
    .filter((f) => (ran.length > 0 ? ran.some((line) => f.from <= line && line <= f.to) : f.name === name))
    .flatMap(({ from, to }) => [from, to])
    .concat(ran);
  if (ends.length === 0) return { file, from: 1, to: source.length };
  return { file, from: Math.min(...ends), to: Math.max(...ends) };
}
