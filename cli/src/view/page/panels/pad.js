// A pad for each 2D blend space whose axes are parameters: it shows the points' weights, and drags both at once.

import { onDrag, setAttributes, svg } from "../dom.js";
import { clamp } from "../scene/math.js";

/** @import { Act, OutlineNode, Scene } from "../protocol.js" */
/** @import { Panel } from "./fields.js" */

const [WIDTH, HEIGHT, MARGIN] = [290, 160, 22];

/**
 * @param {Scene} scene
 * @param {Act} act
 * @returns {Panel[]}
 */
export function pads(scene, act) {
  return scene.outline.nodes.flatMap((node) => {
    const axes = ["x", "y"].map((key) => {
      const name = node.inputs.find((input) => input.key === key)?.parameter;
      return scene.parameters.findIndex((own) => own.name === name && own.editable && own.kind === "float");
    });
    return node.kind === "blend_2d" && !axes.includes(-1) ? [pad(scene, node, axes, act)] : [];
  });
}

/**
 * @param {Scene} scene
 * @param {OutlineNode} node
 * @param {number[]} axes Indices of parameters.
 * @param {Act} act
 * @returns {Panel}
 */
function pad(scene, node, axes, act) {
  const names = axes.map((index) => scene.parameters[index].name);
  const [x, y] = [scale(node, 0, MARGIN, WIDTH - MARGIN), scale(node, 1, HEIGHT - MARGIN, MARGIN)];
  const points = node.children.map(({ at, label }) =>
    svg("circle", { cx: x.toPad(at[0]), cy: y.toPad(at[1]), r: 3 }, svg("title", {}, label)),
  );
  const knob = svg("circle", { class: "knob", r: 8 });
  const element = svg(
    "svg",
    { class: "pad", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": node.name },
    svg("line", { x1: x.toPad(0), x2: x.toPad(0), y1: 0, y2: HEIGHT }),
    svg("line", { x1: 0, x2: WIDTH, y1: y.toPad(0), y2: y.toPad(0) }),
    svg("text", { x: WIDTH - 6, y: HEIGHT - 5, "text-anchor": "end" }, `${names[0]} →`),
    svg("text", { x: 6, y: 13 }, `↑ ${names[1]}`),
    ...points,
    knob,
  );
  onDrag(element, (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM()?.inverse());
    act({ set: { [names[0]]: x.fromPad(at.x), [names[1]]: y.fromPad(at.y) } }, `pad ${node.name}`);
  });
  return {
    element,
    update(report) {
      const [cx, cy] = [x, y].map((own, axis) => own.toPad(Number(report.values[axes[axis]])));
      setAttributes(knob, { cx, cy });
      node.children.forEach((child, index) => {
        const weight = report.nodes.find((active) => active.index === child.node)?.weight ?? 0;
        setAttributes(points[index], { r: 3 + 9 * Math.sqrt(weight), class: weight > 0 ? "active" : "" });
      });
    },
  };
}

/**
 * Between one axis's values and the pad's units.
 * @param {OutlineNode} node
 * @param {number} axis
 * @param {number} start
 * @param {number} end
 */
function scale(node, axis, start, end) {
  const values = node.children.map((child) => child.at[axis]);
  const least = Math.min(...values);
  const span = Math.max(...values) - least || 1;
  return {
    toPad: (/** @type {number} */ value) => start + (end - start) * clamp((value - least) / span, 0, 1),
    fromPad: (/** @type {number} */ at) => least + span * clamp((at - start) / (end - start), 0, 1),
  };
}
