// Takes a plot's figures from the lesson's own page, so that the two cannot differ.

/**
 * @typedef {object} Options
 * @property {string} hardware The card, as the page names it.
 * @property {string} [table] The first heading of a table. Or else:
 * @property {string} [lines] A pattern for the lines of a program's output, with a group for each of
 * @property {string[]} [headings]
 * @property {string[]} columns The headings to plot. The first says which row is fastest, by a rate or by a time.
 * @property {string} [row] Names a row, with {} for its first cell.
 * @property {string} [yardstick] The first cell of the row to compare with, in place of the fastest.
 */

/**
 * @param {string} markdown
 * @param {string | undefined} heading
 */
function tableWith(markdown, heading) {
  const tables = (markdown.match(/(?:^\|.*\n?)+/gm) ?? []).map((table) =>
    table
      .trim()
      .split("\n")
      .map((line) => line.split("|").slice(1, -1))
      .map((cells) => cells.map((cell) => cell.replace(/[`*]/g, "").trim())),
  );
  const [headings = [], , ...rows] = tables.find((table) => table[0]?.[0] === heading) ?? [];
  return { headings, rows };
}

/**
 * The lines of the first block that has any: a later one may show a wrong measurement on purpose.
 * @param {string} markdown
 * @param {string} pattern
 */
function outputLines(markdown, pattern) {
  const blocks = markdown.split(/^```.*$/m).filter((_, n) => n % 2 === 1);
  const matches = blocks.map((block) => [...block.matchAll(new RegExp(pattern, "gm"))].map((match) => match.slice(1)));
  return matches.find((rows) => rows.length > 0) ?? [];
}

/**
 * A cell that is no figure, such as "refused: …", has no value.
 * @param {string} text
 */
function figureOf(text) {
  const [, digits, unit = ""] = /^(\d[\d,]*(?:\.\d+)?) ?(ms|%|GB\/s)?$/.exec(text) ?? [];
  return { text, unit, value: digits === undefined ? null : Number(digits.replaceAll(",", "")) };
}

/** @param {{options: Options, markdown: string}} input */
export default function ({ options, markdown }) {
  const { headings = [], rows } = options.lines
    ? { headings: options.headings, rows: outputLines(markdown, options.lines) }
    : tableWith(markdown, options.table);
  if (rows.length === 0) throw new Error(`the page has no figures for the plot: "${options.lines ?? options.table}"`);
  const prose = markdown.replace(/\s+/g, " ");
  if (!prose.includes(options.hardware)) throw new Error(`the page does not name the plot's ${options.hardware}`);
  const columns = options.columns.map((heading) => {
    const figures = rows.map((cells) => figureOf(cells[headings.indexOf(heading)] ?? ""));
    if (figures.every(({ value }) => value === null)) throw new Error(`the page has no figures under "${heading}"`);
    if (new Set(figures.filter(({ value }) => value !== null).map(({ unit }) => unit)).size > 1) {
      throw new Error(`the figures under "${heading}" are in different units`);
    }
    return { heading, figures };
  });
  const firstCells = rows.map(([first = ""]) => first);
  const pace = columns[0]?.figures ?? [];
  const speeds = pace.map(({ value, unit }) => (value && unit === "ms" ? 1 / value : value));
  const reference = options.yardstick
    ? firstCells.indexOf(options.yardstick)
    : speeds.indexOf(Math.max(...speeds.map((speed) => speed ?? 0)));
  if (!speeds[reference]) throw new Error(`the page has no figure for the plot's yardstick, ${options.yardstick}`);
  return {
    hardware: [options.hardware, ...(/CUDA \d+\.\d+/.exec(prose) ?? [])].join(" with "),
    names: firstCells.map((cell) => (options.row ?? "{}").replace("{}", cell)),
    columns,
    speeds,
    reference,
    referenceRole: options.yardstick ? "the yardstick" : "the fastest",
  };
}
