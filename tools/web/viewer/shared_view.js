// A block's shared arrays as they stand after a step, with what was written and read since the last barrier.

/** @import { Tone } from "viewer/cells.js" */
/** @import { Slot, Visit } from "viewer/replay.js" */
/** @import { Moment } from "viewer/step_mistakes.js" */
/** @import { Subject } from "viewer/step_words.js" */

import { cellGrid, legend } from "viewer/cells.js";
import { html } from "viewer/dom.js";
import { counted, elementName, positionText, valueText } from "viewer/model.js";
import { sharedAt } from "viewer/replay.js";
import { lineText } from "viewer/step_words.js";

/** As many as a barrier's snapshot holds. */
const MOST_ELEMENTS = 1100;
const WIDEST_ROW = 66;

/**
 * @param {Slot} slot
 * @returns {Tone | undefined}
 */
function toneOf({ value, reader, writer, isCurrent }) {
  if (isCurrent) return "lit";
  if (writer) return reader ? "both" : "write";
  if (reader) return "read";
  return value === null ? "unwritten" : undefined;
}

/**
 * @param {Subject} subject
 * @param {string} name
 * @param {Slot} slot
 */
function slotText(subject, name, { value, reader, writer }) {
  /** @type {(verb: string, visit?: Visit) => string} */
  const by = (verb, visit) =>
    visit
      ? ` ${verb} by thread ${positionText(visit.thread, subject.launch.block)} on ${lineText(subject, visit.place)}.`
      : "";
  const holds =
    value === null
      ? "has not been written"
      : value === undefined
        ? "holds a value that was not recorded"
        : `is ${value}`;
  return `${name} ${holds}.${by("Written", writer)}${by("Read", reader)}`;
}

/**
 * @param {Subject} subject
 * @returns {{element: HTMLElement, show: (moment: Moment, raced: {array: number, offset: number}[]) => void} | undefined}
 */
export function sharedView(subject) {
  const { launch } = subject;
  const detail = html("p", { class: "ww-note", "aria-live": "polite" });
  const views = launch.arrays.flatMap((array, index) => {
    if (array.space !== "shared") return [];
    const length = Math.floor(array.bytes / array.elementSize);
    const count = Math.min(length, MOST_ELEMENTS);
    const width = array.dimensions.length > 1 ? array.dimensions.at(-1) : undefined;
    const columns = width !== undefined && width <= WIDEST_ROW ? width : undefined;
    /** @type {Slot[]} */
    let slots = [];
    /** @type {number[]} */
    let wrong = [];
    /** @param {number} i */
    const cell = (i) => {
      const slot = slots[i] ?? { value: null };
      return {
        text: slot.value === undefined ? "…" : valueText(slot.value),
        tone: wrong.includes(i) ? /** @type {Tone} */ ("wrong") : toneOf(slot),
        title: slotText(subject, elementName(array, i * array.elementSize), slot),
      };
    };
    const grid = cellGrid({
      label: array.name,
      count,
      columns,
      cell,
      onPick: (i) => detail.replaceChildren(cell(i).title),
    });
    const shape = array.dimensions.map((size) => `[${size}]`).join("");
    const part = count < length && html("span", { class: "ww-note" }, ` the first ${counted(count, "element")}`);
    const element = html(
      "div",
      { "data-array": array.name, "data-has-rows": columns !== undefined },
      html("h4", {}, array.name + shape, part),
      html("div", { class: "ww-scroll" }, grid.element),
    );
    /** @type {(moment: Moment, raced: {array: number, offset: number}[]) => void} */
    const show = ({ block, at }, raced) => {
      slots = sharedAt(launch, block, at, index, count);
      wrong = raced.filter((race) => race.array === index).map(({ offset }) => Math.floor(offset / array.elementSize));
      grid.update();
    };
    return [{ element, show }];
  });
  if (views.length === 0) return undefined;

  const element = html(
    "div",
    { class: "ww-shared" },
    html("h3", {}, "Shared memory, and its use since the last barrier"),
    html("div", { class: "ww-shared-arrays" }, ...views.map((view) => view.element)),
    legend([
      ["lit", "used in this step"],
      "write",
      "read",
      "both",
      ["unwritten", "not written yet"],
      ["wrong", "in a race"],
    ]),
    detail,
  );
  return {
    element,
    show(moment, raced) {
      for (const view of views) view.show(moment, raced);
      detail.replaceChildren("Pick an element to see who wrote it and who read it.");
    },
  };
}
