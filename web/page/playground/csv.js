// Makes a table of a CSV file. The engine finds its layout and its types.
import { run } from "../commands.js";
import { ask } from "../dialogs.js";
import { make, select } from "../dom.js";
import { problemOf, sqlOf } from "./context.js";
import { holdFile } from "./files.js";
import { MOST_COLUMNS, MOST_ROWS } from "./work.js";

const LARGEST_EDITABLE = 100 * 1000;
const ROWS_PREVIEWED = 5;

/** @type {[string, string][]} */
const ENCODINGS = [
  ["windows-1252", "Western European (Windows-1252)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["gb18030", "Simplified Chinese (GBK)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["euc-kr", "Korean (EUC-KR)"],
  ["utf-16le", "UTF-16"],
  ["utf-16be", "UTF-16, big-endian"],
];

/** The file in UTF-8, if the user says what it is in. @param {string} name @param {Uint8Array} bytes */
async function askEncoding(name, bytes) {
  const preview = make("pre", "preview");
  let text = "";
  /** @param {string} encoding */
  const decode = (encoding) => {
    text = new TextDecoder(encoding).decode(bytes);
    preview.textContent = text
      .slice(0, 600)
      .split(/\r\n?|\n/, 6)
      .join("\n");
  };
  const first = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]] ?? ENCODINGS[0][0];
  decode(first);
  const question = make("p", "", `${name} is not in UTF-8. Choose the encoding in which it reads correctly.`);
  const choice = make("label", "", "Encoding ", select(ENCODINGS, first, decode));
  return (await ask("Which encoding?", "Add the table", question, choice, preview)) && new TextEncoder().encode(text);
}

/**
 * Gives nothing if the user cancels, and no table if the file has an error.
 * @param {Runner} engine @param {string} name of the table @param {string} fileName @param {Uint8Array} bytes
 * @returns {Promise<{table?: WorkTable, findings: Finding[]} | undefined>}
 */
export async function readCsv(engine, name, fileName, bytes) {
  const context = { setup: "", attached: [name], files: { [`${name}.csv`]: bytes }, variables: {}, each: [] };
  const { results, findings } = await run(engine, context, { name: "read.sql", sql: `select * from \`${name}\`` });
  if (findings.some(({ severity, hint }) => severity === "error" && hint.includes("--encoding"))) {
    const recoded = await askEncoding(fileName, bytes);
    return recoded ? readCsv(engine, name, fileName, recoded) : undefined;
  }
  if (!results.length) return { findings };
  const { columns, types, rows, total } = results[0];
  const table = { name, columns: columns.map((column, index) => ({ name: column, type: types[index] })), rows };
  const isSmall = total <= MOST_ROWS && columns.length <= MOST_COLUMNS && bytes.length <= LARGEST_EDITABLE;
  const isPlain = types.every((type) => !type.includes("<"));
  if (isSmall && isPlain && !problemOf(table, await sqlOf(engine, table))) return { table, findings };
  return { table: { ...table, rows: rows.slice(0, ROWS_PREVIEWED), file: { id: holdFile(bytes), total } }, findings };
}
