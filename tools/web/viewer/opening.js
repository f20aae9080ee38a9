// Chooses the run, the launch and the tab that best show a finding.

/** @import { Finding, Launch, Run, Trace } from "viewer/trace.js" */
import { isBarrier, namesPlace } from "viewer/model.js";

/** The kinds of finding that each tab shows best. Any other is best seen among the threads. */
const KINDS_OF_TAB = {
  Steps: ["race", "barrier-divergence", "warp-mask", "hang", "limit"],
  "Memory cost": ["over-budget"],
  "Host calls": [
    "leak",
    "bad-copy",
    "bad-free",
    "use-after-free",
    "missing-sync",
    "failed-launch",
    "device-pointer-on-host",
    "crash",
  ],
};

/**
 * The places at which the launch's recorded blocks went wrong.
 * @param {Launch} launch
 */
function placesOfMistakes({ races, blocks }) {
  const ofSteps = blocks.flatMap(({ steps }) =>
    steps.flatMap((step) => {
      if (isBarrier(step)) return step.parties.length > 1 ? step.parties.map(({ place }) => place) : [];
      return step.undefinedLanes || step.wrongMaskLanes || step.accesses?.some(({ fault }) => fault)
        ? [step.place]
        : [];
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
  /** From the most telling. @type {((launch: Launch) => unknown)[]} */
  const signs = [
    (launch) => placesOfMistakes(launch).some((place) => namesPlace(finding, places[place])),
    (launch) => launch.lineCosts.some(({ place }) => namesPlace(finding, place)),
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
  const best = Object.entries(KINDS_OF_TAB).find(([, kinds]) => kinds.includes(finding?.kind ?? ""))?.[0] ?? "Threads";
  return { run: index, launch: run ? launchFor(run, finding) : 0, tab: run?.launches.length ? best : "Host calls" };
}
