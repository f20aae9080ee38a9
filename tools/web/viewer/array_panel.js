// One array of the thread map: a strip for all of it, and a window of its cells.

/** @import { Cell } from "viewer/cells.js" */
/** @import { Pick } from "viewer/thread_map.js" */
/** @import { Touches } from "viewer/touches.js" */
/** @import { Range, TracedArray } from "viewer/trace.js" */
import { cellWindow, mostColumns } from "viewer/cell_window.js";
import { html, svg } from "viewer/dom.js";
import { counted, elementName, valueText } from "viewer/model.js";
import { rowWidthOf } from "viewer/row_width.js";
import { shortIndex } from "viewer/thread_panel.js";
import { lengthOf, reaches, toneOf } from "viewer/touches.js";

/**
 * @param {Range[]} ranges
 * @param {TracedArray} array
 * @param {number} element
 */
function overlaps(ranges, { elementSize }, element) {
  return ranges.some(([start, end]) => start < (element + 1) * elementSize && element * elementSize < end);
}

/**
 * What the whole launch did to an element, whichever blocks were recorded. Undefined where the trace does not say.
 * @param {TracedArray} array
 * @param {number} element
 */
export function fateOf(array, element) {
  if (array.space !== "global" || (element + 1) * array.elementSize > array.knownUpTo) return undefined;
  return { isRead: overlaps(array.read, array, element), isWritten: overlaps(array.written, array, element) };
}

/**
 * The bytes whose being unwritten tells something: an input's unused tail does not.
 * @param {TracedArray} array
 * @returns {Range[]}
 */
export function gapsOf({ space, read, written, unwritten, knownUpTo }) {
  if (space !== "global") return [];
  /** @type {Range[]} */
  let gaps = unwritten;
  if (read.length === 0 && written.length > 0) {
    gaps = [0, ...written.map(([, end]) => end)].map((start, n) => [start, written[n]?.[0] ?? knownUpTo]);
  } else if (read.length > 0 && written.length === 0) {
    gaps = unwritten.filter(([start, end]) => read.some(([from, to]) => from < end && start < to));
  }
  return gaps.flatMap(([start, end]) => (start < Math.min(end, knownUpTo) ? [[start, Math.min(end, knownUpTo)]] : []));
}

/**
 * The whole array, with reads along the top and writes along the bottom.
 * @param {TracedArray} array
 * @param {(element: number) => void} onPick
 */
function overview(array, onPick) {
  /** @type {(range: Range) => {x: string, width: string}} */
  const span = ([start, end]) => ({
    x: `${Math.min(99.5, (100 * start) / array.bytes)}%`,
    width: `${(100 * (end - start)) / array.bytes}%`,
  });
  /** @type {(name: string, ranges: Range[], y: number, height: number) => SVGElement[]} */
  const bars = (name, ranges, y, height) =>
    ranges.map((range) => svg("rect", { class: `ww-strip-${name}`, ...span(range), y, height }));
  const frame = svg("rect", { class: "ww-strip-frame", y: 1, height: 14 });
  const element = svg(
    "svg",
    { class: "ww-strip", role: "img", "aria-label": `All of ${array.name}, and the part that the cells show` },
    ...bars("read", array.read, 3, 4),
    ...bars("write", array.written, 9, 4),
    ...bars("gap", gapsOf(array), 11, 1),
    ...bars("unknown", array.knownUpTo < array.bytes ? [[array.knownUpTo, array.bytes]] : [], 3, 10),
    frame,
  );
  element.addEventListener("click", ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    onPick(Math.max(0, Math.min(lengthOf(array) - 1, Math.floor(((clientX - left) / width) * lengthOf(array)))));
  });
  /** @type {(first: number, end: number) => void} */
  function showFrame(first, end) {
    const inside = (/** @type {number} */ i) => Math.max(0, Math.min(array.bytes, i * array.elementSize));
    const { x, width } = span([inside(first), Math.max(inside(end), inside(first) + array.bytes / 250)]);
    frame.setAttribute("x", x);
    frame.setAttribute("width", width);
  }
  return { element, showFrame };
}

/**
 * @param {{label: string, name: string, value: number | string, least: number, most: number}} field
 * @param {(value: number) => void} onChange
 */
function numberField({ label, name, value, least, most }, onChange) {
  const input = html("input", { type: "number", value, min: least, max: most, "aria-label": `${name}: ${label}` });
  input.addEventListener("change", () => input.reportValidity() && input.value && onChange(input.valueAsNumber));
  return html("label", { class: "ww-note" }, label, " ", input);
}

/**
 * @param {Touches} touches
 * @param {TracedArray} array
 * @param {() => Pick} pick
 * @param {(array: number, element: number) => void} onPick
 */
