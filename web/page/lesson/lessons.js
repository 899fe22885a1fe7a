// The course: its list, and the lesson that is open.
import { run } from "../commands.js";
import { toast } from "../dialogs.js";
import { button, byId, fill, make } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { contextOfLesson, mark, traceOnLesson } from "../marking.js";
import { drawVerdict } from "../results/findings.js";
import { drawOutcome } from "../results/outcome.js";
import { splitter } from "../splitter.js";
import { bindEnter, MODIFIER, Workbench } from "../workbench.js";
import { noteProgress, progressOf, watchProgress } from "./progress.js";
import { drawQuestion } from "./question.js";
import { drawFailure, drawRight, drawWrong } from "./verdict.js";

/** @typedef {import("../engine.js").Engine} Engine */

/** @param {Lesson} lesson */
const addressOf = ({ id }) => `#${new URLSearchParams({ lesson: id })}`;

export class Lessons {
  #isOpen = false;

  /** @param {Engine} engine @param {Course} course */
  constructor(engine, course) {
    this.course = course;
    this.lesson = course.lessons[0];
    this.bench = new Workbench(engine, () => this.editor.script.sql);
    this.editor = new Editor({
      name: "answer.sql",
      label: "Your answer",
      context: async () => contextOfLesson(this.lesson),
      onType: (draft) => this.#setDraft(draft),
    });
    this.list = make("nav", { class: "course", "aria-label": "Lessons" });
    this.question = make("article", { class: "question", tabindex: 0, "aria-label": "The question" });
    this.#draw();
    bindEnter(
      byId("lessons"),
      () => this.#run(),
      () => this.#mark(),
    );
    watchProgress((id) => {
      if (id === this.lesson.id) this.#showDraft();
      this.#drawList();
    });
  }

  get #draft() {
    return progressOf(this.lesson).draft ?? this.lesson.starter;
  }

  #draw() {
    const toolbar = make(
      "div",
      "toolbar",
      button("Check my answer", () => this.#mark(), { class: "primary", title: `${MODIFIER}+Shift+Enter` }),
      button("Run", () => this.#run(), { class: "run", title: `${MODIFIER}+Enter` }),
      this.bench.stopButton,
      button("Trace", () => this.bench.trace("Trace", () => traceOnLesson(this.lesson, this.editor.script.sql))),
      button("Start again", () => this.#startAgain(), { class: "quiet" }),
    );
    const scripts = make("div", "scripts", toolbar, make("div", "panes", this.editor.element));
    const desk = make("div", "desk", scripts, splitter("horizontal", "Height of the editor"), this.bench.element);
    fill(
      byId("lessons"),
      this.list,
      make("div", "lesson", this.question, splitter("vertical", "Width of the question"), desk),
    );
  }

  #drawList() {
    const { title, lessons } = this.course;
    const solved = lessons.map((lesson) => progressOf(lesson).isSolved);
    const items = lessons.map((lesson, index) => {
      const number = make("span", solved[index] ? "badge solved" : "badge", String(index + 1));
      const attributes = { href: addressOf(lesson), "aria-current": lesson === this.lesson && "page" };
      return make("li", "", make("a", attributes, number, make("span", "", lesson.title)));
    });
    const done = solved.filter(Boolean).length;
    const bar = make("progress", { max: lessons.length, value: done, "aria-label": "Lessons solved" });
    const progress = make("p", "count", bar, `${done} of ${lessons.length} solved`);
    fill(this.list, make("h2", "", title), progress, make("ol", "", ...items));
    this.list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** With no id, the one that was open, or else the first that is not solved. @param {string | null} id */
  open(id) {
    if (byId("lessons").hidden) return;
    const { lessons } = this.course;
    const named = lessons.find((lesson) => lesson.id === id);
    if (id !== null && !named) toast("This course has no lesson of that name.");
    const lesson =
      named ?? (this.#isOpen ? this.lesson : lessons.find((one) => !progressOf(one).isSolved)) ?? lessons[0];
    history.replaceState(null, "", addressOf(lesson));
    document.title = `${lesson.title} · skep lessons`;
    if (!this.#isOpen || lesson !== this.lesson) this.#show(lesson);
  }

  /** @param {Lesson} lesson */
  #show(lesson) {
    const { lessons } = this.course;
    this.lesson = lesson;
    const { children, heading } = drawQuestion(lesson, `Lesson ${lessons.indexOf(lesson) + 1} of ${lessons.length}`);
    fill(this.question, ...children, make("div", "actions", this.#drawNext(""))).scrollTop = 0;
    this.#drawList();
    this.editor.open(this.#draft);
    this.bench.cancel();
    const advice =
      "Run shows what your SQL gives on this lesson's tables. Check my answer tries it on many others too.";
    this.bench.show(make("p", "count", advice));
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
    this.#isOpen = true;
  }

  /** @param {string} classes */
  #drawNext(classes) {
    const next = this.course.lessons.at(this.course.lessons.indexOf(this.lesson) + 1);
    const attributes = { class: `button ${classes}`, href: next ? addressOf(next) : "#" };
    return make("a", attributes, next ? "Next lesson →" : "On to the playground →");
  }

  /** @param {string} draft */
  #setDraft(draft) {
    noteProgress(this.lesson, { draft });
    this.#showDraft();
  }

  #showDraft() {
    this.editor.replace(this.#draft);
    this.bench.noteChange();
  }

  #startAgain() {
    const [lesson, draft] = [this.lesson, this.editor.script.sql];
    if (draft === lesson.starter) return;
    this.#setDraft(lesson.starter);
    const undo = () => (lesson === this.lesson ? this.#setDraft(draft) : noteProgress(lesson, { draft }));
    toast("Back to the lesson's first text.", button("Undo", undo));
  }

  #run() {
    this.bench.start(async (engine) => {
      this.bench.show(
        ...drawOutcome(await run(engine, contextOfLesson(this.lesson), this.editor.script), [this.editor]),
      );
      this.bench.reveal();
    });
  }

  #mark() {
    const { lesson, editor, bench } = this;
    bench.start(async (engine) => {
      bench.show(drawVerdict("neutral", "Trying your answer on made-up tables…"));
      const verdict = await mark(engine, lesson, editor.script.sql);
      if (verdict.kind === "right") {
        noteProgress(lesson, { isSolved: true });
        this.#drawList();
        bench.show(drawRight(verdict.message, lesson, this.#drawNext("primary")));
      } else if (verdict.kind === "wrong") {
        const trace = () => bench.trace("Your answer, where it goes wrong", () => verdict.trace);
        bench.show(drawWrong(verdict, editor, trace));
      } else {
        bench.show(drawFailure(verdict, editor));
      }
      bench.reveal();
    });
  }
}

/** @param {Engine} engine */
export async function loadLessons(engine) {
  const response = await fetch("lessons.json", { cache: "no-cache" });
  if (!response.ok) throw new Error(`For lessons.json, the server answered ${response.status}.`);
  /** @type {Course} */
  const course = await response.json();
  if (!course.lessons.length) throw new Error("This site has none.");
  return new Lessons(engine, course);
}
