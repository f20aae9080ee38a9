// Replays a block's steps: what each lane is doing, and what shared memory holds, once a given step has run.

/** @import { Access, Launch, LineStep, PlaceId, TracedArray, TracedBlock, Value } from "viewer/trace.js" */

import { isBarrier, lanesOf, reachesEnd, touchesOf, volumeOf, WARP_SIZE } from "viewer/model.js";

/** @typedef {"active" | "idle" | "waiting" | "finished" | "unrecorded"} LaneState */
/** @typedef {{thread: number, place: PlaceId}} Visit */
/**
 * value is null while nothing has written it, and undefined if the trace does not say. reader and writer are the latest
 * since the last barrier.
 * @typedef {{value: Value | undefined, reader?: Visit, writer?: Visit, isCurrent?: boolean}} Slot
 */

/**
 * The steps between two barriers, as [first, end). A barrier belongs to the phase that it ends, and is its `end`.
 * @param {TracedBlock} block
 * @param {number} at
 * @returns {[number, number]}
 */
export function phaseOf({ steps }, at) {
  const first = steps.findLastIndex((step, n) => n < at && isBarrier(step)) + 1;
  const end = steps.findIndex((step, n) => n >= at && isBarrier(step));
  return [first, end < 0 ? steps.length : end];
}

/**
 * Each warp's lanes (fewer than 32 in a short warp), and the place at which it waits, or else that it ran last.
 * @param {Launch} launch
 * @param {TracedBlock} block
 * @param {number} at
 * @returns {{lanes: LaneState[], place?: PlaceId}[]}
 */
export function warpsAt(launch, block, at) {
  const threads = volumeOf(launch.block);
  const [, end] = phaseOf(block, at);
  const barrier = block.steps[end];
  const barrierPlaces = barrier && isBarrier(barrier) ? barrier.parties.map(({ place }) => place) : [];
  const didEnd = reachesEnd(block.steps);

  return Array.from({ length: Math.ceil(threads / WARP_SIZE) }, (_, warp) => {
    let [active, runsSoon, runsLater, atBarrier] = [0, 0, 0, 0];
    /** @type {PlaceId | undefined} */
    let place;
    /** @type {PlaceId | undefined} */
    let waitPlace;
    for (const [n, step] of block.steps.entries()) {
      if (isBarrier(step)) {
        if (n < at) atBarrier = 0;
        continue;
      }
      if (step.warp !== warp) continue;
      if (n > end) runsLater |= step.lanes;
      else if (n > at) runsSoon |= step.lanes;
      else {
        place = step.place;
        if (barrierPlaces.includes(place)) waitPlace = place;
        atBarrier = barrierPlaces.includes(step.place) ? atBarrier | step.lanes : atBarrier & ~step.lanes;
        if (n === at) active = step.lanes;
      }
    }
    const isCut = block.cutWarps.includes(warp);
    /** @type {[number, LaneState][]} The first that has the lane decides. */
    const states = [
      [active, "active"],
      [runsSoon, "idle"],
      [isCut ? atBarrier : atBarrier | runsLater, "waiting"],
    ];
    const otherwise = isCut ? "unrecorded" : didEnd || end < block.steps.length ? "finished" : "idle";
    const lanes = Array.from(
      { length: Math.min(WARP_SIZE, threads - warp * WARP_SIZE) },
      (_, lane) => states.find(([mask]) => (mask >>> lane) & 1)?.[1] ?? otherwise,
    );
    return { lanes, place: atBarrier && !active && !runsSoon ? waitPlace : place };
  });
}

/**
 * The elements that one lane's access overlaps: several, for a float4 load from floats.
 * @param {TracedArray} array
 * @param {Access} access
 * @param {number} offset
 */
function elementsUnder({ elementSize }, { size }, offset) {
  const first = Math.floor(offset / elementSize);
  return Array.from({ length: Math.ceil((offset + size) / elementSize) - first }, (_, n) => first + n);
}

/**
 * The first `count` elements of a shared array.
 * @param {Launch} launch
 * @param {TracedBlock} block
 * @param {number} at
 * @param {number} arrayIndex
 * @param {number} count
 */
export function sharedAt(launch, block, at, arrayIndex, count) {
  const array = launch.arrays[arrayIndex];
  const [first] = phaseOf(block, at);
  /** @type {Slot[]} */
  const slots = Array.from({ length: count }, () => ({ value: null }));
  for (const [n, step] of block.steps.slice(0, at + 1).entries()) {
    if (isBarrier(step)) {
      for (const [i, value] of (step.shared[arrayIndex] ?? []).entries()) if (slots[i]) slots[i].value = value;
      continue;
    }
    for (const access of step.accesses ?? []) {
      if (!array || access.array !== arrayIndex || access.fault) continue;
      for (const { lane, offset, value } of touchesOf(access)) {
        for (const slot of elementsUnder(array, access, offset).flatMap((i) => slots[i] ?? [])) {
          if (access.kind !== "load") slot.value = access.kind === "store" ? value : undefined;
          if (n < first) continue;
          const visit = { thread: step.warp * WARP_SIZE + lane, place: step.place };
          if (access.kind !== "load") slot.writer = visit;
          if (access.kind !== "store") slot.reader = visit;
          if (n === at) slot.isCurrent = true;
        }
      }
    }
  }
  return slots;
}

/**
 * The threads of the block that are these lanes of the step's warp.
 * @param {LineStep} step
 * @param {number} lanes
 */
export function threadsOf(step, lanes) {
  return lanesOf(lanes).map((lane) => step.warp * WARP_SIZE + lane);
}
