// The Markdown that mdBook is given for each kind of page.

import { extname, join } from "node:path";
import { locate } from "./course.js";
import { editProse, escapeHtml, fenced } from "./markdown.js";
import { readText, root } from "./system.js";

/** @typedef {import("./course.js").Lesson} Lesson */
/** @typedef {import("./links.js").Links} Links */

/** @type {Record<string, string>} */
const languages = {
  ".cu": "cpp",
  ".cuh": "cpp",
  ".cpp": "cpp",
  ".h": "cpp",
  ".py": "python",
  ".sh": "sh",
  ".toml": "toml",
};

/** mdBook's highlighter does not know the name. site/highlight.js colours C++ as CUDA. @param {string} markdown */
export function withKnownLanguages(markdown) {
  return markdown.replace(/^( *`{3,})cuda$/gm, "$1cpp").replace(/^( *`{3,})csv$/gm, "$1text");
}

/** Keeps each answer's accepted replies for site/quiz.js. @param {string} prose */
function withMarkedAnswers(prose) {
  const answer = /<details>\s*<summary>Answer<\/summary>\s*(?:<!-- answer:(.*?)-->)?/g;
  return prose.replace(
    answer,
    (_, replies = "") => `<details data-accepted="${escapeHtml(replies.trim())}"><summary>Answer</summary>\n\n`,
  );
}

/** @param {Lesson} lesson @param {Links} links */
function foldedSolution({ name }, links) {
  const path = `solutions/${name}/README.md`;
  const file = links.solutions && locate(links.course, path);
  if (!file) return "";
  // Its headings would show in the sidebar while it is folded.
  const body = editProse(readText(file), (prose) => prose.replace(/^# .*\n/m, "").replace(/^#+ (.*)$/gm, "**$1**"));
  const linked = links.rewrite(body, path, `lessons/${name}/README.md`);
  return `<details id="solution"><summary>The solution, explained: read it after a pass</summary>\n\n${linked}\n\n</details>\n`;
}

/** @param {Lesson} lesson @param {string} markdown with its widgets' frames @param {Links} links */
export function lessonPage(lesson, markdown, links) {
  const slot = "<!-- the solution -->";
  const edited = editProse(markdown, (prose) => {
    const invitation = /^After a pass, read \[[^\]]*\]\(\.\.\/\.\.\/solutions\/[^)]*\)\.$/m;
    const withSlot = invitation.test(prose) ? prose.replace(invitation, slot) : `${prose}\n\n${slot}\n`;
    // As in a bundle, a line that sends the reader to the solutions goes when they do.
    const toSolutions = /^After a pass.*\]\(\.\.\/\.\.\/solutions\/.*$/gm;
    return withMarkedAnswers(links.solutions ? withSlot : withSlot.replace(toSolutions, ""));
  });
  return links.rewrite(edited, `lessons/${lesson.name}/README.md`).replace(slot, () => foldedSolution(lesson, links));
}

/** @param {string} path in the repository @param {string} text */
export function filePage(path, text) {
  return `# \`${path.split("/").at(-1)}\`\n\nIn the course's folder, this is \`${path}\`.\n\n${fenced(text, languages[extname(path)] ?? "text")}`;
}

/** In the order of their first lessons. @param {Lesson[]} lessons */
export function partsOf(lessons) {
  const titles = [...new Set(lessons.map(({ part }) => part))];
  return titles.map((title) => ({ title, lessons: lessons.filter(({ part }) => part === title) }));
}

/** @param {Lesson[]} lessons */
export function welcomePage(lessons) {
  const parts = partsOf(lessons).map((part) => {
    const items = part.lessons.map(({ name, title }) => `- [${title}](lessons/${name}/README.md)`);
    return `<div>\n\n**${part.title}**\n\n${items.join("\n")}\n\n</div>`;
  });
  const contents = `<div class="book-contents">\n${parts.join("\n")}\n</div>`;
  return readText(join(root, "tools/web/book/welcome.md.in")).replace("<!-- lessons -->", () => contents);
}
