// Boils a demo's launches down to which elements each thread took. The demo launches every setting of the first
// variant, then of the second, and so on. A formula that is not the lesson's, or not what the threads did, is refused.

/** @import { Launch, Trace } from "viewer/trace.js" */
/** @import { Options, Setting } from "./index_explorer.js" */
import { launchText, volumeOf } from "viewer/model.js";
import { lengthOf, Touches } from "viewer/touches.js";
import { builtIn, workOut } from "./index_formula.js";

/** @param {Launch} launch */
function emptyHands({ grid, block }) {
  return Array.from({ length: volumeOf(grid) * volumeOf(block) }, () => /** @type {number[]} */ ([]));
}

/**
 * The elements that each thread wrote in the kernel's last array.
 * @param {Launch} launch
 */
function takenByWriting(launch) {
  const [touches, taken, output] = [new Touches(launch), emptyHands(launch), launch.arrays.at(-1)];
  if (!output || !touches.isComplete()) throw new Error(`${launchText(launch)} is too big to be recorded whole.`);
  for (const { block, thread, first, kind } of touches.byArray.at(-1) ?? []) {
    const own = taken[block * volumeOf(launch.block) + thread];
    if (kind === "store" && !own?.includes(first)) own?.push(first);
  }
  return { taken, length: lengthOf(output), name: output.name };
}

/**
 * For a kernel with no array, whose threads each print "block 1, thread 2: index 6".
 * @param {Launch} launch
 * @param {string[]} printed the lines still to be read; this launch's are removed
 */
function takenByPrinting(launch, printed) {
  const taken = emptyHands(launch);
  for (const line of printed.splice(0, taken.length)) {
    const [block = 0, thread = 0, index = 0] = line.match(/\d+/g)?.map(Number) ?? [];
    taken[block * volumeOf(launch.block) + thread]?.push(index);
  }
  return { taken, length: taken.length, name: "" };
}

/**
 * @param {Setting} setting
 * @param {string[]} lines
 */
function checkFormula(setting, lines) {
  const size = volumeOf(setting.block);
  for (const [n, [first]] of setting.taken.entries()) {
    const { index } = workOut(lines, setting, Math.floor(n / size), n % size);
    if (index !== first) throw new Error(`In ${setting.launch}, a thread took ${first}, but "lines" give ${index}.`);
  }
}

/** @param {{traces: Trace[], options: Options}} _ */
export default function ({ traces: [trace], options }) {
  const run = trace?.runs[0];
  if (!run || run.omitted.launches > 0) throw new Error("The demo's launches must all fit in its trace.");
  const { variants, sliders } = options;
  const source = Object.values(trace.sources).flat().join("\n");
  const foreign = variants.flatMap(({ lines }) => lines).find((line) => !source.includes(line));
  if (foreign) throw new Error(`The kernel has no "${foreign}".`);

  const printed = run.stdout.split("\n");
  const settings = run.launches.map((launch, n) => {
    const { grid, block, numbers, arrays } = launch;
    const work = arrays.length > 0 ? takenByWriting(launch) : takenByPrinting(launch, printed);
    /** @type {Setting} */
    const setting = {
      variant: Math.floor((n * variants.length) / run.launches.length),
      launch: launchText({ ...launch, kernel: "" }),
      grid,
      block,
      // A kernel with no guard never uses n, so its trace has none.
      values: { n: work.length, ...numbers, ...builtIn("gridDim", grid), ...builtIn("blockDim", block) },
      ...work,
    };
    checkFormula(setting, variants[setting.variant]?.lines ?? []);
    return setting;
  });

  const stops = sliders.map(({ name }) => new Set(settings.map(({ values }) => values[name])));
  const keys = new Set(settings.map(({ variant, values }) => [variant, ...sliders.map((s) => values[s.name])].join()));
  if (keys.size !== stops.reduce((count, { size }) => count * size, variants.length)) {
    throw new Error("The demo must launch each variant with every setting of the sliders.");
  }
  return { options, settings };
}
