// Finds, for each launch of a kernel that sets goLeft, which lanes of each warp ran the "left" and the "right" line.

/** @import { LaneMask, Trace } from "viewer/trace.js" */

import { isBarrier, volumeOf, WARP_SIZE } from "viewer/model.js";

/** @typedef {{size: number, left: LaneMask, right: LaneMask}} Warp */
/** A test has one case, or one for each limit. */
/** @typedef {{test: string, cases: {limit?: number, warps: Warp[]}[]}} Branch */

/**
 * @param {Trace} trace
 * @returns {Branch}
 */
function branchOf({ file, sources, runs: [run] }) {
  /** @param {number} id */
  const codeAt = (id) => {
    const place = run?.places[id];
    return (place && sources[place.file]?.[place.line - 1]) ?? "";
  };
  const launches = (run?.launches ?? []).map((launch) => ({
    launch,
    steps: (launch.blocks[0]?.steps ?? []).flatMap((step) => (isBarrier(step) ? [] : step)),
  }));
  const test = launches[0]?.steps.map(({ place }) => codeAt(place).match(/goLeft = (.*?);/)?.[1]).find(Boolean);
  if (!test) throw new Error(`${file} runs no line that sets goLeft`);

  const cases = launches.map(({ launch, steps }) => {
    const threads = volumeOf(launch.block);
    const warps = Array.from({ length: Math.ceil(threads / WARP_SIZE) }, (_, warp) => {
      /** @param {string} side */
      const lanesOn = (side) =>
        steps
          .filter((step) => step.warp === warp && codeAt(step.place).includes(`"${side}"`))
          .reduce((lanes, step) => (lanes | step.lanes) >>> 0, 0);
      return { size: Math.min(WARP_SIZE, threads - warp * WARP_SIZE), left: lanesOn("left"), right: lanesOn("right") };
    });
    return { limit: launch.numbers.limit, warps };
  });
  return { test, cases };
}

/** @param {{traces: Trace[]}} input */
export default function prepare({ traces }) {
  return traces.map(branchOf);
}
