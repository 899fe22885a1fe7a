// A small table whose cells are edited in place. Tab goes along the current row, and the arrows to other rows.
import { assistant } from "../assistant.js";
import { make, messageOf, select, signButton, textBox } from "../dom.js";
import { isNumeric } from "../results/grid.js";
import { problemOf, sqlOf } from "./context.js";
import { freeName, MOST_COLUMNS, MOST_ROWS } from "./work.js";

const TYPES = ["string", "int", "bigint", "double", "decimal(18,2)", "boolean", "date", "timestamp"];
const CHECK_DELAY_MILLISECONDS = 300;
/** An empty box is NULL, so this stands for the empty string. */
const EMPTY_STRING = "''";
const HEAD = -1;

export class Cells {
  /** The cell that the buttons act on. */
  #at = { row: HEAD, column: 0 };
  #timer = 0;

  /**
   * @param {WorkTable} table
   * @param {(table: WorkTable, step: {typedIn?: Element, removed?: string}) => void} onChange
   */
  constructor(table, onChange) {
    this.table = table;
    this.onChange = onChange;
    this.grid = make("table", "cells");
    this.grid.onkeydown = (event) => this.#onKey(event);
    this.problem = make("p", { class: "problem", role: "status" });
    this.buttons = {
      addRow: signButton("+", "Add a row", () => this.#addRow()),
      removeRow: signButton("−", "", () => this.#removeRow()),
      addColumn: signButton("+", "Add a column", () => this.#addColumn()),
      removeColumn: signButton("−", "", () => this.#removeColumn()),
    };
    const { addRow, removeRow, addColumn, removeColumn } = this.buttons;
    const groups = [make("span", "", "Row", addRow, removeRow), make("span", "", "Column", addColumn, removeColumn)];
    this.element = make(
      "div",
      "editable",
      make("div", "scroller", this.grid),
      make("div", "table-tools", ...groups),
      this.problem,
    );
    this.#draw();
    this.#moveTo(table.rows.length - 1, table.columns.length - 1);
    this.#checkSoon();
  }

  /** @param {number} row @param {number} column */
  #box(row, column) {
    return /** @type {HTMLInputElement | undefined} */ (this.grid.rows[row + 1]?.cells[column + 1]?.firstChild);
  }

  /**
   * @param {string} text @param {number} row @param {number} column @param {(text: string) => Partial<WorkTable>} edit
   */
  #drawBox(text, row, column, edit) {
    /** @param {string} typed */
    const onType = (typed) => {
      box.parentElement?.setAttribute("data-text", typed);
      this.#change(edit(typed), { typedIn: box });
    };
    const isHead = row === HEAD;
    const label = isHead ? `Name of column ${column + 1}` : `${this.table.columns[column].name}, row ${row + 1}`;
    const attributes = {
      "aria-label": label,
      placeholder: isHead ? "name" : "NULL",
      tabindex: isHead ? 0 : -1,
      rows: 2,
    };
    const box = textBox(text, onType, { ...attributes, onfocus: () => this.#moveTo(row, column) });
    return box;
  }

  /** @param {number} index */
  #drawHead(index) {
    const { name, type } = this.table.columns[index];
    /** @param {Partial<WorkTable["columns"][0]>} change */
    const edit = (change) => ({ columns: this.table.columns.with(index, { ...this.table.columns[index], ...change }) });
    /** @param {string} chosen */
    const retype = (chosen) => {
      this.#change(edit({ type: chosen }), {});
      choice.parentElement?.setAttribute("data-type", chosen);
      for (const row of this.grid.rows) row.cells[index + 1].classList.toggle("number", isNumeric(chosen));
    };
    const types = [...new Set([...TYPES, type])].map((one) => /** @type {[string, string]} */ ([one, one]));
    const box = this.#drawBox(name, HEAD, index, (typed) => edit({ name: typed.trim() }));
    const choice = select(types, type, retype, { "aria-label": `Type of column ${index + 1}` });
    return make(
      "th",
      { scope: "col", class: isNumeric(type) && "number", "data-text": name, "data-type": type },
      box,
      choice,
    );
  }

  /** @param {number} row @param {number} column */
  #drawCell(row, column) {
    const cell = this.table.rows[row][column];
    const box = this.#drawBox(cell === "" ? EMPTY_STRING : (cell ?? ""), row, column, (typed) => {
      const value = typed === EMPTY_STRING ? "" : typed || null;
      return { rows: this.table.rows.with(row, this.table.rows[row].with(column, value)) };
    });
    return make("td", { class: isNumeric(this.table.columns[column].type) && "number", "data-text": box.value }, box);
  }

