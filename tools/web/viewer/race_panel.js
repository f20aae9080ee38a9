// The two sides of a race, and why nothing orders them.

/** @import { Race, RaceSide } from "viewer/trace.js" */
/** @import { LocatedRace, Moment, Sighting } from "viewer/step_mistakes.js" */
/** @import { Subject } from "viewer/step_words.js" */

import { choice } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { elementName, threadName, WARP_SIZE } from "viewer/model.js";
import { capitalised, lineText } from "viewer/step_words.js";

/**
 * @param {Subject} subject
 * @param {Race} race
 */
export function racedElement({ launch }, race) {
  const array = launch.arrays[race.array];
  return array ? elementName(array, race.offset) : "the same memory";
}

/** @param {LocatedRace} located */
function whyUnordered({ race, earlier, later }) {
  const [a, b] = [race.earlier, race.later];
  const [blockA, blockB] = [a.block ?? earlier?.block.index, b.block ?? later?.block.index];
  const [threadA, threadB] = [a.thread ?? earlier?.thread, b.thread ?? later?.thread];
  if (threadA === undefined || threadB === undefined) return "No barrier holds one back until the other is done.";
  if (blockA !== blockB)
    return "They are in different blocks. Blocks run in any order, and a barrier holds back one block only.";
  const [warpA, warpB] = [Math.floor(threadA / WARP_SIZE), Math.floor(threadB / WARP_SIZE)];
  if (warpA !== warpB) return `No barrier lies between them, and warps ${warpA} and ${warpB} run at their own pace.`;
  return "No barrier lies between them, and even the lanes of a warp are not promised to move in step.";
}

/**
 * @param {Subject} subject
 * @param {Race} race
 * @param {RaceSide} side
 * @param {Sighting | undefined} sighting
 * @param {(moment: Moment) => void} goTo
 */
function sideCard(subject, race, side, sighting, goTo) {
  const { trace, run, launch } = subject;
  const example = sighting ? `, such as ${threadName(launch, sighting.block.index, sighting.thread)},` : "";
  const who =
    side.thread === undefined ? `one of several threads${example}` : threadName(launch, side.block ?? 0, side.thread);
  const verb = side.isAtomic ? "atomically updates" : side.writes ? "writes" : "reads";
  const place = run.places[side.place];
  const code = place && trace.sources[place.file]?.[place.line - 1]?.trim();
  const button = html(
    "button",
    { type: "button" },
    `Go to this ${side.isAtomic ? "atomic" : side.writes ? "write" : "read"}`,
  );
  if (sighting) button.addEventListener("click", () => goTo(sighting));
  const isBlockMissing = side.block !== undefined && !launch.blocks.some(({ index }) => index === side.block);
  const element = html(
    "div",
    { class: "ww-race-side" },
    html(
      "div",
      {},
      `${capitalised(who)} `,
      html("b", {}, verb),
      ` ${racedElement(subject, race)} on ${lineText(subject, side.place)}.`,
    ),
    code && html("code", {}, code),
    sighting
      ? html("div", { class: "ww-controls" }, button)
      : html("div", { class: "ww-note" }, `${isBlockMissing ? "Its block" : "That step"} was not recorded.`),
  );
  return { element, button, sighting };
}

/**
 * @param {Subject} subject
 * @param {LocatedRace} located
 * @param {(moment: Moment) => void} goTo
 */
function racePanel(subject, located, goTo) {
  const { race } = located;
  const sides = [
    sideCard(subject, race, race.earlier, located.earlier, goTo),
    sideCard(subject, race, race.later, located.later, goTo),
  ];
  const space = subject.launch.arrays[race.array]?.space ?? "global";
  const atomics = race.earlier.isAtomic !== race.later.isAtomic ? " An atomic is safe only against other atomics." : "";
  const element = html(
    "div",
    { class: "ww-race-panel" },
    html("h3", {}, `${race.isWarning ? "Warning: a" : "A"} race on ${racedElement(subject, race)}, in ${space} memory`),
    html("div", { class: "ww-race-sides" }, ...sides.map((side) => side.element)),
    html("p", {}, `Nothing decides which comes first. ${whyUnordered(located)}${atomics}`),
  );

  /** @param {Moment} moment */
  function mark({ block, at }) {
    for (const { button, sighting } of sides) {
      button.setAttribute("aria-pressed", String(sighting?.block === block && sighting.at === at));
    }
  }
  return { element, mark };
}

/**
 * @param {Subject} subject
 * @param {LocatedRace[]} races
 * @param {(moment: Moment) => void} goTo
 */
export function racePanels(subject, races, goTo) {
  const panels = races.map((race) => racePanel(subject, race, goTo));
  /** @param {number} chosen */
  const reveal = (chosen) => {
    for (const [n, panel] of panels.entries()) panel.element.hidden = n !== chosen;
  };
  reveal(0);
  const picker = choice({
    label: "Race",
    options: races.map((_, n) => n + 1),
    value: 1,
    onChange: (number) => {
      reveal(number - 1);
      const side = races[number - 1]?.later ?? races[number - 1]?.earlier;
      if (side) goTo(side);
    },
  });
  const element = html("div", {}, races.length > 1 && picker.element, ...panels.map((panel) => panel.element));
  return { element, panels };
}
