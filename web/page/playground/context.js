// What the scripts of a piece of work run on: its tables as SQL or files, its variables and its version of Hive.
import { Refusal, tableSql } from "../commands.js";
import { fileOf } from "./files.js";

export const QUERY_FILE = "query.sql";
export const VARIANT_FILE = "variant.sql";

/** @type {WeakMap<WorkTable, TableSql>} */
const known = new WeakMap();

/** @param {Runner} engine @param {WorkTable} table */
export async function sqlOf(engine, table) {
  const sql = known.get(table) ?? (await tableSql(engine, table));
  known.set(table, sql);
  return sql;
}

/** Empty if nothing is wrong. @param {WorkTable} table @param {TableSql} sql */
export function problemOf({ columns, rows }, { error, misfits }) {
  if (error || !misfits.length) return error ?? "";
  const [row, column] = misfits[0];
  const { name, type } = columns[column];
  const cell = rows[row][column]?.slice(0, 40);
  return `in row ${row + 1}, “${cell}” does not fit ${name}, which is ${type.toUpperCase()}`;
}

/**
 * A cell that does not fit its type is NULL here.
 * @param {Runner} engine @param {Work} work @returns {Promise<Context>}
 */
export async function lenientContextOf(engine, { tables, variables, hive }) {
  const large = tables.filter(({ file }) => file);
  const scripts = await Promise.all(tables.filter(({ file }) => !file).map((table) => sqlOf(engine, table)));
  const named = variables.filter(({ name }) => name);
  return {
    setup: scripts.map(({ sql }) => sql).join("\n"),
    attached: large.map(({ name }) => name),
    files: Object.fromEntries(
      await Promise.all(large.map(async (table) => [`${table.name}.csv`, await fileOf(table)])),
    ),
    hive,
    variables: Object.fromEntries(named.map(({ name, value }) => [name, value])),
    each: named.flatMap(({ name, value, until }) => (until === undefined ? [] : `${name}=${value}..${until}`)),
  };
}

/**
 * For the editor, which needs no rows: a file's first few stand in for it, if Hive takes its columns.
 * @param {Runner} engine @param {Work} work
 */
export async function sketchOf(engine, work) {
  /** @param {WorkTable} table */
  const sketch = async (table) => {
    const sql = table.file && (await sqlOf(engine, table).catch(() => undefined));
    if (!sql || sql.error) return table;
    const small = { ...table, file: undefined };
    known.set(small, sql);
    return small;
  };
  return lenientContextOf(engine, { ...work, tables: await Promise.all(work.tables.map(sketch)) });
}

/** Refuses work that would not run as it is shown. @param {Runner} engine @param {Work} work */
export async function contextOf(engine, work) {
  for (const table of work.tables) {
    const problem = !table.file && problemOf(table, await sqlOf(engine, table));
    if (problem) throw new Refusal(`Table ${table.name}: ${problem}.`);
  }
  for (const { name, value, until } of work.variables)
    if (name && until !== undefined && !(value && until && value <= until))
      throw new Refusal(`Variable ${name}: choose a first day, and a last day that is not before it.`);
  return lenientContextOf(engine, work);
}
