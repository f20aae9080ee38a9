// One access of one warp: its sectors or its banks, a sentence on what they cost, and a table of its lanes.

/** @import { Access, TracedArray } from "viewer/trace.js" */
/** @import { LaneGroup, Piece, Sector } from "viewer/memory_rules.js" */
import { html } from "viewer/dom.js";
import {
  BANKS,
  laneGroupsOf,
  leastCostOf,
  piecesOf,
  SECTOR_BYTES,
  sectorsOf,
  WORD_BYTES,
} from "viewer/memory_rules.js";
import { counted, elementName, lanesOf, touchesOf } from "viewer/model.js";

/**
 * @typedef {object} Drawing
 * @property {string} sentence
 * @property {HTMLElement[]} picture
 * @property {string} key how to read the picture
 * @property {string} unit heads the table's last column,
 * @property {(offset: number) => string} where and this fills it
 */

const VERBS = { load: "load", store: "store", atomic: "update" };

/**
 * @param {Piece} piece
 * @param {TracedArray} array
 * @param {boolean} queued
 */
function pieceCell({ offset, lanes }, array, queued = false) {
  const several = lanes.length > 1;
  return html(
    "span",
    {
      class: `ww-piece${several ? " ww-piece-several" : ""}${queued ? " ww-piece-queued" : ""}`,
      title: `${elementName(array, offset)}: lane${several ? "s" : ""} ${lanes.join(", ")}`,
    },
    several ? `×${lanes.length}` : lanes[0],
  );
}

/**
 * @param {Sector} sector
 * @param {Access} access
 * @param {TracedArray} array
 */
function sectorBox({ index, usedBytes, touches }, access, array) {
  const unit = Math.max(access.size, WORD_BYTES);
  const pieces = piecesOf(touches, unit);
  const cells = Array.from({ length: SECTOR_BYTES / unit }, (_, n) => {
    const piece = pieces.find(({ offset }) => offset === index * SECTOR_BYTES + n * unit);
    return piece ? pieceCell(piece, array) : html("span", { class: "ww-piece-unwanted" });
  });
  return html(
    "div",
    { class: "ww-sector" },
    html("div", { class: "ww-sector-name" }, html("b", {}, `sector ${index}`), html("span", {}, `${usedBytes}/32 B`)),
    html("div", { class: "ww-sector-bytes" }, ...cells),
  );
}

/**
 * @param {Access} access
 * @param {TracedArray} array
 * @returns {Drawing}
 */
function sectorDrawing(access, array) {
  const sectors = sectorsOf(access);
  const used = sectors.reduce((sum, { usedBytes }) => sum + usedBytes, 0);
  const paid = access.cost * SECTOR_BYTES;
  const least = leastCostOf(access, "global");
  const verdict =
    access.cost > least
      ? `Side by side from a sector's start, they would fit in ${least}.`
      : "It is coalesced: no fewer sectors could hold them.";
  return {
    sentence:
      `The request touches ${counted(access.cost, "sector")}, and wants ${used} of ` +
      `${paid.toLocaleString("en")} bytes (${Math.round((100 * used) / paid)}%). ${verdict}`,
    picture: [html("div", { class: "ww-sectors" }, ...sectors.map((sector) => sectorBox(sector, access, array)))],
    key: "Each box is a sector. A number is the lane that wants those bytes. Hatched bytes are paid for, but not wanted.",
    unit: "Sector",
    where: (offset) => String(Math.floor(offset / SECTOR_BYTES)),
  };
}

/**
 * "5", or "4–7" for an element that spans several banks.
 * @param {number} offset
 * @param {number} size
 */
function banksText(offset, size) {
  const first = Math.floor(offset / WORD_BYTES) % BANKS;
  return size > WORD_BYTES ? `${first}–${first + size / WORD_BYTES - 1}` : String(first);
}

/**
 * @param {LaneGroup} group
 * @param {Access} access
 * @param {TracedArray} array
 */
