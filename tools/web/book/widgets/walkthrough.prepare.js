// Reduces a lesson's page and its program's trace to the steps of the walkthrough.

/** @import { Launch, Run, Trace, TracedBlock } from "viewer/trace.js" */
/** @import { Walkthrough } from "./walkthrough.js" */

import { functionsOf, tokensOf } from "viewer/cuda_text.js";
import { counted, isBarrier, lanesOf, launchText, positionText, volumeOf } from "viewer/model.js";
import { hasFailed } from "viewer/timeline_model.js";
import { captionsOf, fitsOf, quotationsOf } from "./quotations.js";

/**
 * How many threads of these blocks ran each line.
 * @param {TracedBlock[]} blocks
 * @param {(number | undefined)[]} lineOfPlace
 */
function threadsByLine(blocks, lineOfPlace) {
  /** @type {Map<number, number>} */
  const threads = new Map();
  for (const { steps } of blocks) {
    /** @type {Map<number, number[]>} For each line, the lanes of each warp. */
    const masks = new Map();
    for (const step of steps) {
      const line = isBarrier(step) ? undefined : lineOfPlace[step.place];
      if (isBarrier(step) || line === undefined) continue;
      const warps = masks.get(line) ?? [];
      warps[step.warp] |= step.lanes;
      masks.set(line, warps);
    }
    for (const [line, warps] of masks) threads.set(line, (threads.get(line) ?? 0) + warps.flatMap(lanesOf).length);
  }
  return threads;
}

/**
 * "line 4", or "lines 4–6 and 9"
 * @param {number[]} lines in order
 */
function linesText(lines) {
  const starts = lines.filter((line) => !lines.includes(line - 1));
  const ends = lines.filter((line) => !lines.includes(line + 1));
  const runs = starts.map((start, n) => (ends[n] === start ? `${start}` : `${start}–${ends[n]}`));
  return `${lines.length > 1 ? "lines" : "line"} ${new Intl.ListFormat("en-GB").format(runs)}`;
}

/**
 * Counts only threads whose every step was recorded: those of the whole launch, or else those of one block.
 * @param {Launch} launch
 * @param {number[]} lines
 * @param {(number | undefined)[]} lineOfPlace
 */
function deviceFact(launch, lines, lineOfPlace) {
  const complete = launch.blocks.filter(({ cutWarps }) => cutWarps.length === 0);
  const isWhole = complete.length === volumeOf(launch.grid);
  const threads = threadsByLine(isWhole ? complete : complete.slice(0, 1), lineOfPlace);
  const counts = new Set(lines.flatMap((line) => threads.get(line) ?? []));
  const parts = [...counts].map(
    (count) => `${counted(count, "thread")} ran ${linesText(lines.filter((line) => threads.get(line) === count))}`,
  );
  if (parts.length === 0) return "";
  const block = isWhole ? "" : `block ${positionText(complete[0]?.index ?? 0, launch.grid)} of `;
  return `In ${block}\`${launchText(launch)}\`, ${parts.join("; ")}.`;
}

/**
 * @param {Run} run
 * @param {number[]} lines
 * @param {(number | undefined)[]} lineOfPlace
 */
function hostFact(run, lines, lineOfPlace) {
  const calls = run.calls.filter(({ place }) => lines.includes(lineOfPlace[place] ?? 0));
  /** @param {string} kind */
  const done = (kind) => calls.filter((call) => call.kind === kind && !call.error);
  /** @param {string} kind */
  const bytes = (kind) => done(kind).reduce((sum, call) => sum + (call.bytes ?? 0), 0);
  const launches = done("launch");
  const only = launches.length === 1 && run.launches.find(({ id }) => id === launches[0]?.launch);
  const failures = calls.filter((call) => hasFailed(call) && !/LastError/.test(call.name)).length;
  const freed = done("free").filter(({ to }) => to !== undefined).length;
  const deeds = [
    bytes("allocate") > 0 && `allocated ${counted(bytes("allocate"), "byte")}`,
    bytes("fill") > 0 && `filled ${counted(bytes("fill"), "byte")}`,
    bytes("copy") > 0 && `copied ${counted(bytes("copy"), "byte")}`,
    only && `launched ${counted(volumeOf(only.grid) * volumeOf(only.block), "thread")}`,
    launches.length > 1 && `made ${launches.length} launches`,
    freed > 0 && `freed ${counted(freed, "buffer")}`,
    failures > 0 && `had ${counted(failures, "call")} fail`,
  ].filter((deed) => typeof deed === "string");
  if (deeds.length === 0) return "";
  const scope =
    run.omitted.calls > 0 ? `In the run's first ${counted(run.calls.length, "call")}` : "Over the whole run";
  return `${scope}, the host ${new Intl.ListFormat("en-GB").format(deeds)} here.`;
}

/**
 * @param {{traces: Trace[], markdown: string}} lesson
 * @returns {Walkthrough}
 */
export default function ({ traces: [trace], markdown }) {
  const [source, run] = [trace?.sources[trace.file], trace?.runs[0]];
  if (!trace || !source || !run) throw new Error("The walkthrough needs a trace of the lesson's program.");
  const lineOfPlace = run.places.map((place) => (place?.file === trace.file ? place.line : undefined));
  const onDevice = threadsByLine(
    run.launches.flatMap(({ blocks }) => blocks),
    lineOfPlace,
  );
  const functions = functionsOf(source);
  const code = tokensOf(source).map((row) => row.filter(({ kind, text }) => kind !== "comment" && text.trim()));
  const sides = code.map((tokens, n) => {
    if (tokens.length === 0 || tokens[0]?.kind === "directive") return "";
    const side = functions.find(({ from, to }) => from <= n + 1 && n + 1 <= to)?.side ?? "";
    // The source alone misses a device lambda inside a host function.
    return side !== "both" && onDevice.has(n + 1) ? "GPU" : side;
  });
  /** @param {number} line */
  const isStatement = (line) =>
    code[line - 1]?.some(({ kind }) => kind !== "plain") &&
    !functions.some(({ from, to }) => from === line && to > from);
  /** @param {number[]} lines */
  const hasRun = (lines) =>
    lines.some((line) => onDevice.has(line) || run.calls.some(({ place }) => lineOfPlace[place] === line));

  const quotations = quotationsOf(markdown, trace.file);
  const captions = captionsOf(quotations);
  /** @type {Walkthrough["steps"]} */
  const steps = [];
  for (const [n, { quoted }] of quotations.entries()) {
    const fits = fitsOf(quoted, source);
    if (!fits[0]) throw new Error(`${trace.file} does not hold the quotation that starts "${quoted[0]}".`);
    // The same lines may stand twice, as in both branches of an #if.
    const reached = steps.at(-1)?.lines.at(-1) ?? 0;
    const ran = fits.some(hasRun) ? fits.filter(hasRun) : fits;
    const onward = ran.filter(([first = 0]) => first > reached);
    const lines = (quoted.some((line) => line.trim().endsWith("...")) ? ran[0] : (onward[0] ?? ran[0])) ?? [];
    const statements = lines.filter(isStatement);
    const facts = [
      run.launches.map((launch) => deviceFact(launch, statements, lineOfPlace)).find(Boolean),
      hostFact(
        run,
        lines.filter((line) => sides[line - 1] === "CPU"),
        lineOfPlace,
      ),
    ];
    steps.push({ lines, caption: captions[n] ?? "", fact: facts.filter(Boolean).join(" ") });
  }
  return { source, sides, steps };
}
