// A long line wraps under its own start, as on the page of `skep trace`.
import { Decoration, EditorView } from "@codemirror/view";

const DEEPEST = 16;

/** The style of a line. @param {string} text */
export function indentOf(text) {
  return `--indent: ${Math.min(text.search(/[^ ]|$/), DEEPEST) + 2}ch`;
}

/** @param {EditorView} view */
function indents({ state: { doc }, viewport }) {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    marks.push(Decoration.line({ attributes: { style: indentOf(text) } }).range(from));
  }
  return Decoration.set(marks);
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.of(indents)];
