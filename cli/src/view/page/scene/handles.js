// Dots that drag the points which controls reach for, in the plane of the screen.

import { html, onDrag } from "../dom.js";
import { add, transform, untransform } from "./math.js";

/** @import { Act, Scene, Target, Vec3 } from "../protocol.js" */
/** @import { View } from "./camera.js" */
/** @import { Crowd } from "./crowd.js" */

/** @typedef {{ element: HTMLElement, update: (crowd: Crowd, view: View) => void }} Handle */

/**
 * @param {Scene} scene
 * @param {Target} target
 * @param {Act} act
 * @returns {Handle}
 */
export function handle(scene, { parameter, space }, act) {
  const index = scene.parameters.findIndex((own) => own.name === parameter);
  const element = html("div", { class: "handle" }, html("span", {}, parameter));

  /**
   * From the parameter's space to the drawing.
   * @param {Crowd} crowd
   */
  function frame(crowd) {
    const { inspected } = crowd.report;
    if (typeof space === "number") return crowd.joint(inspected, space);
    return { world: crowd.world(), actor: crowd.actor(inspected), model: crowd.models[inspected] }[space];
  }

  /** @type {{ crowd: Crowd, view: View, point: Vec3 } | undefined} */
  let shown;
  /** The engine's answers lag behind the pointer, so a drag keeps its own point. @type {Vec3} */
  let dragged = [0, 0, 0];
  onDrag(element, (event, dx, dy) => {
    if (!shown) return;
    if (event.type === "pointerdown") dragged = shown.point;
    dragged = add(dragged, shown.view.shift(dx, dy, shown.view.project(dragged).depth));
    const value = untransform(frame(shown.crowd), dragged);
    if ((dx !== 0 || dy !== 0) && value.every(Number.isFinite))
      act({ set: { [parameter]: value } }, `set ${parameter}`);
  });

  return {
    element,
    update(crowd, view) {
      shown = { crowd, view, point: transform(frame(crowd), /** @type {Vec3} */ (crowd.report.values[index])) };
      const { x, y, depth } = view.project(shown.point);
      element.hidden = !(depth > 0);
      element.style.translate = `${x}px ${y}px`;
    },
  };
}
