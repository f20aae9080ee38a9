// A CPU's loop beside a GPU's threads, on the same few elements.

import { player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { prose } from "./prose.js";
import { arrayRow, sidePanel } from "./vector_sum.js";

/** @typedef {{launch: string, elements: {a: string, b: string, c: string, thread: number}[]}} Sums */

/**
 * @param {Sums} data
 * @param {number} turn from 0
 */
function story({ elements }, turn) {
  const n = elements.length;
  const { a, b, c } = elements[turn] ?? {};
  const loop = `The loop computes \`c[${turn}] = ${a} + ${b} = ${c}\``;
  if (turn === 0) return `${loop}. In that same turn, each of ${n} threads runs the body once, for its own element.`;
  if (turn < n - 1) return `${loop}, with ${n - 1 - turn} still to go. The threads have nothing left to do.`;
  return `${loop}, and is done. The same sums took ${n} turns of a loop, or one turn of ${n} threads.`;
}

/** @param {Sums} data */
export default function (data) {
  const { launch, elements } = data;
  const n = elements.length;
  const picture = html("div", { class: "ww-sum-wide" });
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });

  /**
   * @param {(i: number) => number} turnOf the turn in which an element is computed
   * @param {(i: number) => number} counter the value of i that computes it
   * @param {number} turn
   */
  function rows(turnOf, counter, turn) {
    /** @type {(name: string, cell: (element: Sums["elements"][0], age: number, i: number) => [string | number, string]) => Node} */
    const row = (name, cell) =>
      arrayRow(
        name,
        elements.map((element, i) => cell(element, turn - turnOf(i), i)).map(([text, look]) => ({ text, look })),
      );
    return [
      row("i", (_, age, i) => (age === 0 ? [counter(i), "worker"] : ["", "none"])),
      row("a", ({ a }, age) => [a, age === 0 ? "read" : "held"]),
      row("b", ({ b }, age) => [b, age === 0 ? "read" : "held"]),
      row("c", ({ c }, age) => (age < 0 ? ["", "unwritten"] : [c, age === 0 ? "written" : "held"])),
    ];
  }

  /** @param {string} code */
  const line = (code) => html("div", { class: "ww-sum-code" }, code);
  const controls = player({
    count: n,
    label: "Turn",
    onStep(turn) {
      picture.replaceChildren(
        sidePanel(
          "host",
          `CPU: one loop, ${turn + 1} of ${n} done`,
          line(`for (int i = 0; i < ${n}; i++) c[i] = a[i] + b[i];`),
          ...rows(
            (i) => i,
            (i) => i,
            turn,
          ),
        ),
        sidePanel(
          "device",
          `GPU: ${n} threads, ${n} of ${n} done`,
          line(`${launch}, with i = threadIdx.x`),
          ...rows(
            () => 0,
            (i) => elements[i]?.thread ?? i,
            turn,
          ),
        ),
      );
      caption.replaceChildren(...prose(story(data, turn)));
    },
  });
  controls.go(0);
  const note = "Turns count work, not time. CUDA lets threads run side by side, but promises no order among them.";
  return html("div", { class: "ww-sum" }, controls.element, caption, picture, html("div", { class: "ww-note" }, note));
}
