// The node that was clicked in the graph: its inputs as they are written and as they are now, and its states.

import { button, html, setText } from "../dom.js";
import { numbers, percent, readout, row, slider, toggle } from "./fields.js";

/** @import { Act, OutlineNode, Report, Scene, Value } from "../protocol.js" */
/** @import { Field, Panel } from "./fields.js" */

/**
 * @param {Scene} scene
 * @param {Act} act
 * @returns {Panel & { choose: (index: number | null) => void }}
 */
export function nodeDetails(scene, act) {
  const element = html("div", { id: "node", hidden: "" });
  const [summary, inputs] = [html("p", { class: "note" }), html("div")];
  /** By key. Only an active node tells which it has. @type {Map<string, Field<never>>} */
  const fields = new Map();
  /** @type {number | null} */
  let chosen = null;
  /** @type {Report | undefined} */
  let latest;

  /** @param {Report} report */
  function update(report) {
    latest = report;
    if (chosen === null) return;
    const [node, status] = [scene.outline.nodes[chosen], report.nodes.find((active) => active.index === chosen)];
    const playing = status?.clip
      ? `${status.clip} · ${status.time.toFixed(2)} s · ${status.rate.toFixed(2)}×`
      : "no clip";
    setText(summary, `${node.kind} · ${status ? percent(status.weight) : "inactive"}\n${playing}`);
    for (const [key, value] of Object.entries(status?.inputs ?? {})) {
      if (!fields.has(key)) {
        const field = scene.overridable ? overriding(node, key, value, act) : readout(key);
        const text = node.inputs.find((input) => input.key === key)?.text;
        inputs.append(field.element, ...(text && Number.isNaN(Number(text)) ? [html("code", {}, text)] : []));
        fields.set(key, field);
      }
      fields.get(key)?.show(/** @type {never} */ (value));
    }
  }

  /** @param {number | null} index */
  function choose(index) {
    chosen = index;
    element.hidden = index === null;
    fields.clear();
    inputs.replaceChildren();
    if (index === null) return;
    const node = scene.outline.nodes[index];
    element.replaceChildren(html("h2", {}, node.name), summary, ...states(node, act), inputs);
    if (latest) update(latest);
  }

  return { element, update, choose };
}

/**
 * A machine's states, each with the ways into it.
 * @param {OutlineNode} node
 * @param {Act} act
 */
function states(node, act) {
  if (node.kind !== "state_machine") return [];
  return node.children.flatMap(({ label: state }, index) => {
    const enter = button("Enter", () => act({ enter: { node: node.name, state, blend: 0.2 } }));
    enter.ariaLabel = `Enter ${state}`;
    const ways = node.transitions
      .filter((way) => way.to === index)
      .map(({ from, condition }) => {
        const sources = from?.map((child) => node.children[child].label).join(", ") ?? "any";
        return html("code", {}, `from ${sources}: ${condition || "always"}`);
      });
    return [row(state, [enter], "wide"), ...ways];
  });
}

/**
 * A field whose edits override an input, with a button that gives it back.
 * @param {OutlineNode} node
 * @param {string} key
 * @param {Value} example
 * @param {Act} act
 * @returns {Field<never>}
 */
function overriding(node, key, example, act) {
  const set = (/** @type {Value | undefined} */ value) => {
    act({ override_input: { node: node.name, key, value } }, `override ${node.name} ${key}`);
  };
  let field;
  if (Array.isArray(example)) field = numbers(key, example.length, set);
  else if (typeof example === "boolean") field = toggle(key, set);
  else field = slider(key, [Math.min(0, 2 * example), Math.max(1, 2 * example)], false, set);
  const release = button("×", () => set(undefined));
  release.ariaLabel = release.title = `Release ${key}`;
  release.className = "icon";
  field.element.append(release);
  return field;
}
