// Marks an answer to a lesson. The command lines come from lessons.json, and their statuses alone decide the verdict;
// the rest puts compare's report into a student's words.
import { nameOf } from "./commands.js";
import { count } from "./dom.js";

// web/course/commands.py names these files in the command lines.
const SETUP = "tables.sql";
const REFERENCE = "reference.sql";
const ANSWER = "answer.sql";
const RUNS = "runs.csv";
const TRACE = "trace.html";

const [SAME, DIFFERENT, INCONCLUSIVE] = [0, 1, 3];

const LABELS = {
  reference: { expected: "Expected", actual: "Yours" },
  rerun: { expected: "After one run", actual: "After two" },
  shuffle: { expected: "With the rows in one order", actual: "In another" },
};

/** @param {Lesson} lesson @param {string[]} args @param {string} sql @returns {LessonRequest} */
function compareRequest(lesson, args, sql) {
  return { args, files: { [SETUP]: lesson.setup, [REFERENCE]: lesson.answer, [ANSWER]: sql }, keep: [] };
}

/** @param {LessonRun[]} runs */
function csvOf(runs) {
  const lines = [Object.keys(runs[0] ?? {}), ...runs.map((run) => Object.values(run))];
  return lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",") + "\n").join("");
}

/**
 * @param {string[]} args @param {string} setup @param {LessonRun[]} runs @param {string} sql
 * @returns {LessonRequest}
 */
function traceRequest(args, setup, runs, sql) {
  const files = { [SETUP]: setup, [ANSWER]: sql, ...(args.includes(RUNS) && { [RUNS]: csvOf(runs) }) };
  return { args: [...args, "--html", TRACE], files, keep: [TRACE] };
}

/** @param {ComparedResult} result @returns {LessonTable} */
function tableOf(result) {
  const { columns, count, rows, unpaired } = result.whole ?? result;
  return { name: nameOf(result), columns, count, rows, ...(unpaired && { unpaired }) };
}

/** @param {ComparedSide} side */
function resultsOf(side) {
  return side.results.filter(({ kind }) => kind === "query" || kind === "table").map(tableOf);
}

/** @param {string} message @param {string} [detail] @returns {LessonFailure} */
const failure = (message, detail = "") => ({ kind: "error", message, detail });

/** The error on standard error, which warnings may precede. @param {string} stderr @returns {LessonFailure} */
function failureOf(stderr) {
  const found = /^(?:(\S+):(\d+):(\d+): |skep: )?error: (.*)\n?([^]*)/m.exec(stderr);
  if (!found) return failure("skep stopped without an answer.", stderr);
  const [, file, line, column, message, detail] = found;
  if (message.includes("has no query and writes no table")) return failure("There is no query or INSERT to run yet.");
  if (message.startsWith(`${ANSWER} `)) return failure(`Your answer${message.slice(ANSWER.length)}.`, detail);
  const place = { line: Number(line), column: Number(column) };
  return { ...failure(message, detail), ...(file === ANSWER && { place }) };
}

/** @param {Lesson} lesson @param {string} sql @returns {LessonFailure | undefined} */
function findForbiddenWord({ forbidden }, sql) {
  const found = forbidden ? [...sql.matchAll(new RegExp(forbidden, "gi"))].find((match) => match[1]) : undefined;
  if (!found) return undefined;
  const lines = sql.slice(0, found.index).split("\n");
  const place = { line: lines.length, column: [...lines[lines.length - 1]].length + 1 };
  return { ...failure(`This lesson is to be done without ${found[1].toUpperCase()}.`), place };
}

/** @param {string} subject @param {number} missing @param {number} extra */
function describeRows(subject, missing, extra) {
  if (!extra) return `${subject} lacks ${count(missing, "row")}.`;
  if (!missing) return `${subject} has ${count(extra, "row")} too many.`;
  if (missing === extra) return `${subject} has wrong values in ${count(extra, "row")}.`;
  return `${subject} lacks ${count(missing, "row")}, and has ${count(extra, "row")} that should not be there.`;
}

