// What a student has done in each lesson.
import { load, save, watch } from "../store.js";

const KEY = "lesson:";

/** @typedef {{draft?: string, isSolved?: boolean}} Progress */

/** @param {Lesson} lesson @returns {Progress} */
export function progressOf({ id }) {
  const { draft, isSolved } = load(KEY + id) ?? {};
  return { draft: typeof draft === "string" ? draft : undefined, isSolved: isSolved === true };
}

/** @param {Lesson} lesson @param {Progress} change */
export function noteProgress(lesson, change) {
  save(KEY + lesson.id, { ...progressOf(lesson), ...change });
}

/** Hears of other tabs' progress. @param {(id: string) => void} listen */
export function watchProgress(listen) {
  watch((key) => key.startsWith(KEY) && listen(key.slice(KEY.length)));
}
