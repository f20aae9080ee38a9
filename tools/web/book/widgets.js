// Turns a page's widget markers into frames, and writes the script that fills them.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { appendToSection, editProse, escapeHtml } from "./markdown.js";
import { BookError, list, readText, root } from "./system.js";

/** @typedef {import("./course.js").Lesson} Lesson */
/** @typedef {import("./traces.js").Request} Request */
/** @typedef {{name: string, widget: string, title: string, requests: Request[], options: object}} Placed */

const library = join(root, "tools/web/book/widgets");

function knownWidgets() {
  const modules = list(library).filter((path) => /\/[\w-]+\.js$/.test(path));
  return modules.filter((path) => /^export default /m.test(readText(path))).map((path) => basename(path, ".js"));
}

/** @param {Lesson} lesson @param {string} name @returns {Placed} */
function readDescription(lesson, name) {
  const path = join(lesson.folder, "widgets", `${name}.json`);
  const problem = (/** @type {string} */ what) => new BookError(`${path.replace(`${root}/`, "")}: ${what}`);
  if (!/^[\w-]+$/.test(name)) throw problem("a widget's name has only letters, digits, - and _.");
  if (!existsSync(path)) throw problem(`the page places the widget "${name}", but this file is missing.`);
  let options;
  try {
    options = JSON.parse(readText(path));
  } catch (error) {
    throw problem(`not valid JSON. ${error instanceof Error ? error.message : error}`);
  }
  const { format = 1, widget, title, traces = [] } = options ?? {};
  if (format !== 1) throw problem(`it has format ${format}, and this version of Warpwise reads format 1.`);
  const known = knownWidgets();
  if (!known.includes(widget)) throw problem(`"widget" is "${widget}", but must be one of: ${known.join(", ")}.`);
  if (typeof title !== "string" || !title) throw problem(`it needs a "title".`);
  if (!Array.isArray(traces)) throw problem(`"traces" must be a list.`);
  const requests = traces.map((trace) => {
    const { file, flags = "", args = "" } = trace ?? {};
    if (![file, flags, args].every((value) => typeof value === "string")) {
      throw problem(`a trace needs a "file". That, "flags" and "args" are strings.`);
    }
    const source = resolve(dirname(path), file);
    if (!existsSync(source) || !statSync(source).isFile()) throw problem(`there is no file ${file}.`);
    return { file: source, flags, args };
  });
  return { name, widget, title, requests, options };
}

/** @param {Lesson} lesson @returns {Placed} */
function walkthrough(lesson) {
  const requests = [{ file: lesson.program, flags: "", args: "" }];
  const title = `${basename(lesson.program)}, step by step`;
  return { name: "walkthrough", widget: "walkthrough", title, requests, options: {} };
}

/** @param {Placed} placed */
function frame({ name, title }) {
  return [
    `<figure class="ww book-widget" data-widget="${name}" aria-label="${escapeHtml(title)}">`,
    `<figcaption>${escapeHtml(title)}</figcaption>`,
    "<noscript>This picture needs JavaScript.</noscript>",
    "</figure>",
  ].join("\n");
}

/**
 * @param {Lesson} lesson
 * @param {(placed: Placed) => boolean} isWanted
 * @returns {{markdown: string, placed: Placed[]}}
 */
export function placeWidgets(lesson, isWanted) {
  /** @type {Placed[]} */
  const placed = [];
  const markdown = editProse(lesson.markdown, (prose) => {
    const hasWalkthrough = /<!--\s*widget:\s*walkthrough\s*-->/.test(prose) || !knownWidgets().includes("walkthrough");
    const marked = hasWalkthrough ? prose : appendToSection(prose, "The program", "<!-- widget: walkthrough -->");
    return marked.replace(/^ *<!--\s*widget:\s*(.*?)\s*--> *$/gm, (_, name) => {
      if (placed.some((other) => other.name === name)) {
        throw new BookError(`${relative(root, lesson.folder)}/README.md places the widget "${name}" twice.`);
      }
      const widget = name === "walkthrough" ? walkthrough(lesson) : readDescription(lesson, name);
      if (!isWanted(widget)) return "";
      placed.push(widget);
      return `\n${frame(widget)}\n`;
    });
  });
  return { markdown, placed };
}

/** @param {Lesson} lesson @param {Placed} placed @param {ReturnType<import("./traces.js").tracer>} trace */
async function dataOf(lesson, { name, widget, requests, options }, trace) {
  const traces = await Promise.all(requests.map(trace));
  const preparer = join(library, `${widget}.prepare.js`);
  if (!existsSync(preparer)) return { traces, options };
  try {
    const { default: prepare } = await import(pathToFileURL(preparer).href);
    return await prepare({ traces, options, folder: lesson.folder, markdown: lesson.markdown });
  } catch (error) {
    throw new BookError(`The widget "${name}" of ${lesson.name}: ${error instanceof Error ? error.stack : error}`);
  }
}

/**
 * The module that esbuild makes into a lesson's script. The data lies in no HTML, so nothing in it can become markup.
 * @param {Lesson} lesson
 * @param {Placed[]} placed
 * @param {ReturnType<import("./traces.js").tracer>} trace
 */
export async function widgetModule(lesson, placed, trace) {
  const quoted = JSON.stringify;
  const mounts = placed.map(async (each, i) => {
    const data = quoted(await dataOf(lesson, each, trace));
    return `import widget${i} from ${quoted(join(library, `${each.widget}.js`))};
      mount(${quoted(each.name)}, () => widget${i}(JSON.parse(${quoted(data)})));`;
  });
  const header = `import { mount } from ${quoted(join(root, "tools/web/book/site/mount.js"))};`;
  return [header, ...(await Promise.all(mounts))].join("\n");
}
