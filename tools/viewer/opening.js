// Chooses the run, the launch and the tab that best show a finding.

/** @import { Finding, Launch, Run, Trace } from "viewer/trace.js" */
import { isBarrier } from "viewer/model.js";

/** By a finding's kind. Any other is best seen among the threads. @type {[RegExp, string][]} */
const TAB_FOR_KIND = [
  [/race|barrier|mask|hang/, "Steps"],
  [/over-budget/, "Memory cost"],
  [/leak|copy|^(bad|double|invalid)-free|missing-sync|launch|api|on-host|crash/, "Host calls"],
];

/**
 * The places at which the launch's recorded blocks went wrong.
 * @param {Launch} launch
 */
function placesOfMistakes({ races, blocks }) {
  const ofSteps = blocks.flatMap(({ steps }) =>
    steps.flatMap((step) => {
      if (isBarrier(step)) return step.parties.length > 1 ? step.parties.map(({ place }) => place) : [];
      return step.undefinedLanes || step.accesses?.some(({ fault }) => fault) ? [step.place] : [];
    }),
  );
  return [...races.flatMap(({ earlier, later }) => [earlier.place, later.place]), ...ofSteps];
}

/** @param {Launch} launch */
export function hasMistake(launch) {
  return placesOfMistakes(launch).length > 0;
}

/**
 * @param {Run} run
 * @param {Finding | undefined} finding
 */
function launchFor({ launches, places }, finding) {
  /** @param {import("viewer/trace.js").Place | null | undefined} place */
  const isNamed = (place) => finding?.locations.some(({ file, line }) => file === place?.file && line === place.line);
  /** From the most telling. @type {((launch: Launch) => unknown)[]} */
  const signs = [
    (launch) => placesOfMistakes(launch).some((place) => isNamed(places[place])),
    (launch) => launch.lineCosts.some(({ place }) => isNamed(place)),
    hasMistake,
  ];
  return signs.map((sign) => launches.findIndex(sign)).find((index) => index >= 0) ?? 0;
}

/**
 * @param {Trace} trace
 * @param {Finding | undefined} finding
 */
export function firstSight({ runs }, finding) {
  const index = Math.max(0, finding ? runs.findIndex(({ title }) => title === (finding.trial ?? "main")) : 0);
  const run = runs[index];
  const best = TAB_FOR_KIND.find(([kinds]) => kinds.test(finding?.kind ?? ""))?.[1] ?? "Threads";
  return { run: index, launch: run ? launchFor(run, finding) : 0, tab: run?.launches.length ? best : "Host calls" };
}
