// Gathers a launch by source line: what each line cost, and the accesses recorded on it.

/** @import { Access, Launch, Place, Run, TracedArray } from "viewer/trace.js" */
import { leastCostOf } from "viewer/memory_rules.js";
import { counted, isBarrier } from "viewer/model.js";

/**
 * @typedef {object} Request One access of one warp.
 * @property {Access} access
 * @property {TracedArray} array
 * @property {string} name "load from in"
 * @property {number} block
 * @property {number} warp
 * @property {number} turn counts, from 0, the warp's accesses of this name on this line
 * @property {number} waste sectors or wavefronts beyond the least that it could take; 0 for atomics, which count by thread
 */
/** @typedef {{place: Place, cost: Record<string, number>, requests: Request[]}} CostedLine */

/** Each key of a cost, its noun, and the key of the requests that share it. */
const FIGURES = [
  { key: "global_load_sectors", noun: "load sector", requests: "global_load_requests" },
  { key: "global_store_sectors", noun: "store sector", requests: "global_store_requests" },
  { key: "shared_load_wavefronts", noun: "shared load wavefront" },
  { key: "shared_store_wavefronts", noun: "shared store wavefront" },
  { key: "async_copy_wavefronts", noun: "cp.async wavefront" },
  { key: "product_wavefronts", noun: "wgmma wavefront" },
  { key: "bulk_load_bytes", noun: "bulk load byte" },
  { key: "bulk_store_bytes", noun: "bulk store byte" },
  { key: "tensor_operations", noun: "tensor operation" },
  { key: "global_atomics", noun: "global atomic" },
  { key: "shared_atomics", noun: "shared atomic" },
  { key: "barriers", noun: "barrier wait" },
  { key: "divergent_branches", noun: "divergent branch", plural: "divergent branches" },
];

/**
 * The figures that are not 0, such as "64 load sectors" with "32 a request".
 * @param {Record<string, number>} cost
 */
export function figuresOf(cost) {
  return FIGURES.flatMap(({ key, noun, plural, requests }) => {
    const [count, among] = [cost[key], cost[requests ?? ""]];
    if (!count) return [];
    const total = plural && count > 1 ? `${count.toLocaleString("en")} ${plural}` : counted(count, noun);
    return { key, total, each: among ? `${Number((count / among).toFixed(1))} a request` : "" };
  });
}

/**
 * In source order. Faults and constant memory have neither sectors nor banks, and are left out.
 * @param {Run} run
 * @param {Launch} launch
 */
export function costedLines(run, launch) {
  /** @type {Map<string, CostedLine>} */
  const lines = new Map();
  /** @param {Place} place */
  function lineAt(place) {
    const key = `${place.file}:${place.line}`;
    const line = lines.get(key) ?? { place, cost: {}, requests: [] };
    lines.set(key, line);
    return line;
  }
  for (const { place, cost } of launch.lineCosts) if (figuresOf(cost).length > 0) lineAt(place).cost = cost;
  for (const { index: block, steps } of launch.blocks) {
    /** @type {Map<string, number>} */
    const turns = new Map();
    for (const step of steps) {
      if (isBarrier(step)) continue;
      const place = run.places[step.place] ?? { file: "", line: 0 };
      for (const access of step.accesses ?? []) {
        const array = launch.arrays[access.array];
        if (!array || array.space === "constant" || access.fault) continue;
        const name = `${access.kind} ${access.kind === "load" ? "from" : "to"} ${array.name}`;
        const key = `${step.warp} ${place.file}:${place.line} ${name}`;
        const turn = turns.get(key) ?? 0;
        turns.set(key, turn + 1);
        const waste = access.kind === "atomic" ? 0 : access.cost - leastCostOf(access, array.space);
        lineAt(place).requests.push({ access, array, name, block, warp: step.warp, turn, waste });
      }
    }
  }
  return [...lines.values()].sort(({ place: a }, { place: b }) => a.file.localeCompare(b.file) || a.line - b.line);
}

/**
 * The first of those that waste most.
 * @param {Request[]} requests
 * @returns {Request | undefined}
 */
export function mostWasteful(requests) {
  return requests.reduce((worst, next) => (worst && worst.waste >= next.waste ? worst : next), requests[0]);
}
