// Making elements. Strings only ever become text nodes and attribute values, so no name from a file is read as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * Leaves a text alone that is right already, which spares the browser a layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * One of the elements of `index.html`.
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} press
 */
export function button(text, press) {
  const element = html("button", {}, text);
  element.addEventListener("click", press);
  return element;
}

/** The pixels that a press may stray and still be a click. */
const CLICK_REACH = 4;

/**
 * Follows the pointer from a press on an element to its release. The press is a `move` by nothing.
 * @param {GlobalEventHandlers & Element} element
 * @param {(event: PointerEvent, dx: number, dy: number) => void} move
 * @param {(press: PointerEvent) => void} [click]
 */
export function onDrag(element, move, click) {
  element.addEventListener("pointerdown", (/** @type {PointerEvent} */ press) => {
    let [last, strayed] = [press, false];
    element.setPointerCapture(press.pointerId);
    move(press, 0, 0);
    element.onpointermove = (event) => {
      if (event.pointerId !== press.pointerId) return;
      strayed ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_REACH;
      move(event, event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    element.onpointerup = element.onpointercancel = (event) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (event.type === "pointerup" && !strayed) click?.(press);
    };
  });
}

/**
 * The factor by which a turn of the wheel takes the eye further away.
 * @param {WheelEvent} event
 */
export function zoomOf(event) {
  event.preventDefault();
  return Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0012 : 0.04));
}
