// A labelled window on a table of cells that may be far too big to draw. It can be paged, and follows the pick.

/** @import { Cell } from "viewer/cells.js" */
import { cellGrid } from "viewer/cells.js";
import { html } from "viewer/dom.js";

/**
 * @typedef {object} Table Cell i lies in row floor(i / width).
 * @property {string} label
 * @property {number} from the first cell, which may be negative
 * @property {number} to one past the last
 * @property {number} width
 * @property {number} mostRows
 * @property {boolean} [numbersColumns]
 * @property {(row: number) => string} rowLabel
 * @property {(row: number) => boolean} [startsBand] a gap goes above such a row
 * @property {(i: number) => Cell} cell
 * @property {(i: number) => void} onPick
 * @property {(first: number, end: number) => void} [onDraw] told which cells are in sight
 */

/** The most cells that go side by side. */
export function mostColumns() {
  return window.innerWidth < 640 ? 8 : 16;
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {Table} table */
export function cellWindow(table) {
  const { label, from, to, width, cell, onPick } = table;
  const [firstRow, endRow] = [Math.floor(from / width), Math.ceil(to / width)];
  const [rows, columns] = [Math.min(endRow - firstRow, table.mostRows), Math.min(width, mostColumns())];
  let [top, left] = [firstRow, 0];
  /** @param {number} slot */
  const indexAt = (slot) => (top + Math.floor(slot / columns)) * width + left + (slot % columns);
  /** @param {number} i */
  const placeOf = (i) => ({ row: Math.floor(i / width), column: i - Math.floor(i / width) * width });
  /** @param {number} row */
  const bandOf = (row) => (row > top && table.startsBand?.(row) ? "band" : "");

  const grid = cellGrid({
    label,
    count: rows * columns,
    columns,
    cell(slot) {
      const i = indexAt(slot);
      const shown = from <= i && i < to ? cell(i) : { title: "", marks: "void" };
      return { ...shown, marks: `${shown.marks ?? ""} ${bandOf(placeOf(i).row)}` };
    },
    onPick: (slot) => onPick(indexAt(slot)),
  });
  const rowLabels = html("div", { class: "ww-row-labels", "aria-hidden": "true" });
  const columnLabels = html("div", { class: "ww-column-labels", "aria-hidden": "true" });

  /** @type {[sign: string, name: string, down: number, across: number][]} */
  const moves = [];
  if (rows < endRow - firstRow) moves.push(["↑", "earlier rows", -rows, 0], ["↓", "later rows", rows, 0]);
  if (columns < width) moves.push(["←", "earlier columns", 0, -columns], ["→", "later columns", 0, columns]);
  const buttons = moves.map(([sign, name, down, across]) => {
    const button = html("button", { type: "button", "aria-label": `${label}: ${name}`, title: name }, sign);
    button.addEventListener("click", () => moveTo(top + down, left + across));
    return button;
  });

  /** @type {(row: number, column: number) => [number, number]} */
  const cornerNear = (row, column) => [clamp(row, firstRow, endRow - rows), clamp(column, 0, width - columns)];

  /** @type {(row: number, column: number) => void} */
  function moveTo(row, column) {
    [top, left] = cornerNear(row, column);
    grid.update();
    const rowNumbers = Array.from({ length: rows }, (_, n) => top + n);
    rowLabels.replaceChildren(...rowNumbers.map((n) => html("span", { "data-marks": bandOf(n) }, table.rowLabel(n))));
    const columnNumbers = Array.from({ length: table.numbersColumns ? columns : 0 }, (_, n) => left + n);
    columnLabels.replaceChildren(...columnNumbers.map((n) => html("span", {}, n)));
    for (const [n, [, , down, across]] of moves.entries()) {
      const [nextTop, nextLeft] = cornerNear(top + down, left + across);
      buttons[n]?.setAttribute("aria-disabled", String(nextTop === top && nextLeft === left));
    }
    table.onDraw?.(indexAt(0), indexAt(rows * columns - 1) + 1);
  }

  /** @param {number} [i] a cell to bring into sight */
  function update(i) {
    const { row, column } = i === undefined ? { row: top, column: left } : placeOf(i);
    moveTo(
      top <= row && row < top + rows ? top : row - Math.floor((rows - 1) / 2),
      left <= column && column < left + columns ? left : column - Math.floor(columns / 2),
    );
  }

  // Ahead of the grid's own keys, which stop at the window's edges.
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const slots = /** @type {HTMLElement[]} */ ([...grid.element.children]);
    const at = indexAt(slots.indexOf(/** @type {HTMLElement} */ (event.target)));
    const arrows = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - width, ArrowDown: at + width };
    const next = { ...arrows, Home: from, End: to - 1 }[event.key];
    if (next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (next < from || next >= to) return;
    update(next);
    const { row, column } = placeOf(next);
    slots[(row - top) * columns + column - left]?.focus();
    onPick(next);
  };
  grid.element.addEventListener("keydown", onKey, { capture: true });

  const element = html("div", { class: "ww-window ww-scroll" }, columnLabels, rowLabels, grid.element);
  return { element, pager: html("span", { class: "ww-pager" }, ...buttons), update };
}
