// A kernel's source with each line's cost, and the sectors or banks of any access that was recorded.

/** @import { Launch, Run, Trace } from "viewer/trace.js" */
/** @import { CostedLine, Request } from "viewer/line_costs.js" */
import { accessPicture } from "viewer/access_picture.js";
import { html } from "viewer/dom.js";
import { costedLines, figuresOf, mostWasteful } from "viewer/line_costs.js";
import { positionText } from "viewer/model.js";
import { kernelLines, sourceView } from "viewer/source_view.js";

/** @typedef {{label: string, of: (request: Request) => string}} Level */

/**
 * A menu for each level, from the outermost. Each offers what was recorded within the choices before it.
 * @param {Level[]} levels
 * @param {(request: Request) => void} onPick
 */
function requestPicker(levels, onPick) {
  const menus = levels.map((level) => ({ ...level, select: html("select", { "aria-label": level.label }) }));
  /**
   * @param {Request[]} requests
   * @param {Request} shown
   */
  function show(requests, shown) {
    let within = requests;
    for (const [depth, { of, select }] of menus.entries()) {
      const offered = within;
      const texts = [...new Set(offered.map(of))];
      select.replaceChildren(
        ...texts.map((text) => html("option", { value: text, selected: text === of(shown) }, text)),
      );
      select.onchange = () => {
        let left = offered.filter((request) => of(request) === select.value);
        // The later menus keep their choice where they can.
        for (const later of menus.slice(depth + 1)) {
          const kept = left.filter((request) => later.of(request) === later.of(shown));
          if (kept.length > 0) left = kept;
        }
        show(requests, left[0] ?? shown);
      };
      within = offered.filter((request) => of(request) === of(shown));
    }
    onPick(shown);
  }
  const labels = menus.map(({ label, select }) => html("label", {}, html("span", { class: "ww-note" }, label), select));
  return { element: html("div", { class: "ww-controls ww-request-picker" }, ...labels), show };
}

/** @param {CostedLine} line */
function costButton({ cost, requests }) {
  const wasteful = requests.filter(({ waste }) => waste > 0);
  const prefixes = [...new Set(wasteful.map(({ access, array }) => `${array.space}_${access.kind}`))];
  const figures = figuresOf(cost).map((f) => ({ ...f, wastes: prefixes.some((prefix) => f.key.startsWith(prefix)) }));
  // The optimiser may have moved the line's accesses, and their cost with them.
  if (figures.length === 0 || (wasteful.length > 0 && !figures.some(({ wastes }) => wastes))) {
    figures.push({ key: "", total: "accesses as written", each: "", wastes: wasteful.length > 0 });
  }
  const rows = figures.map(({ total, each, wastes }) =>
    html(
      "span",
      { class: wastes && "ww-cost-wastes" },
      total,
      each && html("span", { class: "ww-cost-each" }, ` (${each})`),
    ),
  );
  return html("button", { type: "button", class: "ww-cost" }, ...rows);
}

/** @param {Launch} launch */
function explanation({ lineCosts }) {
  const origin =
    lineCosts.length > 0
      ? "Each line has its cost in the whole launch, counted in an optimised build."
      : "This launch has no costs by line. They come from a second run, of an optimised build, which gave none for it.";
  return html(
    "p",
    { class: "ww-note" },
    `${origin} Pick a line to see its accesses; ▲ marks wasted sectors or a bank conflict. These are counts, not times.`,
  );
}

/** @param {{trace: Trace, run: Run, launch: Launch}} shown */
export function costView({ trace, run, launch }) {
  const lines = costedLines(run, launch);
  if (lines.length === 0) {
    return html("p", { class: "ww-empty" }, "No valid access to global or shared memory was recorded in this launch.");
  }
  const buttons = new Map(lines.map((line) => [line, costButton(line)]));
  const { file, from, to } = kernelLines(trace, run, launch);
  const text = trace.sources[file] ?? [];
  const here = lines.filter(({ place }) => place.file === file && place.line >= 1 && place.line <= text.length);
  const numbers = here.map(({ place }) => place.line);
  const source = sourceView(text, {
    from: Math.min(from, ...numbers),
    to: Math.max(to, ...numbers),
    gutter: (number) => here.filter(({ place }) => place.line === number).map((line) => buttons.get(line))[0],
  });
  /** @param {CostedLine} line */
  const nameOf = ({ place }) =>
    place.line < 1 ? "An unknown line" : `Line ${place.line}${place.file === file ? "" : ` of ${place.file}`}`;
  const elsewhere = lines
    .filter((line) => !here.includes(line))
    .map((line) => html("div", { class: "ww-cost-elsewhere" }, buttons.get(line), nameOf(line)));

  const picture = accessPicture();
  const picker = requestPicker(
    [
      { label: "Access", of: ({ name }) => name },
      { label: "Block", of: ({ block }) => positionText(block, launch.grid) },
      { label: "Warp", of: ({ warp }) => String(warp) },
      { label: "Turn", of: ({ turn }) => String(turn + 1) },
    ],
    ({ access, array }) => picture.show(access, array),
  );
  const heading = html("h3", {});
  const note = html(
    "p",
    { class: "ww-note" },
    "A turn is each time that the warp makes this access on this line. The pictures are of the source as written: " +
      "the optimiser may merge, move or drop accesses, so they need not add up to the line's cost. " +
      "An access that faults has no cost, and is left out.",
  );
  const recorded = html("div", {}, picker.element, picture.element, note);
  const none = html("p", { class: "ww-caption" }, "No access to global or shared memory was recorded on this line.");

  /** @param {CostedLine} line */
  function pick(line) {
    for (const [other, button] of buttons) button.setAttribute("aria-pressed", String(other === line));
    source.light(here.includes(line) ? [line.place.line] : []);
    heading.textContent = nameOf(line);
    const worst = mostWasteful(line.requests);
    recorded.hidden = !worst;
    none.hidden = Boolean(worst);
    if (worst) picker.show(line.requests, worst);
  }
  for (const [line, button] of buttons) button.addEventListener("click", () => pick(line));
  const worst = mostWasteful(lines.flatMap(({ requests }) => requests));
  const first = lines.find(({ requests }) => worst && requests.includes(worst)) ?? lines[0];
  if (first) pick(first);
  return html("div", { class: "ww-costs" }, explanation(launch), source.element, ...elsewhere, heading, none, recorded);
}
