// Files and processes, for the part of the book that runs in Node.

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(new URL("../../..", import.meta.url)));

/** A mistake in the course or the command, which is reported without a stack. */
export class BookError extends Error {}

/** Without a byte-order mark, and with Unix line ends, however an editor saved it. @param {string} path */
export function readText(path) {
  return readFileSync(path, "utf8")
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n");
}

/** @param {string} path @param {string | Uint8Array} content */
export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The paths in a folder, sorted; none if it is missing. @param {string} folder */
export function list(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.sort().map((name) => join(folder, name));
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string | undefined>} env
 * @returns {Promise<{ok: boolean, output: string}>}
 */
export function run(program, args, env = process.env) {
  return new Promise((done) => {
    execFile(program, args, { cwd: root, env, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
      done({ ok: !error, output: stdout + stderr || (error?.message ?? "") }),
    );
  });
}

/** Runs a tool from .deps/. @param {string} name @param {string[]} args */
export async function runTool(name, args) {
  const { ok, output } = await run(join(root, ".deps", name, "bin", name), args);
  if (!ok) throw new BookError(`${name} failed:\n${output}`);
}
