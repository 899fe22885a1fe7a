// Making elements. Text reaches the page only as text nodes and attributes.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A function among the attributes is a handler, as in `onclick`. False and undefined leave an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes or only the classes
 * @param {Child[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/** @template {Element} Parent @param {Parent} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return parent;
}

/** @param {Child} label @param {() => unknown} press @param {Attributes} attributes */
export function button(label, press, attributes = {}) {
  return make("button", { type: "button", onclick: () => press(), ...attributes }, label);
}

/** A button that shows only a sign. @param {string} sign @param {string} name @param {() => unknown} press */
export function signButton(sign, name, press) {
  return button(sign, press, { class: "sign", title: name, "aria-label": name });
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {Attributes} attributes
 */
export function select(options, chosen, choose, attributes = {}) {
  const element = make("select", attributes, ...options.map(([value, label]) => make("option", { value }, label)));
  element.value = chosen;
  element.onchange = () => choose(element.value);
  return element;
}

/**
 * A box for a name or a value, which no keyboard should correct.
 * @param {string} value @param {(value: string) => void} type @param {Attributes} attributes
 */
export function textBox(value, type, attributes) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
  const element = make(/[\r\n]/.test(value) ? "textarea" : "input", { ...plain, ...attributes });
  element.value = value;
  element.addEventListener("input", () => type(element.value));
  return element;
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
