import { tokensOf } from "viewer/cuda_text.js";
import { html } from "viewer/dom.js";

/** Colours the code blocks as the widgets colour their source. @param {HTMLElement} main */
export function highlightCuda(main) {
  for (const code of main.querySelectorAll("pre > code.language-cpp")) {
    const rows = tokensOf((code.textContent ?? "").split("\n"));
    code.replaceChildren();
    rows.forEach((tokens, row) => {
      if (row > 0) code.append("\n");
      for (const { kind, text } of tokens) {
        code.append(kind === "plain" || kind === "name" ? text : html("span", { class: `ww-token-${kind}` }, text));
      }
    });
    code.normalize();
  }
}
