/** @import { Trace } from "viewer/trace.js" */

/**
 * Keeps the one load of each block, whose index is its offset.
 * @param {{traces: Trace[]}} input
 */
export default function ({ traces }) {
  const run = traces[0]?.runs[0];
  if (!run || run.omitted.launches > 0) throw new Error("the strides widget needs every launch of its program");
  return run.launches.flatMap(({ numbers: { stride }, grid, arrays, blocks }) => {
    if (blocks.length !== grid[0]) throw new Error("the strides widget needs every block of each launch");
    return blocks.map(({ index: offset, steps }) => {
      const accesses = steps.flatMap((step) => ("warp" in step && step.accesses) || []);
      const access = accesses.find(({ kind }) => kind === "load");
      const array = arrays[access?.array ?? -1];
      if (!access || !array || stride === undefined) {
        throw new Error("the strides widget needs a kernel that loads, with the argument stride");
      }
      return { stride, offset, access, array: { ...array, read: [], before: [], after: [] } };
    });
  });
}
