// One kernel without its barrier and with it: a row for each use of shared memory, and what came out.

/** @import { Tone } from "viewer/cells.js" */
/** @import { Value } from "viewer/trace.js" */
/** @import { RaceData, Row, Story } from "./race.prepare.js" */

import { legend } from "viewer/cells.js";
import { choice, player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { sourceView } from "viewer/source_view.js";

/** @type {[Tone, string][]} */
const MEANINGS = [
  ["write", "written"],
  ["read", "read"],
  ["both", "both"],
  ["wrong", "read too early"],
  ["unwritten", "junk"],
];

/** @param {Value[]} values */
function listed(values) {
  return values.map((value) => value ?? "junk").join(" ");
}

/** @param {Row} row */
function rowOf({ label, slots, caption }) {
  const cells = slots.map(({ name, value, tone }) =>
    html("span", { class: "ww-cell", title: name, "data-tone": tone ?? (value === null && "unwritten") }, value ?? "?"),
  );
  const body = cells.length > 0 ? cells : [html("span", { class: "ww-race-barrier" }, "barrier")];
  return html("div", { class: "ww-race-row", role: "img", "aria-label": caption }, html("span", {}, label), ...body);
}

/**
 * @param {RaceData} data
 * @param {Story} story
 */
function storyView(data, story) {
  const { rows, result } = story;
  const source = sourceView(story.source, story);
  if (story === data.without) {
    const skipped = story.source.indexOf("#ifndef NO_BARRIER") + 2;
    source.element.querySelector(`[data-line="${skipped}"]`)?.classList.add("ww-race-left-out");
  }
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const elements = rows.map(rowOf);
  const steps = player({
    count: rows.length,
    label: "Step",
    onStep(at) {
      for (const [n, element] of elements.entries()) element.setAttribute("aria-current", String(n === at));
      caption.textContent = rows[at]?.caption ?? "";
      source.light([rows[at]?.line ?? 0], rows[at]?.isEarly ? "wrong" : "lit");
    },
  });
  for (const [n, element] of elements.entries()) element.addEventListener("click", () => steps.go(n));
  const early = rows.findIndex(({ isEarly }) => isEarly);
  steps.go(early >= 0 ? early : rows.findIndex(({ slots }) => slots.length === 0));

  const indices = (rows[0]?.slots ?? []).map((_, i) => html("span", {}, `[${i}]`));
  const right = listed(data.with.result);
  const isRight = listed(result) === right;
  const ladder = html(
    "div",
    { class: "ww-race-ladder", style: `--ww-slots: ${indices.length}` },
    html("div", { class: "ww-race-row ww-race-heading" }, html("span", {}, data.array), ...indices),
    ...elements,
    html(
      "p",
      { class: "ww-race-result", "data-right": String(isRight) },
      html("code", {}, `${data.result}: ${listed(result)}`),
      isRight ? " ✓ right" : ` ✕ should be ${right}`,
    ),
  );
  return [steps.element, caption, html("div", { class: "ww-race-columns" }, ladder, source.element)];
}

/** @param {RaceData} data */
export default function race(data) {
  const body = html("div", {}, ...storyView(data, data.without));
  const picker = choice({
    label: "Barrier",
    options: [
      { value: false, label: "taken away" },
      { value: true, label: "in place" },
    ],
    value: /** @type {boolean} */ (false),
    onChange: (hasBarrier) => body.replaceChildren(...storyView(data, hasBarrier ? data.with : data.without)),
  });
  return html(
    "div",
    {},
    picker.element,
    body,
    legend(MEANINGS.filter(([tone]) => body.querySelector(`.ww-cell[data-tone="${tone}"]`))),
    html(
      "p",
      { class: "ww-note" },
      "Time runs downwards. Each thread here is in a warp of its own, so it goes at its own pace, as the warps of a ",
      "large block do. This is the simulator's order, one of many legal ones.",
    ),
  );
}
