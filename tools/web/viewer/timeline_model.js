// What a run's calls amount to: the life of each buffer, the work that was queued, and what was left undone.

/** @import { Buffer, Finding, HostCall, Run } from "viewer/trace.js" */

/**
 * @typedef {object} Life
 * @property {Buffer} buffer
 * @property {number | undefined} born the index of the call that allocated it
 * @property {number | undefined} freed the index of the call that gave it back
 * @property {boolean} isLeaked
 */

// These say nothing of memory or queues, and yet change what may happen next.
const ALWAYS_SHOWN = /Reset|WaitEvent|Capture|GraphLaunch|Prefetch/;

/** @param {HostCall} call */
export function hasFailed({ error }) {
  return error !== undefined && !/NotReady|NOT_READY/.test(error);
}

/** @param {HostCall} call */
export function isQueued({ kind, stream, error }) {
  return stream !== undefined && kind !== "wait" && error === undefined;
}

/**
 * A trial's own calls lie in none of the student's lines.
 * @param {Run} run
 * @param {HostCall} call
 */
export function isTrials(run, call) {
  return run.title !== "main" && !run.places[call.place];
}

/**
 * @param {Run} run
 * @param {HostCall} call
 */
export function isNeverAwaited(run, call) {
  const isWork = ["launch", "copy", "fill"].includes(call.kind);
  return isWork && isQueued(call) && call.awaitedBy === undefined && run.omitted.calls === 0 && !isTrials(run, call);
}

/**
 * The indices of the calls that are worth a row at first sight.
 * @param {Run} run
 */
export function tellingCalls({ calls }) {
  const waits = new Set(calls.map(({ awaitedBy }) => awaitedBy));
  return calls.flatMap((call, index) => {
    const acts = call.kind !== "other" || call.stream !== undefined || ALWAYS_SHOWN.test(call.name);
    return acts || hasFailed(call) || waits.has(index) ? [index] : [];
  });
}

/**
 * In the order of their allocation.
 * @param {Run} run
 * @param {Finding[]} findings
 * @returns {Life[]}
 */
export function livesOf(run, findings) {
  // Another mistake may have stopped the program before its frees. The simulator then reports no leak.
  const mayLeak =
    findings.some(({ kind }) => kind === "leak") || findings.every(({ severity }) => severity !== "error");
  /** @param {(call: HostCall, index: number) => boolean} test */
  const find = (test) => {
    const index = run.calls.findIndex((call, n) => !call.error && test(call, n));
    return index < 0 ? undefined : index;
  };
  return run.buffers
    .map((buffer) => {
      const born = find(({ kind, to }) => kind === "allocate" && to === buffer.id);
      const allocation = run.calls[born ?? -1];
      const freed = find(
        ({ kind, to, name }, n) =>
          (kind === "free" && to === buffer.id) || (name === "cudaDeviceReset" && born !== undefined && n > born),
      );
      const isOwed = mayLeak && allocation !== undefined && !isTrials(run, allocation);
      return { buffer, born, freed, isLeaked: isOwed && freed === undefined && run.omitted.calls === 0 };
    })
    .sort((a, b) => (a.born ?? -1) - (b.born ?? -1));
}

/**
 * @param {Run} run
 * @param {HostCall} call
 */
export function launchOf(run, call) {
  return call.kind === "launch" ? run.launches.find(({ id }) => id === call.launch) : undefined;
}

/**
 * The buffers that a launch read or wrote. None, if it was not recorded.
 * @param {Run} run
 * @param {HostCall} call
 */
export function usesOf(run, call) {
  const arrays = launchOf(run, call)?.arrays ?? [];
  return [...new Set(arrays.flatMap(({ buffer }) => buffer ?? []))]
    .map((id) => ({
      id,
      reads: arrays.some(({ buffer, read }) => buffer === id && read.length > 0),
      writes: arrays.some(({ buffer, written }) => buffer === id && written.length > 0),
    }))
    .filter(({ reads, writes }) => reads || writes);
}
