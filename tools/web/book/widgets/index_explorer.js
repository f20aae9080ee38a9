// Sliders for a size and a launch shape, the lesson's index worked out for one thread, and who takes which element.
// Every setting is a launch that the simulator ran.

/** @import { Cell, Tone } from "viewer/cells.js" */
/** @import { Dim3 } from "viewer/trace.js" */
import { cellGrid, legend } from "viewer/cells.js";
import { choice, slider } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { counted, positionText, volumeOf } from "viewer/model.js";
import { workOut } from "./index_formula.js";

/**
 * @typedef {object} Options
 * @property {string} noun "element", "pixel" or "job"
 * @property {{label: string, name: string, start: number}[]} sliders each names an argument or a built-in variable
 * @property {{label: string, lines: string[], goesBack?: boolean}[]} variants goesBack: i / and % blockDim.x undo it
 * @property {number} pick the element whose thread is picked at first
 */
/**
 * @typedef {object} Setting
 * @property {number} variant
 * @property {string} launch "<<<3, 4>>>"
 * @property {Dim3} grid
 * @property {Dim3} block
 * @property {Record<string, number>} values
 * @property {string} name of the array, if there is one
 * @property {number} length
 * @property {number[][]} taken the elements of each thread of the grid, block after block
 */

const list = new Intl.ListFormat("en-GB");

/** @param {Setting} setting */
function ownersIn({ taken, length }) {
  const count = Math.max(length, ...taken.flat().map((i) => i + 1));
  return Array.from({ length: count }, (_, i) => taken.flatMap((own, thread) => (own.includes(i) ? [thread] : [])));
}

/** @type {(setting: Setting, thread: number) => string} */
function nameOf({ grid, block }, thread) {
  const size = volumeOf(block);
  return `thread ${positionText(thread % size, block)} of block ${positionText(Math.floor(thread / size), grid)}`;
}

/** @type {(setting: Setting, owners: number[][], noun: string) => HTMLElement} */
function summary({ launch, taken, length }, owners, noun) {
  const inside = owners.slice(0, length);
  /** @type {[count: number, what: string, how: string][]} */
  const faults = [
    [inside.filter((threads) => threads.length === 0).length, noun, "left without a thread"],
    [inside.filter((threads) => threads.length > 1).length, noun, "taken more than once"],
    [taken.filter((own) => own.some((i) => i >= length)).length, "thread", "past the end"],
  ];
  const problems = faults.filter(([count]) => count > 0).map(([count, what, how]) => `${counted(count, what)} ${how}`);
  const spares = taken.filter((own) => own.length === 0).length;
  const verdict = problems.length > 0 ? `✗ ${list.format(problems)}.` : `✓ Every ${noun} is taken once.`;
  return html(
    "p",
    { class: "ww-index-summary" },
    html("code", {}, launch),
    ` starts ${counted(taken.length, "thread")} for ${counted(length, noun)}${spares ? `, ${spares} spare` : ""}. `,
    html("b", { "data-right": String(problems.length === 0) }, verdict),
  );
}

/**
 * @param {Options} options
 * @param {Setting} setting
 * @param {{thread: number, element?: number}} pick changed in place, so that it outlives the setting
 * @param {HTMLElement} caption
 */
