// Reduces two traces, without a barrier and with it, to the moments at which shared memory is used.
// In these programs, thread t is lane 0 of warp t.

/** @import { Launch, LineStep, Trace, TracedArray, TracedBlock, Value } from "viewer/trace.js" */

import { elementName, isBarrier, touchesOf } from "viewer/model.js";
import { phaseOf, sharedAt } from "viewer/replay.js";

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {number} line
 * @property {string} caption
 * @property {{name: string, value: Value, tone?: "read" | "write" | "both" | "wrong"}[]} slots none for a barrier
 * @property {boolean} isEarly whether it reads a slot before another thread has written it
 */
/** @typedef {{source: string[], from: number, to: number, rows: Row[], result: Value[]}} Story */
/** @typedef {{array: string, result: string, without: Story, with: Story}} RaceData */
/** @typedef {{launch: Launch, block: TracedBlock, array: TracedArray, index: number}} Scene */

/**
 * @param {Scene} scene
 * @param {LineStep} step
 * @param {"load" | "store"} kind
 */
function slotsUsed({ array, index }, step, kind) {
  const accesses = (step.accesses ?? []).filter((access) => access.array === index && access.kind === kind);
  return accesses.flatMap(touchesOf).map(({ offset }) => offset / array.elementSize);
}

/**
 * The other thread that will write the slot before the next barrier.
 * @param {Scene} scene
 * @param {number} at
 * @param {number} reader
 * @param {number} slot
 */
function lateWriter(scene, at, reader, slot) {
  const later = scene.block.steps.slice(at + 1, phaseOf(scene.block, at)[1]).flatMap((s) => (isBarrier(s) ? [] : s));
  return later.find((step) => step.warp !== reader && slotsUsed(scene, step, "store").includes(slot))?.warp;
}

/**
 * @param {Scene} scene
 * @param {number} at
 */
function slotsAt({ launch, block, array, index }, at) {
  return sharedAt(launch, block, at, index, array.bytes / array.elementSize).map(({ value }, i) => ({
    name: elementName(array, i * array.elementSize),
    value: value ?? null,
  }));
}

/**
 * @param {Scene} scene
 * @param {LineStep} step
 * @param {number} at
 * @returns {Omit<Row, "line"> | undefined}
 */
function useOf(scene, step, at) {
  const reads = slotsUsed(scene, step, "load").sort((a, b) => a - b);
  const writes = slotsUsed(scene, step, "store");
  if (reads.length + writes.length === 0) return undefined;
  const [before, after] = [slotsAt(scene, at - 1), slotsAt(scene, at)];
  const early = reads.filter((slot) => lateWriter(scene, at, step.warp, slot) !== undefined);

  const found = reads.map((slot) => `${before[slot]?.value ?? "junk"} from ${before[slot]?.name}`).join(" and ");
  const left = writes.map((slot) => `${after[slot]?.value} to ${after[slot]?.name}`).join(" and ");
  const deeds = [found && `reads ${found}`, left && `writes ${left}`].filter(Boolean).join(", and ");
  const warnings = early.map((slot) => {
    const verb = before[slot]?.value === null ? "filled" : "updated";
    return ` Too early: thread ${lateWriter(scene, at, step.warp, slot)} has not ${verb} ${before[slot]?.name} yet.`;
  });
  /** @param {number} slot */
  const toneOf = (slot) => {
    if (early.includes(slot)) return "wrong";
    if (writes.includes(slot)) return reads.includes(slot) ? "both" : "write";
    return reads.includes(slot) ? "read" : undefined;
  };
  return {
    label: `thread ${step.warp} ${found && left ? "adds" : found ? "reads" : "writes"}`,
    caption: `Thread ${step.warp} ${deeds}.${warnings.join("")}`,
    slots: after.map((slot, i) => ({ ...slot, tone: toneOf(i) })),
    isEarly: early.length > 0,
  };
}

/**
 * @param {Trace | undefined} trace
 * @param {boolean} races whether the simulator must have found a race
 * @param {{result: string, opening?: string}} options with `opening`, all up to the first barrier is one row
 */
function storyOf(trace, races, { result, opening }) {
  const run = trace?.runs[0];
  const launch = run?.launches[0];
  const index = launch?.arrays.findIndex(({ space }) => space === "shared") ?? -1;
  const [block, array] = [launch?.blocks[0], launch?.arrays[index]];
  const output = launch?.arrays.find(({ name }) => name === result);
  if (!trace || !run || !launch || !block || !array || !output) {
    throw new Error(`a race widget needs two traces of a kernel with a shared array, and an array named ${result}`);
  }
  if (races !== launch.races.length > 0)
    throw new Error("a race widget's first trace must race, and its second must not");

  const scene = { launch, block, array, index };
  const start = opening ? phaseOf(block, 0)[1] : 0;
  /** @param {number} place */
  const lineOf = (place) => run.places[place]?.line ?? 0;
  /** @type {Row[]} */
  const rows = block.steps.flatMap((step, at) => {
    if (at < start) return [];
    if (!isBarrier(step)) {
      const use = useOf(scene, step, at);
      return use ? { ...use, line: lineOf(step.place) } : [];
    }
    if (!step.parties[0]) return [];
    const shared = { line: lineOf(step.parties[0].place), isEarly: false };
    if (opening && at === start) return { ...shared, label: "start", caption: opening, slots: slotsAt(scene, at) };
    const caption = "No thread passes the barrier until all have got there. Then each can see what the others wrote.";
    return { ...shared, label: "all wait", caption, slots: [] };
  });
  const source = trace.sources[trace.file] ?? [];
  const from = source.findIndex((line) => line.startsWith("__global__")) + 1;
  const to = source.indexOf("}", from) + 1;
  return { array: array.name, story: { source, from, to, rows, result: output.after } };
}

/**
 * @param {{traces: Trace[], options: {result: string, opening?: string}}} input
 * @returns {RaceData}
 */
export default function prepare({ traces, options }) {
  const { array, story } = storyOf(traces[0], true, options);
  return { array, result: options.result, without: story, with: storyOf(traces[1], false, options).story };
}
