// What only reports: expressions, curves, events and warnings.

import { html } from "../dom.js";
import { readout, section } from "./fields.js";

/** @import { Report, Scene } from "../protocol.js" */
/** @import { Panel } from "./fields.js" */

/**
 * @param {Scene} scene
 * @returns {Panel[]}
 */
export function readouts(scene) {
  const rows = [
    ...scene.parameters.flatMap(({ name, editable }, index) =>
      editable ? [] : [{ ...readout(name), of: (/** @type {Report} */ report) => report.values[index] }],
    ),
    ...scene.curves.map((name, index) => ({
      ...readout(name),
      of: (/** @type {Report} */ report) => report.curves[index],
    })),
  ];
  const element = section(
    "Values and curves",
    rows.map((row) => row.element),
    rows.length <= 6,
  );
  return rows.length === 0 ? [] : [{ element, update: (report) => rows.forEach((row) => row.show(row.of(report))) }];
}

/**
 * Fills an element with a child for each item, whenever the items differ from the last ones.
 * @template T
 * @param {Element} parent
 * @param {(item: T) => Element} child
 */
function listing(parent, child) {
  let shown = "";
  return (/** @type {T[]} */ items) => {
    const text = JSON.stringify(items);
    if (text !== shown) parent.replaceChildren(...items.map(child));
    shown = text;
  };
}

/**
 * @param {Scene} scene
 * @returns {Panel}
 */
export function events(scene) {
  const log = html("ol", { class: "events", "aria-label": "Events" });
  const fill = listing(log, (/** @type {Report["events"][0]} */ { frame, kind, name, node }) =>
    html(
      "li",
      { title: `frame ${frame}` },
      html("span", {}, `${(frame * scene.dt).toFixed(2)} s`),
      html("b", {}, kind === "point" ? name : `${kind} ${name}`),
      html("span", {}, node ?? ""),
    ),
  );
  return { element: section("Events", [log]), update: (report) => fill(report.events) };
}

/** @returns {Panel} */
export function notes() {
  const list = html("div");
  const element = section("Warnings", [list]);
  const fill = listing(list, (/** @type {string} */ note) => html("p", { class: "note" }, note));
  return {
    element,
    update(report) {
      element.hidden = report.notes.length === 0;
      fill(report.notes);
    },
  };
}
