// Which part of the drawing shows.

import { onDrag, setAttributes, zoomOf } from "../dom.js";
import { WIDTH } from "./layout.js";

/** @import { Place } from "./layout.js" */

/** The least width in view, which keeps a small graph from being blown up. */
const LEAST_WIDTH = 900;
const MARGIN = 16;

/**
 * Lets the pointer move the view. Until it does, and again after a double click, the view fits the cards.
 * @param {SVGSVGElement} element
 * @param {(target: EventTarget | null) => void} click
 * @returns {(places: Place[]) => void} Takes the places of all the cards.
 */
export function panAndZoom(element, click) {
  /** As a view box: left, top, width and height. */
  let whole = [0, 0, 1, 1];
  let box = whole;
  const show = (/** @type {number[]} */ next) => setAttributes(element, { viewBox: (box = next).join(" ") });
  const toGraph = () => element.getScreenCTM()?.inverse() ?? new DOMMatrix();

  onDrag(
    element,
    (_, dx, dy) => (dx || dy) && show([box[0] - dx * toGraph().a, box[1] - dy * toGraph().a, box[2], box[3]]),
    (press) => click(press.target),
  );
  element.addEventListener("dblclick", () => show(whole));
  const zoom = (/** @type {WheelEvent} */ event) => {
    const [factor, { x, y }] = [zoomOf(event), new DOMPoint(event.clientX, event.clientY).matrixTransform(toGraph())];
    if (factor < 1 ? toGraph().a < 0.4 : box[2] > 3 * whole[2]) return;
    show([x + (box[0] - x) * factor, y + (box[1] - y) * factor, box[2] * factor, box[3] * factor]);
  };
  element.addEventListener("wheel", zoom, { passive: false });

  return (places) => {
    let [left, top, right, bottom] = [0, 0, 0, 0];
    for (const { x, y, height } of places) {
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + WIDTH), Math.max(bottom, y + height)];
    }
    const [spare, wasWhole] = [Math.max(MARGIN, (LEAST_WIDTH - right + left) / 2), box === whole];
    whole = [left - spare, top - MARGIN, right - left + 2 * spare, bottom - top + 2 * MARGIN];
    if (wasWhole) show(whole);
  };
}
