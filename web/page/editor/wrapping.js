// A long line wraps under its own start, as on the page of `skep trace`.
import { Decoration, EditorView } from "@codemirror/view";

const DEEPEST = 16;

/** @param {EditorView} view */
function indents({ state: { doc }, viewport }) {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const depth = Math.min(text.search(/[^ ]|$/), DEEPEST);
    marks.push(Decoration.line({ attributes: { style: `--indent: ${depth + 2}ch` } }).range(from));
  }
  return Decoration.set(marks);
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.of(indents)];
