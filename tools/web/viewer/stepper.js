// Steps through one block of a launch, a source line at a time.

/** @import { Step, TracedBlock } from "viewer/trace.js" */
/** @import { LocatedRace, Mistake, Moment } from "viewer/step_mistakes.js" */
/** @import { Subject } from "viewer/step_words.js" */

import { player } from "viewer/controls.js";
import { html } from "viewer/dom.js";
import { laneLegend } from "viewer/lanes.js";
import { counted, isBarrier, positionText, reachesEnd, volumeOf } from "viewer/model.js";
import { racedElement, racePanels } from "viewer/race_panel.js";
import { threadsOf } from "viewer/replay.js";
import { sharedView } from "viewer/shared_view.js";
import { kernelLines, sourceView } from "viewer/source_view.js";
import { locateRace, mistakesOf } from "viewer/step_mistakes.js";
import { sentencesOf } from "viewer/step_words.js";
import { revealCurrent, warpRows } from "viewer/warp_rows.js";

/**
 * Each gives the step to go to, or -1.
 * @type {Record<string, (steps: Step[], at: number) => number>}
 */
const JUMPS = {
  "Next warp": (steps, at) => {
    const now = steps[at];
    const warp = now && !isBarrier(now) ? now.warp : -1;
    return steps.findIndex((step, n) => n > at && !isBarrier(step) && step.warp !== warp);
  },
  "Previous barrier": (steps, at) => steps.findLastIndex((step, n) => n < at && isWait(step)),
  "Next barrier": (steps, at) => steps.findIndex((step, n) => n > at && isWait(step)),
};

/** @param {Step} step */
function isWait(step) {
  return isBarrier(step) && step.parties.length > 0;
}

/**
 * The kernel's source, which follows a step into another file.
 * @param {Subject} subject
 */
function followingSource({ trace, run, launch }) {
  const home = kernelLines(trace, run, launch);
  let file = home.file;
  let view = sourceView(trace.sources[file] ?? [], home);
  const element = html("div", {}, view.element);

  /** @type {(step: Step, isWrong: boolean) => void} */
  const show = (step, isWrong) => {
    const ids = isBarrier(step) ? step.parties.map(({ place }) => place) : [step.place];
    const places = ids.flatMap((id) => run.places[id] ?? []);
    const wanted = places.find((place) => place.file in trace.sources)?.file ?? home.file;
    if (wanted !== file) {
      file = wanted;
      view = sourceView(trace.sources[file] ?? [], file === home.file ? home : {});
      element.replaceChildren(view.element);
    }
    const lines = places.filter((place) => place.file === file).map(({ line }) => line);
    view.light(lines, isWrong ? "wrong" : "lit");
  };
  return { element, show };
}

/**
 * What the reader should know of how this block was recorded.
 * @param {Subject} subject
 * @param {TracedBlock} block
 */
