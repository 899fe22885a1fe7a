// A lesson's text and tables, with its hint and its answer folded away.
import MarkdownIt from "markdown-it";
import { make } from "../dom.js";
import { drawSql } from "../editor/hive.js";
import { drawFigure } from "../results/grid.js";

// HTML in a lesson stays text, and a link to a script is no link.
const markdown = new MarkdownIt({ html: false });

/** @param {string} text */
function drawMarkdown(text) {
  const { body } = new DOMParser().parseFromString(markdown.render(text), "text/html");
  for (const code of body.querySelectorAll("code:is(.language-sql, .language-hql)"))
    code.parentElement?.replaceWith(drawSql(code.textContent ?? ""));
  for (const link of body.querySelectorAll("a:not([href^='#'])")) link.setAttribute("target", "_blank");
  return make("div", "prose", ...body.childNodes);
}

/** @param {string} title @param {Child} content */
function fold(title, content) {
  return make("details", "", make("summary", "", title), content);
}

/** @param {LessonRun[]} runs */
function describeRuns(runs) {
  const [first, last] = [runs.at(0), runs.at(-1)].map((run) =>
    Object.entries(run ?? {})
      .map((pair) => pair.join("="))
      .join(", "),
  );
  return runs.length > 1
    ? `Your script runs ${runs.length} times, from ${first} to ${last}.`
    : `Your script runs for ${first}.`;
}

/** @param {Lesson} lesson @param {string} place such as "Lesson 2 of 12" */
export function drawQuestion(lesson, place) {
  const expected = lesson.expected.map((table) => drawFigure(table, table.name || "Result"));
  const heading = make("h2", { tabindex: -1 }, lesson.title);
  const children = [
    make("p", "eyebrow", place, lesson.hive && ` · Hive ${lesson.hive}`),
    heading,
    drawMarkdown(lesson.question),
    lesson.tables.length > 0 && make("h3", "", lesson.tables.length > 1 ? "The tables" : "The table"),
    make("div", "figures", ...lesson.tables.map((table) => drawFigure(table, table.name))),
    lesson.each && lesson.runs.length > 0 && make("p", "count", describeRuns(lesson.runs)),
    make(
      "div",
      "folds",
      fold("How the tables are made", drawSql(lesson.setup)),
      fold("What the answer gives on them", make("div", "figures", ...expected)),
      lesson.hint && fold("Hint", drawMarkdown(lesson.hint)),
      fold("Reference answer", drawSql(lesson.answer)),
    ),
  ];
  return { children, heading };
}
