// The findings at the top of the page, as the terminal gives them.

/** @import { Finding, Trace } from "viewer/trace.js" */
import { html } from "viewer/dom.js";

const WITHOUT_FINDINGS = {
  pass: "✓ The simulator found no mistake.",
  fail: "✗ The check failed.",
  error: "The run could not be judged.",
};

/**
 * @param {Trace} trace
 * @param {Finding} finding
 */
function quotedLines({ sources, file: mainFile }, { locations }) {
  return locations.map(({ file, line }) => {
    const number = html("span", { class: "ww-note" }, file === mainFile ? `${line} │ ` : `${file}:${line} │ `);
    return html("pre", {}, number, sources[file]?.[line - 1]?.trim());
  });
}

/**
 * @param {Trace} trace
 * @param {(finding: Finding) => void} onOpen
 */
export function findingList(trace, onOpen) {
  if (trace.findings.length === 0) {
    return html("p", { class: "ww-verdict", "data-verdict": trace.verdict }, WITHOUT_FINDINGS[trace.verdict]);
  }
  const entries = trace.findings.map((finding, i) => {
    const { severity, title, message, advice, excerpt, trial, locations } = finding;
    const where = [locations[0] && `line ${locations[0].line}`, trial && `in ${trial}`].filter(Boolean).join(", ");
    const name = html("strong", {}, severity === "warning" ? `warning: ${title}` : title);
    const summary = html("summary", {}, name, " ", html("span", { class: "ww-note" }, where));
    const details = html(
      "details",
      { class: "ww-finding", "data-severity": severity, name: "finding", open: i === 0 },
      summary,
      ...quotedLines(trace, finding),
      html("p", {}, message),
      excerpt.length > 0 && html("pre", {}, excerpt.join("\n")),
      advice && html("p", { class: "ww-advice" }, advice),
    );
    summary.addEventListener("click", () => details.open || onOpen(finding));
    return details;
  });
  return html("section", { "aria-label": "Findings" }, ...entries);
}