function bankRow({ queues }, access, array) {
  const unit = Math.max(access.size, WORD_BYTES);
  const banks = queues.map((queue, slot) =>
    html(
      "div",
      { class: "ww-bank" },
      html("b", {}, banksText(slot * unit, access.size)),
      ...queue.map((piece, place) => pieceCell(piece, array, place > 0)),
    ),
  );
  // In halves, so that a phone can put one below the other.
  const halves = [banks.slice(0, banks.length / 2), banks.slice(banks.length / 2)];
  return html("div", { class: "ww-banks" }, ...halves.map((half) => html("div", {}, ...half)));
}

/**
 * @param {Access} access
 * @param {LaneGroup[]} groups
 */
function bankSentence(access, groups) {
  const queues = groups.flatMap((group) => group.queues);
  const longest = queues.reduce((a, b) => (b.length > a.length ? b : a));
  const wide = access.size > WORD_BYTES;
  const where = `bank${wide ? "s" : ""} ${banksText(longest[0]?.offset ?? 0, access.size)}`;
  const things = wide ? "elements" : "words";
  const parts = [
    `The request takes ${counted(access.cost, "wavefront")}.`,
    groups.length > 1 && `Accesses this wide are served in ${groups.length} groups of lanes, one after another.`,
    longest.length > 1
      ? `There is a bank conflict: ${longest.length} different ${things} queue at ${where}.`
      : `There is no bank conflict: no bank is asked for two different ${things} at once.`,
    access.kind === "load" &&
      queues.flat().some(({ lanes }) => lanes.length > 1) &&
      "Lanes that want the same word get it together: that is a broadcast, and costs no more.",
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {Access} access
 * @param {TracedArray} array
 * @returns {Drawing}
 */
function bankDrawing(access, array) {
  const groups = laneGroupsOf(access);
  /** @param {LaneGroup} group */
  const heading = ({ firstLane, lastLane, wavefronts }) =>
    html(
      "div",
      { class: "ww-note" },
      `The banks, for lanes ${firstLane} to ${lastLane}: ${counted(wavefronts, "wavefront")}`,
    );
  return {
    sentence: bankSentence(access, groups),
    picture: groups.flatMap((group) => [heading(group), bankRow(group, access, array)]),
    key:
      "Each column is a bank, counted from the array's start, and each row below it is a wavefront. " +
      "A number is the lane that wants a word there. Dashed ones must queue.",
    unit: "Bank",
    where: (offset) => banksText(offset, access.size),
  };
}

/**
 * @param {Access} access
 * @param {TracedArray} array
 * @param {Drawing} drawing
 */
function laneTable(access, array, { unit, where }) {
  const rows = touchesOf(access).map(({ lane, offset }) =>
    html("tr", {}, ...[lane, elementName(array, offset), where(offset)].map((text) => html("td", {}, text))),
  );
  const head = html("tr", {}, ...["Lane", "Element", unit].map((text) => html("th", { scope: "col" }, text)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
}

/** `show` redraws it in place, so that the caption is announced and the table stays open. */
export function accessPicture() {
  const caption = html("p", { class: "ww-caption", "aria-live": "polite" });
  const picture = html("div", { role: "img" });
  const key = html("p", { class: "ww-note" });
  const lanes = html("div", { class: "ww-scroll" });
  const details = html("details", { class: "ww-lane-table" }, html("summary", {}, "Lane by lane"), lanes);
  return {
    element: html("div", { class: "ww-access" }, caption, picture, key, details),
    /**
     * @param {Access} access without a fault
     * @param {TracedArray} array global or shared
     */
    show(access, array) {
      const drawing = (array.space === "shared" ? bankDrawing : sectorDrawing)(access, array);
      const count = lanesOf(access.lanes).length;
      const verb = VERBS[access.kind];
      const who = count === 1 ? `1 lane ${verb}s` : `${count} lanes each ${verb}`;
      const atomic =
        access.kind === "atomic" ? " Atomics on one element also take turns, so they count by thread." : "";
      const opening = `${who} ${counted(access.size, "byte")} of `;
      caption.replaceChildren(opening, html("code", {}, array.name), `. ${drawing.sentence}${atomic}`);
      picture.setAttribute("aria-label", drawing.sentence);
      picture.replaceChildren(...drawing.picture);
      const several = picture.querySelector(".ww-piece-several");
      key.textContent = drawing.key + (several ? ` ${several.textContent} means that so many lanes share it.` : "");
      lanes.replaceChildren(laneTable(access, array, drawing));
    },
  };
}
