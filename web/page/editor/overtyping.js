// Typing over a long selection. Chromium itself freezes on replacing hundreds of coloured words.
import { insertBracket } from "@codemirror/autocomplete";
import { EditorView } from "@codemirror/view";

const LONG_SELECTION = 200;

/** Whether it took the text. @param {EditorView} view @param {string} text */
function typeOver(view, text) {
  const { state } = view;
  if (state.selection.main.to - state.selection.main.from < LONG_SELECTION) return false;
  const typed = { userEvent: "input.type", scrollIntoView: true };
  view.dispatch(insertBracket(state, text) ?? state.update(state.replaceSelection(text), typed));
  return true;
}

export const overtyping = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data }, view) => inputType === "insertText" && data !== null && typeOver(view, data),
  compositionstart: (_, view) => void typeOver(view, ""),
});
