// The six steps of a program that numbers them in comments, with a few values of each array.

/** @import { Trace, Value } from "viewer/trace.js" */
/** @import { SixSteps } from "./six-steps.js" */

import { valueText, volumeOf } from "viewer/model.js";
import { sumOf } from "./vector_sum.js";

/**
 * @param {{traces: Trace[]}} data
 * @returns {SixSteps}
 */
export default function ({ traces }) {
  const { trace, run, launch, a, b, c } = sumOf(traces[0]);
  const source = trace.sources[trace.file] ?? [];
  const steps = source.flatMap((text, n) => {
    const name = /^\s*\/\/ \d\. (.*)\.$/.exec(text)?.[1];
    const end = source.findIndex((line, later) => later > n && line.trim() === "");
    return name ? [{ name, from: n + 1, to: end }] : [];
  });
  if (steps.length !== 6) throw new Error(`${trace.file} needs six comments such as "// 1. Allocate."`);

  const count = c.bytes / c.elementSize;
  const indices = [0, 1, 2, count - 1];
  /** @type {(buffer: number | undefined, values: Value[]) => SixSteps["arrays"][0]} */
  const array = (buffer, values) => ({
    name: run.buffers.find(({ id }) => id === buffer)?.name.replace(/^d_/, "") ?? "",
    values: indices.map((i) => valueText(values[i])),
  });
  // The trace has the device's values. The host's are the same, since the copies are of whole arrays.
  const arrays = [array(a.buffer, a.before), array(b.buffer, b.before), array(c.buffer, c.after)];
  return { source, steps, indices, arrays, bytes: c.bytes, threads: volumeOf(launch.grid) * volumeOf(launch.block) };
}
