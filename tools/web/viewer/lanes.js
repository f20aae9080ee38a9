// A warp as a strip of 32 lanes, each state with a shape of its own.

/** @import { LaneState } from "viewer/replay.js" */

import { html } from "viewer/dom.js";
import { WARP_SIZE } from "viewer/model.js";

/** @typedef {LaneState | "wrong" | "empty"} LaneLook */

/** @type {Record<LaneLook, string>} */
const MEANINGS = {
  active: "active",
  wrong: "making the mistake",
  idle: "idle",
  waiting: "waiting at a barrier",
  finished: "finished",
  unrecorded: "not recorded",
  empty: "without a thread",
};

/** @param {LaneLook} look */
function laneMark(look) {
  return html("span", { class: "ww-lane", "data-state": look });
}

/** @param {LaneLook[]} lanes a short warp has fewer than 32 */
export function laneStrip(lanes) {
  const all = Array.from({ length: WARP_SIZE }, (_, lane) => lanes[lane] ?? "empty");
  const counts = [...new Set(all)].map((look) => `${all.filter((other) => other === look).length} ${MEANINGS[look]}`);
  return html(
    "span",
    { class: "ww-lanes", role: "img", "aria-label": `Lanes: ${counts.join(", ")}` },
    ...all.map(laneMark),
  );
}

/** @param {LaneLook[]} looks */
export function laneLegend(looks) {
  return html(
    "p",
    { class: "ww-note ww-lane-legend" },
    ...looks.map((look) => html("span", {}, laneMark(look), MEANINGS[look])),
  );
}
