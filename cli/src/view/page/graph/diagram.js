// The graph, drawn with its live weights, states and transitions.

import { html, svg } from "../dom.js";
import { card, outputCard } from "./cards.js";
import { layout } from "./layout.js";
import { panAndZoom } from "./pan.js";

/** @import { ActiveNode, OutlineNode, Scene } from "../protocol.js" */
/** @import { Panel } from "../panels/fields.js" */

/** A graph with more nodes than this cannot be read whole, so it starts with only its active ones. */
const MAX_READABLE = 16;

/**
 * What the user has chosen, which outlasts a reload of the graph.
 * @type {{ node?: string, activeOnly?: boolean }}
 */
const chosen = {};

/**
 * @param {Scene} scene
 * @param {(index: number | null) => void} choose
 * @returns {Panel}
 */
export function diagram({ outline }, choose) {
  const canvas = svg("svg", { role: "group", "aria-label": "Graph" });
  const activeOnly = html("input", { type: "checkbox" });
  activeOnly.checked = chosen.activeOnly ?? outline.nodes.length > MAX_READABLE;
  /** @type {Map<number, ReturnType<typeof card>>} */
  let cards = new Map();
  /** @type {Map<number, ActiveNode>} */
  let active = new Map();

  function draw() {
    const nodes = activeOnly.checked ? outline.nodes.map((node) => pruned(node, active)) : outline.nodes;
    const { places, order } = layout(nodes, outline.output);
    const end = outputCard(outline.controls, places[outline.output]);
    cards = new Map(order.map((index) => [index, card(nodes[index], index, places)]));
    canvas.replaceChildren(end.wire);
    for (const own of cards.values()) canvas.append(...own.wires);
    for (const own of [...cards.values(), end]) canvas.append(own.element);
    for (const index of active.keys()) cards.get(index)?.update(active);
    fit([...order.map((index) => places[index]), end.place]);
    mark();
  }

  function mark() {
    for (const [index, own] of cards) own.element.classList.toggle("chosen", outline.nodes[index].name === chosen.node);
  }

  /** @param {EventTarget | null} target */
  function chooseAt(target) {
    const [index] = [...cards].find(([, own]) => target instanceof Node && own.element.contains(target)) ?? [null];
    chosen.node = index === null ? undefined : outline.nodes[index].name;
    mark();
    choose(index);
  }

  const fit = panAndZoom(canvas, chooseAt);
  canvas.addEventListener("keydown", (event) => event.key === "Enter" && chooseAt(event.target));
  activeOnly.addEventListener("change", () => {
    chosen.activeOnly = activeOnly.checked;
    draw();
  });
  const earlier = outline.nodes.findIndex((node) => node.name === chosen.node);
  if (earlier >= 0) choose(earlier);

  return {
    element: html("div", { id: "diagram" }, canvas, html("label", {}, "Active only", activeOnly)),
    update(report) {
      const before = active;
      active = new Map(report.nodes.map((node) => [node.index, node]));
      const touched = new Set([...before.keys(), ...active.keys()]);
      const isSame = touched.size === before.size && touched.size === active.size;
      if (cards.size === 0 || (activeOnly.checked && !isSame)) draw();
      else for (const index of touched) cards.get(index)?.update(active);
    },
  };
}

/**
 * A node without its inactive children.
 * @param {OutlineNode} node
 * @param {Map<number, ActiveNode>} active
 * @returns {OutlineNode}
 */
function pruned(node, active) {
  return { ...node, children: node.children.filter((child) => active.has(child.node)), transitions: [] };
}
