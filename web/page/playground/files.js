// The CSV files of large tables. They never change, and are kept in IndexedDB, which has room for them.
import { createStore, del, get, keys, set } from "idb-keyval";
import { Refusal } from "../commands.js";
import { PREFIX, saveSlowly } from "../store.js";
import { newId } from "./work.js";

export const LARGEST_FILE = 50 * 1000 * 1000;

const database = createStore(`${PREFIX}files`, "files");
/** @type {Map<string, Uint8Array>} */
const held = new Map();

/** Until it is kept, it lasts as long as the tab. @param {Uint8Array} bytes */
export function holdFile(bytes) {
  const id = newId();
  held.set(id, bytes);
  return id;
}

/** @param {string} id */
export function keepFile(id) {
  if (held.has(id)) saveSlowly(id, () => set(id, held.get(id), database));
}

/** @param {WorkTable} table @returns {Promise<Uint8Array>} */
export async function fileOf({ name, file }) {
  const id = file?.id ?? "";
  const bytes = held.get(id) ?? (await get(id, database));
  if (!bytes) throw new Refusal(`This browser no longer has the file of ${name}. Remove the table, and add it again.`);
  held.set(id, bytes);
  return bytes;
}

/** @param {(id: string) => boolean} isUsed */
export async function dropUnusedFiles(isUsed) {
  for (const id of await keys(database)) if (!held.has(String(id)) && !isUsed(String(id))) await del(id, database);
}
