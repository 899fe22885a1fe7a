// The variables: each has one value, or gives a run for every day of a range.
import { toast } from "../dialogs.js";
import { button, fill, make, select, signButton, textBox } from "../dom.js";
import { freeName, MOST_VARIABLES } from "./work.js";

/** @type {[string, string][]} */
const KINDS = [
  ["value", "is"],
  ["days", "is each day"],
];

/** @param {string} text */
const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text);

export class Variables {
  /** @type {Variable[]} */
  variables = [];

  /** @param {(variables: Variable[]) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.list = make("div", "");
    this.addButton = button("Add", () => this.#add(), { class: "quiet", "aria-label": "Add a variable" });
    const heading = make("div", "heading", make("h2", "", "Variables"), this.addButton);
    this.element = make("section", { class: "variables", "aria-label": "Variables" }, heading, this.list);
  }

  /** @param {Variable[]} variables */
  open(variables) {
    this.variables = variables;
    this.addButton.disabled = variables.length >= MOST_VARIABLES;
    const none = !variables.length && make("p", "count", "For ${ds} and the like: a value, or a run a day.");
    fill(this.list, none, ...variables.map((_, index) => this.#drawVariable(index)));
  }

  /** @param {Variable[]} variables */
  #reshape(variables) {
    this.open(variables);
    this.onChange(variables);
  }

  #add() {
    this.#reshape([...this.variables, { name: freeName("ds", this.variables), value: "" }]);
    this.list.lastElementChild?.querySelector("input")?.focus();
  }

  /** @param {number} index */
  #remove(index) {
    const [before, after] = [this.variables, this.variables.toSpliced(index, 1)];
    this.#reshape(after);
    this.addButton.focus();
    toast(
      `Removed variable ${before[index].name}.`,
      button("Undo", () => this.variables === after && this.#reshape(before)),
    );
  }

  /** @param {number} index */
  #drawVariable(index) {
    /** @param {Partial<Variable>} change */
    const edit = (change) => {
      this.variables = this.variables.with(index, { ...this.variables[index], ...change });
      this.onChange(this.variables);
    };
    const values = make("div", "values");
    const drawValues = () => {
      const { value, until } = this.variables[index];
      const first =
        until === undefined
          ? { "aria-label": "Value", placeholder: "value" }
          : { "aria-label": "First day", type: "date" };
      const last =
        until !== undefined &&
        textBox(until, (day) => edit({ until: day }), { "aria-label": "Last day", type: "date" });
      fill(
        values,
        textBox(value, (typed) => edit({ value: typed }), first),
        last && "to",
        last,
      );
    };
    /** @param {string} kind */
    const setKind = (kind) => {
      const { value } = this.variables[index];
      const day = isDay(value) ? value : new Date().toISOString().slice(0, 10);
      edit(kind === "days" ? { value: day, until: day } : { until: undefined });
      drawValues();
    };
    const { name, until } = this.variables[index];
    drawValues();
    return make(
      "div",
      { class: "variable-row", role: "group", "aria-label": `Variable ${index + 1}` },
      textBox(name, (typed) => edit({ name: typed.replace(/[${}=\s]/g, "") }), {
        "aria-label": "Name",
        placeholder: "name",
      }),
      select(KINDS, until === undefined ? "value" : "days", setKind, { "aria-label": "Kind" }),
      signButton("×", "Remove this variable", () => this.#remove(index)),
      values,
    );
  }
}
