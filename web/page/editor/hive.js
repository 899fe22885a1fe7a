// How HiveQL is coloured. The reserved words are the lexer's own.
import { SQLDialect } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { highlightCode, tags } from "@lezer/highlight";
import keywordList from "../../../lexer/keywords.def";
import { make } from "../dom.js";
import { indentOf } from "./wrapping.js";

export const RESERVED = [...keywordList.matchAll(/^RESERVED\((\w+)\)/gm)].map(([, word]) => word.toLowerCase());

// Words that may be names, but seldom are. Most of the others, such as DAY and KEY, often name a column.
const LIKELY = `anti asc cluster delimited desc distribute explain limit matched nulls offset overwrite partitioned
  qualify semi show sort stored string temporary tinyint use view`.split(/\s+/);

const dialect = SQLDialect.define({
  keywords: [...RESERVED, ...LIKELY].filter((word) => !["null", "true", "false"].includes(word)).join(" "),
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: "`",
});

const style = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.string, class: "text" },
  { tag: [tags.number, tags.bool, tags.null], class: "constant" },
  { tag: tags.special(tags.string), class: "quoted-name" }, // so that it is not coloured as a string
  { tag: tags.comment, class: "comment" },
]);

// A variable is filled in everywhere, also inside quotes.
const matcher = new MatchDecorator({ regexp: /\$\{[^}\s]+\}/g, decoration: Decoration.mark({ class: "variable" }) });
const variables = ViewPlugin.define(
  (view) => ({
    marks: matcher.createDeco(view),
    update(update) {
      this.marks = matcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export const hive = [dialect.language, syntaxHighlighting(style), variables];

/** SQL that is only to be read. @param {string} text */
export function drawSql(text) {
  const sql = text.trimEnd();
  const lines = sql.split("\n").map((line) => make("div", { style: indentOf(line) }));
  let at = 0;
  /** @param {string} part @param {string} classes */
  const add = (part, classes) => lines[at].append(classes ? make("span", classes, part) : part);
  highlightCode(sql, dialect.language.parser.parse(sql), style, add, () => at++);
  return make("pre", "sql", ...lines);
}
