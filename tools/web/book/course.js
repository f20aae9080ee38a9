// Finds the lessons, and the parts that the README sorts them into.

import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { BookError, list, readText, root } from "./system.js";

/**
 * @typedef {object} Lesson
 * @property {string} name such as "08-vector-add"
 * @property {string} title
 * @property {string} part
 * @property {string} folder
 * @property {string} program its path
 * @property {string} markdown
 */

/** The first heading. @param {string} markdown */
export function titleOf(markdown) {
  return markdown.match(/^# (.+)$/m)?.[1].trim();
}

/** The first cell of the README's row that links to the lesson. @param {string} readme @param {string} name */
function partOf(readme, name) {
  const row = readme.split("\n").find((line) => line.startsWith("|") && line.includes(`(lessons/${name}/`));
  return row?.split("|")[1].trim() ?? "More lessons";
}

/** @param {string} course the folder that holds lessons/ @returns {Lesson[]} */
export function readLessons(course) {
  const readme = existsSync(join(course, "README.md")) ? readText(join(course, "README.md")) : "";
  const folders = list(join(course, "lessons")).filter((folder) => existsSync(join(folder, "lesson.toml")));
  if (folders.length === 0) throw new BookError(`There are no lessons in ${join(course, "lessons")}.`);
  return folders.map((folder) => {
    const name = basename(folder);
    const page = join(folder, "README.md");
    if (!existsSync(page)) throw new BookError(`${page} is missing.`);
    const program = readText(join(folder, "lesson.toml")).match(/^\s*program\s*=\s*["'](.+?)["']/m)?.[1];
    if (!program || !existsSync(join(folder, program))) {
      throw new BookError(`${folder}/lesson.toml must name a program that is beside it.`);
    }
    const markdown = readText(page);
    const title = titleOf(markdown) ?? name;
    return { name, title, part: partOf(readme, name), folder, program: join(folder, program), markdown };
  });
}

/** Where a path of the repository is, given that a course in another folder links to docs/ as if it were here. */
export function locate(/** @type {string} */ course, /** @type {string} */ path) {
  const places = /^(lessons|exercises|solutions)(\/|$)/.test(path) ? [course] : [course, root];
  return places.map((place) => join(place, path)).find(existsSync);
}

/** A file under solutions/, a symbolic link to one, a copy of an answer there, or a try in an exercise's folder. */
export function isSolution(/** @type {string} */ course, /** @type {string} */ file) {
  if (file.startsWith(join(course, "exercises/")) && file.endsWith(".cu")) return !file.includes("/.skeleton/");
  const folder = join(course, "solutions");
  if (!existsSync(folder)) return false;
  if (realpathSync(file).startsWith(`${realpathSync(folder)}/`)) return true;
  if (!file.endsWith(".cu")) return false;
  const answers = list(folder).flatMap((unit) => (statSync(unit).isDirectory() ? list(unit) : []));
  return answers.some((answer) => answer.endsWith(".cu") && readText(answer) === readText(file));
}
