// The passes that each warp makes through a branch, and the lanes that take part in each.

/** @import { Branch, Warp } from "./divergence.prepare.js" */

import { choice, slider } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { laneLegend, laneStrip } from "viewer/lanes.js";

const SIDES = /** @type {const} */ (["left", "right"]);
/** The middle of warp 1. */
const FIRST_LIMIT = 48;

/** @param {Warp} warp */
function sidesRun(warp) {
  return SIDES.filter((side) => warp[side] !== 0);
}

/**
 * @param {Warp} warp
 * @param {number} index
 */
function warpView(warp, index) {
  const passes = SIDES.map((side) => {
    const mask = warp[side];
    const name = html("span", {}, side);
    if (mask === 0)
      return html("div", { class: "ww-pass" }, name, html("span", { class: "ww-pass-skipped" }, "skipped"));
    const lanes = Array.from({ length: warp.size }, (_, lane) => ((mask >>> lane) & 1 ? "active" : "idle"));
    const hex = html("span", { class: "ww-pass-mask" }, mask.toString(16).padStart(8, "0"));
    return html("div", { class: "ww-pass" }, name, laneStrip(lanes), hex);
  });
  const cost = sidesRun(warp).length > 1 ? html("strong", {}, "split: 2 passes") : "agrees: 1 pass";
  return html("div", { class: "ww-passes" }, html("div", {}, html("b", {}, `Warp ${index}`), " ", cost), ...passes);
}

/** @param {Warp[]} warps */
function summary(warps) {
  const split = warps.flatMap((warp, index) => (sidesRun(warp).length > 1 ? index : []));
  const total = `${warps.flatMap(sidesRun).length} passes for ${warps.length} warps.`;
  if (split.length === 0) return `${total} The lanes of each warp agree, so no warp runs both sides.`;
  const who = split.length === warps.length ? "Every warp is" : `Only warp ${split.join(" and ")} is`;
  return `${total} ${who} split: it runs one side and then the other, with some of its lanes idle each time.`;
}

/** @param {Branch[]} branches */
export default function divergence(branches) {
  const settings = html("div", { class: "ww-controls" });
  const picture = html("div");
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  let limit = FIRST_LIMIT;

  /** @param {Branch} branch */
  function draw({ cases }) {
    const warps = (cases.find((each) => each.limit === limit) ?? cases[0])?.warps ?? [];
    picture.replaceChildren(...warps.map(warpView));
    caption.textContent = summary(warps);
  }

  /** @param {number} index */
  function pick(index) {
    const branch = branches[index];
    if (!branch) return;
    const values = branch.cases.flatMap((each) => each.limit ?? []);
    /** @param {number} value */
    const onChange = (value) => {
      limit = value;
      draw(branch);
    };
    settings.replaceChildren(
      values.length > 0 ? slider({ label: "limit", values, value: limit, onChange }).element : "",
    );
    draw(branch);
  }

  // The first picture is the one in which most warps are split.
  const passes = branches.map(({ cases }) => cases[0]?.warps.flatMap(sidesRun).length ?? 0);
  const first = passes.indexOf(Math.max(...passes));
  const options = branches.map(({ test }, value) => ({ value, label: test }));
  pick(first);
  return html(
    "div",
    { class: "ww-divergence" },
    choice({ label: "Go left if", options, value: first, onChange: pick }).element,
    settings,
    picture,
    laneLegend(["active", "idle", "empty"]),
    caption,
    html(
      "p",
      { class: "ww-note" },
      "One block of 80 threads. Lane 0 is at the left of a strip, and the lowest bit of its mask.",
    ),
  );
}
