// Traces for the widgets: made by `warpwise see`, a few at a time, and kept until something that they depend on changes.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { BookError, list, readText, root, run } from "./system.js";

/** @typedef {import("viewer/trace.js").Trace} Trace */
/** @typedef {{file: string, flags: string, args: string}} Request */

/** A source file and all that it includes with quotes. @param {string} file @param {Set<string>} found */
export function withIncludes(file, found = new Set()) {
  found.add(file);
  for (const [, name] of readText(file).matchAll(/^\s*#\s*include\s*"([^"]+)"/gm)) {
    const header = [join(dirname(file), name), join(root, "common", name)].find(existsSync);
    if (header && !found.has(header)) withIncludes(header, found);
  }
  return found;
}

/** @param {Iterable<string>} files @param {string} more */
function digest(files, more) {
  const hash = createHash("sha256").update(more);
  for (const file of files) hash.update(readFileSync(file)).update("\0");
  return hash.digest("hex");
}

/** Lets only so many tasks run at once. @param {number} slots */
function limiter(slots) {
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  return async (/** @type {() => Promise<void>} */ task) => {
    if (slots-- <= 0) await new Promise((go) => waiting.push(go));
    try {
      await task();
    } finally {
      slots++;
      waiting.shift()?.();
    }
  };
}

/** @param {string} build @param {Request} request @param {string} kept */
async function record(build, { file, flags, args }, kept) {
  const name = file.startsWith(`${root}/`) ? relative(root, file) : file;
  console.error(`  Tracing ${name} ${flags} ${args}`.trimEnd());
  const scratch = mkdtempSync(`${kept}.`);
  try {
    const json = join(scratch, "trace.json");
    const options = [`--file=${name}`, `--out=${join(scratch, "page.html")}`, `--json=${json}`];
    if (flags) options.push(`--nvccflags=${flags}`);
    if (args) options.push(`--args=${args}`);
    const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("WARPWISE_OPT_"));
    const env = { ...Object.fromEntries(inherited), WARPWISE_ROOT: root };
    // The status says nothing here: some programs show a mistake on purpose.
    const { output } = await run(join(build, "bin/warpwise"), ["see", ...options], env);
    if (!existsSync(json) || JSON.parse(readText(json)).runs.length === 0) {
      throw new BookError(`${name} could not be traced:\n${output}`);
    }
    renameSync(json, kept);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * @param {string} build the folder with Warpwise's tools
 * @param {number} jobs
 * @returns {(request: Request) => Promise<Trace>}
 */
export function tracer(build, jobs) {
  const cache = join(build, "book-traces");
  mkdirSync(cache, { recursive: true });
  const tools = [join(build, "bin/warpwise"), join(build, "toolchain.json"), ...list(join(build, "lib"))];
  const simulator = digest(
    tools.filter((path) => existsSync(path) && statSync(path).isFile()),
    "",
  );
  const inTurn = limiter(jobs);
  /** @type {Map<string, Promise<void>>} */
  const started = new Map();

  return async (request) => {
    const { file, flags, args } = request;
    const key = digest(withIncludes(file), JSON.stringify([simulator, relative(root, file), flags, args]));
    const kept = join(cache, `${key}.json`);
    if (!existsSync(kept) && !started.has(key)) {
      started.set(
        key,
        inTurn(() => record(build, request, kept)),
      );
    }
    await started.get(key);
    return JSON.parse(readText(kept));
  };
}
