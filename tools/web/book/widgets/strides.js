// A warp's load at each stride and offset, and the sectors that it touches.

/** @import prepare from "./strides.prepare.js" */
import { accessPicture } from "viewer/access_picture.js";
import { slider } from "viewer/controls.js";
import { html } from "viewer/dom.js";

/** @param {ReturnType<typeof prepare>} loads */
export default function (loads) {
  const at = { stride: 2, offset: 0 };
  const code = html("code", {});
  const picture = accessPicture();
  function draw() {
    const load = loads.find(({ stride, offset }) => stride === at.stride && offset === at.offset);
    if (!load) return;
    code.textContent = `${load.array.name}[threadIdx.x * ${at.stride} + ${at.offset}]`;
    picture.show(load.access, load.array);
  }
  /**
   * @param {string} label
   * @param {keyof typeof at} key
   */
  function control(label, key) {
    const values = [...new Set(loads.map((load) => load[key]))];
    /** @param {number} value */
    function onChange(value) {
      at[key] = value;
      draw();
    }
    return slider({ label, values, value: at[key], onChange }).element;
  }
  draw();
  return html(
    "div",
    {},
    html("div", { class: "ww-controls" }, control("Stride", "stride"), control("Offset", "offset")),
    html("div", {}, "A warp reads ", code),
    picture.element,
  );
}
