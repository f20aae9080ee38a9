/** @import { Launch, Trace, TracedBlock, Value } from "viewer/trace.js" */
import { touchesOf } from "viewer/model.js";

/** @typedef {{a: number[], b: number[], staged: Value[][]}} Phase Each element loaded, once for each load. */

/**
 * The elements of an array that each request of a block loaded or stored.
 * @param {Launch} launch
 * @param {TracedBlock} block
 * @param {number} array
 */
function requestsTo({ arrays }, { steps }, array) {
  return steps
    .flatMap((step) => ("warp" in step && step.accesses) || [])
    .filter((access) => access.array === array)
    .map((access) => touchesOf(access).map(({ offset }) => offset / (arrays[array]?.elementSize ?? 1)));
}

/**
 * Cuts each block's loads into phases of one tile's width. A block is one warp, so its requests come in order.
 * @param {Launch} launch of a kernel whose parameters are a, b, c and n
 */
function blocksOf(launch) {
  const [across] = launch.grid;
  if (launch.blocks.length !== across * across || launch.blocks.some(({ cutWarps }) => cutWarps.length > 0)) {
    throw new Error(`the tiles widget needs every step of every block of ${launch.kernel}`);
  }
  const shared = [...launch.arrays.entries()]
    .filter(([, { space }]) => space === "shared")
    .sort(([, a], [, b]) => a.name.localeCompare(b.name))
    .map(([index]) => index);
  return launch.blocks.map((block) => {
    /** @type {Record<number, Value[]>} */
    const contents = {};
    const atBarriers = block.steps.flatMap((step) => {
      if (!("parties" in step)) return [];
      Object.assign(contents, step.shared);
      return [shared.map((index) => contents[index] ?? [])];
    });
    /**
     * @param {number} array
     * @param {number} phase
     */
    function loaded(array, phase) {
      const requests = requestsTo(launch, block, array);
      const each = requests.length / across;
      return requests.slice(phase * each, (phase + 1) * each).flat();
    }
    /** @type {Phase[]} The first of a phase's two barriers finds the tiles full. */
    const phases = Array.from({ length: across }, (_, phase) => ({
      a: loaded(0, phase),
      b: loaded(1, phase),
      staged: shared.length > 0 ? (atBarriers[2 * phase] ?? []) : [],
    }));
    return { phases, results: requestsTo(launch, block, 2).flat() };
  });
}

/** @param {{traces: Trace[]}} input */
export default function ({ traces }) {
  const [naive, tiled] = traces[0]?.runs[0]?.launches ?? [];
  if (!naive || !tiled) throw new Error("the tiles widget needs a naive launch, and then a tiled one");
  return { n: tiled.numbers.n ?? 0, tile: tiled.block[0], kernels: { naive: blocksOf(naive), tiled: blocksOf(tiled) } };
}
