// Whether rows are a series, and its lines. They are if numbers go with dates, or with a number that only rises.
// Any other columns tell the lines apart, as a shop's name does.
import { isNumeric } from "./grid.js";

const MOST_LINES = 6;

/** In milliseconds; NaN if it is no date. @param {string} text */
function timeOf(text) {
  const parts = /^(\d{4})-(\d\d)(?:-(\d\d)(?: (\d\d:\d\d:\d\d(?:\.\d+)?))?)?$|^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(text);
  if (!parts) return NaN;
  const [year, month, day = "01", time = "00:00:00"] = parts[1] ? parts.slice(1, 5) : parts.slice(5);
  return Date.parse(`${year}-${month}-${day}T${time}Z`);
}

/** The column along the bottom, and each row's place there. @param {Cell[][]} rows @param {boolean[]} isMeasure */
function findAxis(rows, isMeasure) {
  for (const column of isMeasure.keys()) {
    const places = rows.map((row) => timeOf(row[column] ?? ""));
    if (places.every(Number.isFinite)) return { column, places };
  }
  const places = rows.map((row) => Number(row[0] ?? NaN));
  const rises = places.every((place, index) => Number.isFinite(place) && (index === 0 || place > places[index - 1]));
  return rises && rows.length > 2 && isMeasure.every(Boolean) ? { column: 0, places } : undefined;
}

/** @param {TypedRows} table @returns {Series | undefined} */
export function seriesOf({ columns, types, rows }) {
  const isMeasure = columns.map((name, column) => isNumeric(types[column]) && !/(^|_)id$/i.test(name));
  const axis = findAxis(rows, isMeasure);
  if (!axis) return undefined;
  const others = [...columns.keys()].filter((column) => column !== axis.column);
  const measures = others.filter((column) => isMeasure[column]).slice(0, MOST_LINES);
  const keys = others.filter((column) => !isMeasure[column]);
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const [index, row] of rows.entries()) {
    const group = keys.map((column) => row[column] ?? "NULL");
    for (const column of measures) {
      const key = JSON.stringify([group, column]);
      const name = [...group, ...(group.length && measures.length === 1 ? [] : [columns[column]])].join(" · ");
      const line = lines.get(key) ?? { name, points: new Map() };
      if (line.points.has(axis.places[index])) return undefined;
      lines.set(key, line);
      line.points.set(axis.places[index], row[column]);
    }
    if (lines.size > MOST_LINES) return undefined;
  }
  const hasLine = [...lines.values()].some(({ points }) => [...points.values()].filter(isFinitePoint).length > 1);
  const labels = new Map(axis.places.map((place, index) => [place, rows[index][axis.column] ?? ""]));
  return hasLine ? { axis: columns[axis.column], labels, lines: [...lines.values()] } : undefined;
}

/** Not NULL or NaN, nor so large that a scale would overflow. @param {Cell | undefined} cell */
export function isFinitePoint(cell) {
  return Math.abs(Number(cell ?? NaN)) < 1e300;
}
