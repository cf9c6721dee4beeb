// A control for each parameter that the host can set.

import { button } from "../dom.js";
import { choice, numbers, row, section, slider, toggle } from "./fields.js";
import { pads } from "./pad.js";

/** @import { Act, Parameter, Scene, Value } from "../protocol.js" */
/** @import { Field, Panel } from "./fields.js" */

/**
 * @param {Scene} scene
 * @param {Act} act
 * @returns {Panel[]}
 */
export function parameters(scene, act) {
  const rows = scene.parameters.flatMap((parameter, index) => {
    const set = (/** @type {Value} */ value) => act({ set: { [parameter.name]: value } }, `set ${parameter.name}`);
    return parameter.editable ? [{ index, ...field(scene, parameter, set) }] : [];
  });
  if (rows.length === 0) return [];
  const planes = pads(scene, act);
  const elements = [...planes, ...rows].map((part) => part.element);
  return [
    {
      element: section("Parameters", elements),
      update(report) {
        for (const { index, show } of rows) show(/** @type {never} */ (report.values[index]));
        for (const pad of planes) pad.update(report);
      },
    },
  ];
}

/**
 * @param {Scene} scene
 * @param {Parameter} parameter
 * @param {(value: Value) => void} set
 * @returns {Field<never>}
 */
function field(scene, parameter, set) {
  const { name, kind, values } = parameter;
  switch (kind) {
    case "bool":
      return toggle(name, set);
    case "trigger": {
      const fire = button("Fire", () => set(true));
      fire.ariaLabel = `Fire ${name}`;
      return { element: row(name, [fire], "wide"), show() {} };
    }
    case "vec3":
    case "quat":
      return numbers(name, kind === "vec3" ? 3 : 4, set);
    default:
      return values.length > 0 ? choice(name, values, set) : slider(name, range(scene, parameter), kind === "int", set);
  }
}

/**
 * What matters to the graph, with the default. Where the graph does not say, a guess.
 * @param {Scene} scene
 * @param {Parameter} parameter
 */
function range({ outline }, parameter) {
  const usual = Number(parameter.default);
  let known = [usual > 0 ? 0 : -1, 1, 2 * usual];
  if (Object.hasOwn(outline.ranges, parameter.name)) known = outline.ranges[parameter.name];
  else if (parameter.kind === "int") known = [0, 8];
  else if (/yaw|pitch|roll|angle|heading|direction|turn/i.test(parameter.name)) known = [-180, 180];
  else if (/speed/i.test(parameter.name)) known = [0, 8];
  const [least, most] = [Math.min(...known, usual), Math.max(...known, usual)];
  return [least, most > least ? most : least + 1];
}