/** @param {ComparedDifference} difference @returns {[WrongVerdict["problem"], string]} */
function describeDifference({ problem, first, other }) {
  const result = first ?? other;
  const name = result && nameOf(result);
  const subject = name || "your result";
  if (!first) return ["rows", `your answer leaves ${name || "a result"}, which is not asked for.`];
  if (!other) return ["rows", `${subject} is missing.`];
  if (first.kind !== "query" && first.kind !== "table") return ["rows", `the ${first.kind} of ${name} should differ.`];
  switch (problem) {
    case "columns":
      return ["columns", `${subject} has ${count(other.columns.length, "column")}, not ${first.columns.length}.`];
    case "order":
      return ["order", "the rows are right, but not their order."];
    case "lost-order":
      return ["order", "the rows are right, but no final ORDER BY settles their order."];
    default:
      return ["rows", describeRows(subject, first.count, other.count)];
  }
}

/** Such as "On these tables, in the run for ds=2024-03-01, ". @param {LessonRun} run */
function occasion(run) {
  const variables = Object.entries(run).map(([name, value]) => `${name}=${value}`);
  return `On these tables, ${variables.length ? `in the run for ${variables.join(" and ")}, ` : ""}`;
}

/**
 * @param {LessonCheck} check @param {CompareReport} report
 * @returns {Pick<WrongVerdict, "problem" | "message" | "expected" | "actual" | "place">}
 */
function explain({ kind }, { sides, differences }) {
  const error = sides.find((side) => side.error)?.error;
  if (error) {
    const yours = kind === "rerun" ? "a second run" : "your answer";
    const who = error.file === REFERENCE ? "the lesson's own answer" : yours;
    const place = error.file === ANSWER ? { line: error.line, column: error.column } : undefined;
    const message = `${occasion(error.run)}${who} fails: ${error.message}.`;
    return { problem: "fails", message, expected: resultsOf(sides[0]).at(-1), place };
  }
  const [difference] = differences;
  const [problem, sentence] =
    kind === "reference"
      ? describeDifference(difference)
      : kind === "rerun"
        ? [kind, "running your job a second time changes the table."]
        : [kind, "your result depends on the order in which tied rows arrive, which Hive does not promise."];
  const [expected, actual] = [difference.first, difference.other].map((result) => result ? tableOf(result) : undefined);
  const message = problem === "columns" ? sentence.replace(/^your/, "Your") : occasion(difference.run) + sentence;
  return { problem, message, expected, actual };
}

/**
 * @param {Lesson} lesson @param {string} sql @param {LessonCheck} check @param {CompareReport} report
 * @returns {WrongVerdict}
 */
function wrongVerdict(lesson, sql, check, report) {
  const { counterexample, sql: setup } = report.search;
  return {
    kind: "wrong",
    ...explain(check, report),
    tables: counterexample?.map(tableOf) ?? lesson.tables,
    labels: LABELS[check.kind],
    trace: traceRequest(check.trace, setup ?? lesson.setup, report.runs, sql),
  };
}

/** @param {LessonEngine} engine @param {Lesson} lesson @param {string} sql @returns {Promise<LessonVerdict>} */
export async function mark(engine, lesson, sql) {
  const forbidden = findForbiddenWord(lesson, sql);
  if (forbidden) return forbidden;
  let databases = 0;
  for (const check of lesson.commands.checks) {
    const { status, stdout, stderr } = await engine.run(compareRequest(lesson, check.args, sql));
    if (status === INCONCLUSIVE) return failure("No tables were found on which your answer gives a row.");
    if (status !== SAME && status !== DIFFERENT) return failureOf(stderr);
    /** @type {CompareReport} */
    const report = JSON.parse(stdout);
    if (status === DIFFERENT) return wrongVerdict(lesson, sql, check, report);
    databases ||= report.search.databases;
  }
  return { kind: "right", message: `It gives the expected rows on ${count(databases, "made-up database")}.` };
}

/** The request that traces the SQL on the lesson's own tables. @param {Lesson} lesson @param {string} sql */
export function traceOnLesson(lesson, sql) {
  return traceRequest(lesson.commands.trace, lesson.setup, lesson.runs, sql);
}

/** The lesson's own tables and runs, as commands.js takes them. @param {Lesson} lesson @returns {Context} */
export function contextOfLesson({ setup, hive, each, runs }) {
  const files = { [RUNS]: csvOf(runs) };
  return { setup, attached: [], files, hive, variables: runs[0] ?? {}, each: each ? [RUNS] : [] };
}
