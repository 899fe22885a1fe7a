// The engine's commands, as calls. A context says what a script runs on: see types.d.ts.

export const SETUP_FILE = "tables.sql";

/** What was asked cannot be done, for a reason that the message gives the user. */
export class Refusal extends Error {}

/** @param {Runner} engine @param {CommandLine} request */
async function runForJson(engine, request) {
  const { status, stdout, stderr } = await engine.run(request);
  if (status === 2 || !stdout) throw new Refusal(stderr.trim() || `the engine ended with status ${status}`);
  return JSON.parse(stdout);
}

/** With a hint that can be followed here, where there is no command line. @param {Finding} finding */
function forThePage(finding) {
  if (finding.name === "undefined-variable") return { ...finding, hint: "add it under Variables, or SET it" };
  return finding.hint.includes("--allow-shell") ? { ...finding, hint: "a browser runs no programs" } : finding;
}

/** For the first run alone. @param {Context} context */
function flagsOfOneRun({ attached, hive, variables }) {
  return [
    ...attached.map((name) => `--csv=${name}=${name}.csv`),
    ...(hive ? [`--hive=${hive}`] : []),
    ...Object.entries(variables).map(([name, value]) => `--hivevar=${name}=${value}`),
  ];
}

/** @param {Context} context */
export function flagsOf(context) {
  return [...flagsOfOneRun(context), ...context.each.map((runs) => `--each=${runs}`)];
}

/** @param {Context} context @param {Script[]} scripts */
export function filesOf(context, ...scripts) {
  const named = Object.fromEntries(scripts.map(({ name, sql }) => [name, sql]));
  return { ...context.files, [SETUP_FILE]: context.setup, ...named };
}

/**
 * @param {Runner} engine @param {Context} context @param {Script} script @param {string[]} flags
 * @returns {Promise<RunReport>}
 */
export async function run(engine, context, script, ...flags) {
  const args = ["rows", "-i", SETUP_FILE, ...flagsOf(context), ...flags, script.name];
  const report = await runForJson(engine, { args, files: filesOf(context, script) });
  return { ...report, findings: report.findings.map(forThePage) };
}

/** @param {Runner} engine @param {Context} context @param {Script} script @returns {Promise<Finding[]>} */
export async function check(engine, context, script) {
  const args = ["check", "--format=json", "-i", SETUP_FILE, ...flagsOfOneRun(context), script.name];
  /** @type {Finding[]} */
  const findings = await runForJson(engine, { args, files: filesOf(context, script) });
  return findings.filter(({ file }) => file === script.name).map(forThePage);
}

/**
 * What the word between two texts may become.
 * @param {Runner} engine @param {Context} context @param {string} before @param {string} after
 */
export async function complete(engine, context, before, after) {
  const script = { name: "typed.sql", sql: before + after };
  const offset = String(new TextEncoder().encode(before).length);
  const args = ["complete", "-i", SETUP_FILE, ...flagsOfOneRun(context), script.name, offset];
  const { stdout } = await engine.run({ args, files: filesOf(context, script) });
  return stdout.split("\n").filter(Boolean);
}

/** @param {Context} context @param {Script} script @returns {CommandLine} */
export function traceRequest(context, script) {
  const args = ["trace", "--html", "trace.html", "-i", SETUP_FILE, ...flagsOf(context), script.name];
  return { args, files: filesOf(context, script) };
}

/** The trace's page. @param {Runner} engine @param {CommandLine} request */
export async function trace(engine, request) {
  const { files, stderr } = await engine.run({ ...request, keep: ["trace.html"] });
  if (!files["trace.html"]) throw new Refusal(stderr.trim());
  return files["trace.html"];
}

/**
 * @param {Runner} engine
 * @param {Context} context
 * @param {Script[]} scripts
 * @param {string[]} flags
 * @returns {Promise<CompareReport>}
 */
export function compare(engine, context, scripts, ...flags) {
  const args = ["compare", "--format=json", "--setup", SETUP_FILE, ...flagsOf(context), ...flags];
  return runForJson(engine, {
    args: [...args, ...scripts.map(({ name }) => name)],
    files: filesOf(context, ...scripts),
  });
}

/** As a script would write it; empty for a query's result. @param {ComparedResult} result */
export function nameOf({ name }) {
  return name?.replace(/^default\./, "") ?? "";
}

/** @param {Runner} engine @param {WorkTable} table @returns {Promise<TableSql>} */
export function tableSql(engine, { name, columns, rows }) {
  const flags = columns.flatMap((column) => [`--column=${column.name}`, `--type=${column.type}`]);
  const lines = rows.map((row) => JSON.stringify({ ...row })).join("\n");
  return runForJson(engine, {
    args: ["table", `--name=${name}`, ...flags, "rows.jsonl"],
    files: { "rows.jsonl": lines },
  });
}
