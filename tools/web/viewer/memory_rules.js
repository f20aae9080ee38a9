// Where a warp's access falls: in sectors of global memory, or in banks of shared memory.
// These are the rules of tools/simulator/checkers/cost.cpp, and a test holds the two together.

/** @import { Access } from "viewer/trace.js" */
import { touchesOf, WARP_SIZE } from "viewer/model.js";

export const SECTOR_BYTES = 32;
export const BANKS = 32;
export const WORD_BYTES = 4;

/** @typedef {{lane: number, offset: number}} Touch */
/** @typedef {{offset: number, lanes: number[]}} Piece The lanes that want the bytes from this offset on. */
/** @typedef {{index: number, usedBytes: number, touches: Touch[]}} Sector */
/** @typedef {{firstLane: number, lastLane: number, queues: Piece[][], wavefronts: number}} LaneGroup */

/**
 * The different pieces of `unit` bytes that are touched, by address.
 * @param {Touch[]} touches
 * @param {number} unit
 * @returns {Piece[]}
 */
export function piecesOf(touches, unit) {
  /** @type {Map<number, number[]>} */
  const lanesAt = new Map();
  for (const { lane, offset } of touches) {
    const start = Math.floor(offset / unit) * unit;
    lanesAt.set(start, [...(lanesAt.get(start) ?? []), lane]);
  }
  return [...lanesAt].map(([offset, lanes]) => ({ offset, lanes })).sort((a, b) => a.offset - b.offset);
}

/**
 * @param {Access} access
 * @returns {Sector[]}
 */
export function sectorsOf(access) {
  const all = touchesOf(access);
  return piecesOf(all, SECTOR_BYTES).map(({ offset, lanes }) => {
    const touches = all.filter(({ lane }) => lanes.includes(lane));
    return { index: offset / SECTOR_BYTES, usedBytes: piecesOf(touches, access.size).length * access.size, touches };
  });
}

/**
 * @param {Touch[]} touches
 * @param {number} distance between the lanes of a pair
 */
function pairsShareAddresses(touches, distance) {
  const offsets = new Map(touches.map(({ lane, offset }) => [lane, offset]));
  return touches.every(({ lane, offset }) => (offsets.get(lane ^ distance) ?? offset) === offset);
}

/**
 * The groups of lanes that shared memory serves one after another, each with a queue at every bank. Wide accesses go
 * by half or quarter warps, and have one queue for the 2 or 4 banks that an element spans.
 * @param {Access} access
 * @returns {LaneGroup[]}
 */
export function laneGroupsOf(access) {
  const touches = touchesOf(access);
  const unit = Math.max(access.size, WORD_BYTES);
  const slots = (BANKS * WORD_BYTES) / unit;
  const merges = access.kind === "load" && [1, 2].some((distance) => pairsShareAddresses(touches, distance));
  const together = Math.min(merges ? 2 * slots : slots, WARP_SIZE);
  const groups = Array.from({ length: WARP_SIZE / together }, (_, group) => {
    const members = touches.filter(({ lane }) => Math.floor(lane / together) === group);
    const pieces = piecesOf(members, unit);
    const queues = Array.from({ length: slots }, (_, slot) => pieces.filter((p) => (p.offset / unit) % slots === slot));
    const wavefronts = Math.max(...queues.map((queue) => queue.length));
    return { firstLane: group * together, lastLane: (group + 1) * together - 1, queues, wavefronts };
  });
  return groups.filter(({ wavefronts }) => wavefronts > 0);
}

/**
 * What the access would cost with no byte wasted, or no bank conflict.
 * @param {Access} access
 * @param {string} space
 */
export function leastCostOf(access, space) {
  if (space === "shared") return laneGroupsOf(access).length;
  const differentOffsets = new Set(touchesOf(access).map(({ offset }) => offset)).size;
  return Math.ceil((differentOffsets * access.size) / SECTOR_BYTES);
}
