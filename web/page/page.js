// Shows the playground or a lesson, as the address says: #lessons, #lesson=ID, #work=LINK, or nothing.
import { byId, fill, messageOf } from "./dom.js";
import { Engine } from "./engine.js";
import { loadLessons } from "./lesson/lessons.js";
import { Playground } from "./playground/playground.js";
import { drawVerdict } from "./results/findings.js";

const engine = new Engine();
/** @type {Playground | undefined} */
let playground;
/** @type {Promise<import("./lesson/lessons.js").Lessons> | undefined} */
let lessons;

/** @param {string | null} id */
async function showLesson(id) {
  playground?.bench.stop();
  try {
    lessons ??= loadLessons(engine);
    (await lessons).open(id);
  } catch (error) {
    lessons = undefined;
    fill(byId("lessons"), drawVerdict("bad", "The lessons could not be loaded", messageOf(error)));
  }
}

/** @param {string | null} link */
async function showPlayground(link) {
  await lessons?.then(({ bench }) => bench.stop()).catch(() => {});
  playground ??= new Playground(engine);
  await playground.enter(link);
}

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const isLesson = address.has("lessons") || address.has("lesson");
  for (const open of document.querySelectorAll("dialog")) open.close();
  byId("playground").hidden = byId("work-bar").hidden = isLesson;
  byId("lessons").hidden = !isLesson;
  byId("to-playground").ariaCurrent = isLesson ? null : "page";
  byId("to-lessons").ariaCurrent = isLesson ? "page" : null;
  return isLesson ? showLesson(address.get("lesson")) : showPlayground(address.get("work"));
}

byId("loading").remove();
addEventListener("popstate", route); // not hashchange: two pieces of work have the same address
route();
