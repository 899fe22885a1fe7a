// Errors, warnings and verdicts.
import { button, make } from "../dom.js";

/** @param {{detail?: string, hint?: string}} finding */
export function drawAdvice({ detail, hint }) {
  return [detail && make("p", "advice", detail), hint && make("p", "advice", `Hint: ${hint}`)];
}

/**
 * A button that leads to the place, if it is in an editor.
 * @param {Place & {file: string}} place @param {Editors} editors
 */
export function drawPlace(place, editors) {
  const editor = editors.find(({ options }) => options.name === place.file);
  const where = editors.length > 1 ? `${editor?.options.label}, line` : "Line";
  if (editor && place.line) return button(`${where} ${place.line}`, () => editor.goTo(place), { class: "link" });
  return place.file && make("span", "place", place.line ? `${place.file}, line ${place.line}` : place.file);
}

/** @param {Problem} problem @param {Editors} editors @param {string} [tag] in place of its severity */
export function drawFinding(problem, editors, tag) {
  const severity = problem.severity ?? "error";
  const message = make("strong", severity === "error" ? "summary" : "", problem.message);
  const label = make("span", "tag", tag ?? severity);
  const line = make("p", "", label, " ", message, " ", drawPlace(problem, editors));
  return make("div", `finding ${severity}`, line, ...drawAdvice(problem));
}

/** @param {"good" | "bad" | "neutral"} tone @param {string} title @param {Child[]} children */
export function drawVerdict(tone, title, ...children) {
  const lines = children.map((child) => (typeof child === "string" && child ? make("p", "", child) : child));
  return make("div", `verdict ${tone}`, make("h2", "summary", title), ...lines);
}
