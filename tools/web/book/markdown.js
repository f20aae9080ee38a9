// Edits Markdown as text, while leaving its code alone. mdBook does the parsing.

/** @param {string} text */
export function escapeHtml(text) {
  return text.replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A code block that no text can close early. @param {string} text @param {string} language */
export function fenced(text, language) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}\n`;
}

const code = /^ *(`{3,}|~{3,})[^`\n]*\n[\s\S]*?^ *\1[`~]* *$|(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)\2(?!`)/gm;

/**
 * Applies an edit to a text in which each code block and span is replaced by a token, and puts the code back.
 * @param {string} markdown
 * @param {(prose: string) => string} edit
 */
export function editProse(markdown, edit) {
  /** @type {string[]} */
  const hidden = [];
  const prose = markdown.replace(code, (text) => `\uE000${hidden.push(text) - 1}\uE001`);
  return edit(prose).replace(/\uE000(\d+)\uE001/g, (_, index) => hidden[Number(index)]);
}

/** Adds to the end of a "## " section, if there is one. @param {string} prose @param {string} title @param {string} more */
export function appendToSection(prose, title, more) {
  const sections = prose.split(/^(?=## )/m);
  const isWanted = (/** @type {string} */ section) => section.split("\n", 1)[0].trim() === `## ${title}`;
  return sections.map((section) => (isWanted(section) ? `${section}\n${more}\n\n` : section)).join("");
}
