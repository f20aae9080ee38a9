// Decides where each file of the repository lies in the site, and points the pages' links there.

import { readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { isSolution, locate } from "./course.js";
import { editProse } from "./markdown.js";
import { BookError, root } from "./system.js";

/** @typedef {"page" | "picture" | "file"} Kind */

const pictures = [".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp"];

/** The Markdown file that mdBook reads, for a path of the repository. @param {string} path @param {Kind} kind */
export function sitePath(path, kind) {
  if (kind === "file") return `files/${path.replace(/[^\w./-]|(?<=^|\/)\./g, "_")}.md`;
  return path.replace(/(?<=^|\/)README\.md$/, "index.md");
}

export class Links {
  /**
   * What the pages have linked to, by path in the repository. It grows as pages are read.
   * @type {Map<string, Kind>}
   */
  wanted = new Map();

  /** @param {string} course @param {string[]} lessons their names @param {{solutions: boolean, docs: boolean}} parts */
  constructor(course, lessons, { solutions, docs }) {
    this.docs = docs;
    this.course = course;
    this.lessons = lessons;
    this.solutions = solutions;
  }

  /** The file to show for a path. An exercise may hold someone's answer, so its skeleton stands in. */
  fileOf(/** @type {string} */ path) {
    return locate(this.course, join(dirname(path), ".skeleton", basename(path))) ?? locate(this.course, path);
  }

  /**
   * @param {string} path in the repository
   * @param {string} from the page that links to it
   * @returns {string | undefined} its path in the site, unless the site leaves it out
   */
  #destination(path, from) {
    const [top, unit] = path.split("/");
    if ((top === "solutions" && !this.solutions) || (top === "docs" && !this.docs)) return undefined;
    if (/^solutions\/[^/]+\/hidden(\/|$)/.test(path)) return undefined;
    if (path.startsWith("..")) throw new BookError(`${from} links to ${path}, which is outside the course.`);
    const file = this.fileOf(path);
    // The docs link to Warpwise's own lessons, which a course in another folder does not have.
    if (!file && locate(root, path)) return undefined;
    if (!file) throw new BookError(`${from} links to ${path}, which is not in the course.`);
    if (!this.solutions && isSolution(this.course, file)) return undefined;
    if (path === "README.md") return "index.md";
    if (path === `${top}/${unit}/README.md` && ["lessons", "solutions"].includes(top)) {
      if (!this.lessons.includes(unit)) return undefined;
      return `lessons/${unit}/index.md${top === "solutions" ? "#solution" : ""}`;
    }
    if (statSync(file).isDirectory()) return undefined;
    const kind = pictures.includes(extname(path)) ? "picture" : extname(path) === ".md" ? "page" : "file";
    if (kind === "file" && readFileSync(file).includes(0)) return undefined;
    this.wanted.set(path, kind);
    return sitePath(path, kind);
  }

  /**
   * A link to what the site leaves out keeps only its words.
   * @param {string} markdown
   * @param {string} from its path in the repository
   * @param {string} shownIn the path of the page that it becomes part of
   */
  rewrite(markdown, from, shownIn = from) {
    // What only looks like a link is matched first, and left alone: a comment, an escaped bracket, indented code.
    const noLink = /<!--[\s\S]*?-->|\\[\\[]|(?<=(?:^|\n\n)(?![-*+ ]|\d+[.)] )(?:.+\n)+\n)(?:(?: {4}|\t).*(?:\n+|$))+/;
    const inline = /(!?)\[((?:[^[\]]|\[[^[\]]*\])*)\]\(([^()\s]+)( "[^"]*")?\)/;
    const link = new RegExp(`${noLink.source}|${inline.source}`, "g");
    /** @type {(prose: string) => string} */
    const edit = (prose) =>
      prose.replace(link, (whole, bang, label, target, title = "") => {
        if (target === undefined) return whole;
        const words = edit(label);
        if (/^([a-z]+:|\/\/)/i.test(target)) {
          if (bang) throw new BookError(`${from} shows ${target}, but the book loads nothing from the network.`);
          return `[${words}](${target}${title})`;
        }
        const [name, anchor] = target.split("#");
        if (!name) return whole;
        const destination = this.#destination(join(dirname(from), name.replaceAll("%20", " ")), from);
        if (!destination) return words;
        // A file's page has no anchors for its lines.
        const fragment = anchor && !/^files\/|#/.test(destination) ? `#${anchor}` : "";
        const address = relative(dirname(shownIn), destination).replaceAll(" ", "%20");
        return `${bang}[${words}](${address}${fragment}${title})`;
      });
    return editProse(markdown, edit);
  }
}
