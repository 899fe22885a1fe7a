// Shows the page of `skep trace` over this one. It runs in a sandbox, with no origin and so no storage.
import { showDialog } from "./dialogs.js";
import { button, make } from "./dom.js";

/** @param {string} title @param {string} html */
export function showTrace(title, html) {
  // A srcdoc would have this page's policy, which forbids the trace's inline script.
  const frame = make("iframe", { src: "frame.html", sandbox: "allow-scripts", title });
  const dialog = showDialog(title, frame);
  dialog.className = "trace";
  dialog.querySelector("header button")?.replaceWith(button("Close the trace", () => dialog.close()));
  const send = () => {
    frame.contentWindow?.postMessage({ html, isDark: document.documentElement.classList.contains("dark") }, "*");
    frame.focus();
  };
  frame.addEventListener("load", send, { once: true });
  /** @param {MessageEvent} event */
  const leave = (event) => event.source === frame.contentWindow && dialog.close();
  addEventListener("message", leave);
  dialog.addEventListener("close", () => removeEventListener("message", leave));
}
