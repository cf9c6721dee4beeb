// The rows that panels are made of.

import { html, setText } from "../dom.js";

/** @import { Report, Value } from "../protocol.js" */

/** @typedef {{ element: Element, update: (report: Report) => void }} Panel */

/**
 * A row that shows a value, and perhaps edits it. It holds still while the user is at it.
 * @template T
 * @typedef {{ element: HTMLElement, show: (value: T) => void }} Field
 */

/** Whether each section is open, by title, which outlasts a reload of the graph. @type {Map<string, boolean>} */
const opened = new Map();

/**
 * @param {string} title
 * @param {Element[]} rows
 * @param {boolean} open
 */
export function section(title, rows, open = true) {
  const element = html("details", {}, html("summary", {}, title), ...rows);
  element.open = opened.get(title) ?? open;
  element.addEventListener("toggle", () => opened.set(title, element.open));
  return element;
}

/**
 * @param {string} label
 * @param {Element[]} controls
 * @param {string} [kind]
 */
export function row(label, controls, kind = "") {
  return html("div", { class: `row ${kind}` }, html("span", { class: "label", title: label }, label), ...controls);
}

/**
 * @param {Value | null} value JSON has null for a number that is not finite.
 * @returns {string}
 */
export function written(value) {
  if (Array.isArray(value)) return value.map(written).join(", ");
  return typeof value === "number" ? String(Number(value.toFixed(Math.abs(value) < 100 ? 2 : 0))) : String(value);
}

/** @param {number} weight */
export function percent(weight) {
  return `${Math.round(weight * 100)}%`;
}

/**
 * @param {HTMLInputElement} range
 * @param {number} value
 */
export function setRange(range, value) {
  if (!range.matches(":active")) range.valueAsNumber = value;
  // The track is filled from zero, or from the end that is nearest to it.
  const [min, max] = [Number(range.min), Number(range.max)];
  const shares = [0, range.valueAsNumber].map((end) => (100 * (end - min)) / (max - min || 1));
  range.style.setProperty("--from", `${Math.min(...shares)}%`);
  range.style.setProperty("--to", `${Math.max(...shares)}%`);
}

/**
 * @param {string} label
 * @param {(value: number) => void} change
 * @returns {Field<number>}
 */
function numberBox(label, change) {
  const element = html("input", { type: "number", step: "any", "aria-label": label });
  let isTyping = false;
  element.addEventListener("input", () => (isTyping = true));
  element.addEventListener("blur", () => (isTyping = false));
  element.addEventListener("change", () => {
    isTyping = false;
    if (Number.isFinite(element.valueAsNumber)) change(element.valueAsNumber);
  });
  const show = (/** @type {number} */ value) => {
    if (!isTyping && element.value !== written(value)) element.value = written(value);
  };
  return { element, show };
}

/**
 * A slider with a box for any number. Its range grows to hold a value that lies outside.
 * @param {string} label
 * @param {number[]} range
 * @param {boolean} isWhole
 * @param {(value: number) => void} change
 * @returns {Field<number>}
 */
export function slider(label, [min, max], isWhole, change) {
  const range = html("input", { type: "range", min, max, step: isWhole ? 1 : "any", "aria-label": label });
  range.addEventListener("input", () => change(range.valueAsNumber));
  const box = numberBox(`${label} value`, (value) => change(isWhole ? Math.round(value) : value));
  const show = (/** @type {number} */ value) => {
    if (value < Number(range.min)) range.min = String(value);
    if (value > Number(range.max)) range.max = String(value);
    setRange(range, value);
    box.show(value);
  };
  return { element: row(label, [range, box.element]), show };
}

/**
 * @param {string} label
 * @param {number} count
 * @param {(value: number[]) => void} change
 * @returns {Field<number[]>}
 */
export function numbers(label, count, change) {
  let latest = Array(count).fill(0);
  const boxes = latest.map((_, axis) =>
    numberBox(`${label} ${"xyzw"[axis]}`, (number) => change((latest = latest.with(axis, number)))),
  );
  const show = (/** @type {number[]} */ value) => (latest = value).forEach((number, axis) => boxes[axis].show(number));
  return { element: row(label, [html("div", { class: "numbers" }, ...boxes.map((box) => box.element))]), show };
}

/**
 * @param {string} label
 * @param {(value: boolean) => void} change
 * @returns {Field<boolean>}
 */
export function toggle(label, change) {
  const box = html("input", { type: "checkbox", "aria-label": label });
  box.addEventListener("change", () => change(box.checked));
  return { element: row(label, [box], "wide"), show: (value) => (box.checked = value) };
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {(index: number) => void} change
 * @returns {Field<number>}
 */
export function choice(label, names, change) {
  const select = html("select", { "aria-label": label }, ...names.map((name) => html("option", {}, name)));
  select.addEventListener("change", () => change(select.selectedIndex));
  const show = (/** @type {number} */ index) => {
    if (select.selectedIndex !== index) select.selectedIndex = index;
  };
  return { element: row(label, [select]), show };
}

/**
 * @param {string} label
 * @returns {Field<Value>}
 */
export function readout(label) {
  const output = html("output", { "aria-label": label, "aria-live": "off" });
  return { element: row(label, [output], "wide"), show: (value) => setText(output, written(value)) };
}
