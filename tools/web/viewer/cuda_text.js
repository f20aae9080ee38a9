// Reads CUDA source just well enough to colour it and to find its functions.

/** @typedef {"comment" | "string" | "directive" | "number" | "keyword" | "cuda" | "name" | "plain"} TokenKind */
/** @typedef {{kind: TokenKind, text: string}} Token */
/** @typedef {{name: string, from: number, to: number, side: "CPU" | "GPU" | "both"}} Definition */

const KEYWORDS = new Set(
  `auto bool break case catch char class const constexpr continue default delete do double else enum explicit extern
  false float for if inline int long namespace new nullptr operator private public return short signed size_t sizeof
  static static_cast struct switch template this throw true try typedef typename unsigned using void volatile
  while`.split(/\s+/),
);
const CUDA_WORD = /^(__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3|<<<|>>>|(cuda|atomic)[A-Z]\w*)$/;

/** @type {[TokenKind, RegExp][]} */
const PATTERNS = [
  ["comment", /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/],
  ["string", /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/],
  ["directive", /#[ \t]*\w+/],
  ["number", /\d[\w.']*/],
  ["name", /[A-Za-z_]\w*|<<<|>>>/],
  ["plain", /[ \t]+|[\s\S]/],
];
const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern.source})`).join("|"), "gu");

/**
 * The tokens of each line. A comment of several lines is cut at their ends.
 * @param {string[]} lines
 */
export function tokensOf(lines) {
  /** @type {Token[][]} */
  const rows = [[]];
  for (const match of lines.join("\n").matchAll(TOKEN)) {
    let kind = PATTERNS.find((_, n) => match[n + 1] !== undefined)?.[0] ?? "plain";
    if (kind === "name") kind = KEYWORDS.has(match[0]) ? "keyword" : CUDA_WORD.test(match[0]) ? "cuda" : kind;
    match[0].split("\n").forEach((text, n) => {
      if (n > 0) rows.push([]);
      if (text) rows.at(-1)?.push({ kind, text });
    });
  }
  return rows;
}

/**
 * The functions that a file defines, with their first and last lines, counted from 1.
 * @param {string[]} lines
 */
export function functionsOf(lines) {
  const tokens = tokensOf(lines).flatMap((row, n) => {
    const isDirective = lines[n]?.trimStart().startsWith("#") || lines[n - 1]?.endsWith("\\");
    const code = isDirective ? [] : row.filter(({ kind, text }) => kind !== "comment" && text.trim());
    return code.map((token) => ({ ...token, line: n + 1 }));
  });
  /** @type {Definition[]} */
  const functions = [];
  /** @type {typeof tokens} What has been read of the present declaration. */
  let head = [];
  /** @type {Definition | undefined} */
  let open;
  let depth = 0;
  for (const token of tokens) {
    if (open) {
      depth += token.text === "{" ? 1 : token.text === "}" ? -1 : 0;
      open.to = token.line;
      if (depth === 0) open = undefined;
    } else if (["{", "}", ";"].includes(token.text)) {
      open = token.text === "{" ? functionDeclaredBy(head) : undefined;
      if (open) functions.push(open);
      depth = 1;
      head = [];
    } else {
      head.push(token);
    }
  }
  return functions;
}

/**
 * @param {(Token & {line: number})[]} head the tokens before a "{"
 * @returns {Definition | undefined}
 */
function functionDeclaredBy(head) {
  /** @param {string} word */
  const has = (word) => head.some(({ text }) => text === word);
  const name = head.find(({ text }, n) => /^(?!__\w+__$)\w/.test(text) && head[n + 1]?.text === "(");
  if (!name || head.at(-1)?.text === "=") return undefined;
  const from = head[0]?.line ?? name.line;
  const side = !has("__global__") && !has("__device__") ? "CPU" : has("__host__") ? "both" : "GPU";
  return { name: name.text, from, to: from, side };
}
