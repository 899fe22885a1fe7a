// The pieces of work that this browser keeps, and the one that this tab has open.
import { keysFrom, load, loadText, noteSaving, remove, save, watch } from "../store.js";
import { dropUnusedFiles, keepFile } from "./files.js";
import { EMPTY, newId, readWork } from "./work.js";

const KEY = "work:";

/** What cannot be read is shown as text, from which the SQL can be copied. @param {string} text @returns {Work} */
function salvage(text) {
  const query = `-- This work is damaged. Here is all that the browser kept of it.\n${text}`;
  return { ...EMPTY, title: "Damaged work", query };
}

/** @param {string} id @returns {SavedWork | undefined} */
function find(id) {
  const stored = load(KEY + id);
  const changed = Number(stored?.changed) || 0;
  try {
    return { id, changed, work: readWork(stored?.work) };
  } catch {
    const text = loadText(KEY + id);
    return text ? { id, changed, work: salvage(text) } : undefined;
  }
}

/** The last changed comes first. */
export function listSaved() {
  return keysFrom(KEY)
    .flatMap((key) => find(key.slice(KEY.length)) ?? [])
    .sort((a, b) => b.changed - a.changed);
}

/** @param {string} id */
export function deleteSaved(id) {
  remove(KEY + id);
}

/** @param {Work | undefined} work */
function fileIds(work) {
  return work?.tables.flatMap(({ file }) => file?.id ?? []) ?? [];
}

export class Shelf {
  /**
   * As this tab last saved or read it. None while work from a link is only being looked at.
   * @type {SavedWork | undefined}
   */
  current;

  /** @param {(work: Work) => void} adopt is given the open work when another tab changes it */
  constructor(adopt) {
    watch((key) => {
      const saved = this.current && key === KEY + this.current.id && find(this.current.id);
      if (!saved) return;
      this.current = saved;
      adopt(saved.work);
    });
    const isUsed = (/** @type {string} */ id) => keysFrom(KEY).some((key) => loadText(key).includes(id));
    dropUnusedFiles(isUsed).catch(() => {}); // the first file to be kept will say if there is no storage
  }

  /** Whether the open work suits this place in the tab's history. Back and Forward may lead to other work. */
  isOpenHere() {
    return Boolean(this.current) && (!history.state || history.state.work === this.current?.id);
  }

  /** What was open at this place in the tab's history, or else the last that was changed. */
  findLatest() {
    return find(history.state?.work ?? "") ?? listSaved().at(0);
  }

  /** @param {SavedWork | undefined} saved */
  open(saved) {
    this.current = saved;
    if (saved) history.replaceState({ work: saved.id }, "", location.pathname + location.search);
  }

  /** Opens it beside what is there, unless just the same is there already. @param {Work} work */
  add(work) {
    const text = JSON.stringify(readWork(work));
    this.open(listSaved().find((saved) => JSON.stringify(saved.work) === text));
    if (!this.current) this.save(work);
  }

  /** Saves a copy if another tab has changed it unheard, as when this one was asleep. @param {Work} work */
  save(work) {
    const before = this.current;
    const stored = before && load(KEY + before.id);
    const id = before && (!stored || stored.changed === before.changed) ? before.id : newId();
    const changed = Math.max(Date.now(), (before?.changed ?? 0) + 1);
    save(KEY + id, { changed, work });
    const [had, has] = [fileIds(stored && id === before?.id ? before.work : undefined), fileIds(work)];
    for (const file of has) if (!had.includes(file)) keepFile(file);
    for (const file of had) if (!has.includes(file)) noteSaving(file);
    if (id === before?.id) this.current = { id, changed, work };
    else this.open({ id, changed, work });
  }
}
