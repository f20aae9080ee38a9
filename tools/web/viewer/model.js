// Reads a trace: lanes, threads, places and elements, and their names in a student's terms.

/** @import { Access, BarrierStep, Dim3, Finding, LaneMask, Launch, Place, Range, Step, TracedArray, Value } from "viewer/trace.js" */

export const WARP_SIZE = 32;

/** @param {LaneMask} mask */
export function lanesOf(mask) {
  return Array.from({ length: WARP_SIZE }, (_, lane) => lane).filter((lane) => (mask >>> lane) & 1);
}

/**
 * Each lane of the access, with the byte offset that it touched.
 * @param {Access} access
 */
export function touchesOf({ lanes, offsets, values }) {
  return lanesOf(lanes).map((lane, n) => ({
    lane,
    offset: Array.isArray(offsets) ? (offsets[n] ?? 0) : offsets.first + n * offsets.step,
    value: values?.[n],
  }));
}

/**
 * @param {Step} step
 * @returns {step is BarrierStep}
 */
export function isBarrier(step) {
  return "parties" in step;
}

/** @param {Step[]} steps */
export function reachesEnd(steps) {
  const last = steps.at(-1);
  return last !== undefined && isBarrier(last) && last.parties.length === 0;
}

/**
 * @param {Finding | undefined} finding
 * @param {Place | null | undefined} place
 */
export function namesPlace(finding, place) {
  return finding?.locations.some(({ file, line }) => file === place?.file && line === place.line) ?? false;
}

/** @param {Dim3} size */
export function volumeOf([x, y, z]) {
  return x * y * z;
}

/**
 * @param {number} index
 * @param {Dim3} size
 * @returns {Dim3}
 */
export function coordinatesOf(index, [x, y]) {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

/**
 * "5" or "(1, 2)", with as many parts as the size has.
 * @param {number} index
 * @param {Dim3} size
 */
export function positionText(index, size) {
  const parts = coordinatesOf(index, size).slice(0, size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1);
  return parts.length === 1 ? String(index) : `(${parts.join(", ")})`;
}

/**
 * "thread 3 of block 1"
 * @param {Launch} launch
 * @param {number} block
 * @param {number} thread
 */
export function threadName(launch, block, thread) {
  const name = `thread ${positionText(thread, launch.block)}`;
  return volumeOf(launch.grid) === 1 ? name : `${name} of block ${positionText(block, launch.grid)}`;
}

/**
 * "add<<<4, 256>>>"
 * @param {Launch} launch
 */
export function launchText({ kernel, grid, block }) {
  /** @param {Dim3} size */
  const shape = ([x, y, z]) => (z > 1 ? `dim3(${x}, ${y}, ${z})` : y > 1 ? `dim3(${x}, ${y})` : String(x));
  return `${kernel}<<<${shape(grid)}, ${shape(block)}>>>`;
}

/**
 * "a[200]" or "tile[3][4]"
 * @param {TracedArray} array
 * @param {number} offset in bytes
 */
export function elementName({ name, bytes, elementSize, dimensions }, offset) {
  let index = Math.floor(offset / elementSize);
  if (name.includes(" ")) return `element ${index} of ${name}`;
  if (bytes === elementSize && index === 0 && dimensions.length === 0) return name;
  let inner = "";
  for (const size of index < 0 ? [] : dimensions.slice(1).reverse()) {
    inner = `[${index % size}]${inner}`;
    index = Math.floor(index / size);
  }
  return `${name}[${index}]${inner}`;
}

/**
 * @param {Range[]} ranges
 * @param {number} offset
 */
export function covers(ranges, offset) {
  return ranges.some(([start, end]) => start <= offset && offset < end);
}

/**
 * Short enough for a cell.
 * @param {Value | undefined} value
 */
export function valueText(value) {
  if (typeof value !== "number") return value === null ? "?" : (value ?? "");
  if (Math.abs(value) >= 1e6) return value.toExponential(0).replace("+", "");
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));
}

/**
 * "1 thread", "56 threads"
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
