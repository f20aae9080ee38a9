// The glossary's terms, from the lessons' "New terms" tables.

/** @typedef {{term: string, meaning: string, lesson: string}} Term */

/** In the order of the course. A term may be defined more than once. @param {import("./course.js").Lesson[]} lessons */
export function termsOf(lessons) {
  return lessons.flatMap(({ name, markdown }) => {
    const section = markdown.split(/^## /m).find((text) => text.startsWith("New terms\n")) ?? "";
    const rows = [...section.matchAll(/^\| (.+?) \| (.+) \|$/gm)];
    // Names from code are left out, because code is never marked.
    const words = rows.filter(([, term]) => term !== "Term" && /^\w/.test(term));
    return words.map(([, term, meaning]) => ({
      term,
      meaning: meaning.replace(/\[([^\]]+)\]\([^)]*\)/g, "$1").replaceAll("\\|", "|"),
      lesson: name,
    }));
  });
}
