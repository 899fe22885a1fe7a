// A line between two panes, which is dragged or moved by the arrow keys.
import { make } from "./dom.js";

const LEAST = 15;
const MOST = 85;
const STEP = 4;

/**
 * It sets its parent's --split, to the share of the pane before it.
 * @param {"horizontal" | "vertical"} orientation of the line
 * @param {string} name
 */
export function splitter(orientation, name) {
  const attributes = { role: "separator", tabindex: 0, "aria-orientation": orientation, "aria-label": name };
  const line = make("div", { class: "splitter", ...attributes });
  const [start, size] = /** @type {["x", "width"] | ["y", "height"]} */ (
    orientation === "vertical" ? ["x", "width"] : ["y", "height"]
  );
  /** @param {{x: number, y: number}} point */
  const shareAt = (point) => {
    const whole = /** @type {HTMLElement} */ (line.parentElement).getBoundingClientRect();
    return Math.round((1000 * (point[start] - whole[start])) / whole[size]) / 10;
  };
  /** @param {number} wanted */
  const moveTo = (wanted) => {
    const share = Math.max(LEAST, Math.min(wanted, MOST));
    line.parentElement?.style.setProperty("--split", `${share}%`);
    line.ariaValueNow = String(share);
  };
  line.ariaValueNow = "50";
  line.onfocus = () => (line.ariaValueNow = String(shareAt(line.getBoundingClientRect())));
  line.onpointerdown = (event) => line.setPointerCapture(event.pointerId);
  line.onpointermove = (event) => line.hasPointerCapture(event.pointerId) && moveTo(shareAt(event));
  line.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    moveTo(shareAt(line.getBoundingClientRect()) + direction * STEP);
  };
  return line;
}
