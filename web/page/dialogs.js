// What the page says over its work: dialogs, and a passing message.
import { button, byId, fill, make, signButton } from "./dom.js";

const MILLISECONDS_TO_READ = 5000;
const MILLISECONDS_TO_ACT = 10000;

/** It leaves the page when it is closed. @param {string} title @param {Child[]} children */
export function showDialog(title, ...children) {
  const dialog = make("dialog", { "aria-label": title }, ...children);
  dialog.prepend(
    make(
      "header",
      "",
      make("h2", "", title),
      signButton("×", "Close", () => dialog.close()),
    ),
  );
  dialog.onclose = () => dialog.remove();
  fill(byId("toast"));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} title @param {string} text */
export function tell(title, text) {
  const done = button("OK", () => dialog.close(), { class: "primary", autofocus: true });
  const dialog = showDialog(title, make("p", "message", text), make("footer", "", done));
}

/**
 * Whether the user chose the action.
 * @param {string} title @param {string} action @param {Child[]} children @returns {Promise<boolean>}
 */
export function ask(title, action, ...children) {
  const no = button("Cancel", () => dialog.close(), { autofocus: true });
  const yes = button(action, () => dialog.close("yes"), { class: "primary" });
  const dialog = showDialog(title, ...children, make("footer", "", no, yes));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

let timer = 0;

/** @param {string} text @param {HTMLElement} [action] */
export function toast(text, action) {
  const clear = () => fill(byId("toast"));
  action?.addEventListener("click", clear);
  fill(byId("toast"), make("p", "", text, action));
  clearTimeout(timer);
  timer = window.setTimeout(clear, action ? MILLISECONDS_TO_ACT : MILLISECONDS_TO_READ);
}

/** For a screen reader alone. @param {string} text */
export function announce(text) {
  fill(byId("announcement"), make("p", "", text));
}
