// What the marking of an answer came to.
import { button, make } from "../dom.js";
import { drawSql } from "../editor/hive.js";
import { drawPlace, drawVerdict } from "../results/findings.js";
import { drawFigure } from "../results/grid.js";

/** @typedef {import("../editor/editor.js").Editor} Editor */

/** @param {Place | undefined} place @param {Editor} editor */
function drawLine(place, editor) {
  return place && drawPlace({ ...place, file: editor.options.name }, [editor]);
}

/** @param {LessonFailure} failure @param {Editor} editor */
export function drawFailure({ message, detail, place }, editor) {
  const line = make("p", "", message, " ", drawLine(place, editor));
  return drawVerdict("bad", "This cannot be marked yet", line, detail.trim() && make("pre", "", detail.trimEnd()));
}

/** @param {WrongVerdict} verdict @param {Editor} editor @param {() => void} trace */
export function drawWrong({ message, place, tables, labels, expected, actual }, editor, trace) {
  const results = [
    expected && drawFigure(expected, labels.expected, "left"),
    actual && drawFigure(actual, labels.actual, "right"),
  ];
  return drawVerdict(
    "bad",
    "Not right yet",
    make("p", "", message, " ", drawLine(place, editor)),
    make("div", "actions", button("Trace my answer on these tables", trace)),
    make("div", "figures", ...tables.map((table) => drawFigure(table, table.name))),
    make("div", "figures", ...results),
  );
}

/** @param {string} message @param {Lesson} lesson @param {Child} next */
export function drawRight(message, lesson, next) {
  const answer = [make("p", "count", "The reference answer, to compare with yours:"), drawSql(lesson.answer)];
  return drawVerdict("good", "Right", message, make("div", "actions", next), ...answer);
}
