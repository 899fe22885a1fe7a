// The playground: one piece of work, shown in its panes and saved at every change.
import { assistant } from "../assistant.js";
import { run, traceRequest } from "../commands.js";
import { tell, toast } from "../dialogs.js";
import { button, byId, fill, make, messageOf, select, signButton } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { drawVerdict } from "../results/findings.js";
import { drawOutcome } from "../results/outcome.js";
import { splitter } from "../splitter.js";
import { bindEnter, MODIFIER, Workbench } from "../workbench.js";
import { runComparison } from "./comparison.js";
import { contextOf, QUERY_FILE, sketchOf, VARIANT_FILE } from "./context.js";
import { EXAMPLES } from "./examples.js";
import { acceptDrops, pickFiles } from "./incoming.js";
import { readLink } from "./link.js";
import { listSaved, Shelf } from "./shelf.js";
import { Tables } from "./tables.js";
import { Variables } from "./variables.js";
import { EMPTY, HIVES } from "./work.js";
import { drawWorkBar } from "./work_bar.js";

/** @type {[string, string][]} */
const VERSIONS = HIVES.map((hive) => [hive, `Hive ${hive}`]);

export class Playground {
  work = EMPTY;

  /** @param {import("../engine.js").Engine} engine */
  constructor(engine) {
    this.bench = new Workbench(engine, () => {
      const { query, variant, hive, variables, tables } = this.work;
      return JSON.stringify([query, variant, hive, variables, tables]);
    });
    this.shelf = new Shelf((work) => this.#adopt(work));
    this.query = this.#makeEditor(QUERY_FILE, "Query", (query) => this.change({ query }));
    this.variant = this.#makeEditor(VARIANT_FILE, "Variant", (variant) => this.change({ variant }));
    /** The one that Run and Trace take. */
    this.active = this.query;
    this.tables = new Tables(
      (tables) => this.change({ tables }),
      () => pickFiles(this, ".csv,.tsv,.txt,.gz"),
    );
    this.variables = new Variables((variables) => this.change({ variables }));
    this.bar = drawWorkBar(this);
    this.hive = select(VERSIONS, "", (hive) => this.change({ hive }), { "aria-label": "Version of Hive" });
    this.against = select([["variant", "a variant"], ...VERSIONS], "", (against) => this.change({ against }));
    this.against.ariaLabel = "What to compare with";
    this.panes = [this.query, this.variant].map((editor) => this.#drawPane(editor));
    this.#draw();
    bindEnter(
      byId("playground"),
      () => this.run(),
      () => this.#trace(),
    );
    acceptDrops(this);
  }

  /** @param {string} name @param {string} label @param {(sql: string) => void} onType */
  #makeEditor(name, label, onType) {
    return new Editor({ name, label, onType, context: () => sketchOf(assistant, this.work) });
  }

  /** @param {Editor} editor */
  #drawPane(editor) {
    const hide = () => {
      this.change({ showsVariant: false });
      this.query.view.focus();
    };
    const close = editor === this.variant && signButton("×", "Hide the variant", hide);
    const onfocusin = () => {
      this.active = editor;
      this.#showControls();
    };
    const label = make("span", "", editor.options.label, make("small", "", "Run and Trace take this one"));
    const head = make("div", { class: "pane-head", onclick: () => editor.view.focus() }, label, close);
    return make("div", { class: "pane", onfocusin }, head, editor.element);
  }

  #draw() {
    const runButton = button("Run", () => this.run(), { class: "primary run", title: `${MODIFIER}+Enter` });
    const traceButton = button("Trace", () => this.#trace(), { title: `Step by step (${MODIFIER}+Shift+Enter)` });
    const comparing = make(
      "span",
      "comparing",
      button("Compare", () => this.#compare()),
      "with",
      this.against,
    );
    const toolbar = make("div", "toolbar", runButton, this.bench.stopButton, traceButton, comparing, this.hive);
    const scripts = make("div", "scripts", toolbar, make("div", "panes", ...this.panes));
    const desk = make("div", "desk", scripts, splitter("horizontal", "Height of the editor"), this.bench.element);
    const side = make("aside", "side", this.tables.element, this.variables.element);
    fill(byId("playground"), desk, splitter("vertical", "Width of the editor"), side);
    fill(byId("work-bar"), this.bar.title, ...this.bar.buttons);
    const back = make("a", { href: "#" }, "Back to your own work");
    fill(byId("visiting"), "This work came in a link. If you change it, it is saved beside your own. ", back);
  }

  get #editors() {
    return this.work.showsVariant ? [this.query, this.variant] : [this.query];
  }

