// The page that `make see` writes: the findings, a picker for the run and the launch, and a tab for each view.

/** @import { Finding, Launch, Run, Trace } from "viewer/trace.js" */
import { costView } from "viewer/cost_view.js";
import { html } from "viewer/dom.js";
import { findingList } from "viewer/findings.js";
import { fragmentView } from "viewer/fragment_view.js";
import { counted, launchText, reachesEnd, volumeOf } from "viewer/model.js";
import { firstSight, hasMistake } from "viewer/opening.js";
import { pipelineView } from "viewer/pipeline_view.js";
import { stepper } from "viewer/stepper.js";
import { threadMap } from "viewer/thread_map.js";
import { timeline } from "viewer/timeline.js";

const FORMAT = 1;

/**
 * @typedef {{name: string, ofLaunch: (shown: {trace: Trace, run: Run, launch: Launch}) => Element,
 *     suits?: (launch: Launch) => boolean}
 *   | {name: string, ofRun: (shown: {trace: Trace, run: Run}) => Element}} Tab
 * @type {Tab[]}
 */
const TABS = [
  { name: "Threads", ofLaunch: threadMap },

  { name: "Steps", ofLaunch: stepper },

  { name: "Memory cost", ofLaunch: costView },

  { name: "Fragments", ofLaunch: fragmentView, suits: ({ products }) => products.length > 0 },

  { name: "Pipeline", ofLaunch: pipelineView, suits: ({ pipeline }) => pipeline.spans.length > 0 },

  { name: "Host calls", ofRun: timeline },

  { name: "Output", ofRun: output },
];

/** @param {{run: Run}} _ */
function output({ run }) {
  if (run.stdout === "") return html("p", { class: "ww-empty" }, "This run printed nothing.");
  return html("pre", { class: "ww-output ww-scroll", tabindex: 0 }, run.stdout);
}

function themeSwitch() {
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => (isDark ? "Light theme" : "Dark theme");
  const button = html("button", { type: "button" }, label());
  button.addEventListener("click", () => {
    isDark = !isDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    button.textContent = label();
  });
  return html("div", { class: "ww-controls" }, button);
}

/** @param {Trace} trace */
function heading({ file, lesson }) {
  const origin = `${lesson ? `Lesson ${lesson}, run` : "Run"} on the simulator`;
  const names = html("div", {}, html("h1", {}, file), html("span", { class: "ww-note" }, origin));
  return html("header", {}, names, themeSwitch());
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} onChange
 */
function picker(label, options, chosen, onChange) {
  if (options.length === 0) return html("span", { hidden: true });
  const name = html("span", { class: "ww-note" }, label);
  if (options.length === 1) return html("span", { class: "ww-picker" }, name, html("code", {}, options[0]));
  const entries = options.map((text, i) => html("option", { selected: i === chosen }, text));
  const select = html("select", { "aria-label": label }, ...entries);
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return html("label", { class: "ww-picker" }, name, select);
}

/**
 * What the trace leaves out.
 * @param {Run} run
 * @param {Launch | undefined} launch
 */
function omissions({ omitted }, launch) {
  const notes = [];
  const wasStopped = launch?.blocks.some(({ steps, cutWarps }) => !reachesEnd(steps) && cutWarps.length === 0);
  if (wasStopped) notes.push("This launch was stopped before it had finished.");
  if (launch && launch.blocks.length < volumeOf(launch.grid)) {
    const share = `${launch.blocks.length} of its ${counted(volumeOf(launch.grid), "block")}`;
    notes.push(`${wasStopped ? "The" : "This launch is sampled: the"} page has the steps of ${share}.`);
  }
  const cut = launch?.blocks.flatMap((block) => block.cutWarps).length;
  if (cut) notes.push(`The later steps of ${counted(cut, "long-running warp")} are left out.`);
  if (omitted.launches) notes.push(`Launches that did not fit in the page: ${omitted.launches.toLocaleString("en")}.`);
  if (omitted.calls) notes.push(`Host calls that did not fit in the page: ${omitted.calls.toLocaleString("en")}.`);
  return notes.join(" ");
}

/**
 * @param {Tab} tab
 * @param {Trace} trace
 * @param {Run} run
 * @param {Launch | undefined} launch
 */
