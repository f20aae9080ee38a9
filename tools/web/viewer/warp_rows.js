// The stepper's list of warps: each one's lanes, and the line that it is at.

/** @import { Moment } from "viewer/step_mistakes.js" */
/** @import { Subject } from "viewer/step_words.js" */

import { html } from "viewer/dom.js";
import { laneStrip } from "viewer/lanes.js";
import { WARP_SIZE } from "viewer/model.js";
import { warpsAt } from "viewer/replay.js";

/**
 * @param {Subject} subject
 * @param {Moment} moment
 * @param {number[]} culprits threads
 */
export function warpRows({ run, launch }, { block, at }, culprits) {
  return warpsAt(launch, block, at).map(({ lanes, place }, warp) => {
    const line = place === undefined ? "not begun" : `line ${run.places[place]?.line ?? "?"}`;
    const isOver = lanes.every((state) => state === "finished");
    const isLost = lanes.every((state) => state === "unrecorded");
    return html(
      "div",
      { class: "ww-warp", "aria-current": lanes.includes("active") && "step" },
      html("span", {}, `warp ${warp}`),
      laneStrip(lanes.map((state, lane) => (culprits.includes(warp * WARP_SIZE + lane) ? "wrong" : state))),
      html("span", {}, isOver ? "finished" : isLost ? "cut" : line),
    );
  });
}

/**
 * A block may have 32 warps, so their list scrolls.
 * @param {HTMLElement} list
 */
export function revealCurrent(list) {
  const row = list.querySelector("[aria-current]");
  if (!(row instanceof HTMLElement)) return;
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
}
