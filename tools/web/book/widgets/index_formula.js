// Works out a lesson's index lines, such as "i = y * width + x" and "x < width && y < height", for one thread.

/** @import { Dim3 } from "viewer/trace.js" */
import { coordinatesOf } from "viewer/model.js";

/** @typedef {Record<string, number>} Values */

/**
 * {"blockDim.x": 4, ...}
 * @param {string} name
 * @param {Dim3} triple
 * @returns {Values}
 */
export function builtIn(name, [x, y, z]) {
  return { [`${name}.x`]: x, [`${name}.y`]: y, [`${name}.z`]: z };
}

/**
 * @param {string} sum of products
 * @param {Values} values
 */
function evaluate(sum, values) {
  /** @param {string} term */
  const product = (term) => term.split("*").reduce((all, name) => all * (values[name.trim()] ?? Number.NaN), 1);
  return sum.split("+").reduce((all, term) => all + product(term), 0);
}

/**
 * Each line with its numbers filled in, up to a guard that fails. `index` is i, if the thread passes every guard.
 * @param {string[]} lines
 * @param {{grid: Dim3, block: Dim3, values: Values}} launch
 * @param {number} block
 * @param {number} thread
 */
export function workOut(lines, launch, block, thread) {
  const values = {
    ...launch.values,
    ...builtIn("blockIdx", coordinatesOf(block, launch.grid)),
    ...builtIn("threadIdx", coordinatesOf(thread, launch.block)),
  };
  /** @param {string} code */
  const filledIn = (code) => code.replace(/[a-z][\w.]*/gi, (name) => String(values[name]));
  /** @param {string} comparison */
  const holds = (comparison) => {
    const [left = "", right = ""] = comparison.split("<");
    return evaluate(left, values) < evaluate(right, values);
  };
  /** @type {{code: string, working: string, result: string}[]} */
  const rows = [];
  for (const code of lines) {
    const [, name, operator, sum = ""] = code.match(/^(\w+) (\+?=) (.+)$/) ?? [];
    if (name === undefined) {
      const passes = code.split("&&").every(holds);
      rows.push({ code, working: `${filledIn(code)} is `, result: String(passes) });
      if (!passes) return { rows, index: undefined };
    } else if (operator === "+=") {
      rows.push({ code, working: "a stride of ", result: String(evaluate(sum, values)) });
    } else {
      const working = /[+*]/.test(sum) ? `${filledIn(sum)} = ` : "";
      values[name] = evaluate(sum, values);
      rows.push({ code, working, result: String(values[name]) });
    }
  }
  return { rows, index: values.i };
}
