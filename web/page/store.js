// What the browser keeps for this site. What it refuses stays in memory, and the page says so until that is mended.
import { byId } from "./dom.js";

// Several sites may share a host.
export const PREFIX = `skep:${new URL(".", location.href).pathname}:`;

/** @type {Map<string, string>} */
const unsaved = new Map();
/** The keys of all that would be lost with the tab. @type {Set<string>} */
const atRisk = new Set();
let writing = 0;

/** @param {string} key @param {unknown} [error] why it could not be kept; none if it now is */
export function noteSaving(key, error) {
  if (error) atRisk.add(key);
  else atRisk.delete(key);
  byId("unsaved").hidden = atRisk.size === 0;
  if (!error) return;
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const remedy = "Download or copy it before you close this tab";
  const text = isFull
    ? `Your work is not being saved: this browser's storage is full. ${remedy}, or delete old work under Open.`
    : `Your work is not being saved: this browser's storage is switched off. ${remedy}.`;
  if (byId("unsaved").textContent !== text) byId("unsaved").textContent = text;
}

/** Until it is over, the tab asks before it closes. @param {string} key @param {() => Promise<unknown>} write */
export async function saveSlowly(key, write) {
  writing++;
  try {
    await write();
    noteSaving(key);
  } catch (error) {
    noteSaving(key, error);
  } finally {
    writing--;
  }
}

/** Empty if there is none. @param {string} key */
export function loadText(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? "";
  } catch {
    return "";
  }
}

/** Undefined if there is none, or it cannot be read. @param {string} key @returns {any} */
export function load(key) {
  try {
    return JSON.parse(loadText(key));
  } catch {
    return undefined;
  }
}

/** Tries all that is unsaved, as there may be room by now. */
function flush() {
  for (const [key, text] of unsaved) {
    try {
      localStorage.setItem(PREFIX + key, text);
      unsaved.delete(key);
      noteSaving(key);
    } catch (error) {
      noteSaving(key, error);
    }
  }
}

/** @param {string} key @param {unknown} value */
export function save(key, value) {
  unsaved.set(key, JSON.stringify(value));
  flush();
}

/** @param {string} key */
export function remove(key) {
  unsaved.delete(key);
  noteSaving(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Storage is off, and so does not have it.
  }
  flush();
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
  if (atRisk.size || writing) event.preventDefault();
});
