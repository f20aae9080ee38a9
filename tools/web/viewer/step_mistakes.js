// Finds the steps at which a launch went wrong.

/** @import { BarrierStep, Launch, Race, RaceSide, Run, Trace, TracedBlock } from "viewer/trace.js" */

import { isBarrier, namesPlace, reachesEnd, touchesOf, volumeOf, WARP_SIZE } from "viewer/model.js";
import { phaseOf } from "viewer/replay.js";

/** @typedef {{block: TracedBlock, at: number}} Moment */
/** @typedef {Moment & {thread: number}} Sighting */
/** A side has no sighting if its step was not recorded. */
/** @typedef {{race: Race, earlier?: Sighting, later?: Sighting}} LocatedRace */
/** @typedef {Moment & {kind: "fault" | "barrier" | "mask" | "race" | "unwritten" | "hang"}} Mistake */

/**
 * Every recorded step that could be this side of the race.
 * @param {Launch} launch
 * @param {Race} race
 * @param {RaceSide} side
 * @returns {Sighting[]}
 */
function sightingsOf(launch, race, side) {
  const isShared = launch.arrays[race.array]?.space === "shared";
  const wanted = side.block ?? (isShared ? (race.later.block ?? race.earlier.block) : undefined);
  const kind = side.isAtomic ? "atomic" : side.writes ? "store" : "load";
  return launch.blocks
    .filter((block) => (wanted ?? block.index) === block.index)
    .flatMap((block) =>
      block.steps.flatMap((step, at) => {
        if (isBarrier(step) || step.place !== side.place) return [];
        return (step.accesses ?? [])
          .filter((access) => access.array === race.array && access.kind === kind && !access.fault)
          .flatMap((access) =>
            touchesOf(access).filter((t) => t.offset <= race.offset && race.offset < t.offset + access.size),
          )
          .map(({ lane }) => ({ block, at, thread: step.warp * WARP_SIZE + lane }))
          .filter(({ thread }) => (side.thread ?? thread) === thread);
      }),
    );
}

/**
 * In a loop, each side's line runs many times: the pair that races is the first with no barrier between.
 * @param {Launch} launch
 * @param {Race} race
 * @returns {LocatedRace}
 */
export function locateRace(launch, race) {
  const earliers = sightingsOf(launch, race, race.earlier);
  const laters = sightingsOf(launch, race, race.later);
  for (const later of laters) {
    const [first] = phaseOf(later.block, later.at);
    const neighbours = earliers.filter(
      ({ block, at, thread }) => block === later.block && first <= at && at <= later.at && thread !== later.thread,
    );
    const earlier = neighbours.at(-1) ?? earliers.findLast(({ block }) => block !== later.block);
    if (earlier) return { race, earlier, later };
  }
  // Within one block, a sighting without its partner may be a turn of the loop that did not race.
  const isAcrossBlocks = race.earlier.block !== race.later.block;
  const earlier = isAcrossBlocks && laters.length === 0 ? earliers.at(-1) : undefined;
  return { race, earlier, later: isAcrossBlocks ? laters[0] : laters.at(-1) };
}

/**
 * Threads that have simply returned may miss a barrier, so only the simulator's finding tells whether too few is wrong.
 * @param {{trace: Trace, run: Run, launch: Launch}} subject
 * @param {BarrierStep} step
 */
function isDivergent({ trace, run, launch }, { parties }) {
  const [party] = parties;
  if (!party) return false;
  if (parties.length === 1 && party.threads >= volumeOf(launch.block)) return false;
  const places = parties.map(({ place }) => run.places[place]);
  return trace.findings.some(
    (finding) =>
      finding.kind === "barrier-divergence" &&
      (parties.length > 1 || places.some((place) => namesPlace(finding, place))),
  );
}

/**
 * The last recorded turn of the loop in which the run was stopped, in each block that had not finished.
 * @param {{trace: Trace, run: Run, launch: Launch}} subject
 * @returns {Mistake[]}
 */
function hangsOf({ trace, run, launch }) {
  const hang = trace.findings.find(
    ({ kind, title, trial }) => (kind === "hang" || title === "out of time") && (trial ?? "main") === run.title,
  );
  if (!hang || launch !== run.launches.at(-1)) return [];
  return launch.blocks
    .filter(({ steps }) => !reachesEnd(steps))
    .flatMap((block) => {
      const at = block.steps.findLastIndex((step) => !isBarrier(step) && namesPlace(hang, run.places[step.place]));
      return at < 0 ? [] : [{ block, at, kind: /** @type {const} */ ("hang") }];
    });
}

/**
 * Causes first: a fault, a skipped barrier or a race often leads to the use of an unwritten value.
 * @param {{trace: Trace, run: Run, launch: Launch}} subject
 * @param {LocatedRace[]} races
 * @returns {Mistake[]}
 */
export function mistakesOf(subject, races) {
  /** @type {Mistake[]} */
  const found = races.flatMap(({ earlier, later }) =>
    [later, earlier].flatMap((side) =>
      side ? [{ block: side.block, at: side.at, kind: /** @type {const} */ ("race") }] : [],
    ),
  );
  for (const block of subject.launch.blocks) {
    for (const [at, step] of block.steps.entries()) {
      if (isBarrier(step)) {
        if (isDivergent(subject, step)) found.push({ block, at, kind: "barrier" });
      } else if (step.accesses?.some(({ fault }) => fault)) found.push({ block, at, kind: "fault" });
      else if (step.wrongMaskLanes) found.push({ block, at, kind: "mask" });
      else if (step.undefinedLanes) found.push({ block, at, kind: "unwritten" });
    }
  }
  const order = ["fault", "barrier", "mask", "race", "unwritten", "hang"];
  return [...found, ...hangsOf(subject)].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}
