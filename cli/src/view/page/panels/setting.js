// The setting that characters are seen in: the floor, and what is drawn.

import { section, slider, toggle } from "./fields.js";

/** @import { Link } from "../link.js" */
/** @import { Scene } from "../protocol.js" */
/** @import { Viewport } from "../scene/viewport.js" */
/** @import { Panel } from "./fields.js" */

const DEGREE = Math.PI / 180;

/**
 * @param {Scene} scene
 * @param {Link} link
 * @returns {Panel}
 */
export function floor(scene, link) {
  /** The height, and the degrees of slope along X and Z. */
  let values = [0, 0, 0];
  const reach = 0.25 * scene.size;
  const fields = ["height", "slope x", "slope z"].map((label, index) =>
    slider(label, index === 0 ? [-reach, reach] : [-35, 35], false, (value) => {
      const [raised, ...angles] = (values = values.with(index, value));
      link.send({ floor: { raised, slope: angles.map((angle) => Math.tan(angle * DEGREE)) } }, "floor");
    }),
  );
  return {
    element: section(
      "Floor",
      fields.map((field) => field.element),
      false,
    ),
    update({ floor: { raised, slope } }) {
      values = [raised, ...slope.map((rise) => Math.atan(rise) / DEGREE)];
      fields.forEach((field, index) => field.show(values[index]));
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Viewport} viewport
 * @returns {Panel[]}
 */
export function shown(scene, viewport) {
  const { options } = viewport;
  const option = (
    /** @type {string} */ label,
    /** @type {boolean} */ isOn,
    /** @type {(on: boolean) => void} */ change,
  ) => {
    const field = toggle(label, (on) => {
      change(on);
      viewport.redraw();
    });
    field.show(isOn);
    return field.element;
  };
  const switches = [
    option("debug lines", options.lines, (on) => (options.lines = on)),
    option("shadows", options.shadows, (on) => (options.shadows = on)),
  ];
  const names = [...new Set(scene.parts.map((part) => part.name))];
  const parts = names.map((name) =>
    option(name, !options.hidden.has(name), (on) => options.hidden[on ? "delete" : "add"](name)),
  );
  if (names.length > 0) switches.push(option("bones in place of meshes", options.bones, (on) => (options.bones = on)));
  const sections = [
    section("Display", switches, false),
    ...(names.length > 1 ? [section("Meshes", parts, false)] : []),
  ];
  return sections.map((element) => ({ element, update() {} }));
}
