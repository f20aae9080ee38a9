// main.js BUILD OUT COURSE SOLUTIONS JOBS: what tools/make/book.sh runs.

import { resolve } from "node:path";
import { buildBook } from "./book.js";
import { BookError } from "./system.js";

const [build, out, course, solutions, jobs] = process.argv.slice(2);
try {
  await buildBook({
    build: resolve(build),
    out: resolve(out),
    course: resolve(course),
    solutions: solutions === "1",
    jobs: Number(jobs),
  });
} catch (error) {
  if (!(error instanceof BookError)) throw error;
  console.error(`warpwise: ${error.message}`);
  process.exitCode = 1;
}
