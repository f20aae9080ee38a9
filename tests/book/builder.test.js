// What the book makes of an author's mistakes, and of awkward text.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildBook } from "../../tools/web/book/book.js";
import { BookError, write } from "../../tools/web/book/system.js";
import { tracer } from "../../tools/web/book/traces.js";
import { build, openPage, scratch } from "./harness.js";

/** Builds a course of one lesson, and gives the path of its page. With no section "The program", nothing is traced. */
async function buildLesson(markdown, files = {}) {
  const course = mkdtempSync(join(scratch, "my course"));
  const all = { "README.md": markdown, "lesson.toml": 'program = "a.cu"', "a.cu": "int main() {}", ...files };
  for (const [name, text] of Object.entries(all)) write(join(course, "lessons/01-a", name), text);
  write(join(course, "solutions/01-a/answer.cu"), "int main() {}");
  await buildBook({ build, course, out: join(course, "site"), lesson: "01", solutions: false });
  return join(course, "site/lessons/01-a/index.html");
}

const marker = "# A\n\n<!-- widget: w -->\n";
const described = (fields) => ({ "widgets/w.json": JSON.stringify({ widget: "race", title: "T", ...fields }) });

for (const [mistake, markdown, files, message] of [
  ["a marker without its file", marker, {}, /widgets\/w\.json: .* this file is missing/],
  ["broken JSON", marker, { "widgets/w.json": "{" }, /w\.json: not valid JSON/],
  ["an unknown widget", marker, described({ widget: "rice" }), /"rice", but must be one of: .*race/],
  ["a newer format", marker, described({ format: 2 }), /has format 2/],
  ["no title", marker, described({ title: "" }), /needs a "title"/],
  ["a missing program", marker, described({ traces: [{ file: "b.cu" }] }), /there is no file b\.cu/],
  ["a widget placed twice", marker + marker, described({}), /twice/],
  ["a broken link", "[b](b.cu)", {}, /README\.md links to lessons\/01-a\/b\.cu/],
  ["a link out of the course", "[b](../../../b.cu)", {}, /outside the course/],
  ["a picture from the network", "![b](https://example.invalid/b.png)", {}, /nothing from the network/],
]) {
  test(`${mistake} is a clear error`, () =>
    assert.rejects(buildLesson(markdown, files), (error) => error instanceof BookError && message.test(error.message)));
}

test("source stays text, and markers and links in code stay as they are", async (t) => {
  const source = '// </code></pre></script><img src=x> {{#include a.cu}}\n/*\n```\n# <b>"&amp;"\n*/\n';
  const quoted = "<!-- widget: w -->\nf[i](x)\n";
  const markdown = `\uFEFF# A\n\n[a](a.cu) \`g[i](y)\`\n\n\`\`\`cuda\n${quoted}\`\`\`\n`.replaceAll("\n", "\r\n");
  const page = await openPage(t, await buildLesson(markdown, { "a.cu": source }));
  assert.deepEqual(await page.locator("main code").allTextContents(), ["g[i](y)", quoted]);
  await page.locator("main p a").click();
  await page.waitForURL(/a\.cu\.html/);
  assert.equal(await page.locator("main pre code").textContent(), source);
});

test("without solutions, a widget that traces one is left out", async () => {
  const page = await buildLesson(marker, described({ traces: [{ file: "../../../solutions/01-a/answer.cu" }] }));
  assert.ok(existsSync(page) && !existsSync(join(page, "../widgets.js")));
});

test("a trace is kept until a header of its program changes", async () => {
  const folder = mkdtempSync(join(scratch, "build"));
  for (const name of readdirSync(build))
    if (!name.startsWith("book")) symlinkSync(join(build, name), join(folder, name));
  const request = { file: join(folder, "a.cu"), flags: "", args: "" };
  write(request.file, '#include <cstdio>\n#include "n.h"\nint main() { cudaFree(0); printf("%d", N); }\n');
  const printed = async () => (await tracer(folder, 1)(request)).runs[0].stdout;
  write(join(folder, "n.h"), "#define N 1\n");
  assert.equal(await printed(), "1");
  const [kept] = readdirSync(join(folder, "book-traces"));
  write(join(folder, "book-traces", kept), JSON.stringify({ runs: [{ stdout: "kept" }] }));
  assert.equal(await printed(), "kept");
  write(join(folder, "n.h"), "#define N 2\n");
  assert.equal(await printed(), "2");
});
