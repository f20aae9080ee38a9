// Marks the first use of each term in a section, and explains it on hover, focus or a tap.

import { html } from "viewer/dom.js";

/** @typedef {import("../terms.js").Term} Term */

const unmarked = "a, code, pre, kbd, h1, h2, h3, h4, th, summary, script, .book-widget, .book-contents";

/**
 * A lesson knows the terms of the lessons up to it, so "filter" is a plain word until it is taught.
 * @param {Term[]} terms
 */
function termsOfThisPage(terms) {
  const lesson = decodeURIComponent(location.pathname).match(/\/lessons\/([^/]+)\/(index(\.html)?)?$/)?.[1];
  /** @type {Map<string, Term>} */
  const known = new Map();
  for (const term of terms) {
    const key = term.term.toLowerCase();
    if (term.lesson === lesson || (!known.has(key) && (!lesson || term.lesson < lesson))) known.set(key, term);
  }
  return known;
}

/** Gives the function that attaches a meaning to a word. All the words share one box. */
function tooltip() {
  const box = html("div", { id: "book-meaning", role: "tooltip", hidden: true });
  document.body.append(box);
  /** @type {HTMLElement | undefined} */
  let shownFor;

  function hide() {
    shownFor?.removeAttribute("aria-describedby");
    shownFor = undefined;
    box.hidden = true;
  }

  /** @param {HTMLElement} word @param {Term} term */
  function show(word, { term, meaning, lesson }) {
    hide();
    shownFor = word;
    word.setAttribute("aria-describedby", box.id);
    const parts = meaning.split("`").map((text, n) => (n % 2 ? html("code", {}, text) : text));
    const source = html("small", {}, `Lesson ${lesson.split("-")[0]}`);
    box.replaceChildren(html("div", {}, html("b", {}, term), source), ...parts);
    box.hidden = false;
    const margin = 8;
    const { left, top, bottom } = word.getBoundingClientRect();
    const x = Math.max(margin, Math.min(left, document.documentElement.clientWidth - box.offsetWidth - margin));
    const y = bottom + box.offsetHeight + margin > innerHeight ? top - box.offsetHeight : bottom;
    box.style.translate = `${x + scrollX}px ${y + scrollY}px`;
  }

  /** The pointer may cross from the word to the box, to select its text. @param {MouseEvent} event */
  function leave({ relatedTarget }) {
    const staysInside = relatedTarget instanceof Node && (box.contains(relatedTarget) || relatedTarget === shownFor);
    if (!staysInside && document.activeElement !== shownFor) hide();
  }
  box.addEventListener("mouseleave", leave);
  addEventListener("keydown", ({ key }) => key === "Escape" && hide(), { capture: true });

  return (/** @type {HTMLElement} */ word, /** @type {Term} */ term) => {
    for (const type of ["mouseenter", "focus", "click"]) word.addEventListener(type, () => show(word, term));
    word.addEventListener("mouseleave", leave);
    word.addEventListener("blur", hide);
  };
}

/** @param {Element} element */
function proseIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts.filter((text) => !text.parentElement?.closest(unmarked));
}

/** @param {HTMLElement} main @param {Term[]} terms */
export function explainTerms(main, terms) {
  const known = termsOfThisPage(terms);
  if (known.size === 0 || main.querySelector("h1#glossary")) return;
  // The longest first, so that "bank conflict" is not taken for "bank".
  const names = [...known.keys()].sort((a, b) => b.length - a.length);
  const choices = names.map((name) => name.replace(/[^\w ]/g, "\\$&").replaceAll(" ", "\\s+"));
  const pattern = new RegExp(`(?<![\\w-])(${choices.join("|")})(?:s|(?<=ch|x)es)?(?![\\w-])`, "gi");
  const attach = tooltip();

  /** @param {Text} text @param {Set<Term>} seen */
  function markIn(text, seen) {
    const pieces = [];
    let done = 0;
    for (const match of text.data.matchAll(pattern)) {
      const term = known.get(match[1].toLowerCase().replace(/\s+/g, " "));
      if (!term || seen.has(term)) continue;
      seen.add(term);
      const word = html("span", { class: "book-term", tabindex: 0 }, match[0]);
      attach(word, term);
      pieces.push(text.data.slice(done, match.index), word);
      done = match.index + match[0].length;
    }
    if (pieces.length > 0) text.replaceWith(...pieces, text.data.slice(done));
  }

  let section = "";
  /** @type {Set<Term>} */
  const seen = new Set();
  for (const block of main.children) {
    if (block.tagName === "H2") {
      section = block.id;
      seen.clear();
    }
    if (section === "new-terms") continue;
    // A use that is folded away must not count as the first.
    const seenHere = block.tagName === "DETAILS" ? new Set(seen) : seen;
    for (const text of proseIn(block)) markIn(text, seenHere);
  }
}
