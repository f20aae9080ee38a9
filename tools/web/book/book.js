// Builds the site: gathers the pages, bundles the scripts and styles, and hands them to mdBook.

import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { isSolution, locate, readLessons, titleOf } from "./course.js";
import { Links, sitePath } from "./links.js";
import { filePage, lessonPage, welcomePage, withKnownLanguages } from "./pages.js";
import { item, settings, studentsDocs, summaryOf } from "./summary.js";
import { BookError, list, readText, root, runTool, write } from "./system.js";
import { termsOf } from "./terms.js";
import { tracer, withIncludes } from "./traces.js";
import { placeWidgets, widgetModule } from "./widgets.js";

/** @typedef {import("./course.js").Lesson} Lesson */
/** @typedef {import("./summary.js").Entry} Entry */

/** Lists what a build put in its folder. */
const receipt = ".warpwise-book";

/** mdBook empties the folder, so it must hold nothing but an earlier book. @param {string} out */
function refuseOthersFiles(out) {
  const ours = existsSync(join(out, receipt)) ? [receipt, ...readText(join(out, receipt)).split("\n")] : [];
  const other = list(out).find((path) => !ours.includes(basename(path)));
  if (other) throw new BookError(`${other} is no part of a book, so nothing was written. Choose an empty folder.`);
}

/** Everything that the pages link to, and that those link to. @param {string} source @param {Links} links */
function writeLinked(source, links) {
  /** @type {{pages: Entry[], files: Entry[]}} */
  const { pages, files } = { pages: [], files: [] };
  for (const [original, kind] of links.wanted) {
    const file = /** @type {string} */ (links.fileOf(original));
    const path = sitePath(original, kind);
    if (kind === "picture") {
      write(join(source, path), readFileSync(file));
    } else if (kind === "file") {
      write(join(source, path), filePage(original, readText(file)));
      files.push({ title: `\`${original}\``, path });
    } else {
      write(join(source, path), withKnownLanguages(links.rewrite(readText(file), original)));
      pages.push({ title: titleOf(readText(file)) ?? original, path });
    }
  }
  files.sort((a, b) => (a.path < b.path ? -1 : 1));
  const others = pages.filter(({ path }) => !studentsDocs.includes(path));
  const fromFiles = files.map(({ title, path }) => ({ title, path: `../${path}` }));
  write(join(source, "more.md"), `# More documentation\n\n${others.map(item).join("\n")}\n`);
  write(join(source, "files/index.md"), `# Source files\n\n${fromFiles.map(item).join("\n")}\n`);
  return { pages, files };
}

/** The one script and style sheet that all pages share. @param {string} work @param {Lesson[]} lessons */
async function writeTheme(work, lessons) {
  const site = join(root, "tools/web/book/site");
  const first = [join(site, "reset.css"), join(root, "tools/web/viewer/base.css")];
  const all = [join(root, "tools/web/viewer"), join(root, "tools/web/book/widgets"), site].flatMap(list);
  const sheets = all.filter((path) => path.endsWith(".css"));
  write(join(work, "site.css"), [...new Set([...first, ...sheets])].map(readText).join("\n"));
  write(join(work, "theme/favicon.svg"), readText(join(site, "favicon.svg")));
  const entry = join(work, "modules/site.js");
  write(
    entry,
    `import start from ${JSON.stringify(join(site, "main.js"))}; start(${JSON.stringify(termsOf(lessons))});`,
  );
  await bundle([entry], join(work, "modules"), work);
}

/** Into plain scripts, since a page opened as a file cannot load modules. */
function bundle(/** @type {string[]} */ entries, /** @type {string} */ from, /** @type {string} */ to) {
  return runTool("esbuild", [...entries, "--bundle", "--minify", `--outbase=${from}`, `--outdir=${to}`]);
}

/**
 * @param {object} options
 * @param {string} options.build the folder with Warpwise's tools
 * @param {string} options.out
 * @param {string} [options.course]
 * @param {boolean} [options.solutions]
 * @param {number} [options.jobs]
 * @param {string} [options.lesson] only the lessons whose names start with this, and no docs
 * @param {string[]} [options.widgets] only the widgets with these names
 */
export async function buildBook({
  build,
  out,
  course = root,
  solutions = course === root,
  jobs = 2,
  lesson: only = "",
  widgets,
}) {
  refuseOthersFiles(out);
  const lessons = readLessons(course).filter(({ name }) => name.startsWith(only));
  const names = lessons.map(({ name }) => name);
  const links = new Links(course, names, { solutions, docs: !only });
  for (const path of studentsDocs) if (!only && locate(course, path)) links.wanted.set(path, "page");

  const showsSolution = (/** @type {import("./traces.js").Request} */ { file }) =>
    [...withIncludes(file)].some((path) => isSolution(course, path));
  /** @param {import("./widgets.js").Placed} placed */
  const isWanted = ({ name, requests }) =>
    (widgets?.includes(name) ?? true) && (solutions || !requests.some(showsSolution));

  const work = mkdtempSync(join(tmpdir(), "warpwise-book-"));
  const [source, modules] = [join(work, "src"), join(work, "modules")];
  try {
    // All the text first, so that a mistake in it is reported before the slow tracing.
    const withWidgets = lessons.flatMap((lesson) => {
      const { markdown, placed } = placeWidgets(lesson, isWanted);
      const script = placed.length > 0 ? `\n\n<script defer src="widgets.js"></script>\n` : "";
      const page = withKnownLanguages(lessonPage(lesson, markdown, links));
      write(join(source, "lessons", lesson.name, "index.md"), page + script);
      return placed.length > 0 ? [{ lesson, placed, entry: join(modules, "lessons", lesson.name, "widgets.js") }] : [];
    });
    write(join(source, "index.md"), links.rewrite(welcomePage(lessons), "README.md"));
    const { pages, files } = writeLinked(source, links);
    write(join(source, "SUMMARY.md"), summaryOf(lessons, pages, files));
    write(join(work, "book.toml"), settings);
    await writeTheme(work, lessons);

    const trace = tracer(build, jobs);
    const results = await Promise.allSettled(
      withWidgets.map(async ({ lesson, placed, entry }) => write(entry, await widgetModule(lesson, placed, trace))),
    );
    for (const result of results) if (result.status === "rejected") throw result.reason;
    const entries = withWidgets.map(({ entry }) => entry);
    if (entries.length > 0) await bundle(entries, modules, source);

    try {
      await runTool("mdbook", ["build", work, "--dest-dir", out]);
    } finally {
      const written = list(out).map((path) => basename(path));
      write(join(out, receipt), written.join("\n"));
    }
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
