// Memory has no rows. This guesses how long the rows of an array are meant to be.

/** @import { Touch, Touches } from "viewer/touches.js" */
import { coordinatesOf } from "viewer/model.js";
import { lengthOf } from "viewer/touches.js";

/** @param {number[]} numbers */
function commonest(numbers) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/**
 * How far apart the elements are of neighbours in x, of neighbours in y, and of one thread's first two accesses.
 * @param {Touches} touches
 * @param {number} array
 */
function stridesIn({ launch, byArray }, array) {
  /** @type {Map<string, {x: number, y: number, elements: number[]}>} */
  const threads = new Map();
  for (const { block, thread, first } of byArray[array] ?? []) {
    const [[bx, by, bz], [tx, ty, tz]] = [coordinatesOf(block, launch.grid), coordinatesOf(thread, launch.block)];
    if (bz > 0 || tz > 0) continue;
    const [x, y] = [bx * launch.block[0] + tx, by * launch.block[1] + ty];
    const entry = threads.get(`${x} ${y}`) ?? { x, y, elements: [] };
    threads.set(`${x} ${y}`, entry);
    entry.elements.push(first);
  }
  /** @param {(thread: {x: number, y: number, elements: number[]}) => number | undefined} next */
  const strideTo = (next) => {
    const gaps = [...threads.values()].map((it) => Math.abs((next(it) ?? Number.NaN) - (it.elements[0] ?? 0)));
    return commonest(gaps.filter(Number.isFinite));
  };
  return {
    across: strideTo(({ x, y }) => threads.get(`${x + 1} ${y}`)?.elements[0]),
    down: strideTo(({ x, y }) => threads.get(`${x} ${y + 1}`)?.elements[0]),
    own: strideTo(({ elements }) => elements[1]),
  };
}

/**
 * 0 for an array that is best seen as one long line.
 * @param {Touches} touches
 * @param {number} index in Launch.arrays
 */
export function rowWidthOf(touches, index) {
  const { arrays, block, grid, numbers } = touches.launch;
  const array = arrays[index];
  if (!array) return 0;
  if (array.dimensions.length > 1) return array.dimensions.at(-1) ?? 0;
  if (block[1] * grid[1] === 1) return 0;
  const length = lengthOf(array);
  const { across, down, own } = stridesIn(touches, index);
  const named = Object.entries(numbers).filter(([name, n]) => /width|col|^[wn]$/i.test(name) && length % n === 0);
  const guesses = [Math.max(across, down), own, ...named.map(([, n]) => n)];
  return guesses.find((width) => width > 1 && width <= length) ?? 0;
}