  #draw() {
    const { columns, rows } = this.table;
    const head = make("tr", "", make("td", "index"), ...columns.map((_, column) => this.#drawHead(column)));
    const lines = rows.map((cells, row) => {
      const index = make("th", { scope: "row", class: "index" }, String(row + 1));
      return make("tr", "", index, ...cells.map((_, column) => this.#drawCell(row, column)));
    });
    this.grid.replaceChildren(make("thead", "", head), make("tbody", "", ...lines));
  }

  /** @param {number} wantedRow @param {number} wantedColumn */
  #moveTo(wantedRow, wantedColumn) {
    const { columns, rows } = this.table;
    const row = Math.min(wantedRow === HEAD ? Math.max(0, this.#at.row) : wantedRow, rows.length - 1);
    const column = Math.min(wantedColumn, columns.length - 1);
    this.#at = { row, column };
    for (const cell of this.grid.querySelectorAll(".current")) cell.classList.remove("current");
    for (const box of this.grid.querySelectorAll("tbody [tabindex='0']")) box.setAttribute("tabindex", "-1");
    for (const index of columns.keys()) this.#box(row, index)?.setAttribute("tabindex", "0");
    for (const cell of [this.grid.rows[row + 1].cells[0], this.grid.rows[0].cells[column + 1]])
      cell.classList.add("current");
    const { addRow, removeRow, addColumn, removeColumn } = this.buttons;
    removeRow.title = removeRow.ariaLabel = rows.length ? `Remove row ${row + 1}` : "Remove a row";
    removeColumn.title = removeColumn.ariaLabel = `Remove column ${columns[column].name}`;
    addRow.disabled = rows.length >= MOST_ROWS;
    removeRow.disabled = !rows.length;
    addColumn.disabled = columns.length >= MOST_COLUMNS;
    removeColumn.disabled = columns.length < 2;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const box = event.target;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing) return;
    if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
    const [atStart, atEnd] = [box.selectionEnd === 0, box.selectionStart === box.value.length];
    const isOneLine = box instanceof HTMLInputElement;
    const moves = {
      ArrowUp: (isOneLine || atStart) && [-1, 0],
      ArrowDown: (isOneLine || atEnd) && [1, 0],
      Enter: isOneLine && [1, 0],
      ArrowLeft: atStart && [0, -1],
      ArrowRight: atEnd && [0, 1],
    };
    const move = moves[/** @type {keyof moves} */ (event.key)];
    if (!move) return;
    const row = (box.closest("thead") ? HEAD : this.#at.row) + move[0];
    // Below the last row are the buttons, which is how the keyboard gets to them from any column.
    const isBelow = row === this.table.rows.length;
    const next = isBelow ? this.element.querySelector("button:enabled") : this.#box(row, this.#at.column + move[1]);
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    if (next instanceof HTMLInputElement) next.select();
  }

  /** @param {Partial<WorkTable>} change @param {Parameters<Cells["onChange"]>[1]} step */
  #change(change, step) {
    this.table = { ...this.table, ...change };
    this.onChange(this.table, step);
    this.#checkSoon();
  }

  /** @param {Partial<WorkTable>} change @param {number} row @param {number} column @param {string} [removed] */
  #reshape(change, row, column, removed) {
    this.#change(change, { removed });
    this.#draw();
    this.#moveTo(row, column);
    if (!removed) this.#box(row, column)?.focus();
    else if (!this.element.querySelector(":focus:enabled")) this.buttons.addRow.focus();
  }

  #addRow() {
    const { columns, rows } = this.table;
    this.#reshape({ rows: [...rows, columns.map(() => null)] }, rows.length, 0);
  }

  #removeRow() {
    const { row, column } = this.#at;
    this.#reshape({ rows: this.table.rows.toSpliced(row, 1) }, row, column, `row ${row + 1}`);
  }

  #addColumn() {
    const { columns, rows } = this.table;
    const added = { name: freeName(`c${columns.length + 1}`, columns), type: "string" };
    this.#reshape({ columns: [...columns, added], rows: rows.map((row) => [...row, null]) }, HEAD, columns.length);
    this.#box(HEAD, columns.length)?.select();
  }

  #removeColumn() {
    const [{ row, column }, { columns, rows }] = [this.#at, this.table];
    const change = { columns: columns.toSpliced(column, 1), rows: rows.map((cells) => cells.toSpliced(column, 1)) };
    this.#reshape(change, row, column, `column ${columns[column].name}`);
  }

  #checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#check(), CHECK_DELAY_MILLISECONDS);
  }

  async #check() {
    const { table } = this;
    const sql = await sqlOf(assistant, table).catch((error) => ({ sql: "", misfits: [], error: messageOf(error) }));
    if (table !== this.table) return;
    for (const box of this.grid.querySelectorAll("[aria-invalid]")) box.removeAttribute("aria-invalid");
    for (const [row, column] of sql.misfits) this.#box(row, column)?.setAttribute("aria-invalid", "true");
    this.problem.textContent = problemOf(table, sql);
  }
}
