// Makes a table of a CSV file. The engine finds its layout and its types.
import { Refusal, run } from "../commands.js";
import { problemOf, sqlOf } from "./context.js";
import { holdFile } from "./files.js";
import { MOST_COLUMNS, MOST_ROWS } from "./work.js";

export const LARGEST_EDITABLE = 100 * 1000;
const ROWS_PREVIEWED = 5;

/**
 * There is no table if the file has an error.
 * @param {Runner} engine @param {string} name of the table @param {Uint8Array} bytes
 * @param {string[]} flags such as --csv-null=n/a
 * @returns {Promise<{table?: WorkTable, findings: Finding[]}>}
 */
export async function readCsv(engine, name, bytes, flags = []) {
  const context = { setup: "", attached: [name], files: { [`${name}.csv`]: bytes }, variables: {}, each: [] };
  const script = { name: "read.sql", sql: `select * from \`${name}\`` };
  const { results, findings } = await run(engine, context, script, ...flags);
  if (!results.length) return { findings };
  const { columns, types, rows, total } = results[0];
  const table = { name, columns: columns.map((column, index) => ({ name: column, type: types[index] })), rows };
  const isSmall = total <= MOST_ROWS && columns.length <= MOST_COLUMNS && bytes.length <= LARGEST_EDITABLE;
  const isPlain = types.every((type) => !type.includes("<"));
  if (isSmall && isPlain && !problemOf(table, await sqlOf(engine, table))) return { table, findings };
  // In a run, they would hold for every other file too.
  if (flags.length)
    throw new Refusal(`These options are for tables of up to ${MOST_ROWS} rows. Mend the file instead.`);
  return { table: { ...table, rows: rows.slice(0, ROWS_PREVIEWED), file: { id: holdFile(bytes), total } }, findings };
}

/** @param {WorkTable} table @returns {TypedRows} */
export function previewOf({ columns, rows, file }) {
  return {
    columns: columns.map(({ name }) => name),
    types: columns.map(({ type }) => type),
    rows: rows.slice(0, ROWS_PREVIEWED),
    total: file?.total ?? rows.length,
  };
}
