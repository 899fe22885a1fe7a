// Runs one task at a time, and shows what comes of it. Stop ends the engine's worker, so it always works.
import { Refusal, trace } from "./commands.js";
import { announce } from "./dialogs.js";
import { button, fill, make, messageOf } from "./dom.js";
import { drawVerdict } from "./results/findings.js";
import { showTrace } from "./trace.js";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";

/** @typedef {{control: AbortController, inputs: string}} Task */

export class Workbench {
  /** @type {Task | undefined} */
  #task;
  /** Whose output is shown. @type {Task | undefined} */
  #shown;

  /** @param {import("./engine.js").Engine} engine @param {() => string} readInputs all that an output depends on */
  constructor(engine, readInputs) {
    this.engine = engine;
    this.readInputs = readInputs;
    this.notice = make("p", { class: "banner", hidden: true }, "Out of date: this is from before your last change.");
    this.content = make("div", "content");
    const attributes = { class: "output", "aria-label": "Output", tabindex: -1 };
    this.element = make("section", attributes, this.notice, this.content);
    // It is never disabled outright, which would lose the keyboard's place.
    this.stopButton = button("Stop", () => this.stop(), { class: "stop", "aria-disabled": "true" });
  }

  /** @param {Child[]} children */
  show(...children) {
    const hadFocus = this.content.contains(document.activeElement);
    fill(this.content, ...children).scrollTop = 0;
    if (hadFocus) this.element.focus({ preventScroll: true });
    announce(Array.from(this.content.querySelectorAll(".summary"), ({ textContent }) => textContent).join(". "));
    this.#shown = this.#task;
    this.noteChange();
  }

  /** Says so if the output is no longer of the present inputs. */
  noteChange() {
    this.notice.hidden = !this.#shown || this.#shown.inputs === this.readInputs();
  }

  /** On a phone the output may be off the screen. */
  reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Task} [task] */
  #setTask(task) {
    this.#task = task;
    this.element.ariaBusy = String(Boolean(task));
    this.stopButton.ariaDisabled = String(!task);
  }

  /** Ends the task without a word. */
  cancel() {
    if (!this.#task) return;
    this.#task.control.abort();
    this.engine.stop();
    this.#setTask();
  }

  stop() {
    if (!this.#task) return;
    this.cancel();
    this.show(drawVerdict("neutral", "Stopped", "Nothing was changed."));
  }

  /** Takes the place of any task that is running. @param {(engine: Runner) => Promise<void>} work */
  async start(work) {
    this.cancel();
    const task = { control: new AbortController(), inputs: this.readInputs() };
    this.#setTask(task);
    /** @param {CommandLine} request */
    const run = async (request) => {
      task.control.signal.throwIfAborted();
      return this.engine.run(request);
    };
    try {
      await work({ run });
    } catch (error) {
      if (task.control.signal.aborted) return;
      const title = error instanceof Refusal ? "This cannot be run" : "The engine has failed";
      const message = messageOf(error);
      this.show(drawVerdict("bad", title, message.includes("\n") ? make("pre", "", message) : message));
      this.reveal();
    } finally {
      if (this.#task === task) this.#setTask();
    }
  }

  /** @param {string} title @param {(engine: Runner) => CommandLine | Promise<CommandLine>} makeRequest */
  trace(title, makeRequest) {
    this.stop(); // with a word, as a trace leaves the output as it is
    this.start(async (engine) => showTrace(title, await trace(engine, await makeRequest(engine))));
  }
}

/**
 * Ctrl-Enter does the first, and with Shift the second.
 * @param {HTMLElement} view @param {() => void} plain @param {() => void} shifted
 */
export function bindEnter(view, plain, shifted) {
  addEventListener("keydown", (event) => {
    const isCovered = view.hidden || document.querySelector("dialog[open]");
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isCovered) return;
    event.preventDefault();
    (event.shiftKey ? shifted : plain)();
  });
}
