/** @import { Trace } from "viewer/trace.js" */
import { touchesOf } from "viewer/model.js";

/**
 * Keeps, of each launch with a shared tile, the stores to its rows and the loads of its columns, each in order.
 * @param {{traces: Trace[]}} input
 */
export default function ({ traces }) {
  const tiles = (traces[0]?.runs[0]?.launches ?? []).flatMap(({ arrays, blocks }) => {
    const index = arrays.findIndex(({ space }) => space === "shared");
    const array = arrays[index];
    if (!array) return [];
    const [rows = 0, width = 0] = array.dimensions;
    const accesses = (blocks[0]?.steps ?? [])
      .flatMap((step) => ("warp" in step && step.accesses) || [])
      .filter((access) => access.array === index)
      .map(({ values: _, ...access }) => access);
    /** @param {(typeof accesses)[number]} access */
    const start = (access) => touchesOf(access)[0]?.offset ?? 0;
    accesses.sort((a, b) => start(a) - start(b));
    const row = accesses.filter(({ kind }) => kind === "store");
    const column = accesses.filter(({ kind }) => kind === "load");
    if (row.length !== rows || column.length !== rows) {
      throw new Error(`the banks widget needs a store for each row of ${array.name}, and a load for each column`);
    }
    return { array, rows, width, accesses: { row, column } };
  });
  if (tiles.length < 2)
    throw new Error("the banks widget needs a launch with a plain tile, and one with a padded tile");
  return tiles;
}
