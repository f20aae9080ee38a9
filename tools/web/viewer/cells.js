// A row or a table of small cells: elements of an array, threads, or blocks.

import { html } from "viewer/dom.js";

/** @typedef {"read" | "write" | "both" | "wrong" | "lit" | "idle" | "unwritten" | "unknown"} Tone */
/**
 * @typedef {object} Cell
 * @property {string | number} [text]
 * @property {Tone} [tone]
 * @property {string} title what a screen reader says, and a pointer shows
 * @property {boolean} [picked]
 * @property {string} [marks] words for a view's own styles; "ghost" is a cell that does not exist
 */

/** @type {Record<Tone, string>} */
const MEANINGS = {
  read: "read",
  write: "written",
  both: "read and written",
  wrong: "mistake",
  lit: "picked",
  idle: "idle",
  unwritten: "never written",
  unknown: "not recorded",
};

/**
 * One tab stop. The arrow keys, Home and End move within it, and pick. Without `columns`, it wraps.
 * The CSS variable --ww-cell sets a cell's width.
 * @param {{label: string, count: number, columns?: number, cell: (i: number) => Cell, onPick?: (i: number) => void}} _
 */
export function cellGrid({ label, count, columns, cell, onPick }) {
  const cells = Array.from({ length: count }, () => html("span", { class: "ww-cell", role: "option", tabindex: -1 }));
  const element = html("div", { class: "ww-cells", role: "listbox", "aria-label": label }, ...cells);
  if (columns) element.style.setProperty("--ww-columns", String(columns));

  /** @param {number} stop */
  function putTabStop(stop) {
    for (const [i, node] of cells.entries()) node.tabIndex = i === stop ? 0 : -1;
  }

  function update() {
    let stop = 0;
    for (const [i, node] of cells.entries()) {
      const { text = "", tone = "", title, picked = false, marks = "" } = cell(i);
      node.textContent = String(text);
      node.title = title;
      node.setAttribute("aria-label", title);
      node.setAttribute("aria-selected", String(picked));
      Object.assign(node.dataset, { tone, marks });
      if (picked) stop = i;
    }
    const focused = cells.findIndex((node) => node.matches(":focus"));
    putTabStop(focused < 0 ? stop : focused);
  }

  /** @param {number} i */
  function pick(i) {
    if (!cells[i]) return;
    putTabStop(i);
    cells[i].focus();
    onPick?.(i);
  }

  /** @param {Event} event */
  const indexOf = (event) => cells.indexOf(/** @type {HTMLElement} */ (event.target));
  element.addEventListener("click", (event) => pick(indexOf(event)));
  element.addEventListener("keydown", (event) => {
    const at = indexOf(event);
    const row = columns ?? cells.filter((node) => node.offsetTop === cells[0]?.offsetTop).length;
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row, Enter: 0, " ": 0 };
    Object.assign(moves, { Home: -at, End: count - 1 - at });
    const move = moves[event.key];
    if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // The book turns its page on an arrow key.
    event.stopPropagation();
    pick(at + move);
  });
  element.classList.toggle("ww-pickable", onPick !== undefined);
  update();
  return { element, update };
}

/** @param {(Tone | [Tone, string])[]} tones each alone, or with what it means here */
export function legend(tones) {
  const entries = tones.map((entry) => {
    const [tone, meaning] = typeof entry === "string" ? [entry, MEANINGS[entry]] : entry;
    return html("li", {}, html("span", { class: "ww-cell", "data-tone": tone, "aria-hidden": "true" }), meaning);
  });
  return html("ul", { class: "ww-legend", "aria-label": "Legend" }, ...entries);
}
