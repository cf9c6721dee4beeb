// The cards that nodes are drawn as, and the wires between them.

import { setAttributes, setText, svg } from "../dom.js";
import { percent } from "../panels/fields.js";
import { COLUMN, HEAD, ROW, WIDTH, cardHeight } from "./layout.js";

/** @import { ActiveNode, Control, OutlineNode } from "../protocol.js" */
/** @import { Place } from "./layout.js" */

const PAD = 10;

/** A machine with more arrows than this shows only the one that is being taken. */
const MAX_ARROWS = 16;

/** @param {number} row */
const rowMiddle = (row) => HEAD + (row + 0.5) * ROW;

/**
 * From a card's heading to a point.
 * @param {Place} from
 * @param {number} x
 * @param {number} y
 */
function wire(from, x, y) {
  const [startX, startY] = [from.x + WIDTH, from.y + HEAD / 2];
  return `M${startX} ${startY}C${startX + 32} ${startY} ${x - 32} ${y} ${x} ${y}`;
}

/**
 * @param {string} text
 * @param {number} most
 */
function cut(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * @param {OutlineNode} node
 * @param {OutlineNode["children"][0]} child
 */
function rowName({ kind }, { at, label }) {
  if (at.length > 0) return `at ${at.join(", ")}`;
  return kind === "layers" && /^\d+$/.test(label) ? `layers[${Number(label) - 1}]` : label;
}

/**
 * A text that is cut to so many characters, and whole under the pointer.
 * @param {string} text
 * @param {number} most
 * @param {number} y
 * @param {string} [kind]
 */
function label(text, most, y, kind = "") {
  const shown = cut(text, most);
  return svg("text", { x: PAD, y, class: kind }, shown, ...(shown === text ? [] : [svg("title", {}, text)]));
}

/**
 * @param {Control[]} controls
 * @param {number} firstRow
 */
function controlRows(controls, firstRow) {
  return controls.map(({ kind, name }, index) =>
    label(name ? `${name}: ${kind}` : kind, 28, rowMiddle(firstRow + index) + 4, "small"),
  );
}

/** @param {Place} place */
function frame({ x, y, height }) {
  return svg(
    "g",
    { class: "node", transform: `translate(${x} ${y})` },
    svg("rect", { class: "card", width: WIDTH, height, rx: 7 }),
  );
}

/**
 * @param {Control[]} controls
 * @param {Place} last That of the graph's output node.
 */
export function outputCard(controls, last) {
  const height = cardHeight(controls.length);
  const place = { x: COLUMN, y: last.y + (last.height - height) / 2, height };
  const element = frame(place);
  element.classList.add("active");
  element.append(
    label("output", 20, 17, "name"),
    label(controls.length > 0 ? "after its controls" : "pose", 28, 32, "small"),
    ...controlRows(controls, 0),
  );
  return {
    element,
    place,
    wire: svg("path", { class: "wire active final", d: wire(last, place.x, place.y + HEAD / 2) }),
  };
}

/**
 * @param {OutlineNode} node
 * @param {number} index
 * @param {Place[]} places
 */
export function card(node, index, places) {
  const [place, isClip, isMachine] = [places[index], node.kind === "clip", node.kind === "state_machine"];
  // A node that is written in place is named after its parent, which the wire shows already.
  const title =
    isClip && (node.name.includes("/") || node.name === "output")
      ? node.clips[0]
      : node.name.slice(node.name.lastIndexOf("/") + 1);
  const weight = svg("text", { x: WIDTH - PAD, y: 32, class: "weight small end" }, percent(0));
  const detail = label(node.kind, 20, 32, "small");
  const phase = svg("rect", { class: "bar", x: PAD, y: HEAD - 3.5, height: 2, rx: 1, width: 0 });
  const element = frame(place);
  setAttributes(element, { tabindex: 0, role: "button", "aria-label": `Node ${node.name}` });
  element.append(label(title, 20, 17, "name"), detail, weight, phase);

  const rows = node.children.map((child, row) => {
    const y = rowMiddle(row);
    const state = svg("rect", { class: "state", x: 4, y: y - ROW / 2, width: WIDTH - 8, height: ROW, rx: 4 });
    const share = svg("text", { x: WIDTH - PAD, y: y + 4, class: "small end" });
    element.append(state, label(rowName(node, child), isMachine ? 12 : 17, y + 4), share);
    return { state, share, wire: svg("path", { class: "wire", d: wire(places[child.node], place.x, place.y + y) }) };
  });
  const taken = svg("path", { class: "transition active" });
  element.append(...controlRows(node.controls, rows.length), ...arrows(node), taken);

  /** @param {Map<number, ActiveNode>} active */
  function update(active) {
    const status = active.get(index);
    element.classList.toggle("active", (status?.weight ?? 0) > 0);
    setText(weight, percent(status?.weight ?? 0));
    const playing = status?.clip && (isClip || node.kind === "slot") ? status : undefined;
    const what = playing?.clip === title ? `${playing.time.toFixed(2)} s` : playing?.clip;
    setText(detail, cut(what ? `${node.kind} · ${what}` : node.kind, 20));
    setAttributes(phase, { width: Math.max(0, playing?.phase ?? 0) * (WIDTH - 2 * PAD) });

    const weights = node.children.map((child) => (status && active.get(child.node)?.weight) ?? 0);
    const current = isMachine ? node.children.findIndex((child) => child.label === status?.state) : -1;
    rows.forEach((row, at) => {
      row.state.classList.toggle("current", at === current);
      row.wire.classList.toggle("active", weights[at] > 0);
      row.wire.style.strokeWidth = weights[at] > 0 ? String(1 + 2.5 * weights[at]) : "";
      setText(row.share, weights[at] > 0 ? percent(weights[at]) : "");
    });
    // A state that still has weight is being left for the current one.
    const isLeft = (/** @type {number} */ at) =>
      weights[at] > 0 && node.children[at].node !== node.children[current].node;
    const ways = current < 0 ? [] : [...weights.keys()].filter(isLeft).map((from) => arrow(from, current));
    setAttributes(taken, { d: ways.join("") });
  }
  return { element, wires: rows.map((row) => row.wire), update };
}

/**
 * A machine's transitions, from row to row.
 * @param {OutlineNode} node
 */
function arrows({ transitions, children }) {
  const pairs = transitions.flatMap(({ from, to, condition }) =>
    (from ?? [...children.keys()]).filter((source) => source !== to).map((source) => ({ source, to, condition })),
  );
  if (pairs.length > MAX_ARROWS) return [];
  return pairs.map(({ source, to, condition }) =>
    svg("path", { class: "transition", d: arrow(source, to) }, svg("title", {}, condition || "always")),
  );
}

/**
 * Those that go down bow to the right, and those that go up to the left.
 * @param {number} from
 * @param {number} to
 */
function arrow(from, to) {
  const way = Math.sign(to - from);
  const [x, start, end] = [WIDTH - 64 + 3 * way, rowMiddle(from), rowMiddle(to)];
  const bow = x + way * Math.min(8 + 4 * Math.abs(to - from), 24);
  return `M${x} ${start}C${bow} ${start} ${bow} ${end} ${x} ${end}m${4 * way} -3.5L${x} ${end}l${4 * way} 3`;
}
