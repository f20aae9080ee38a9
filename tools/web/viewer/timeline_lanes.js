// Draws the lanes beside the host's calls: one for each stream and each buffer. The calls run down the page.

/** @import { Child } from "viewer/dom.js" */
/** @import { Life } from "viewer/timeline_model.js" */
/** @import { HostCall, Run } from "viewer/trace.js" */

import { html, svg } from "viewer/dom.js";
import { isNeverAwaited, isQueued, usesOf } from "viewer/timeline_model.js";

/** @typedef {{name: string, title: string, stream?: number, isHost?: boolean, lives: Life[]}} Lane */

export const ROW_HEIGHT = 26;
const MOST_LANES_OF_A_KIND = 12;

/**
 * A buffer takes over the lane of a freed one with its name, so that a loop that allocates stays narrow.
 * @param {Run} run
 * @param {Life[]} lives
 */
export function lanesFor(run, lives) {
  const used = new Set(run.calls.flatMap((call) => call.stream ?? []));
  /** @type {Lane[]} */
  const streams = [...used]
    .sort((a, b) => a - b)
    .map((stream) => ({ name: stream ? `stream ${stream}` : "default stream", title: "A queue", stream, lives: [] }));
  /** @type {Lane[]} */
  const buffers = [];
  for (const life of lives) {
    const { name, memory } = life.buffer;
    const short = /line \d+$/.exec(name)?.[0] ?? name;
    const free = buffers.find(
      (lane) => lane.name === short && (lane.lives.at(-1)?.freed ?? Infinity) < (life.born ?? 0),
    );
    if (free) free.lives.push(life);
    else buffers.push({ name: short, title: `${name}: ${memory} memory`, lives: [life] });
  }
  const copiesHost = run.calls.some(
    (c) => c.kind === "copy" && !c.error && (c.to === undefined || c.from === undefined),
  );
  /** @type {Lane[]} */
  const host = copiesHost ? [{ name: "host arrays", title: "The host's own memory", isHost: true, lives: [] }] : [];
  const lanes = [...streams.slice(0, MOST_LANES_OF_A_KIND), ...host, ...buffers.slice(0, MOST_LANES_OF_A_KIND)];
  return { lanes, hidden: streams.length + host.length + buffers.length - lanes.length };
}

/** @param {Lane[]} lanes */
export function laneHeads(lanes) {
  return lanes.map(({ name, title, stream }) =>
    html("span", { title, class: stream === undefined ? "ww-timeline-buffer" : "ww-timeline-stream" }, name),
  );
}

/**
 * @param {Run} run
 * @param {Lane[]} lanes
 * @param {number[]} shown the index of each row's call. One more row ends the run.
 */
export function laneDrawing(run, lanes, shown) {
  const rowOf = new Map(shown.map((index, row) => [index, row]));
  /** @param {number} lane */
  const x = (lane) => `${((lane + 0.5) * 100) / lanes.length}%`;
  /** @param {number | undefined} index */
  const y = (index) => ((rowOf.get(index ?? -1) ?? shown.length) + 0.5) * ROW_HEIGHT;
  /** @param {number | undefined} id */
  const laneOf = (id) =>
    lanes.findIndex((lane) => (id === undefined ? lane.isHost : lane.lives.some(({ buffer }) => buffer.id === id)));
  /** @param {HostCall} call */
  const streamOf = (call) => (call.stream === undefined ? -1 : lanes.findIndex(({ stream }) => stream === call.stream));

  /** @type {(lane: number, y1: number, y2: number, look: string) => Child} */
  const bar = (lane, y1, y2, look) =>
    lane >= 0 && svg("line", { x1: x(lane), x2: x(lane), y1, y2, class: `ww-timeline-${look}` });
  /** @type {(lane: number, index: number | undefined, text: string, look: string) => Child} */
  const mark = (lane, index, text, look) =>
    lane >= 0 &&
    svg(
      "svg",
      { x: x(lane), y: y(index), class: `ww-timeline-mark ww-timeline-${look}` },
      svg("rect", { x: text.length > 1 ? -12 : -9, y: -9, width: text.length > 1 ? 24 : 18, height: 18, rx: 5 }),
      svg("text", {}, text),
    );

  /** @type {(call: HostCall, index: number) => Child[]} */
  function copyArrow(call, index) {
    const [from, to] = [laneOf(call.from), laneOf(call.to)];
    if (from < 0 || to < 0 || from === to) return [mark(from, index, "R", "read"), mark(to, index, "W", "write")];
    return [
      svg("line", { x1: x(from), x2: x(to), y1: y(index), y2: y(index), class: "ww-timeline-copy" }),
      svg("circle", { cx: x(from), cy: y(index), r: 4, class: "ww-timeline-tail" }),
      mark(to, index, from < to ? "→" : "←", "write"),
    ];
  }

  /** @type {(call: HostCall, index: number) => Child[]} */
  function marksOf(call, index) {
    if (call.error) return [];
    const awaited = run.calls.filter((work, n) => work.awaitedBy === index && n !== index);
    const waitedLanes = new Set([...awaited, ...(call.kind === "wait" ? [call] : [])].map(streamOf));
    if (call.awaitedBy === index) waitedLanes.add(streamOf(call));
    return [
      isQueued(call) && !waitedLanes.has(streamOf(call)) && mark(streamOf(call), index, "•", "queued"),
      ...[...waitedLanes].map((lane) => mark(lane, index, "✓", "queued")),
      ...(call.kind === "copy" ? copyArrow(call, index) : []),
      call.kind === "fill" && mark(laneOf(call.to), index, "W", "write"),
      ...usesOf(run, call).map(({ id, reads, writes }) =>
        mark(laneOf(id), index, `${reads ? "R" : ""}${writes ? "W" : ""}`, writes ? "write" : "read"),
      ),
    ];
  }

  /** @type {(lane: Lane, n: number) => Child[]} */
  function laneBody({ lives, stream }, n) {
    const unawaited = run.calls.findIndex((call) => call.stream === stream && isNeverAwaited(run, call));
    return [
      lives.length === 0 && bar(n, 0, y(undefined), "guide"),
      ...run.calls.map(
        (call, index) =>
          call.stream === stream &&
          isQueued(call) &&
          !isNeverAwaited(run, call) &&
          bar(n, y(index), y(call.awaitedBy), "pending"),
      ),
      ...(unawaited < 0 ? [] : [bar(n, y(unawaited), y(undefined), "undone"), mark(n, undefined, "!", "wrong")]),
      ...lives.flatMap(({ born, freed, isLeaked }) => [
        bar(n, born === undefined ? 0 : y(born), y(freed), isLeaked ? "undone" : "life"),
        born !== undefined && mark(n, born, "+", "plain"),
        freed !== undefined && mark(n, freed, "−", "plain"),
        isLeaked && mark(n, undefined, "!", "wrong"),
      ]),
    ];
  }

  const picked = svg("g");
  const element = svg(
    "svg",
    { class: "ww-timeline-lanes", height: (shown.length + 1) * ROW_HEIGHT, "aria-hidden": "true" },
    picked,
    ...lanes.flatMap(laneBody),
    ...run.calls.flatMap((call, index) => (rowOf.has(index) ? marksOf(call, index) : [])),
  );

  /**
   * Shows how far a call's work reaches.
   * @param {number} index
   */
  function light(index) {
    const call = run.calls[index];
    const reach = call && isQueued(call) && bar(streamOf(call), y(index), y(call.awaitedBy), "reach");
    picked.replaceChildren(svg("g", {}, reach));
  }
  return { element, light };
}
