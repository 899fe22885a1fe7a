// The editor of a script, with the engine's completions and findings. Tab leaves it, unless it takes a completion.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxTree } from "@codemirror/language";
import { linter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { assistantUntil } from "../assistant.js";
import { check, complete } from "../commands.js";
import { fill, make } from "../dom.js";
import { drawAdvice } from "../results/findings.js";
import { hive } from "./hive.js";
import { overtyping } from "./overtyping.js";
import { wrapping } from "./wrapping.js";

const CHECK_DELAY_MILLISECONDS = 350;
const KEYS = [
  { key: "Tab", run: acceptCompletion },
  ...closeBracketsKeymap,
  ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
  ...historyKeymap,
  ...searchKeymap,
  ...lintKeymap,
];

const contextChanged = StateEffect.define();
const notTyped = Annotation.define();

/** The engine counts characters, and the editor UTF-16 units. @param {EditorState} state @param {Place} place */
function rangeOf({ doc }, { line, column, end_column = column }) {
  const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  /** @param {number} at */
  const offset = (at) => from + [...text].slice(0, Math.max(0, at - 1)).join("").length;
  return { from: offset(column), to: offset(Math.max(column, end_column)) };
}

export class Editor {
  /** Aborted when the text changes, as nothing that was asked about it is wanted then. */
  #asking = new AbortController();

  /**
   * @param {object} options
   * @param {string} options.name of its file
   * @param {string} options.label
   * @param {() => Promise<Context>} options.context
   * @param {(sql: string) => void} options.onType
   */
  constructor(options) {
    this.options = options;
    this.view = new EditorView();
    this.status = make("div", { class: "status", role: "status" });
    this.element = make("div", "editor", this.view.dom, this.status);
  }

  /** @returns {Script} */
  get script() {
    return { name: this.options.name, sql: this.view.state.doc.toString() };
  }

  /** Starts afresh, with nothing to undo. @param {string} sql */
  open(sql) {
    this.#dropRequests();
    this.view.setState(EditorState.create({ doc: sql, extensions: this.#extensions() }));
    this.#showStatus([]);
  }

  /** A change from elsewhere, which can be undone. @param {string} sql */
  replace(sql) {
    const changes = { from: 0, to: this.view.state.doc.length, insert: sql };
    if (sql !== this.script.sql) this.view.dispatch({ changes, annotations: notTyped.of(true) });
  }

  /** For when the tables, the variables or the version have changed. */
  recheck() {
    this.view.dispatch({ effects: contextChanged.of(null) });
  }

  /** @param {Place} place */
  goTo(place) {
    const { from, to } = rangeOf(this.view.state, place);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  #dropRequests() {
    this.#asking.abort();
    this.#asking = new AbortController();
  }

  #extensions() {
    return [
      hive,
      lineNumbers(),
      history(),
      bracketMatching(),
      closeBrackets(),
      wrapping,
      overtyping,
      placeholder("SELECT …"),
      keymap.of(KEYS),
      EditorView.contentAttributes.of({ "aria-label": this.options.label }),
      // A file that is dropped here is a table, or other work.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      autocompletion({ override: [(typed) => this.#complete(typed)], icons: false }),
      linter(({ state }) => this.#check(state), {
        delay: CHECK_DELAY_MILLISECONDS,
        needsRefresh: ({ transactions }) =>
          transactions.some(({ effects }) => effects.some((e) => e.is(contextChanged))),
      }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged) this.#dropRequests();
        if (transactions.some((one) => one.docChanged && !one.annotation(notTyped)))
          this.options.onType(this.script.sql);
      }),
    ];
  }

  /**
   * None if there is no answer. What keeps the engine from giving one, Run will tell.
   * @template Item @param {(engine: Runner, context: Context) => Promise<Item[]>} request
   */
  #ask(request) {
    const engine = assistantUntil(this.#asking.signal);
    return this.options
      .context()
      .then((context) => request(engine, context))
      .catch(() => []);
  }

  /** @param {import("@codemirror/autocomplete").CompletionContext} typed */
  async #complete(typed) {
    const { state, pos, explicit } = typed;
    const word = typed.matchBefore(/\w*/) ?? { from: pos, text: "" };
    const isWanted = /^\D./.test(word.text) || typed.matchBefore(/[a-z_`]\w*\.\w*/i);
    if (!(explicit || isWanted) || /String|Comment/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
    const [before, after] = [state.sliceDoc(0, pos), state.sliceDoc(pos)];
    const words = await this.#ask((engine, context) => complete(engine, context, before, after));
    // After a whole word, Enter is for a new line.
    if (!explicit && words.some((label) => label.toLowerCase() === word.text.toLowerCase())) return null;
    return { from: word.from, options: words.map((label) => ({ label })) };
  }

  /** @param {EditorState} state */
  async #check(state) {
    if (this.element.closest("[hidden]")) return [];
    const script = { name: this.options.name, sql: state.doc.toString() };
    const findings = await this.#ask((engine, context) => check(engine, context, script));
    if (state.doc === this.view.state.doc) this.#showStatus(findings);
    return findings.map((finding) => ({
      ...rangeOf(state, finding),
      severity: finding.severity,
      message: finding.message,
      renderMessage: () => make("div", "", make("strong", "", finding.message), ...drawAdvice(finding)),
    }));
  }

  /** The first finding, for those who cannot hover. @param {Finding[]} findings */
  #showStatus(findings) {
    const first = findings.find(({ severity }) => severity === "error") ?? findings.at(0);
    const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : "";
    const text = first && `Line ${first.line}: ${first.message}${first.hint && ` — ${first.hint}`}${more}`;
    this.status.onclick = () => first && this.goTo(first);
    if (text !== this.status.textContent) fill(this.status, first && make("button", first.severity, text));
  }
}
