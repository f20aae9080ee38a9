// One block of a matrix product, phase by phase: what it loads from A and B, with and without tiles.

/** @import { Value } from "viewer/trace.js" */
/** @import prepare from "./tiles.prepare.js" */
/** @import { Phase } from "./tiles.prepare.js" */
import { choice, player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { valueText } from "viewer/model.js";

/** @typedef {ReturnType<typeof prepare>} Product */

/**
 * @param {string} title
 * @param {Element} body
 */
const panel = (title, body) => html("figure", {}, html("figcaption", {}, title), body);

/** @param {Phase[]} phases */
const loadsIn = (phases) => phases.reduce((sum, { a, b }) => sum + a.length + b.length, 0);

/**
 * A or B, with how often the block has loaded each element.
 * @param {Product} product
 * @param {"a" | "b"} name
 * @param {Phase[]} phases those so far
 */
function loadCounts({ n, tile }, name, phases) {
  const loads = phases.flatMap((phase) => phase[name]);
  const now = new Set(phases.at(-1)?.[name]);
  const cells = Array.from({ length: n * n }, (_, i) => {
    const count = loads.filter((element) => element === i).length;
    return html("span", { "data-loaded": now.has(i) ? "now" : count > 0 && "before" }, count || "");
  });
  const label = `${name.toUpperCase()}: ${loads.length} loads so far, of ${new Set(loads).size} elements`;
  const style = `--ww-side: ${n}; --ww-tiles: ${n / tile}`;
  return html("div", { class: "ww-matrix", "data-matrix": name, style, role: "img", "aria-label": label }, ...cells);
}

/**
 * @param {Value[][]} staged
 * @param {number} side
 */
function sharedTiles(staged, side) {
  if (staged.length === 0) return html("p", { class: "ww-note" }, "Not used: each thread loads all that it needs.");
  const tiles = staged.map((values, i) => {
    const cells = values.map((value) => html("span", { "data-loaded": "now" }, valueText(value)));
    const grid = html("div", { class: "ww-matrix", style: `--ww-side: ${side}; --ww-tiles: 1` }, ...cells);
    return html("div", {}, grid, html("span", { class: "ww-note" }, `tile${"AB"[i]}`));
  });
  return html("div", { class: "ww-staged" }, ...tiles);
}

/**
 * "rows 4 to 7, columns 0 to 3"
 * @param {number[]} elements
 * @param {number} n
 */
function extent(elements, n) {
  const [first, last] = [Math.min(...elements), Math.max(...elements)];
  return `rows ${Math.floor(first / n)} to ${Math.floor(last / n)}, columns ${first % n} to ${last % n}`;
}

/**
 * @param {Phase} phase
 * @param {Product} product
 */
function story(phase, { n, tile }) {
  const parts = `A's ${extent(phase.a, n)}, and B's ${extent(phase.b, n)}`;
  const loads = `${loadsIn([phase])} global loads`;
  return phase.staged.length > 0
    ? `The block copies ${parts}, into shared memory. That takes ${loads}, and each value then serves ${tile} threads.`
    : `The threads need ${parts}. Each loads for itself, so that takes ${loads}: ` +
        `every value is fetched ${phase.a.length / new Set(phase.a).size} times.`;
}

/**
 * @param {Product} product
 * @param {number} block
 * @param {number} phase
 */
function tally({ kernels }, block, phase) {
  const most = loadsIn(kernels.naive[block]?.phases ?? []);
  return Object.entries(kernels).map(([name, blocks]) => {
    const loads = loadsIn(blocks[block]?.phases.slice(0, phase + 1) ?? []);
    const bar = html("span", {}, html("i", { style: `width: ${(100 * loads) / most}%` }));
    return html("div", { "data-kernel": name }, html("span", {}, name), bar, html("b", {}, loads));
  });
}

/** @param {Product} product */
export default function (product) {
  const { n, tile, kernels } = product;
  const across = n / tile;
  const at = { kernel: /** @type {keyof typeof kernels} */ ("tiled"), block: 2 * across - 1, phase: 0 };
  const [shared, a, b] = [html("div", {}), html("div", {}), html("div", {})];
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const bars = html("div", { class: "ww-tally" });
  const buttons = kernels.tiled.map(({ results }, block) => {
    const name = `(${block % across}, ${Math.floor(block / across)})`;
    const button = html("button", { type: "button", "aria-label": `Block ${name}: ${extent(results, n)}` }, name);
    button.addEventListener("click", () => draw({ block }));
    return button;
  });

  /** @param {Partial<typeof at>} change */
  function draw(change) {
    Object.assign(at, change);
    const phases = kernels[at.kernel][at.block]?.phases.slice(0, at.phase + 1) ?? [];
    const phase = phases.at(-1);
    if (!phase) return;
    for (const [block, button] of buttons.entries()) button.setAttribute("aria-pressed", String(block === at.block));
    shared.replaceChildren(sharedTiles(phase.staged, tile));
    a.replaceChildren(loadCounts(product, "a", phases));
    b.replaceChildren(loadCounts(product, "b", phases));
    caption.textContent = story(phase, product);
    bars.replaceChildren(...tally(product, at.block, at.phase));
  }

  const names = /** @type {(keyof typeof kernels)[]} */ (Object.keys(kernels));
  const kernel = choice({ label: "Kernel", options: names, value: at.kernel, onChange: (kernel) => draw({ kernel }) });
  const steps = player({ count: across, label: "Step", onStep: (phase) => draw({ phase }) });
  steps.go(1);
  const c = html("div", { class: "ww-output-tiles", style: `--ww-tiles: ${across}` }, ...buttons);
  const key =
    `These matrices are ${n} × ${n}, with tiles of ${tile} × ${tile}. A number in A or B says how often this block ` +
    "has loaded that element, and the boxed ones are loaded in this step. Shared memory shows the values themselves.";
  return html(
    "div",
    { class: "ww-tiles" },
    kernel.element,
    steps.element,
    html(
      "div",
      { class: "ww-product" },
      panel("Shared: values", shared),
      panel("B: times loaded", b),
      panel("A: times loaded", a),
      panel("C: pick a block", c),
    ),
    caption,
    html("div", {}, "Floats that this block has loaded from global memory so far"),
    bars,
    html("p", { class: "ww-note" }, key),
  );
}
