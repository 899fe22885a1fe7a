// What a run gave: its errors and warnings, and one of its results or written tables at a time.
import { button, count, fill, make, select } from "../dom.js";
import { drawChart } from "./chart.js";
import { drawFinding, drawVerdict } from "./findings.js";
import { countRows, drawGrid } from "./grid.js";
import { seriesOf } from "./series.js";

/** Errors first, and each once, though every run may give it. @param {Finding[]} findings */
function distinct(findings) {
  const unique = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  return unique.sort((a, b) => a.severity.localeCompare(b.severity));
}

/** The written tables, and then the results of one run. @param {RunReport} outcome @param {string} run */
function pagesOf({ results, tables }, run) {
  const own = results.filter((result) => result.run === run);
  return [
    ...tables.map((rows) => ({ rows, label: `Table ${rows.name}`, note: run ? ", after the last run" : "" })),
    ...own.map((rows, index) =>
      own.length > 1
        ? { rows, label: `Result ${index + 1}`, note: `, from line ${rows.line}` }
        : { rows, label: "Result", note: "" },
    ),
  ];
}

/** @param {RunReport} outcome */
function drawResults(outcome) {
  const runs = [...new Set(outcome.results.map(({ run }) => run))];
  const [tabs, size, page] = [make("div", "tabs"), make("span", "count summary"), make("div", "page")];
  let pages = pagesOf(outcome, runs.at(-1) ?? "");
  let chosen = pages.length - 1;

  /** @param {number} index */
  function showPage(index) {
    chosen = Math.min(index, pages.length - 1);
    const { label, rows, note } = pages[chosen];
    const series = seriesOf(rows);
    [...tabs.children].forEach((tab, at) => (tab.ariaPressed = String(at === chosen)));
    size.textContent = countRows(rows) + note;
    fill(page, drawGrid(rows, label), series && drawChart(series));
  }

  /** @param {string} run */
  function showRun(run) {
    pages = pagesOf(outcome, run);
    fill(tabs, ...pages.map(({ label }, index) => button(label, () => showPage(index))));
    showPage(chosen);
  }

  showRun(runs.at(-1) ?? "");
  const choices = runs.map((run) => /** @type {[string, string]} */ ([run, run]));
  const picker = runs.at(0) && make("label", "", "Run for ", select(choices, runs.at(-1) ?? "", showRun));
  const omitted = outcome.omitted > 0 && make("span", "count", `${count(outcome.omitted, "earlier result")} left out`);
  return make("div", "results", make("div", "heading", tabs, size, omitted, picker), page);
}

/** @param {RunReport} outcome @param {Editors} editors @returns {Child[]} */
export function drawOutcome(outcome, editors) {
  const hasRows = outcome.results.length + outcome.tables.length > 0;
  return [
    outcome.failed_run && make("p", "count", `The run for ${outcome.failed_run} failed.`),
    ...distinct(outcome.findings).map((finding) => drawFinding(finding, editors)),
    hasRows && drawResults(outcome),
    !hasRows && outcome.failed_run === null && drawVerdict("neutral", "Done", "No statement gave or wrote any rows."),
  ];
}
