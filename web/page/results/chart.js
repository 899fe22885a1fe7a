// A series as a line chart. A NULL leaves a gap. The legend hides lines, and the pointer reads out values.
import { button, fill, make } from "../dom.js";
import { isFinitePoint } from "./series.js";

const MOST_DOTS = 40;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} text */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** Round numbers that take in the values and zero. @param {number[]} values @param {number} wanted */
function ticksFor(values, wanted) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = high - low > 1e-300 ? (high - low) / wanted : 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, index) => (first + index) * step);
}

/** Of a label, roughly. @param {string} text @param {number} em */
function halfWidth(text, em) {
  return Math.max(1, text.length * 0.31) * em;
}

/** @param {number} value */
function tickText(value) {
  const size = Math.abs(value);
  const notation = size >= 1e15 || (size && size < 1e-4) ? "scientific" : size >= 1e5 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, maximumSignificantDigits: 4 });
}

/**
 * @param {Line} line @param {number} index @param {(place: number) => number} x @param {(value: number) => number} y
 */
function drawLine({ points }, index, x, y) {
  const group = shape("g", { class: `line line-${index}` });
  const sorted = [...points].sort(([a], [b]) => a - b);
  let path = "";
  sorted.forEach(([place, cell], at) => {
    if (!isFinitePoint(cell)) return;
    const [cx, cy, joins] = [x(place), y(Number(cell)), isFinitePoint(sorted[at - 1]?.[1])];
    path += `${joins ? "L" : "M"}${cx} ${cy}`;
    const isAlone = !joins && !isFinitePoint(sorted[at + 1]?.[1]);
    if (isAlone || points.size <= MOST_DOTS) group.append(shape("circle", { cx, cy, r: "0.25em" }));
  });
  group.prepend(shape("path", { d: path }));
  return group;
}

class Chart {
  /** @type {Set<Line>} */
  hidden = new Set();
  /** @type {(place: number) => number} */
  x = () => 0;

  /** @param {Series} series */
  constructor(series) {
    this.series = series;
    this.places = [...series.labels.keys()].sort((a, b) => a - b);
    const description = `Line chart of ${series.lines.map(({ name }) => name).join(", ")} by ${series.axis}`;
    this.svg = shape("svg", { role: "img", "aria-label": description });
    this.guide = shape("line", { class: "guide" });
    this.readout = make("div", { class: "readout", hidden: true });
    this.plot = make("div", "plot", this.svg, this.readout);
    this.plot.onpointermove = (event) => this.point(event.x - this.plot.getBoundingClientRect().x);
    this.plot.onpointerleave = () => this.point();
    const legend = make("div", "legend", ...series.lines.map((line, index) => this.drawKey(line, index)));
    this.element = make("div", "chart", legend, this.plot);
    new ResizeObserver(() => this.draw()).observe(this.plot);
  }

  /** @param {Line} line @param {number} index */
  drawKey(line, index) {
    const toggle = () => {
      if (!this.hidden.delete(line)) this.hidden.add(line);
      key.ariaPressed = String(!this.hidden.has(line));
      this.draw();
    };
    const key = button(line.name, toggle, { class: `key line-${index}`, "aria-pressed": "true" });
    return key;
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.plot;
    if (!width) return;
    const em = parseFloat(getComputedStyle(this.plot).fontSize);
    const shown = this.series.lines.filter((line) => !this.hidden.has(line));
    const values = shown.flatMap(({ points }) => [...points.values()].filter(isFinitePoint).map(Number));
    const ticks = ticksFor(values, Math.max(2, Math.floor(height / em / 3)));
    const left = (Math.max(...ticks.map((tick) => tickText(tick).length)) * 0.65 + 0.8) * em;
    const [top, bottom, first, last] = [
      0.7 * em,
      height - 1.9 * em,
      this.places[0],
      this.places[this.places.length - 1],
    ];
    /** @param {number} value */
    const y = (value) => bottom - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (bottom - top);
    const right = width - halfWidth(this.series.labels.get(last) ?? "", em);
    this.x = (place) => left + em + ((place - first) / (last - first)) * (right - left - em);
    this.guide = shape("line", { class: "guide", y1: top, y2: bottom, visibility: "hidden" });
    this.svg.replaceChildren(
      ...ticks.flatMap((tick) => [
        shape("line", { class: tick ? "rule" : "rule zero", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
        shape("text", { x: left - 0.5 * em, y: y(tick) + 0.35 * em, "text-anchor": "end" }, tickText(tick)),
      ]),
      ...this.drawLabels(width, bottom, em),
      this.guide,
      ...shown.map((line) => drawLine(line, this.series.lines.indexOf(line), this.x, y)),
    );
  }

  /** As many along the bottom as have room. @param {number} width @param {number} bottom @param {number} em */
  drawLabels(width, bottom, em) {
    let taken = -Infinity;
    return this.places.flatMap((place) => {
      const text = this.series.labels.get(place) ?? "";
      const [x, half] = [this.x(place), halfWidth(text, em)];
      const middle = Math.max(half, Math.min(x, width - half));
      if (middle - half < taken + 1.2 * em) return [];
      taken = middle + half;
      return [
        shape("line", { class: "rule zero", x1: x, x2: x, y1: bottom, y2: bottom + 0.35 * em }),
        shape("text", { x: middle, y: bottom + 1.5 * em, "text-anchor": "middle" }, text),
      ];
    });
  }

  /** @param {number} [at] how far across the pointer is */
  point(at) {
    this.readout.hidden = at === undefined;
    this.guide.setAttribute("visibility", at === undefined ? "hidden" : "visible");
    if (at === undefined) return;
    const place = this.places.reduce((a, b) => (Math.abs(this.x(b) - at) < Math.abs(this.x(a) - at) ? b : a));
    for (const end of ["x1", "x2"]) this.guide.setAttribute(end, String(this.x(place)));
    const values = this.series.lines.map((line, index) => {
      const value = make("strong", "", line.points.get(place) ?? "NULL");
      return line.points.has(place) && !this.hidden.has(line) && make("p", `key line-${index}`, line.name, value);
    });
    fill(this.readout, make("p", "", this.series.labels.get(place)), ...values);
    this.readout.style.left = `${this.x(place)}px`;
    this.readout.classList.toggle("on-left", this.x(place) > this.plot.clientWidth / 2);
  }
}

/** @param {Series} series */
export function drawChart(series) {
  return new Chart(series).element;
}
