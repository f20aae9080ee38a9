// What every page of the book adds to mdBook's own script, which has already run.

import { explainTerms } from "./glossary.js";
import { highlightCuda } from "./highlight.js";
import { startQuiz } from "./quiz.js";

/** Of mdBook's five themes, book.css makes two. One that another book on the same host chose must stay listed. */
function offerTwoThemes() {
  for (const name of ["rust", "coal", "ayu"]) {
    document.querySelector(`#mdbook-theme-${name}:not(.theme-selected)`)?.parentElement?.remove();
  }
  document.querySelector("#mdbook-theme-navy")?.replaceChildren("Dark");
}

function unfoldLinkedSolution() {
  if (location.hash === "#solution") document.querySelector("#solution")?.setAttribute("open", "");
}

/** mdBook takes the arrow keys to turn the page, and others to search, wherever they are pressed. */
function keepKeysForControls(/** @type {HTMLElement} */ main) {
  main.addEventListener("keydown", (event) => {
    if (event.target instanceof Element && event.target.closest(".book-widget, form, pre, .table-wrapper")) {
      event.stopPropagation();
    }
  });
}

/** @param {import("../terms.js").Term[]} terms */
export default function start(terms) {
  const main = document.querySelector("main");
  if (!main) return;
  offerTwoThemes();
  keepKeysForControls(main);
  highlightCuda(main);
  explainTerms(main, terms);
  startQuiz(main);
  unfoldLinkedSolution();
  addEventListener("hashchange", unfoldLinkedSolution);
}
