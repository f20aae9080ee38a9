// Builds the site: gathers the pages, bundles the scripts and styles, and hands them to mdBook.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readLessons } from "./course.js";
import { list, readText, root, runTool, write } from "./system.js";
import { tracer } from "./traces.js";
import { placeWidgets, widgetModule } from "./widgets.js";

/** @param {{build: string, out: string, lesson?: string, widgets?: string[]}} settings */
export async function buildBook({ build, out, lesson: only = "", widgets }) {
  const work = mkdtempSync(join(tmpdir(), "warpwise-book-"));
  try {
    const trace = tracer(build, 2);
    let summary = "";
    for (const lesson of readLessons(root).filter(({ name }) => name.startsWith(only))) {
      const { markdown, placed } = placeWidgets(lesson, (name) => widgets?.includes(name) ?? true);
      const folder = join(work, "src/lessons", lesson.name);
      write(join(folder, "index.md"), `${markdown}\n\n<script defer src="widgets.js"></script>\n`);
      for (const path of list(lesson.folder).filter((file) => file.endsWith(".svg"))) {
        write(path.replace(lesson.folder, folder), readText(path));
      }
      write(join(work, "entry.js"), await widgetModule(lesson, placed, trace));
      await runTool("esbuild", [join(work, "entry.js"), "--bundle", `--outfile=${folder}/widgets.js`]);
      summary += `- [${lesson.title}](lessons/${lesson.name}/index.md)\n`;
    }
    const base = join(root, "tools/viewer/base.css");
    const styles = ["viewer", "book/widgets", "book/site"].flatMap((folder) => list(join(root, "tools", folder)));
    const sheets = new Set([base, ...styles.filter((path) => path.endsWith(".css"))]);
    write(join(work, "site.css"), [...sheets].map(readText).join("\n"));
    write(join(work, "src/SUMMARY.md"), summary);
    write(join(work, "book.toml"), `[output.html]\nadditional-css = ["site.css"]\n`);
    await runTool("mdbook", ["build", work, "--dest-dir", out]);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