function viewOf(tab, trace, run, launch) {
  if ("ofRun" in tab) return tab.ofRun({ trace, run });
  if (launch) return tab.ofLaunch({ trace, run, launch });
  const reason = run.omitted.launches ? "No launch of this run fitted in the page." : "No kernel ran in this run.";
  return html("p", { class: "ww-empty" }, `${reason} “Host calls” shows what the program asked of CUDA.`);
}

/**
 * @param {Tab[]} offered
 * @param {(index: number) => void} onChange
 */
function tabBar(offered, onChange) {
  const buttons = offered.map(({ name }, i) => {
    const button = html("button", { type: "button", role: "tab", id: `tab-${i}`, "aria-controls": "view" }, name);
    button.addEventListener("click", () => onChange(i));
    button.addEventListener("keydown", ({ key }) => {
      const next = { ArrowLeft: i + offered.length - 1, ArrowRight: i + 1, Home: 0, End: offered.length - 1 }[key];
      if (next === undefined) return;
      buttons[next % offered.length]?.focus();
      onChange(next % offered.length);
    });
    return button;
  });
  /** @param {number} chosen */
  function mark(chosen) {
    for (const [i, button] of buttons.entries()) {
      button.setAttribute("aria-selected", String(i === chosen));
      button.tabIndex = i === chosen ? 0 : -1;
    }
  }
  return { element: html("div", { class: "ww-tabs", role: "tablist", "aria-label": "Views" }, ...buttons), mark };
}

/** @param {Trace} trace with a run at least */
function explorer(trace) {
  const at = { run: 0, launch: 0, tab: 0 };
  const launchPicker = html("span", { class: "ww-picker" });
  const pickers = html("div", { class: "ww-controls" });
  const notice = html("p", { class: "ww-omissions" });
  const panel = html("section", { id: "view", role: "tabpanel" });
  const launches = trace.runs.flatMap((run) => run.launches);
  const offered = TABS.filter((tab) => !("suits" in tab) || launches.some((launch) => tab.suits?.(launch)));
  const tabs = tabBar(offered, (tab) => show({ tab }));
  /** Each keeps its pick while another tab is open. @type {Map<Tab, Element>} */
  const views = new Map();

  /** @param {Partial<typeof at>} change */
  function show(change) {
    Object.assign(at, change);
    const [run, tab] = [trace.runs[at.run], offered[at.tab]];
    if (!run || !tab) return;
    if ("launch" in change) views.clear();
    if ("run" in change) {
      const names = run.launches.map((launch, i) => {
        const number = run.launches.length > 1 ? `${i + 1}. ` : "";
        return `${number}${launchText(launch)}${number && hasMistake(launch) ? " (mistake)" : ""}`;
      });
      launchPicker.replaceChildren(picker("Launch", names, at.launch, (launch) => show({ launch })));
    }
    const launch = run.launches[at.launch];
    notice.textContent = omissions(run, launch);
    tabs.mark(at.tab);
    const view = views.get(tab) ?? viewOf(tab, trace, run, launch);
    views.set(tab, view);
    panel.setAttribute("aria-labelledby", `tab-${at.tab}`);
    panel.replaceChildren(view);
  }

  /** @param {Finding | undefined} finding */
  function turnTo(finding) {
    const { run, launch, tab } = firstSight(trace, finding);
    const titles = trace.runs.map(({ title }) => title);
    /** @param {number} run */
    const onRun = (run) => show({ run, launch: Math.max(0, trace.runs[run]?.launches.findIndex(hasMistake) ?? 0) });
    pickers.replaceChildren(picker("Run", titles, run, onRun), launchPicker);
    const named = offered.findIndex(({ name }) => name === tab);
    show({ run, launch, tab: Math.max(0, named) });
  }

  turnTo(trace.findings[0]);
  return { element: html("main", {}, pickers, notice, tabs.element, panel), turnTo };
}

/** @param {Trace} trace */
function page(trace) {
  if (trace.format !== FORMAT) {
    return [html("p", { class: "ww-empty" }, `This trace has format ${trace.format}. The page reads only ${FORMAT}.`)];
  }
  document.title = `${trace.file} · Warpwise`;
  if (trace.runs.length === 0) {
    const reason = html("p", { class: "ww-empty" }, "No run was recorded, so there is nothing to draw yet.");
    return [heading(trace), findingList(trace, () => {}), reason];
  }
  const { element, turnTo } = explorer(trace);
  return [heading(trace), findingList(trace, turnTo), element];
}

document.body.append(...page(JSON.parse(document.getElementById("trace")?.textContent ?? "")));
