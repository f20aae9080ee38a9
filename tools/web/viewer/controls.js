// The controls that views and widgets share. All are native buttons and ranges, so keyboards and touch just work.

import { html } from "viewer/dom.js";

/** @type {Record<string, number | undefined>} */
const STEP_OF_KEY = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Back, next and a slider over the steps from 0 to count - 1. Nothing is shown until the first go(), which, like the
 * reader's every move, calls onStep.
 * @param {{count: number, label: string, onStep: (step: number) => void}} settings label names one step: "Round"
 */
export function player({ count, label, onStep }) {
  const last = Math.max(0, count - 1);
  const back = html("button", { type: "button" }, "Back");
  const next = html("button", { type: "button" }, "Next");
  const range = html("input", { type: "range", min: 0, max: last, value: 0, "aria-label": label });
  const position = html("span", { class: "ww-player-position" });
  const element = html("div", { class: "ww-controls ww-player", role: "group" }, back, next, range, position);
  let current = 0;

  /** @param {number} step */
  function go(step) {
    current = Math.max(0, Math.min(last, step));
    range.value = String(current);
    position.textContent = `${label} ${current + 1} of ${last + 1}`;
    range.setAttribute("aria-valuetext", position.textContent);
    // A button that is really disabled would drop the keyboard's focus.
    back.setAttribute("aria-disabled", String(current === 0));
    next.setAttribute("aria-disabled", String(current === last));
    onStep(current);
  }

  back.addEventListener("click", () => go(current - 1));
  next.addEventListener("click", () => go(current + 1));
  range.addEventListener("input", () => go(Number(range.value)));
  element.addEventListener("keydown", (event) => {
    const step = STEP_OF_KEY[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // The book turns its page on an arrow key.
    event.stopPropagation();
    go(current + step);
  });
  return { element, go };
}

/**
 * A slider that stops only at the given values.
 * @template {string | number} T
 * @param {{label: string, values: T[], value: T, onChange: (value: T) => void}} settings
 */
export function slider({ label, values, value, onChange }) {
  const range = html("input", {
    type: "range",
    min: 0,
    max: values.length - 1,
    value: Math.max(0, values.indexOf(value)),
    "aria-label": label,
    "aria-valuetext": value,
  });
  const shown = html("b", {}, value);
  range.addEventListener("input", () => {
    const chosen = values[Number(range.value)] ?? value;
    shown.textContent = String(chosen);
    range.setAttribute("aria-valuetext", String(chosen));
    onChange(chosen);
  });
  range.addEventListener("keydown", (event) => {
    if (STEP_OF_KEY[event.key]) event.stopPropagation();
  });
  return { element: html("label", { class: "ww-slider" }, html("span", {}, label), range, shown) };
}

/**
 * A row of buttons, of which one is pressed. An option is its own text, or {value, label}.
 * @template {string | number | boolean} T
 * @param {{label: string, options: (T | {value: T, label: string})[], value: T, onChange: (value: T) => void}} settings
 */
export function choice({ label, options, value, onChange }) {
  const buttons = options.map((given) => {
    const option = typeof given === "object" ? given : { value: given, label: String(given) };
    const button = html("button", { type: "button", "aria-pressed": String(option.value === value) }, option.label);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      onChange(option.value);
    });
    return button;
  });
  const group = { class: "ww-controls ww-choice", role: "group", "aria-label": label };
  return { element: html("div", group, html("span", {}, label), ...buttons) };
}
