// Captions with code in them.

import { html } from "viewer/dom.js";

/**
 * What stands between backticks becomes code, and all of it stays text.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, n) => (n % 2 ? html("code", { class: "ww-prose-code" }, part) : part));
}
