// Allocate, fill, copy in, launch, copy out, free: the arrays on host and device after each step.

import { player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { counted } from "viewer/model.js";
import { sourceView } from "viewer/source_view.js";
import { prose } from "./prose.js";
import { arrayRow, sidePanel } from "./vector_sum.js";

/**
 * @typedef {object} SixSteps
 * @property {string[]} source
 * @property {{name: string, from: number, to: number}[]} steps
 * @property {number[]} indices of the elements that are shown; a gap comes before the last
 * @property {{name: string, values: string[]}[]} arrays two inputs, and the output
 * @property {number} bytes of each array
 * @property {number} threads
 */

/**
 * How the inputs and the output look on each side, and what crosses between the sides.
 * @type {{host: string[], device: string[], link: string[], says: (data: SixSteps) => string}[]}
 */
const STATES = [
  {
    host: ["unwritten", "unwritten"],
    device: ["unwritten", "unwritten"],
    link: [],
    says: ({ bytes }) =>
      `\`cudaMalloc\` reserves ${counted(bytes, "byte")} for each array. Each now exists twice, and holds junk on both sides.`,
  },
  {
    host: ["written", "unwritten"],
    device: ["unwritten", "unwritten"],
    link: [],
    says: () => "Ordinary C++ fills the inputs on the host. The device's arrays do not change.",
  },
  {
    host: ["read", "unwritten"],
    device: ["written", "unwritten"],
    link: ["in", ""],
    says: () => "The inputs travel to the device. `d_c` needs no copy: the kernel will overwrite it.",
  },
  {
    host: ["held", "unwritten"],
    device: ["read", "written"],
    link: [],
    says: ({ threads }) =>
      `${counted(threads, "thread")} add one pair each. The sums are in \`d_c\`, and \`h_c\` still holds junk.`,
  },
  {
    host: ["held", "written"],
    device: ["held", "read"],
    link: ["", "out"],
    says: () =>
      "The copy joins the queue behind the kernel, and returns only when `h_c` is filled. The copy is the wait.",
  },
  {
    host: ["held", "held"],
    device: ["freed", "freed"],
    link: [],
    says: () => "The device's memory is given back. The host keeps its own arrays, with the sums.",
  },
];

/** @type {Record<string, string | undefined>} */
const TEXT_OF_LOOK = { unwritten: "?", freed: "" };

/**
 * @param {SixSteps} data
 * @param {string} prefix
 * @param {string[]} looks
 */
function arrayRows({ indices, arrays }, prefix, looks) {
  /** @type {(texts: (string | number)[], look: string) => {text: string | number, look: string}[]} */
  const cells = (texts, look) =>
    texts.flatMap((text, n) => [...(n === texts.length - 1 ? [{ text: "…", look: "none" }] : []), { text, look }]);
  const rows = arrays.map(({ name, values }, n) => {
    const look = looks[n < 2 ? 0 : 1] ?? "held";
    const texts = values.map((value) => TEXT_OF_LOOK[look] ?? value);
    return arrayRow(prefix + name, cells(texts, look));
  });
  const heads = indices.map((i) => `[${i}]`);
  return [arrayRow("", cells(heads, "none")), ...rows];
}

/**
 * Slides the values of one row over from another.
 * @param {Element | undefined} from
 * @param {Element | undefined} to
 */
function travel(from, to) {
  if (!from || !to || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [start, end] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
  for (const cell of to.querySelectorAll('[data-look="written"]')) {
    cell.animate({ translate }, { duration: 800, easing: "ease-in-out" });
  }
}

/** @param {SixSteps} data */
export default function (data) {
  const picture = html("div", { class: "ww-six" });
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const code = html("div", { class: "ww-six-code" });

  /** @param {number} n */
  function show(n) {
    const [state, step] = [STATES[n], data.steps[n]];
    if (!state || !step) return;
    const host = arrayRows(data, "h_", state.host);
    const device = arrayRows(data, "d_", state.device);
    const links = data.arrays.map((_, array) => state.link[array < 2 ? 0 : 1] ?? "");
    picture.replaceChildren(
      sidePanel("host", "Host: the CPU's memory", ...host),
      html("div", { class: "ww-six-links" }, ...links.map((link) => html("span", { "data-link": link }))),
      sidePanel("device", `Device: the GPU's memory${state.device[0] === "freed" ? ", freed" : ""}`, ...device),
    );
    for (const [array, link] of links.entries()) {
      if (link === "in") travel(host[array + 1], device[array + 1]);
      if (link === "out") travel(device[array + 1], host[array + 1]);
    }
    caption.replaceChildren(html("b", {}, `${n + 1}. ${step.name}. `), ...prose(state.says(data)));
    code.replaceChildren(sourceView(data.source, step).element);
  }

  const controls = player({ count: STATES.length, label: "Step", onStep: show });
  controls.go(0);
  return html("div", { class: "ww-sum" }, controls.element, caption, picture, code);
}