function picture({ noun, variants }, setting, pick, caption) {
  const { grid, block, taken, length, values } = setting;
  const [size, owners, variant] = [volumeOf(block), ownersIn(setting), variants[setting.variant]];
  const isFlat = block[1] * grid[1] === 1;
  const formula = html("div", { class: "ww-index-formula" });
  const pickedThreads = () => (pick.element === undefined ? [pick.thread] : (owners[pick.element] ?? []));
  const pickedElements = () => (pick.element === undefined ? (taken[pick.thread] ?? []) : [pick.element]);
  /** @type {(i: number) => [Tone, string]} */
  function stateOf(i) {
    const count = owners[i]?.length ?? 0;
    if (i >= length) return ["wrong", "past the end"];
    return count === 0 ? ["unwritten", "no thread"] : [count > 1 ? "wrong" : "write", counted(count, "thread")];
  }

  /** @type {(thread: number) => Cell} */
  function threadCell(thread) {
    const [own, picked] = [taken[thread] ?? [], pickedThreads().includes(thread)];
    const isWrong = own.some((i) => stateOf(i)[0] === "wrong");
    const tone = own.length === 0 ? "idle" : isWrong ? "wrong" : picked ? "lit" : undefined;
    const text = positionText(thread % size, block).replace(/[() ]/g, "");
    return { text, tone, picked, title: `${nameOf(setting, thread)}${own.length === 0 ? ": spare" : ""}` };
  }

  /** @type {(i: number) => Cell} */
  function elementCell(i) {
    const [[tone, state], picked] = [stateOf(i), pickedElements().includes(i)];
    const marks = i >= length ? "ghost" : "";
    return { text: i, tone: picked && tone === "write" ? "lit" : tone, picked, marks, title: `${noun} ${i}: ${state}` };
  }

  function sentence() {
    const i = pick.element;
    if (i === undefined) {
      const [own, name] = [pickedElements(), nameOf(setting, pick.thread).replace("t", "T")];
      if (own.length === 0) return `${name} is spare: the guard turns it away.`;
      const takes = `${name} takes ${noun}${own.length > 1 ? "s" : ""} ${list.format(own.map(String))}`;
      if (own.some((i) => i >= length)) return `${takes}, which does not exist: the last is ${length - 1}.`;
      const others = (owners[own[0] ?? 0]?.length ?? 1) - 1;
      return others > 0
        ? `${takes}. So ${others > 1 ? "do" : "does"} ${counted(others, "other thread")}.`
        : `${takes}.`;
    }
    const names = pickedThreads().map((thread) => nameOf(setting, thread));
    if (names.length === 0) return `No thread takes ${noun} ${i}.`;
    const goes = `${noun.replace(/^./, (c) => c.toUpperCase())} ${i} goes to ${list.format(names)}`;
    if (i >= length) return `${goes}, but it does not exist: the last is ${length - 1}.`;
    const wayBack = `: ${i} / ${size} is ${Math.floor(i / size)}, and ${i} % ${size} is ${i % size}`;
    return `${goes}${variant?.goesBack ? wayBack : ""}.`;
  }

  /** @param {Partial<typeof pick>} change */
  function show(change) {
    Object.assign(pick, change);
    const { rows } = workOut(variant?.lines ?? [], setting, Math.floor(pick.thread / size), pick.thread % size);
    const hasThread = pickedThreads().length > 0;
    const lines = (variant?.lines ?? []).map((code, n) => {
      const row = hasThread ? rows[n] : undefined;
      const working = html("span", {}, row?.working, row && html("b", {}, row.result));
      return html("div", {}, html("span", {}, code), working);
    });
    formula.replaceChildren(...lines);
    caption.textContent = sentence();
    for (const cells of [...blocks, elements]) cells.update();
  }

  const blocks = Array.from({ length: volumeOf(grid) }, (_, b) => {
    const label = `block ${positionText(b, grid)}`;
    const cells = cellGrid({
      label,
      count: size,
      columns: block[0],
      cell: (thread) => threadCell(b * size + thread),
      onPick: (thread) => show({ thread: b * size + thread, element: undefined }),
    });
    return { update: cells.update, element: html("div", {}, html("span", { class: "ww-note" }, label), cells.element) };
  });
  const elements = cellGrid({
    label: `${noun}s`,
    count: owners.length,
    columns: values.width,
    cell: elementCell,
    onPick: (element) => show({ element, thread: owners[element]?.[0] ?? pick.thread }),
  });
  const tiles = html("div", { class: "ww-index-blocks ww-scroll" }, ...blocks.map(({ element }) => element));
  tiles.style.setProperty("--ww-across", String(grid[0]));
  show({ thread: Math.min(pick.thread, taken.length - 1), element: undefined });

  /** @type {(title: string, content: HTMLElement) => HTMLElement} */
  const part = (title, content) => html("div", {}, html("div", { class: "ww-index-title" }, title), content);
  const sides = html(
    "div",
    { class: "ww-index-sides", "data-flat": String(isFlat) },
    part(isFlat ? "Threads, by threadIdx.x" : "Threads, by threadIdx x,y", tiles),
    part(`The ${noun}s${setting.name && ` of ${setting.name}`}`, html("div", { class: "ww-scroll" }, elements.element)),
  );
  return [summary(setting, owners, noun), sides, formula];
}

/** @param {{options: Options, settings: Setting[]}} data */
export default function ({ options, settings }) {
  const chosen = Object.fromEntries(options.sliders.map(({ name, start }) => [name, start]));
  let variant = 0;
  const current = () =>
    settings.find(
      (it) => it.variant === variant && options.sliders.every(({ name }) => it.values[name] === chosen[name]),
    );
  const firstOwner = current()?.taken.findIndex((own) => own.includes(options.pick));
  const pick = { thread: Math.max(0, firstOwner ?? 0) };
  const [body, caption] = [html("div"), html("p", { class: "ww-caption", "aria-live": "polite" })];

  function draw() {
    const setting = current();
    if (!setting) throw new Error(`No launch was recorded for ${JSON.stringify(chosen)}.`);
    body.replaceChildren(...picture(options, setting, pick, caption));
  }

  const sliders = options.sliders.map(({ label, name, start }) => {
    const values = [...new Set(settings.map((it) => it.values[name] ?? 0))].sort((a, b) => a - b);
    const onChange = (/** @type {number} */ value) => {
      chosen[name] = value;
      draw();
    };
    return slider({ label, values, value: start, onChange }).element;
  });
  const variants = choice({
    label: "Version",
    options: options.variants.map(({ label }, value) => ({ label, value })),
    value: variant,
    onChange(value) {
      variant = value;
      draw();
    },
  });
  draw();
  const key = legend(["lit", ["write", "taken once"], ["unwritten", "left out"], "wrong", ["idle", "spare thread"]]);
  const controls = html("div", { class: "ww-controls" }, ...sliders);
  return html("div", { class: "ww-index" }, variants.element, controls, body, caption, key);
}
