// Runs one task at a time, and shows what comes of it. Stop ends the engine's worker, so it always works.
import { Refusal } from "./commands.js";
import { announce } from "./dialogs.js";
import { button, fill, make, messageOf } from "./dom.js";
import { drawVerdict } from "./results/findings.js";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";

export class Workbench {
  /** @type {AbortController | undefined} */
  #task;

  /** @param {import("./engine.js").Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.content = make("div", "content");
    this.element = make("section", { class: "output", "aria-label": "Output", tabindex: -1 }, this.content);
    // It is never disabled outright, which would lose the keyboard's place.
    this.stopButton = button("Stop", () => this.stop(), { class: "stop", "aria-disabled": "true" });
  }

  /** @param {Child[]} children */
  show(...children) {
    const hadFocus = this.content.contains(document.activeElement);
    fill(this.content, ...children).scrollTop = 0;
    if (hadFocus) this.element.focus({ preventScroll: true });
    announce(Array.from(this.content.querySelectorAll(".summary"), ({ textContent }) => textContent).join(". "));
  }

  /** On a phone the output may be off the screen. */
  reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {AbortController} [task] */
  #setTask(task) {
    this.#task = task;
    this.element.ariaBusy = String(Boolean(task));
    this.stopButton.ariaDisabled = String(!task);
  }

  /** Ends the task without a word. */
  cancel() {
    if (!this.#task) return;
    this.#task.abort();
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
    const task = new AbortController();
    this.#setTask(task);
    /** @param {CommandLine} request */
    const run = async (request) => {
      task.signal.throwIfAborted();
      return this.engine.run(request);
    };
    try {
      await work({ run });
    } catch (error) {
      if (task.signal.aborted) return;
      const title = error instanceof Refusal ? "This cannot be run" : "The engine has failed";
      const message = messageOf(error);
      this.show(drawVerdict("bad", title, message.includes("\n") ? make("pre", "", message) : message));
      this.reveal();
    } finally {
      if (this.#task === task) this.#setTask();
    }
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
