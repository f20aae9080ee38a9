// Bars for figures that were measured on a GPU. The rows are radio buttons, so the arrow keys move through them.

/** @import prepare from "./plot.prepare.js" */
import { choice } from "viewer/controls.js";
import { html } from "viewer/dom.js";

/** @typedef {ReturnType<typeof prepare>} Plot */

let plots = 0;

/**
 * @param {Plot} plot
 * @param {number} row
 */
function sentence({ names, columns, speeds, reference, referenceRole }, row) {
  const figures = columns.flatMap(({ heading, figures }) =>
    figures[row]?.text ? `${heading}:\u00a0${figures[row].text}.` : [],
  );
  const share = Math.round((100 * (speeds[row] ?? 0)) / (speeds[reference] ?? 1));
  const standing =
    row === reference
      ? referenceRole
      : speeds[row]
        ? `${share}% of the speed of ${referenceRole}, ${names[reference]}`
        : "no measured speed";
  return [html("b", {}, names[row]), `: ${standing}. ${figures.join(" ")}`];
}

/** @param {Plot} plot */
export default function (plot) {
  const { names, columns, speeds, reference, hardware } = plot;
  const group = `ww-plot-${plots++}`;
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const rows = names.map((name, row) => {
    const radio = html("input", { type: "radio", name: group });
    radio.addEventListener("change", () => caption.replaceChildren(...sentence(plot, row)));
    const [bar, figure] = [html("i", {}), html("b", {})];
    const track = html("span", { class: "ww-plot-track" }, bar);
    return { radio, bar, figure, element: html("label", {}, radio, html("span", {}, name), track, figure) };
  });
  const bars = html("div", { class: "ww-plot", role: "radiogroup" }, ...rows.map(({ element }) => element));
  // The book turns its page on an arrow key.
  bars.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());

  /** @param {number} column */
  function draw(column) {
    const { heading = "", figures = [] } = columns[column] ?? {};
    const most = figures.some(({ unit }) => unit === "%") ? 100 : Math.max(...figures.map(({ value }) => value ?? 0));
    bars.setAttribute("aria-label", heading);
    bars.style.setProperty("--ww-mark", `${(100 * (figures[reference]?.value ?? 0)) / most}%`);
    for (const [row, { bar, figure }] of rows.entries()) {
      const { value = null, text = "" } = figures[row] ?? {};
      bar.style.width = `${(100 * (value ?? 0)) / most}%`;
      figure.textContent = value === null ? "none" : text;
    }
  }
  draw(0);
  // Start at the slowest, which has most to explain.
  const slowest = speeds.indexOf(Math.min(...speeds.map((speed) => speed ?? Number.POSITIVE_INFINITY)));
  rows[slowest]?.radio.setAttribute("checked", "");
  caption.append(...sentence(plot, slowest));
  const options = columns.map(({ heading }, value) => ({ value, label: heading }));
  return html(
    "div",
    {},
    choice({ label: "Show", options, value: 0, onChange: draw }).element,
    bars,
    caption,
    html("p", { class: "ww-note" }, `Measured on an ${hardware}. The dashed line marks ${names[reference]}.`),
  );
}
