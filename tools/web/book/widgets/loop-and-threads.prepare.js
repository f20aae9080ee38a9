// For each element: its inputs, its sum, and the thread that stored it.

/** @import { Trace } from "viewer/trace.js" */
/** @import { Sums } from "./loop-and-threads.js" */

import { isBarrier, launchText, touchesOf, valueText, WARP_SIZE } from "viewer/model.js";
import { sumOf } from "./vector_sum.js";

/**
 * @param {{traces: Trace[]}} data
 * @returns {Sums}
 */
export default function ({ traces }) {
  const { launch, a, b, c } = sumOf(traces[0]);
  /** @type {number[]} */
  const threads = [];
  for (const step of launch.blocks[0]?.steps ?? []) {
    if (isBarrier(step)) continue;
    const stores = (step.accesses ?? []).filter(({ array, kind }) => launch.arrays[array] === c && kind === "store");
    for (const { lane, offset } of stores.flatMap(touchesOf))
      threads[offset / c.elementSize] = step.warp * WARP_SIZE + lane;
  }
  const elements = c.after.map((sum, i) => {
    const thread = threads[i];
    if (thread === undefined) throw new Error(`No thread stored element ${i}.`);
    return { a: valueText(a.before[i]), b: valueText(b.before[i]), c: valueText(sum), thread };
  });
  return { launch: launchText(launch), elements };
}