  #showControls() {
    const { title, hive, against, showsVariant } = this.work;
    if (!showsVariant) this.active = this.query;
    this.panes[0].classList.toggle("active", this.active === this.query);
    this.panes[1].classList.toggle("active", this.active === this.variant);
    this.panes[1].hidden = !showsVariant;
    this.hive.value = hive;
    this.against.value = against;
    if (this.bar.title.value !== title) this.bar.title.value = title;
    this.bench.noteChange();
    byId("visiting").hidden = Boolean(this.shelf.current);
    if (!byId("playground").hidden) document.title = `${title || EMPTY.title} · skep playground`;
  }

  /** @param {Partial<Work>} change */
  change(change) {
    if (!this.shelf.current) toast("Saved as a copy. Your other work is under Open.");
    this.work = { ...this.work, ...change };
    this.shelf.save(this.work);
    this.#showControls();
    if (change.tables || change.variables || change.hive || change.showsVariant)
      for (const editor of this.#editors) editor.recheck();
  }

  /** The same work, as another tab has changed it. @param {Work} work */
  #adopt(work) {
    const hasSameTables = JSON.stringify(work.tables) === JSON.stringify(this.work.tables);
    this.work = hasSameTables ? { ...work, tables: this.work.tables } : work;
    this.query.replace(work.query);
    this.variant.replace(work.variant);
    if (!hasSameTables) this.tables.open(work.tables);
    this.variables.open(work.variables);
    this.#showControls();
    for (const editor of this.#editors) editor.recheck();
  }

  /** @param {Work} work */
  #show(work) {
    this.work = work;
    this.active = this.query;
    this.query.open(work.query);
    this.variant.open(work.variant);
    this.tables.open(work.tables);
    this.variables.open(work.variables);
    this.#showControls();
    this.bench.cancel();
    this.bench.show(make("p", "count", `Write a query, and press Run or ${MODIFIER}+Enter.`));
    if (work.query.trim()) this.run({ isAsked: false });
  }

  /** @param {Work} work */
  openNew(work) {
    this.shelf.add(work);
    this.#show(work);
  }

  /** @param {string} id */
  openSaved(id) {
    this.#openOrStart(listSaved().find((saved) => saved.id === id));
  }

  openLatest() {
    this.#openOrStart(this.shelf.findLatest());
  }

  /** @param {SavedWork | undefined} saved */
  #openOrStart(saved) {
    if (!saved) return this.openNew(EXAMPLES[0].work);
    this.shelf.open(saved);
    this.#show(saved.work);
  }

  /** Work from a link is saved only once it is changed, and then as new. @param {string | null} link */
  async enter(link) {
    const work =
      link !== null && (await readLink(link).catch((error) => tell("This link cannot be opened", messageOf(error))));
    if (work) {
      this.shelf.open(undefined);
      this.#show(work);
    } else if (this.shelf.isOpenHere()) {
      this.shelf.open(this.shelf.current);
      this.#showControls();
    } else {
      this.openLatest();
    }
  }

  run({ isAsked } = { isAsked: true }) {
    const [work, { script, options }] = [this.work, this.active];
    const source = work.showsVariant && make("p", "count", `From the ${options.label.toLowerCase()}:`);
    this.bench.start(async (engine) => {
      const outcome = await run(engine, await contextOf(engine, work), script);
      this.bench.show(source, ...drawOutcome(outcome, this.#editors));
      if (isAsked) this.bench.reveal();
    });
  }

  /** @param {Script} script @param {Context} [context] in place of the work's own */
  #trace(script = this.active.script, context) {
    this.bench.trace(context ? "Trace on the made-up tables" : "Trace", async (engine) =>
      traceRequest(context ?? (await contextOf(engine, this.work)), script),
    );
  }

  /** What must be done before there is anything to compare. */
  #prepareComparison() {
    const { against, hive, query, variant, showsVariant } = this.work;
    if (against === hive) return `Both sides are Hive ${hive}. Choose another version to compare with.`;
    if (against !== "variant") return "";
    if (!showsVariant) this.change({ showsVariant: true });
    if (variant.trim() && variant !== query) return "";
    this.change({ variant: query });
    this.variant.replace(query);
    this.variant.view.focus();
    return "The variant is a copy of the query. Rewrite it, and press Compare again.";
  }

  #compare() {
    const advice = this.#prepareComparison();
    this.bench.cancel();
    if (advice) return this.bench.show(drawVerdict("neutral", "Nothing to compare yet", advice));
    const { work } = this;
    /** @param {Editor} editor */
    const ofScript = ({ options, script }) => ({ label: options.label, script, hive: work.hive });
    /** @param {string} hive */
    const ofVersion = (hive) => ({ label: `Hive ${hive}`, script: this.query.script, hive });
    /** @type {import("./comparison.js").Comparison} */
    const comparison = {
      sides:
        work.against === "variant"
          ? [ofScript(this.query), ofScript(this.variant)]
          : [ofVersion(work.hive), ofVersion(work.against)],
      editors: this.#editors,
      trace: (context, script) => this.#trace(script, context),
    };
    this.bench.start(async (engine) => {
      await runComparison(engine, await contextOf(engine, work), comparison, (...children) =>
        this.bench.show(...children),
      );
      this.bench.reveal();
    });
  }
}
