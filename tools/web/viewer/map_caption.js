// Says in words what the thread map shows.

/** @import { Thread, Touch, Touches } from "viewer/touches.js" */
/** @import { Launch, Race, RaceSide, TracedArray } from "viewer/trace.js" */
import { fateOf } from "viewer/array_panel.js";
import { counted, elementName, positionText, threadName } from "viewer/model.js";
import { lengthOf } from "viewer/touches.js";

/** @type {[Touch["kind"], string][]} */
const VERBS = [
  ["load", "read"],
  ["store", "wrote"],
  ["atomic", "atomically changed"],
];
/** @type {Record<string, string>} */
const FAULTS = {
  misaligned: "is not aligned for an access of that size",
  "use-after-free": "had been freed",
  "host-pointer-on-device": "is in the host's memory",
  "read-only": "is read-only",
};
const MOST_NAMED = 4;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string[]} items */
function listed(items) {
  const unique = [...new Set(items)];
  const isLong = unique.length > MOST_NAMED + 1;
  const named = isLong ? [...unique.slice(0, MOST_NAMED), `${unique.length - MOST_NAMED} more`] : unique;
  return new Intl.ListFormat("en-GB").format(named);
}

/** @type {(launch: Launch, touch: Touch) => string} */
function targetOf({ arrays }, { array: index, first, last, fault }) {
  const array = arrays[index];
  if (!array) return fault === "null-pointer" ? "through a null pointer" : "through a pointer to no device array";
  const name = elementName(array, first * array.elementSize);
  return first === last ? name : `${name} to ${elementName(array, last * array.elementSize)}`;
}

/** @type {(array: TracedArray) => string} */
const boundsOf = (array) => `${array.name} has ${counted(lengthOf(array), "element")}, 0 to ${lengthOf(array) - 1}`;

/** @type {(launch: Launch, touches: Touch[]) => string} */
function faultText(launch, touches) {
  const touch = touches.find(({ fault }) => fault);
  const array = touch && launch.arrays[touch.array];
  if (!touch?.fault || !array) return "";
  if (touch.fault === "out-of-bounds") return `That is out of bounds: ${boundsOf(array)}.`;
  return `But ${targetOf(launch, touch)} ${FAULTS[touch.fault] ?? "may not be touched"}.`;
}

/** @type {(launch: Launch, race: Race | undefined) => string} */
function raceText(launch, race) {
  const array = race && launch.arrays[race.array];
  if (!race || !array) return "";
  /** @param {RaceSide} _ */
  const name = ({ block, thread }) =>
    block === undefined || thread === undefined ? "other threads" : threadName(launch, block, thread);
  return `There is a race for ${elementName(array, race.offset)}, between ${name(race.later)} and ${name(race.earlier)}.`;
}

/**
 * @param {Touches} touches
 * @param {Thread} picked
 */
export function threadCaption(touches, picked) {
  const { launch } = touches;
  const name = capitalised(threadName(launch, picked.block, picked.thread));
  if (launch.arrays.length === 0 && touches.isWhole(picked) && touches.wrongIn(picked.block).size === 0) {
    return `${name}. This kernel touches no array, so there are only its threads to show.`;
  }
  if (!touches.isRecorded(picked.block)) {
    const recorded = listed(launch.blocks.map(({ index }) => positionText(index, launch.grid)));
    return `${name} is in a block that was not recorded.${recorded && ` The page has blocks ${recorded}.`}`;
  }
  if (touches.isSpare(picked)) return `${name} is spare: it read and wrote no element.`;
  const own = [...touches.ofThread(picked)].sort((a, b) => a.array - b.array);
  const deeds = VERBS.flatMap(([kind, verb]) => {
    const targets = own.filter((touch) => touch.kind === kind).map((touch) => targetOf(launch, touch));
    return targets.length > 0 ? [`${verb} ${listed(targets)}`] : [];
  });
  /** @param {RaceSide} side */
  const isOwn = ({ block, thread }) => block === picked.block && thread === picked.thread;
  const race = launch.races.find(({ earlier, later }) => isOwn(earlier) || isOwn(later));
  const sentences = [
    `${name} ${deeds.join(", and ") || "touched nothing in its recorded steps"}.`,
    faultText(launch, own),
    raceText(launch, race),
    touches.usedUnwritten(picked) && "It used a value that nothing had written.",
    !touches.isWhole(picked) && "The record of its steps stops short.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * For an element that no recorded thread touched. Only the whole launch's ranges can say that no thread at all did.
 * @type {(array: TracedArray, index: number, isComplete: boolean) => string}
 */
function untouchedText(array, index, isComplete) {
  const fate = fateOf(array, index);
  const deeds = [fate?.isRead && "read", fate?.isWritten && "written"].filter(Boolean).join(" and ");
  if (deeds) return `It was ${deeds} in a part of the launch that was not recorded.`;
  if (fate || isComplete) return `No thread${array.space === "shared" ? " of this block" : ""} touched it.`;
  return "No recorded thread touched it, but others may have.";
}

/**
 * @param {Touches} touches
 * @param {import("viewer/thread_map.js").Pick} pick
 */
export function elementCaption(touches, { element, block, touches: own }) {
  const { launch } = touches;
  const array = element && launch.arrays[element.array];
  if (!element || !array) return "";
  const { index } = element;
  const name = elementName(array, index * array.elementSize);
  const exists = index >= 0 && index < lengthOf(array);
  const [before, after] = [array.before[index], array.after[index]];
  const change = before === after || before === null ? "" : `, and was ${before} before it`;
  const value = after === null ? " has never been written" : ` is ${after} after the launch${change}`;
  const isComplete = touches.isComplete(array.space === "shared" ? block : undefined);
  const deeds = VERBS.flatMap(([kind, verb]) => {
    const names = own.filter((touch) => touch.kind === kind).map((it) => threadName(launch, it.block, it.thread));
    return names.length > 0 ? [`${capitalised(listed(names))} ${verb} it.`] : [];
  });
  const isRaced = (/** @type {Race} */ race) =>
    race.array === element.array && Math.floor(race.offset / array.elementSize) === index;
  const sentences = [
    exists ? `${name}${after === undefined ? " is picked" : value}.` : `${name} does not exist: ${boundsOf(array)}.`,
    ...deeds,
    own.length === 0 && exists && untouchedText(array, index, isComplete),
    own.length > 0 && !isComplete && "Threads that were not recorded may have touched it too.",
    raceText(launch, launch.races.find(isRaced)),
  ];
  return sentences.filter(Boolean).join(" ");
}
