// The tables at the side. Every change to them can be undone.
import { toast } from "../dialogs.js";
import { button, count, fill, make, signButton, textBox } from "../dom.js";
import { drawGrid } from "../results/grid.js";
import { Cells } from "./cells.js";
import { previewOf } from "./csv.js";
import { freeName, MOST_TABLES } from "./work.js";

const OPEN_AT_FIRST = 3;

/** @param {WorkTable} table */
function drawPreview(table) {
  const note = make("p", "count", "Read from its file, so it cannot be edited.");
  return make("div", "", drawGrid(previewOf(table), table.name), note);
}

export class Tables {
  /** @type {WorkTable[]} */
  tables = [];
  /** @type {WorkTable[][]} */
  #earlier = [];
  /** All that is typed in one box is one step. @type {Element | undefined} */
  #typedIn;
  /** The names of those whose rows are shown. @type {Set<string>} */
  #open = new Set();

  /** @param {(tables: WorkTable[]) => void} onChange @param {() => void} pickFile */
  constructor(onChange, pickFile) {
    this.onChange = onChange;
    this.list = make("div", "table-list");
    this.undoButton = button("Undo", () => this.#undo(), { class: "quiet", title: "Undo the last change to a table" });
    this.newButton = button("New table", () => this.#addEmpty());
    const heading = make("div", "heading", make("h2", "", "Tables"), this.undoButton);
    const buttons = make("div", "", button("Add a CSV file…", pickFile), this.newButton);
    const adding = make("div", "adding", buttons, make("p", "count", "Or drop one here. Nothing is uploaded."));
    this.element = make("section", { class: "tables", "aria-label": "Tables" }, heading, this.list, adding);
  }

  /** Starts afresh, with nothing to undo. @param {WorkTable[]} tables */
  open(tables) {
    this.tables = tables;
    this.#earlier = [];
    this.#open = new Set(tables.slice(0, OPEN_AT_FIRST).map(({ name }) => name));
    this.#draw();
  }

  /** @param {WorkTable} table whose name is free */
  add(table) {
    if (this.tables.length >= MOST_TABLES) throw new Error(`One piece of work holds at most ${MOST_TABLES} tables.`);
    this.#open.add(table.name);
    this.#change([...this.tables, table], {});
    this.#draw();
    this.list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  #addEmpty() {
    const columns = [
      { name: "id", type: "int" },
      { name: "name", type: "string" },
    ];
    this.add({ name: freeName("t", this.tables), columns, rows: [["1", null]] });
    const name = this.list.lastElementChild?.querySelector("input");
    name?.focus();
    name?.select();
  }

  /** @param {WorkTable[]} tables @param {{typedIn?: Element, removed?: string}} step */
  #change(tables, { typedIn, removed }) {
    if (!typedIn || typedIn !== this.#typedIn) this.#earlier.push(this.tables);
    this.#typedIn = typedIn;
    this.#set(tables);
    if (removed)
      toast(
        `Removed ${removed}.`,
        button("Undo", () => this.tables === tables && this.#undo()),
      );
  }

  /** @param {WorkTable[]} tables */
  #set(tables) {
    this.tables = tables;
    this.undoButton.ariaDisabled = String(!this.#earlier.length);
    this.onChange(tables);
  }

  #undo() {
    const tables = this.#earlier.pop();
    if (!tables) return;
    for (const table of tables) if (!this.tables.includes(table)) this.#open.add(table.name);
    this.#typedIn = undefined;
    this.#set(tables);
    this.#draw();
  }

  /** @param {number} index */
  #remove(index) {
    this.#change(this.tables.toSpliced(index, 1), { removed: `table ${this.tables[index].name}` });
    this.#draw();
    this.undoButton.focus();
  }

  #draw() {
    this.undoButton.ariaDisabled = String(!this.#earlier.length);
    this.newButton.disabled = this.tables.length >= MOST_TABLES;
    fill(this.list, ...this.tables.map((_, index) => this.#drawTable(index)));
  }

  /** @param {number} index */
  #drawTable(index) {
    const table = () => this.tables[index];
    const [size, body] = [make("span", "count"), make("div", "")];
    /** @type {Cells | undefined} */
    let cells;
    /** @type {Cells["onChange"]} */
    const change = (changed, step) => {
      this.#change(this.tables.with(index, changed), step);
      label();
    };
    /** @param {string} typed */
    const rename = (typed) => {
      const renamed = { ...table(), name: freeName(typed, this.tables.toSpliced(index, 1)) };
      if (this.#open.delete(table().name)) this.#open.add(renamed.name);
      if (cells) cells.table = renamed;
      change(renamed, { typedIn: name });
    };
    const show = () => {
      const isOpen = this.#open.has(table().name);
      fold.ariaExpanded = String(isOpen);
      cells = isOpen && !table().file ? new Cells(table(), change) : undefined;
      fill(body, cells?.element ?? (isOpen && drawPreview(table())));
    };
    const label = () => {
      size.textContent = count(table().file?.total ?? table().rows.length, "row");
      fold.ariaLabel = `Rows of ${table().name}`;
      remove.title = remove.ariaLabel = `Remove table ${table().name}`;
    };
    const toggle = () => {
      if (!this.#open.delete(table().name)) this.#open.add(table().name);
      show();
    };
    const name = textBox(table().name, rename, { class: "name", "aria-label": "Name of the table" });
    name.onchange = () => (name.value = table().name);
    const fold = button("", toggle, { class: "sign fold" });
    const remove = signButton("×", "", () => this.#remove(index));
    label();
    show();
    return make("div", "table", make("div", "table-head", fold, name, size, remove), body);
  }
}
