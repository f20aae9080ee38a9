// Which thread touched which element, in the recorded blocks of a launch, and how far that can be trusted.

/** @import { Launch, TracedArray, TracedBlock } from "viewer/trace.js" */
import { isBarrier, lanesOf, reachesEnd, touchesOf, volumeOf, WARP_SIZE } from "viewer/model.js";

/** @typedef {{block: number, thread: number}} Thread */
/**
 * One thread's access to the elements from `first` to `last`.
 * @typedef {Thread & {array: number, first: number, last: number, kind: "load" | "store" | "atomic", fault?: string}} Touch
 */

/** @param {TracedArray} array */
export function lengthOf({ bytes, elementSize }) {
  return Math.ceil(bytes / elementSize);
}

/**
 * @param {Touch} touch
 * @param {number} element
 */
export function reaches({ first, last }, element) {
  return first <= element && element <= last;
}

/**
 * @param {Touch[]} touches
 * @returns {"read" | "write" | "both" | "wrong" | undefined}
 */
export function toneOf(touches) {
  if (touches.length === 0) return undefined;
  if (touches.some(({ fault }) => fault)) return "wrong";
  if (touches.every(({ kind }) => kind === "load")) return "read";
  return touches.every(({ kind }) => kind === "store") ? "write" : "both";
}

export class Touches {
  /** @type {Map<number, {byThread: Touch[][], hasEnded: boolean, cutWarps: number[]}>} */
  #blocks = new Map();
  /** In the order in which they happened, races last. @type {(Thread & {unwrittenUse?: boolean})[]} */
  #mistakes = [];
  /** @type {Map<number, Set<number>>} */
  #wrongThreads = new Map();

  /** @param {Launch} launch */
  constructor(launch) {
    this.launch = launch;
    /** @type {Touch[][]} */
    this.byArray = launch.arrays.map(() => []);
    for (const block of launch.blocks) this.#addBlock(block);
    for (const { block, thread } of launch.races.flatMap(({ earlier, later }) => [later, earlier])) {
      if (block !== undefined && thread !== undefined) this.#mistakes.push({ block, thread });
    }
    for (const { block, thread } of this.#mistakes) {
      this.#wrongThreads.set(block, (this.#wrongThreads.get(block) ?? new Set()).add(thread));
    }
  }

  /** @param {TracedBlock} _ */
  #addBlock({ index: block, steps, cutWarps }) {
    /** @type {Touch[][]} */
    const byThread = Array.from({ length: volumeOf(this.launch.block) }, () => []);
    for (const step of steps) {
      if (isBarrier(step)) continue;
      for (const access of step.accesses ?? []) {
        const { array, kind, fault, size } = access;
        const elementSize = this.launch.arrays[array]?.elementSize ?? size;
        for (const { lane, offset } of touchesOf(access)) {
          const thread = step.warp * WARP_SIZE + lane;
          const [first, last] = [Math.floor(offset / elementSize), Math.floor((offset + size - 1) / elementSize)];
          const touch = { block, thread, array, first, last, kind, fault };
          byThread[thread]?.push(touch);
          this.byArray[array]?.push(touch);
          if (fault) this.#mistakes.push(touch);
        }
      }
      for (const lane of step.undefinedLanes ? lanesOf(step.undefinedLanes) : []) {
        this.#mistakes.push({ block, thread: step.warp * WARP_SIZE + lane, unwrittenUse: true });
      }
    }
    this.#blocks.set(block, { byThread, hasEnded: reachesEnd(steps), cutWarps });
  }

  /** @param {Thread} _ */
  ofThread({ block, thread }) {
    return this.#blocks.get(block)?.byThread[thread] ?? [];
  }

  /**
   * @param {number} array
   * @param {number} element
   */
  ofElement(array, element) {
    return this.byArray[array]?.filter((touch) => reaches(touch, element)) ?? [];
  }

  /** @param {number} block */
  isRecorded(block) {
    return this.#blocks.has(block);
  }

  /**
   * Whether every step of the thread was recorded.
   * @param {Thread} _
   */
  isWhole({ block, thread }) {
    const record = this.#blocks.get(block);
    return record?.hasEnded === true && !record.cutWarps.includes(Math.floor(thread / WARP_SIZE));
  }

  /** @param {number} [block] without it, the whole launch */
  isComplete(block) {
    const records = block === undefined ? [...this.#blocks.values()] : [this.#blocks.get(block)];
    if (block === undefined && records.length < volumeOf(this.launch.grid)) return false;
    return records.every((record) => record?.hasEnded && record.cutWarps.length === 0);
  }

  /** @param {Thread} thread */
  isSpare(thread) {
    return this.launch.arrays.length > 0 && this.isWhole(thread) && this.ofThread(thread).length === 0;
  }

  /** @param {number} block */
  sparesIn(block) {
    return this.#blocks.get(block)?.byThread.filter((_, thread) => this.isSpare({ block, thread })).length ?? 0;
  }

  /** @param {number} block */
  wrongIn(block) {
    return this.#wrongThreads.get(block) ?? new Set();
  }

  /** @param {Thread} _ */
  usedUnwritten({ block, thread }) {
    return this.#mistakes.some((it) => it.unwrittenUse && it.block === block && it.thread === thread);
  }

  /**
   * The first with a mistake, or else the first that did anything.
   * @returns {Thread}
   */
  mostTelling() {
    const { block = 0, thread = 0 } = this.#mistakes[0] ?? this.byArray.find((touches) => touches[0])?.[0] ?? {};
    return { block, thread };
  }
}
