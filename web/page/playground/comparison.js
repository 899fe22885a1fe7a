// Compare: first on the tables as they are, and then on made-up ones.
import { compare, nameOf, Refusal } from "../commands.js";
import { button, count, make } from "../dom.js";
import { drawFinding, drawPlace, drawVerdict } from "../results/findings.js";
import { drawFigure } from "../results/grid.js";

/**
 * @typedef {object} Side
 * @property {string} label
 * @property {Script} script
 * @property {string} hive
 *
 * @typedef {object} Comparison
 * @property {[Side, Side]} sides
 * @property {Editors} editors
 * @property {(context: Context, script: Script) => void} trace
 */

const PROBLEMS = {
  rows: "The marked rows have no equal on the other side.",
  order: "The rows are the same, but not their order.",
  "lost-order": "The rows are the same, but only the first side has an ORDER BY that settles their order.",
  columns: "They have different numbers of columns.",
  missing: "Only one side has this.",
};

/** @param {ComparedDifference} difference @param {Comparison} comparison */
function drawDifference({ problem, run, first, other }, { sides }) {
  const subject = first ?? other;
  const name = subject?.name && `The ${subject.kind === "table" ? "table" : `${subject.kind} of`} ${nameOf(subject)}`;
  const when = Object.entries(run).map(([variable, value]) => `${variable}=${value}`);
  const title = [name, when.length && `${name ? "in" : "In"} the run for ${when.join(", ")}`]
    .filter(Boolean)
    .join(", ");
  const figures = [first, other].map(
    (result, index) => result && drawFigure(result.whole ?? result, sides[index].label, index ? "right" : "left"),
  );
  return [make("p", "", title && `${title}. `, PROBLEMS[problem]), make("div", "figures", ...figures)];
}

/** @param {CompareReport} report @param {Comparison} comparison @returns {Child[]} */
function drawDifferences({ sides, differences, causes = [] }, comparison) {
  const { editors } = comparison;
  const failures = sides.map(({ error }, index) => {
    const message = `${comparison.sides[index].label} fails: ${error?.message}`;
    return error && drawFinding({ ...error, message }, editors);
  });
  return [
    ...failures,
    ...causes.map((cause) => drawFinding({ ...cause, severity: "warning" }, editors, "Cause")),
    ...differences.flatMap((difference) => drawDifference(difference, comparison)),
  ];
}

/** @param {CompareReport} report @param {Comparison} comparison */
function drawGiven(report, comparison) {
  const notes = report.notes.map((note) => make("p", "count", `Note: ${note}`));
  if (report.verdict === "different")
    return drawVerdict("bad", "Different on your tables", ...drawDifferences(report, comparison), ...notes);
  const { rows } = report.sides[0];
  return drawVerdict(rows ? "good" : "neutral", `The same on your tables: ${count(rows, "row")}`, ...notes);
}

/** @param {CompareReport} report @param {Context} context @param {Comparison} comparison */
function drawCounterexample(report, context, comparison) {
  const { counterexample, sql } = report.search;
  const tables = (counterexample ?? []).map((table) => drawFigure(table, nameOf(table)));
  const buttons = comparison.sides.map(({ label, script, hive }) => {
    const there = { ...context, setup: sql ?? "", attached: [], hive };
    return button(`Trace ${label} on these tables`, () => comparison.trace(there, script));
  });
  return drawVerdict(
    "bad",
    "Different on made-up tables",
    "These are the smallest that were found.",
    make("div", "figures", ...tables),
    ...drawDifferences(report, comparison),
    make("div", "actions", ...buttons),
  );
}

/** @param {CompareReport} report @param {Comparison} comparison */
function drawNoneFound({ verdict, search }, { editors }) {
  const tried = `${count(search.databases, "set")} of made-up tables`;
  const gaps = search.gaps.map((gap) =>
    make("p", "", drawPlace(gap, editors), ` ${gap.kind}: `, make("code", "", gap.text)),
  );
  if (verdict === "inconclusive")
    return drawVerdict(
      "neutral",
      `Nothing is shown: neither gave a row on ${tried}`,
      "Add rows that pass the conditions.",
      ...gaps,
    );
  const tone = verdict === "same" ? "good" : "neutral";
  return drawVerdict(tone, `No difference on ${tried}`, "That is evidence, not proof.", ...gaps);
}

/**
 * @param {Runner} engine
 * @param {Context} context
 * @param {Comparison} comparison
 * @param {(...children: Child[]) => void} show
 */
export async function runComparison(engine, context, comparison, show) {
  const [first, other] = comparison.sides;
  const isOfVersions = first.hive !== other.hive;
  const both = isOfVersions ? { ...context, hive: `${first.hive},${other.hive}` } : context;
  const scripts = isOfVersions ? [first.script] : [first.script, other.script];
  const given = drawGiven(await compare(engine, both, scripts), comparison);
  show(given, drawVerdict("neutral", "Trying made-up tables…"));
  const searched = await compare(engine, both, scripts, "--search").then(
    (found) =>
      found.search.counterexample ? drawCounterexample(found, context, comparison) : drawNoneFound(found, comparison),
    (error) => {
      if (!(error instanceof Refusal)) throw error;
      return drawVerdict("neutral", "No tables could be made up", make("pre", "", error.message));
    },
  );
  show(given, searched);
}
