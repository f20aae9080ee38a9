// Says what one step did, in sentences.

/** @import { Access, BarrierStep, Launch, LineStep, PlaceId, Run, Trace } from "viewer/trace.js" */

import { counted, elementName, isBarrier, positionText, touchesOf, volumeOf } from "viewer/model.js";
import { threadsOf } from "viewer/replay.js";

/** @typedef {{trace: Trace, run: Run, launch: Launch}} Subject */
/** @typedef {{text: string, isWrong?: boolean}} Sentence */

const VERBS = { load: "read", store: "write", atomic: "atomically update" };

/** @type {Record<string, string>} */
const FAULTS = {
  "out-of-bounds": "Out of bounds",
  misaligned: "Misaligned",
  "use-after-free": "Already freed",
  "host-pointer-on-device": "A host pointer on the device",
  "null-pointer": "A null pointer",
  "stray-pointer": "A stray pointer",
  "read-only": "Read-only memory",
};

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * "line 12", or "line 12 of helpers.h"
 * @param {{trace: Trace, run: Run}} subject
 * @param {PlaceId} id
 */
export function lineText({ trace, run }, id) {
  const place = run.places[id];
  if (!place) return "an unknown line";
  return place.file === trace.file ? `line ${place.line}` : `line ${place.line} of ${place.file.replace(/.*\//, "")}`;
}

/**
 * "3 to 9" for a run, "0, 2, … 30" for even steps, and otherwise the first few.
 * @param {number[]} numbers all different
 * @param {(number: number) => string} name
 * @param {number} unit the distance between neighbours in a run
 */
function listText(numbers, name, unit) {
  const [first = 0, second = 0] = numbers;
  const names = numbers.map(name);
  if (numbers.length <= 2) return names.join(" and ");
  const isEven = numbers.every((number, n) => number === first + n * (second - first));
  if (isEven && Math.abs(second - first) === unit)
    return `${names[0]} ${second < first ? "down to" : "to"} ${names.at(-1)}`;
  if (numbers.length <= 4) return `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
  if (isEven) return `${names[0]}, ${names[1]}, … ${names.at(-1)}`;
  return `${names.slice(0, 3).join(", ")} and ${numbers.length - 3} more`;
}

/**
 * "threads 0 to 31 read", or "thread 0 reads"
 * @param {Launch} launch
 * @param {number[]} threads
 * @param {string} verb
 */
function threadsDo(launch, threads, verb) {
  const list = listText(threads, (thread) => positionText(thread, launch.block), 1);
  return threads.length === 1 ? `thread ${list} ${verb}s` : `threads ${list} ${verb}`;
}

/**
 * @param {Launch} launch
 * @param {LineStep} step
 * @param {Access} access
 * @param {Access | undefined} previous
 * @returns {Sentence}
 */
function accessSentence(launch, step, access, previous) {
  const array = launch.arrays[access.array];
  const offsets = [...new Set(touchesOf(access).map(({ offset }) => offset))];
  const what = array
    ? listText(offsets, (offset) => elementName(array, offset), access.size)
    : "memory that is in no array";
  const width = array && access.size > array.elementSize ? `, ${access.size} bytes at a time` : "";
  const [threads, verb] = [threadsOf(step, access.lanes), VERBS[access.kind]];
  const areSame = threads.length > 1 && !access.fault && previous?.lanes === access.lanes;
  const deed = `${areSame ? `they ${verb}` : threadsDo(launch, threads, verb)} ${what}${width}`;
  if (!access.fault) return { text: `${capitalised(deed)}.` };
  const size =
    array && access.fault === "out-of-bounds"
      ? `, but ${array.name} has ${counted(Math.floor(array.bytes / array.elementSize), "element")}`
      : "";
  return { text: `${FAULTS[access.fault] ?? access.fault}: ${deed}${size}.`, isWrong: true };
}

/**
 * @param {Subject} subject
 * @param {LineStep} step
 * @returns {Sentence[]}
 */
function lineSentences(subject, step) {
  const { launch } = subject;
  const lanes = counted(threadsOf(step, step.lanes).length, "lane");
  const accesses = (step.accesses ?? []).map((access, n, all) => accessSentence(launch, step, access, all[n - 1]));
  // A loop written on one line makes one step of all its turns.
  const most = 6;
  const shown = accesses.filter(
    ({ isWrong }, n) => n < most || (isWrong && n === accesses.findIndex((s) => s.isWrong)),
  );
  const sentences = [{ text: `Warp ${step.warp} runs ${lineText(subject, step.place)} with ${lanes}.` }, ...shown];
  if (shown.length < accesses.length)
    sentences.push({ text: `Accesses not listed: ${accesses.length - shown.length}.` });
  if (step.wrongMaskLanes) {
    const callers = threadsDo(launch, threadsOf(step, step.wrongMaskLanes), "give");
    sentences.push({
      text: `${capitalised(callers)} a mask that does not match the lanes that make the call.`,
      isWrong: true,
    });
  }
  if (step.undefinedLanes) {
    const users = threadsDo(launch, threadsOf(step, step.undefinedLanes), "use");
    sentences.push({ text: `${capitalised(users)} a value that nothing has written.`, isWrong: true });
  }
  return sentences;
}

/**
 * @param {Subject} subject
 * @param {BarrierStep} step
 * @param {boolean} isDivergent
 * @returns {Sentence[]}
 */
function barrierSentences(subject, { parties }, isDivergent) {
  if (parties.length === 0) return [{ text: "Every thread has finished. The block ends." }];
  const all = volumeOf(subject.launch.block);
  const missing = all - parties.reduce((sum, { threads }) => sum + threads, 0);
  const waits = parties.map(({ place, threads }) => ({
    text: `${threads === all && all > 1 ? "All " : ""}${counted(threads, "thread")} ${threads === 1 ? "has" : "have"} reached the barrier on ${lineText(subject, place)}.`,
  }));
  const rule = "A barrier may stand in an if or a loop only when the whole block takes the same path.";
  if (isDivergent) {
    const what =
      parties.length > 1 ? "They wait at different barriers." : `${counted(missing, "thread")} passed it by.`;
    return [...waits, { text: `${what} ${rule}`, isWrong: true }];
  }
  return [...waits, { text: "From here on, each can see what the others wrote before it." }];
}

/**
 * @param {Subject} subject
 * @param {LineStep | BarrierStep} step
 * @param {boolean} isDivergent
 */
export function sentencesOf(subject, step, isDivergent) {
  return isBarrier(step) ? barrierSentences(subject, step, isDivergent) : lineSentences(subject, step);
}
