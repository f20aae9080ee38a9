// A warp takes a row or a column of a shared tile, with and without padding.

/** @import { Access } from "viewer/trace.js" */
/** @import prepare from "./banks.prepare.js" */
import { accessPicture } from "viewer/access_picture.js";
import { choice, slider } from "viewer/controls.js";
import { html, svg } from "viewer/dom.js";
import { BANKS, WORD_BYTES } from "viewer/memory_rules.js";
import { touchesOf } from "viewer/model.js";

/** @typedef {ReturnType<typeof prepare>[number]} Tile */

/**
 * The tile, with the words that the warp touches, and all those that lie in one bank.
 * @param {Tile} tile
 * @param {Access} access
 */
function tileMap({ rows, width }, access) {
  const touched = touchesOf(access).map(({ offset }) => offset / WORD_BYTES);
  const bank = (touched[0] ?? 0) % BANKS;
  const inBank = Array.from({ length: rows * width }, (_, word) => word).filter((word) => word % BANKS === bank);
  /** @param {number} word */
  const corner = (word) => ({ x: word % width, y: Math.floor(word / width) });
  const map = svg(
    "svg",
    { viewBox: `0 0 ${rows + 1} ${rows}`, "aria-hidden": "true" },
    svg("rect", { class: "ww-tile-map-words", width: rows, height: rows }),
    svg("rect", { class: "ww-tile-map-padding", x: rows, width: width - rows, height: rows }),
    ...touched.map((word) => svg("rect", { class: "ww-tile-map-touched", ...corner(word), width: 1, height: 1 })),
    ...inBank.map(corner).map(({ x, y }) => svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.33 })),
  );
  const padding = width > rows ? " The last column is padding." : "";
  const key = `The tile. The warp takes the shaded words, and the dots are the words of bank ${bank}.${padding}`;
  return [map, html("figcaption", { class: "ww-note" }, key)];
}

/** @param {Tile[]} tiles */
export default function (tiles) {
  const at = { tile: 0, along: /** @type {"row" | "column"} */ ("column"), index: 3 };
  const code = html("code", {});
  const map = html("figure", { class: "ww-tile-map" });
  const picture = accessPicture();
  /** @param {Partial<typeof at>} change */
  function draw(change) {
    Object.assign(at, change);
    const tile = tiles[at.tile];
    const access = tile?.accesses[at.along][at.index];
    if (!tile || !access) return;
    code.textContent = tile.array.name + (at.along === "row" ? `[${at.index}][lane]` : `[lane][${at.index}]`);
    map.replaceChildren(...tileMap(tile, access));
    picture.show(access, tile.array);
  }
  const controls = [
    choice({
      label: "Tile",
      options: tiles.map(({ array, rows, width }, value) => ({ value, label: `${array.name}[${rows}][${width}]` })),
      value: at.tile,
      onChange: (tile) => draw({ tile }),
    }),
    choice({
      label: "Warp",
      options: [
        { value: /** @type {typeof at.along} */ ("column"), label: "reads a column" },
        { value: /** @type {typeof at.along} */ ("row"), label: "fills a row" },
      ],
      value: at.along,
      onChange: (along) => draw({ along }),
    }),
    slider({
      label: "Column or row number",
      values: [...(tiles[0]?.accesses.row.keys() ?? [])],
      value: at.index,
      onChange: (index) => draw({ index }),
    }),
  ].map(({ element }) => element);
  draw({});
  const settings = html("div", {}, ...controls, html("p", {}, "Each lane takes ", code));
  return html("div", {}, html("div", { class: "ww-banks-top" }, settings, map), picture.element);
}
