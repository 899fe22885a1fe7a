// What the browser keeps for this site. What it refuses stays in memory, and the page says so until that is mended.
import { byId } from "./dom.js";

// Several sites may share a host.
export const PREFIX = `skep:${new URL(".", location.href).pathname}:`;

/** @type {Map<string, string>} */
const unsaved = new Map();
/** The keys of all that would be lost with the tab. @type {Set<string>} */
const atRisk = new Set();

/** @param {string} key @param {unknown} [error] why it could not be kept; none if it now is */
export function noteSaving(key, error) {
  if (error) atRisk.add(key);
  else atRisk.delete(key);
  byId("unsaved").hidden = atRisk.size === 0;
  if (!error) return;
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = `this browser's storage is ${isFull ? "full" : "switched off"}`;
  const text = `Your work is not being saved: ${cause}. Download or copy it before you close this tab.`;
  if (byId("unsaved").textContent !== text) byId("unsaved").textContent = text;
}

/** Undefined if there is none, or it cannot be read. @param {string} key @returns {any} */
export function load(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? "");
  } catch {
    return undefined;
  }
}

/** Undefined removes it. @param {string} key @param {unknown} value */
export function save(key, value) {
  const text = JSON.stringify(value);
  unsaved.delete(key);
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    noteSaving(key);
  } catch (error) {
    if (value !== undefined) unsaved.set(key, text);
    noteSaving(key, value !== undefined && error);
  }
}

/** @param {string} start */
export function keysFrom(start) {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is off, which the first save will say.
  }
  return [...keys].filter((key) => key.startsWith(start));
}

/** Hears of what other tabs save. @param {(key: string) => void} listen */
export function watch(listen) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listen(key.slice(PREFIX.length));
  });
}

addEventListener("beforeunload", (event) => {
  if (atRisk.size) event.preventDefault();
});
