// Says what a call did, and what a whole run left undone.

/** @import { HostCall, Run } from "viewer/trace.js" */
/** @import { Life } from "viewer/timeline_model.js" */

import { counted, launchText, volumeOf } from "viewer/model.js";
import { hasFailed, isNeverAwaited, isQueued, isTrials, launchOf, usesOf } from "viewer/timeline_model.js";

/** @type {Record<HostCall["kind"], string>} */
const TRIAL_DEEDS = {
  allocate: "allocates",
  free: "frees",
  copy: "copies",
  fill: "fills",
  launch: "launches",
  wait: "waits",
  other: "prepares",
};
const MOST_NAMES = 4;

/** @param {string[]} names */
function listed(names) {
  const rest = names.length - MOST_NAMES;
  return new Intl.ListFormat("en-GB").format(rest > 1 ? [...names.slice(0, MOST_NAMES), `${rest} more`] : names);
}

/** @param {number} stream */
function streamName(stream) {
  return stream === 0 ? "the default stream" : `stream ${stream}`;
}

/**
 * @param {Run} run
 * @param {number | undefined} id
 */
function bufferName(run, id) {
  return run.buffers.find((buffer) => buffer.id === id)?.name ?? "the host's own memory";
}

/**
 * "cudaMemcpy on line 36"
 * @param {Run} run
 * @param {HostCall} call
 */
function callName(run, call) {
  if (isTrials(run, call)) return "the trial";
  const place = run.places[call.place];
  return place ? `${call.name} on line ${place.line}` : call.name;
}

/**
 * The few words of a call's row.
 * @param {Run} run
 * @param {HostCall} call
 */
export function callLabel(run, call) {
  const launch = launchOf(run, call);
  if (launch) return launchText(launch);
  if (call.kind === "launch") return `${call.name}<<<…>>>`;
  return isTrials(run, call) ? `the trial ${TRIAL_DEEDS[call.kind]}` : call.name;
}

/**
 * @param {Run} run
 * @param {HostCall} call
 */
function launchDeed(run, call) {
  const launch = launchOf(run, call);
  if (!launch) return `launches the kernel ${call.name}. What its threads did was not recorded.`;
  const threads = counted(volumeOf(launch.grid) * volumeOf(launch.block), "thread");
  const uses = /** @type {const} */ (["reads", "writes"]).flatMap((verb) => {
    const names = usesOf(run, call).flatMap((use) => (use[verb] ? [bufferName(run, use.id)] : []));
    return names.length > 0 ? [`${verb} ${listed(names)}`] : [];
  });
  return `launches the kernel ${launch.kernel} with ${threads}.${uses.length > 0 ? ` It ${uses.join(", and ")}.` : ""}`;
}

/**
 * @param {Run} run
 * @param {HostCall} call
 */
function deed(run, call) {
  const bytes = counted(call.bytes ?? 0, "byte");
  const to = bufferName(run, call.to);
  const buffer = run.buffers.find(({ id }) => id === call.to);
  return {
    allocate: `allocates ${bytes}${buffer ? ` of ${buffer.memory} memory: ${to}` : ""}.`,
    free: buffer ? `frees ${to}.` : "frees nothing.",
    copy: `copies ${bytes} from ${bufferName(run, call.from)} to ${to}.`,
    fill: `fills ${bytes} of ${to}.`,
    launch: launchDeed(run, call),
    wait: call.stream === undefined ? "waits for the device." : `waits for ${streamName(call.stream)}.`,
    other: call.error ? "finds the work unfinished." : "moves no data, and starts no kernel.",
  }[call.kind];
}

/**
 * @param {Run} run
 * @param {HostCall} call
 * @param {number} index
 */
function queueing(run, call, index) {
  if (!isQueued(call)) return "";
  if (call.awaitedBy === index) {
    const isPageable = call.kind === "copy" && call.name.endsWith("Async") && call.to === undefined;
    return `The call returns only when that is done${isPageable ? ", because the memory is not pinned" : ""}.`;
  }
  const queued = `That is queued in ${streamName(call.stream ?? 0)}, and the host carries on.`;
  const wait = run.calls[call.awaitedBy ?? -1];
  if (wait?.kind === "free") return `${queued} Nothing waits for it until ${callName(run, wait)}.`;
  if (wait) return `${queued} The wait for it comes from ${callName(run, wait)}.`;
  return isNeverAwaited(run, call) ? `${queued} Nothing ever waits for it, so it may not have run.` : queued;
}

/**
 * @param {Run} run
 * @param {Life[]} lives
 * @param {number} index
 */
export function callStory(run, lives, index) {
  const call = run.calls[index];
  if (!call) return "";
  const place = run.places[call.place];
  const actor = call.kind === "launch" ? "the host" : call.name;
  const subject = isTrials(run, call) ? "The trial" : `${place ? `On line ${place.line},` : "Here"} ${actor}`;
  if (hasFailed(call)) {
    if (/LastError/.test(call.name)) return `${subject} reports ${call.error}, which an earlier call left behind.`;
    return `${subject} ${call.kind === "launch" ? `cannot launch ${call.name}:` : "fails with"} ${call.error}.`;
  }
  if (call.name === "cudaDeviceReset") return `${subject} destroys all that the program had allocated.`;
  const awaited = run.calls.filter(({ awaitedBy }, n) => awaitedBy === index && n !== index).length;
  const life = lives.find(({ born }) => born === index);
  const free = run.calls[life?.freed ?? -1];
  return [
    `${subject} ${deed(run, call)}`,
    queueing(run, call, index),
    awaited > 0 && `By then, the device has finished the work of ${counted(awaited, "earlier call")}.`,
    free && `It is freed by ${callName(run, free)}.`,
    life?.isLeaked && "It is never freed.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What went wrong, each with the first call that shows it.
 * @param {Run} run
 * @param {Life[]} lives
 */
export function troublesOf(run, lives) {
  const failed = run.calls.filter(hasFailed);
  const unawaited = run.calls.filter((call) => isNeverAwaited(run, call));
  const leaked = lives.filter(({ isLeaked }) => isLeaked);
  return [
    { text: `${counted(failed.length, "call")} failed`, index: run.calls.findIndex(hasFailed) },
    {
      text: `${counted(unawaited.length, "call")} never waited for`,
      index: run.calls.findIndex((call) => isNeverAwaited(run, call)),
    },
    { text: `${counted(leaked.length, "buffer")} never freed`, index: leaked[0]?.born ?? -1 },
  ].filter(({ index }) => index >= 0);
}
