// Rows as a table. More are drawn as it is scrolled.
import { count, make } from "../dom.js";

const ROWS_AT_ONCE = 100;
const LONGEST_CELL = 2000;

/** @param {string} type */
export function isNumeric(type) {
  return /^(tinyint|smallint|int|bigint|float|double|decimal)\b/.test(type);
}

/** Where the types are not known, the cells tell. @param {Rows} table @param {number} column */
function holdsNumbers({ types, rows }, column) {
  if (types) return isNumeric(types[column]);
  const cells = rows.flatMap((row) => row[column] ?? []);
  return cells.length > 0 && cells.every((cell) => /^-?[\d.]+(E-?\d+)?$/.test(cell));
}

/** Text that would pass for NULL, or not be seen, stands in quotes. @param {Cell} cell @param {Rows} table */
function textOf(cell, table) {
  if (cell === null) return "NULL";
  if (table.is_listing) return cell.trimEnd();
  if (cell.length > LONGEST_CELL) return `${cell.slice(0, LONGEST_CELL)}…`;
  return /^(null)?$|\s$/i.test(cell) ? `'${cell}'` : cell;
}

/** @param {Rows} table */
export function countRows({ rows, total, count: listed }) {
  const all = total ?? listed ?? rows.length;
  return all > rows.length
    ? `the first ${rows.length.toLocaleString("en")} of ${count(all, "row")}`
    : count(all, "row");
}

/** The rows at `unpaired` are marked. @param {Rows} table @param {string} name */
export function drawGrid(table, name) {
  const aligns = table.columns.map((_, column) => (holdsNumbers(table, column) ? "number" : ""));
  const unpaired = new Set(table.unpaired);
  const heads = table.columns.map((column, index) =>
    make("th", { scope: "col", class: aligns[index] }, column, table.types && make("small", "", table.types[index])),
  );
  /** @param {Cell[]} row @param {number} index */
  const drawRow = (row, index) =>
    make(
      "tr",
      unpaired.has(index) ? "unpaired" : "",
      make("th", { scope: "row", class: "index" }, unpaired.has(index) ? `≠ ${index + 1}` : String(index + 1)),
      ...row.map((cell, column) => make("td", `${aligns[column]}${cell === null ? " null" : ""}`, textOf(cell, table))),
    );
  const body = make("tbody", "");
  const drawMore = () => {
    const start = body.rows.length;
    body.append(...table.rows.slice(start, start + ROWS_AT_ONCE).map((row, index) => drawRow(row, start + index)));
  };
  drawMore();
  const head = make("thead", "", make("tr", "", make("td", "index"), ...heads));
  const none = !table.rows.length && make("p", "none", "No rows");
  const attributes = { class: "scroller", tabindex: 0, role: "group", "aria-label": name };
  const scroller = make("div", attributes, make("table", "", head, body), none);
  scroller.onscroll = () => scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight && drawMore();
  return scroller;
}

/** @param {Rows} table @param {string} name @param {string} classes */
export function drawFigure(table, name, classes = "") {
  const caption = make("figcaption", "", make("strong", "", name), make("span", "count", countRows(table)));
  return make("figure", classes, caption, drawGrid(table, name));
}
