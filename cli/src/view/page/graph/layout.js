// Where each node's card goes. Poses flow from the clips on the left to the output on the right.

/** @import { OutlineNode } from "../protocol.js" */

/** @typedef {{ x: number, y: number, height: number }} Place */

export const WIDTH = 176;
/** The heights of a card's heading and of each row beneath. */
export const HEAD = 40;
export const ROW = 20;
export const COLUMN = WIDTH + 54;
const GAP = 12;

/** @param {number} rows */
export function cardHeight(rows) {
  return HEAD + (rows > 0 ? rows * ROW + 6 : 2);
}

/**
 * A row for each child, and then for each control.
 * @param {OutlineNode} node
 */
const heightOf = (node) => cardHeight(node.children.length + node.controls.length);

/**
 * A node's column is its longest way to the output, so every wire runs to the right. Within a column, nodes come in the
 * order in which a walk from the output leaves them, each level with its children where there is room.
 * @param {OutlineNode[]} nodes
 * @param {number} output Its place is at x = 0.
 * @returns {{ order: number[], places: Place[] }} The nodes that the output depends on, and the places by node.
 */
export function layout(nodes, output) {
  /** Children before their parents. @type {Set<number>} */
  const order = new Set();
  const visit = (/** @type {number} */ index) => {
    for (const { node } of nodes[index].children) if (!order.has(node)) visit(node);
    order.add(index);
  };
  visit(output);

  const columns = nodes.map(() => 0);
  for (const index of [...order].reverse()) {
    for (const { node } of nodes[index].children) columns[node] = Math.max(columns[node], columns[index] + 1);
  }

  const places = nodes.map((node, index) => ({ x: -columns[index] * COLUMN, y: 0, height: heightOf(node) }));
  /** The first free height in each column. @type {number[]} */
  const free = [];
  for (const index of order) {
    const [place, column, { children }] = [places[index], columns[index], nodes[index]];
    const middles = children.map(({ node }) => places[node].y + places[node].height / 2);
    const level = middles.length > 0 ? (middles[0] + middles[middles.length - 1] - place.height) / 2 : 0;
    place.y = Math.max(level, free[column] ?? 0);
    free[column] = place.y + place.height + GAP;
  }
  return { order: [...order], places };
}
