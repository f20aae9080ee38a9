// The threads of a launch beside its arrays. Pick a thread to see its elements, or an element to see its threads.

/** @import { Tone } from "viewer/cells.js" */
/** @import { Thread, Touch } from "viewer/touches.js" */
/** @import { Launch } from "viewer/trace.js" */
import { arrayPanel, gapsOf } from "viewer/array_panel.js";
import { legend } from "viewer/cells.js";
import { choice } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { elementCaption, threadCaption } from "viewer/map_caption.js";
import { volumeOf } from "viewer/model.js";
import { threadPanel } from "viewer/thread_panel.js";
import { Touches } from "viewer/touches.js";

/**
 * @typedef {object} Pick An element, or else a thread.
 * @property {number} block the one whose threads are in sight
 * @property {number} thread
 * @property {{array: number, index: number}} [element]
 * @property {Touch[]} touches those of what is picked
 * @property {"index" | "before" | "after"} shows what an array's cells say
 */

const HOW_TO_READ =
  "Pick a block, a thread or an element, by pointer or arrow keys. The strip above a long array is all of it: " +
  "its upper bar is what the launch read, and its lower bar what it wrote.";

/** @param {Launch} launch */
function legendFor({ arrays, blocks, grid }) {
  /** @type {(Tone | [Tone, string])[]} */
  const tones = ["read", "write", "wrong", ["idle", "spare or untouched"]];
  if (arrays.some((array) => gapsOf(array).length > 0)) tones.push(["unwritten", "not written"]);
  if (blocks.length < volumeOf(grid)) tones.push("unknown");
  return legend(tones);
}

/** @param {{launch: Launch}} _ */
export function threadMap({ launch }) {
  const touches = new Touches(launch);
  /** @type {Pick} */
  let pick = { block: 0, thread: 0, touches: [], shows: "index" };
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const threads = threadPanel(touches, () => pick, pickThread);
  const arrays = launch.arrays.map((array) => arrayPanel(touches, array, () => pick, pickElement));

  /** @param {Partial<Pick>} change */
  function show(change) {
    pick = { ...pick, ...change };
    caption.textContent = pick.element ? elementCaption(touches, pick) : threadCaption(touches, pick);
    for (const panel of [threads, ...arrays]) panel.update();
  }

  /** @param {Thread} thread */
  function pickThread(thread) {
    show({ ...thread, element: undefined, touches: touches.ofThread(thread) });
  }

  /** @type {(array: number, index: number) => void} */
  function pickElement(array, index) {
    const all = touches.ofElement(array, index);
    const here = all.filter(({ block }) => block === pick.block);
    // Each block has a shared array of its own.
    const own = launch.arrays[array]?.space === "shared" ? here : all;
    const { block, thread } = here[0] ?? own[0] ?? pick;
    show({ block, thread, element: { array, index }, touches: own });
  }

  /** @type {{value: Pick["shows"], label: string}[]} */
  const options = [
    { value: "index", label: "index" },
    { value: "before", label: "value before" },
    { value: "after", label: "value after" },
  ];
  const contents = choice({ label: "Cells show", options, value: pick.shows, onChange: (shows) => show({ shows }) });
  const hasValues = launch.arrays.some(({ after }) => after.length > 0);
  pickThread(touches.mostTelling());
  const arrayColumn = html("div", {}, ...arrays.map(({ element }) => element));
  return html(
    "div",
    { class: "ww-map" },
    caption,
    html("div", { class: "ww-map-columns" }, threads.element, arrayColumn),
    arrays.length > 0 && html("div", { class: "ww-map-foot" }, legendFor(launch), hasValues && contents.element),
    arrays.length > 0 && html("p", { class: "ww-note" }, HOW_TO_READ),
  );
}