function caveats({ launch }, { steps, cutWarps }) {
  const [recorded, all] = [launch.blocks.length, volumeOf(launch.grid)];
  return [
    "This order is one of many legal ones: the simulator runs each warp in turn up to a barrier, and a GPU may mix them.",
    recorded < all && `Recorded: ${recorded} of ${counted(all, "block")}.`,
    cutWarps.length > 0 &&
      `${counted(cutWarps.length, "warp")} ran too long to record in full. Later steps are missing, and so is what they did to shared memory between barriers.`,
    !reachesEnd(steps) && cutWarps.length === 0 && "The launch stopped before this block had finished.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What is said and marked at a moment.
 * @param {Subject} subject
 * @param {Moment} moment
 * @param {Step} step
 * @param {LocatedRace[]} races
 * @param {Mistake[]} mistakes
 */
function accountOf(subject, { block, at }, step, races, mistakes) {
  /** @param {Moment | undefined} other */
  const isNow = (other) => other?.block === block && other.at === at;
  const isDivergent = mistakes.some((mistake) => mistake.kind === "barrier" && isNow(mistake));
  const sentences = sentencesOf(subject, step, isDivergent);
  const raced = races.filter(({ earlier, later }) => isNow(earlier) || isNow(later));
  const culprits = raced.flatMap(({ earlier, later }) =>
    [earlier, later].flatMap((s) => (s && isNow(s) ? s.thread : [])),
  );
  if (raced.length > 0) {
    const elements = new Set(raced.map(({ race }) => racedElement(subject, race)));
    sentences.push({ text: `This step is in the race on ${[...elements].join(" and ")}.`, isWrong: true });
  }
  if (!isBarrier(step)) {
    if (mistakes.some((mistake) => mistake.kind === "hang" && isNow(mistake))) {
      sentences.push({ text: "The kernel was still in this loop when the run was stopped.", isWrong: true });
      culprits.push(...threadsOf(step, step.lanes));
    }
    const faults = (step.accesses ?? []).filter(({ fault }) => fault);
    culprits.push(
      ...threadsOf(
        step,
        faults.reduce((lanes, fault) => lanes | fault.lanes, (step.undefinedLanes ?? 0) | (step.wrongMaskLanes ?? 0)),
      ),
    );
  }
  return { sentences, culprits, raced: raced.map(({ race }) => race) };
}

/** @param {Subject} subject */
export function stepper(subject) {
  const { launch } = subject;
  const blocks = launch.blocks.filter(({ steps }) => steps.length > 0);
  if (!blocks[0]) return html("p", { class: "ww-caption" }, "No step of this launch was recorded.");

  const races = launch.races.map((race) => locateRace(launch, race));
  const mistakes = mistakesOf(subject, races);
  /** @type {Moment} */
  let now = mistakes[0] ?? { block: blocks[0], at: 0 };

  const source = followingSource(subject);
  const shared = sharedView(subject);
  const raceView = racePanels(subject, races, goTo);
  const caption = html("div", { class: "ww-caption", "aria-live": "polite" });
  const warps = html("div", { class: "ww-warps", tabindex: 0, role: "group", "aria-label": "Warps" });
  const note = html("p", { class: "ww-note" });
  const blockMenu = html(
    "select",
    {},
    ...blocks.map(({ index }) => html("option", {}, positionText(index, launch.grid))),
  );
  blockMenu.addEventListener("change", () => goTo({ block: blocks[blockMenu.selectedIndex] ?? now.block, at: 0 }));

  const jumps = Object.entries(JUMPS)
    .filter(([label]) => !label.endsWith("barrier") || blocks.some(({ steps }) => steps.some(isWait)))
    .map(([label, find]) => {
      const button = html("button", { type: "button" }, label);
      const target = () => find(now.block.steps, now.at);
      button.addEventListener("click", () => target() >= 0 && goTo({ block: now.block, at: target() }));
      return { button, target };
    });
  const toMistake = html("button", { type: "button" }, "Go to the mistake");
  toMistake.addEventListener("click", () => goTo(mistakes[0] ?? now));

  /** @param {TracedBlock} block */
  const playerOf = (block) => player({ count: block.steps.length, label: "Step", onStep: (at) => show({ block, at }) });
  let steps = playerOf(now.block);

  /** @param {Moment} moment */
  function goTo({ block, at }) {
    if (block !== now.block) {
      const old = steps.element;
      steps = playerOf(block);
      old.replaceWith(steps.element);
    }
    steps.go(at);
  }

  /** @param {Moment} moment */
  function show(moment) {
    now = moment;
    const step = now.block.steps[now.at];
    if (!step) return;
    const { sentences, culprits, raced } = accountOf(subject, now, step, races, mistakes);
    caption.replaceChildren(...sentences.map(({ text, isWrong }) => html(isWrong ? "strong" : "span", {}, `${text} `)));
    source.show(
      step,
      sentences.some(({ isWrong }) => isWrong),
    );
    warps.replaceChildren(...warpRows(subject, now, culprits));
    revealCurrent(warps);
    shared?.show(now, raced);
    for (const panel of raceView.panels) panel.mark(now);
    for (const { button, target } of jumps) button.setAttribute("aria-disabled", String(target() < 0));
    blockMenu.selectedIndex = blocks.indexOf(now.block);
    note.textContent = caveats(subject, now.block);
  }

  const legend = laneLegend(["active", "idle", "waiting", "finished"]);
  if (mistakes.length > 0) legend.append(...laneLegend(["wrong"]).children);
  if (blocks.some(({ cutWarps }) => cutWarps.length > 0)) legend.append(...laneLegend(["unrecorded"]).children);
  const element = html(
    "div",
    { class: "ww-stepper" },
    raceView.element,
    html(
      "div",
      { class: "ww-controls ww-jumps" },
      html("label", {}, "Block ", blockMenu),
      ...jumps.map(({ button }) => button),
      mistakes.length > 0 && toMistake,
    ),
    steps.element,
    caption,
    html("div", { class: "ww-stepper-columns" }, source.element, html("div", {}, warps, legend)),
    note,
    shared?.element,
  );
  new ResizeObserver(() => revealCurrent(warps)).observe(warps);
  goTo(now);
  return element;
}