export function arrayPanel(touches, array, pick, onPick) {
  const { arrays, races } = touches.launch;
  const [index, length, gaps] = [arrays.indexOf(array), lengthOf(array), gapsOf(array)];
  const faults = touches.byArray[index]?.filter(({ fault }) => fault) ?? [];
  const from = faults.reduce((least, { first }) => Math.min(least, first), 0);
  const to = faults.reduce((most, { last }) => Math.max(most, last + 1), length);
  const raced = races
    .filter((race) => race.array === index)
    .map(({ offset }) => Math.floor(offset / array.elementSize));
  const ownTouches = () => (pick().element ? [] : pick().touches.filter((touch) => touch.array === index));

  /** @type {(i: number) => [Cell["tone"], string]} */
  function stateOf(i) {
    const fault = faults.find((touch) => reaches(touch, i))?.fault;
    if (fault || raced.includes(i)) return ["wrong", fault ?? "raced for"];
    if (i < 0 || i >= length) return ["idle", "outside the array"];
    const fate = fateOf(array, i);
    if (overlaps(gaps, array, i) && !fate?.isWritten) return ["unwritten", "not written"];
    return fate && !fate.isRead && !fate.isWritten ? ["idle", "untouched"] : [undefined, ""];
  }

  /** @type {(i: number) => Cell} */
  function cell(i) {
    const [tone, state] = stateOf(i);
    const own = toneOf(ownTouches().filter((touch) => reaches(touch, i)));
    const { element, shows } = pick();
    const isPicked = element?.array === index && element.index === i;
    const states = [state, own && "touched by the picked thread"].filter(Boolean).join(", ");
    return {
      text: shows === "index" ? shortIndex(i) : valueText(array[shows][i]),
      tone: tone === "wrong" ? tone : (own ?? tone ?? (isPicked ? "lit" : undefined)),
      title: `${elementName(array, i * array.elementSize)}${states && `: ${states}`}`,
      picked: isPicked || own !== undefined,
      marks: i < 0 || i >= length ? "ghost" : "",
    };
  }

  const strip = overview(array, (i) => onPick(index, i));
  const [pager, body] = [html("span", { class: "ww-pager" }), html("div")];
  /** @param {number} rowWidth */
  function layOut(rowWidth) {
    const width = rowWidth || Math.max(1, Math.min(to - from, mostColumns()));
    const mostRows = Math.max(rowWidth ? 6 : 4, Math.floor((rowWidth ? 24 : 15) / Math.max(2, arrays.length)));
    const view = cellWindow({
      label: array.name,
      from,
      to,
      width,
      mostRows,
      numbersColumns: rowWidth > 0,
      rowLabel: (row) => (rowWidth ? `row ${row}` : String(row * width)),
      cell,
      onPick: (i) => onPick(index, i),
      onDraw: strip.showFrame,
    });
    pager.replaceChildren(view.pager);
    body.replaceChildren(view.element);
    strip.element.toggleAttribute("hidden", array.space !== "global" || view.pager.childElementCount === 0);
    return view;
  }
  const rowWidth = rowWidthOf(touches, index);
  let cells = layOut(rowWidth);

  function update() {
    const { element } = pick();
    const own = ownTouches();
    const telling = own.find(({ fault }) => fault) ?? own.find(({ first }) => raced.includes(first)) ?? own[0];
    cells.update(element?.array === index ? element.index : telling?.first);
  }

  const field = { name: array.name, least: 0 };
  const widthField = numberField({ ...field, label: "row width", value: rowWidth || "", most: length }, (width) => {
    cells = layOut(width);
    update();
  });
  const goField = numberField({ ...field, label: "go to", value: "", most: length - 1 }, (i) => onPick(index, i));
  const missed = gaps.reduce((sum, [start, end]) => sum + Math.floor((end - start) / array.elementSize), 0);
  const facts = [
    counted(length, "element"),
    array.space !== "global" && `${array.space} memory`,
    missed > 0 && `${array.knownUpTo < array.bytes ? "at least " : ""}${missed.toLocaleString("en")} not written`,
    (from < 0 || to > length) && "overrun",
  ];
  const { block, grid } = touches.launch;
  const title = html(
    "div",
    { class: "ww-map-title" },
    html("b", {}, html("code", {}, array.name)),
    html("span", { class: "ww-note" }, facts.filter(Boolean).join(", ")),
    length > 1 && (rowWidth > 0 || block[1] * grid[1] > 1) && widthField,
    length > 256 && goField,
    pager,
  );
  return { element: html("div", { class: "ww-map-array" }, title, strip.element, body), update };
}
