// The left half of the thread map: the grid's blocks, and the warps and threads of one block.

/** @import { Cell } from "viewer/cells.js" */
/** @import { Pick } from "viewer/thread_map.js" */
/** @import { Thread, Touches } from "viewer/touches.js" */
/** @import { Dim3 } from "viewer/trace.js" */
import { cellWindow, mostColumns } from "viewer/cell_window.js";
import { html } from "viewer/dom.js";
import { counted, positionText, volumeOf, WARP_SIZE } from "viewer/model.js";
import { toneOf } from "viewer/touches.js";

/**
 * A number that fits a cell. The row's label has the rest.
 * @param {number} index
 */
export function shortIndex(index) {
  return index > -1000 && index < 10000 ? String(index) : `…${String(index).slice(-2)}`;
}

/**
 * @param {Dim3} size
 * @param {string} noun
 */
function sizeText(size, noun) {
  const sides = size.slice(0, size[2] > 1 ? 3 : 2).join(" × ");
  return volumeOf(size) === size[0] ? counted(size[0], noun) : `${sides} ${noun}s`;
}

/**
 * A line wraps. Anything else has a row for each y, and a layer of rows for each z.
 * @param {Dim3} size
 */
function layoutOf(size) {
  const [x, y, z] = size;
  const isLine = y * z === 1;
  return {
    isLine,
    table: { from: 0, to: volumeOf(size), width: isLine ? Math.min(x, mostColumns()) : x },
    /** @param {number} i */
    text: (i) => shortIndex(i % x),
    /** @param {number} row */
    rowName: (row) => (z > 1 ? `z ${Math.floor(row / y)}, y ${row % y}` : `y ${row}`),
    /** @param {number} row */
    startsLayer: (row) => z > 1 && row % y === 0,
  };
}

/**
 * @param {Touches} touches
 * @param {() => Pick} pick
 * @param {(thread: Thread) => void} onPick
 */
function blockWindow(touches, pick, onPick) {
  const { grid, block: blockSize } = touches.launch;
  const layout = layoutOf(grid);
  /** @type {(block: number) => [Cell["tone"], string]} */
  function stateOf(block) {
    const tone = pick().element && toneOf(pick().touches.filter((touch) => touch.block === block));
    if (tone) return [tone, "touched the picked element"];
    if (touches.wrongIn(block).size > 0) return ["wrong", "has a mistake"];
    if (!touches.isRecorded(block)) return ["unknown", "not recorded"];
    const spares = touches.sparesIn(block);
    return [spares === volumeOf(blockSize) ? "idle" : undefined, spares ? counted(spares, "spare thread") : ""];
  }
  return cellWindow({
    ...layout.table,
    label: "Blocks",
    mostRows: layout.isLine ? 3 : 8,
    rowLabel: (row) => (layout.isLine ? String(row * layout.table.width) : layout.rowName(row)),
    startsBand: layout.startsLayer,
    cell(block) {
      const [tone, state] = stateOf(block);
      const title = `block ${positionText(block, grid)}${state && `: ${state}`}`;
      return { text: layout.text(block), tone, title, picked: block === pick().block };
    },
    onPick: (block) => onPick({ block, thread: [...touches.wrongIn(block)][0] ?? pick().thread }),
  });
}

/**
 * @param {Touches} touches
 * @param {() => Pick} pick
 * @param {(thread: Thread) => void} onPick
 */
function threadWindow(touches, pick, onPick) {
  const size = touches.launch.block;
  const layout = layoutOf(size);
  const { width } = layout.table;
  /** @param {number} thread */
  const warpOf = (thread) => Math.floor(thread / WARP_SIZE);
  /** @param {number} row */
  const startsWarp = (row) => warpOf((row + 1) * width - 1) !== warpOf(row * width - 1);
  /** @type {(thread: Thread) => [Cell["tone"], string]} */
  function stateOf({ block, thread }) {
    const own = pick().element ? pick().touches.filter((it) => it.block === block && it.thread === thread) : [];
    if (own.length > 0) return [toneOf(own), "touched the picked element"];
    if (touches.wrongIn(block).has(thread)) return ["wrong", "made a mistake"];
    if (!touches.isRecorded(block)) return ["unknown", "not recorded"];
    return touches.isSpare({ block, thread }) ? ["idle", "spare"] : [undefined, ""];
  }
  return cellWindow({
    ...layout.table,
    label: "Threads",
    mostRows: 16,
    rowLabel(row) {
      const warp = startsWarp(row) ? `warp ${warpOf(row * width + Math.min(width, WARP_SIZE) - 1)}` : "";
      return layout.isLine ? warp : [warp, layout.rowName(row)].filter(Boolean).join(" · ");
    },
    startsBand: (row) => (size[2] > 1 ? layout.startsLayer(row) : width < WARP_SIZE && (row * width) % WARP_SIZE === 0),
    cell(thread) {
      const [tone, state] = stateOf({ block: pick().block, thread });
      const picked = !pick().element && thread === pick().thread;
      const title = `thread ${positionText(thread, size)}, warp ${warpOf(thread)}${state && `: ${state}`}`;
      return { text: layout.text(thread), tone: tone ?? (picked ? "lit" : undefined), title, picked };
    },
    onPick: (thread) => onPick({ block: pick().block, thread }),
  });
}

/**
 * @param {Touches} touches
 * @param {() => Pick} pick
 * @param {(thread: Thread) => void} onPick
 */
export function threadPanel(touches, pick, onPick) {
  const { grid, block: size } = touches.launch;
  const [blocks, threads] = [blockWindow(touches, pick, onPick), threadWindow(touches, pick, onPick)];
  const [blockName, blockFacts] = [html("b"), html("span", { class: "ww-note" })];
  const gridFacts = html("span", { class: "ww-note" }, sizeText(grid, "block"));
  const element = html(
    "div",
    { class: "ww-map-threads" },
    html("div", { class: "ww-map-title" }, html("b", {}, "Grid"), gridFacts, blocks.pager),
    blocks.element,
    html("div", { class: "ww-map-title" }, blockName, blockFacts, threads.pager),
    threads.element,
  );
  function update() {
    const { block, thread } = pick();
    const [spares, wrong] = [touches.sparesIn(block), touches.wrongIn(block).size];
    const facts = [
      `${sizeText(size, "thread")} in ${counted(Math.ceil(volumeOf(size) / WARP_SIZE), "warp")}`,
      spares > 0 && `${spares} spare`,
      wrong > 0 && `${wrong} marked wrong`,
    ];
    blockName.textContent = `Block ${positionText(block, grid)}`;
    blockFacts.textContent = facts.filter(Boolean).join(", ");
    blocks.update(block);
    threads.update(thread);
  }
  return { element, update };
}
