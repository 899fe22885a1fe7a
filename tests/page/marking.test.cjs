// What web/page/marking.js says of an answer, with the native program as its engine.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const ROOT = path.join(__dirname, "../..");
/** @type {Course} */
const course = JSON.parse(fs.readFileSync(path.join(ROOT, "build/web/lessons.json"), "utf8"));
const marking = import("../../web/page/marking.js");

/** @param {LessonRequest} request */
async function run({ args, files, keep }) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "skep-marking-"));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  const done = spawnSync(path.join(ROOT, "build/skep"), args, { cwd, env: { TZ: "UTC", HOME: cwd }, encoding: "utf8" });
  const kept = keep.map((name) => fs.readFileSync(path.join(cwd, name), "utf8"));
  fs.rmSync(cwd, { recursive: true });
  return { status: done.status ?? -1, stdout: done.stdout, stderr: done.stderr, kept };
}

/** @param {string} id */
const lessonOf = (id) => course.lessons.find((lesson) => lesson.id.endsWith(id)) ?? assert.fail(id);

/** @param {string} id @param {string} sql */
const mark = async (id, sql) => (await marking).mark({ run }, lessonOf(id), sql);

/** @param {string} id @param {string} sql */
async function wrong(id, sql) {
  const verdict = await mark(id, sql);
  return verdict.kind === "wrong" ? verdict : assert.fail(JSON.stringify(verdict));
}

test("every starter is wrong, and can be traced on its counterexample", async () => {
  for (const { id, starter } of course.lessons) {
    const { status, stderr, kept } = await run((await wrong(id, starter)).trace);
    assert.deepEqual([status, stderr], [0, ""], id);
    assert.match(kept[0], /<html/, id);
  }
});

test("wrong rows come with the tables and both results", async () => {
  const verdict = await wrong("window", "select ds, rides, rides from daily_rides order by ds");
  assert.equal(verdict.message, "On these tables, your result has wrong values in 1 row.");
  assert.deepEqual(verdict.tables.map(({ name, count }) => [name, count]), [["daily_rides", 2]]);
  assert.deepEqual([verdict.expected, verdict.actual].map((result) => result?.rows[1][2]), ["2", "1"]);
  assert.deepEqual(verdict.actual?.unpaired, [1]);
});

test("a sentence says what differs", async () => {
  const totals = "select ds, rides, sum(rides) over (order by ds) from daily_rides";
  const presorted = `select ds, id, amount, sum(amount) over (order by ds rows unbounded preceding)
                     from (select * from payments order by id) t order by ds, id`;
  for (const [id, sql, problem, ending] of [
    ["window", "select * from daily_rides", "columns", "Your result has 2 columns, not 3."],
    ["window", totals, "order", "no final ORDER BY settles their order."],
    ["window", `${totals} order by ds desc`, "order", "the rows are right, but not their order."],
    ["window", `${totals} order by ds limit 1`, "rows", "your result lacks 1 row."],
    ["not-in", "select id, name from riders order by id", "rows", "your result has 1 row too many."],
    ["missing-day", lessonOf("missing-day").starter, "rows", "ds=2024-02-29, fleet has wrong values in 1 row."],
    ["reruns", lessonOf("reruns").starter, "rerun", "a second time changes the table."],
    ["ties", presorted, "shuffle", "which Hive does not promise."],
  ]) {
    const verdict = await wrong(id, sql);
    assert.deepEqual([verdict.problem, verdict.message.slice(-ending.length)], [problem, ending]);
  }
});

test("an answer that fails only on other tables gets them, and its place", async () => {
  const sql = lessonOf("window").answer.replace("ORDER BY ds;", "WHERE assert_true(rides > 0) IS NULL ORDER BY ds");
  const { problem, place, tables, actual } = await wrong("window", sql);
  assert.deepEqual([problem, place?.line, tables[0].rows[0][1], actual], ["fails", 3, "0", undefined]);
});

test("what cannot be judged is an error", async () => {
  for (const [id, sql, message, line] of [
    ["window", "-- later", "There is no query or INSERT to run yet."],
    ["window", "select\n nope from daily_rides", "no column named nope", "2"],
    ["window", "select 1; select 2", "Your answer must have 1 query, and has 2."],
    ["reruns", "select * from rides", "Your answer must write the table station_days."],
    ["self-join", "-- over\nselect sum(1) Over ()", "This lesson is to be done without OVER.", "2"],
  ]) {
    const verdict = await mark(id, sql);
    assert.equal(verdict.kind, "error");
    assert.deepEqual([verdict.message, verdict.place?.line.toString()], [message, line]);
  }
});

test("only status 0 is right", async () => {
  const { mark } = await marking;
  const lesson = lessonOf("window");
  assert.equal((await mark({ run }, lesson, lesson.answer)).kind, "right");
  for (const status of [2, 3, 134]) {
    const engine = { run: async () => ({ status, stdout: "", stderr: "" }) };
    assert.equal((await mark(engine, lesson, lesson.answer)).kind, "error");
  }
});
