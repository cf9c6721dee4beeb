// The scene: solids on one canvas, lines over them on another, and what the pointer does there.

import { find, onDrag, zoomOf } from "../dom.js";
import { toast } from "../panels/status.js";
import { Camera } from "./camera.js";
import { Crowd } from "./crowd.js";
import { handle } from "./handles.js";
import { add, scale, transform } from "./math.js";
import { Renderer } from "./renderer.js";

/** @import { Link } from "../link.js" */
/** @import { Act, Line, Report, Scene, Vec3 } from "../protocol.js" */
/** @import { View } from "./camera.js" */
/** @import { Handle } from "./handles.js" */
/** @import { Affine } from "./math.js" */
/** @import { Options } from "./renderer.js" */

/** Milliseconds in which the camera goes over to another character. */
const GLIDE = 400;

export class Viewport {
  /** @type {Options} */
  options = { lines: true, shadows: true, bones: false, hidden: new Set() };
  #camera = new Camera();
  #solids = find("solids", HTMLCanvasElement);
  #lines = find("lines", HTMLCanvasElement);
  /** @type {Renderer | undefined} */
  #renderer;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Crowd | undefined} */
  #crowd;
  /** @type {Handle[]} */
  #handles = [];
  /** Where the camera's last subject is, and when it left that. @type {{ from: Vec3, start: number }} */
  #glide = { from: [0, 0, 0], start: -Infinity };
  /** What the camera was last reset for. */
  #framed = { size: 0, isCrowd: false };
  #request = 0;
  #act;

  /**
   * @param {Link} link
   * @param {Act} act
   */
  constructor(link, act) {
    const [canvas, camera] = [this.#solids, this.#camera];
    this.#act = act;
    onDrag(
      canvas,
      (event, dx, dy) => {
        camera[event.shiftKey || event.buttons > 1 ? "pan" : "orbit"](dx, dy);
        this.redraw();
      },
      ({ offsetX, offsetY, button }) => {
        const picked = button === 0 ? this.#crowd?.pick(camera.view(), offsetX, offsetY) : null;
        if (typeof picked === "number" && picked !== this.#crowd?.report.inspected) link.send({ inspect: picked });
      },
    );
    canvas.addEventListener("pointerdown", () => (find("hint", HTMLElement).hidden = true));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
      "wheel",
      (event) => {
        camera.zoom(zoomOf(event));
        this.redraw();
      },
      { passive: false },
    );
    // The engine has all the state that matters.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => location.reload());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  /** @param {Scene} scene */
  async load(scene) {
    const decode = (/** @type {Uint8Array<ArrayBuffer>} */ bytes) =>
      createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" }).catch(() => {
        toast("The browser cannot decode one of the textures.");
        return null;
      });
    const images = await Promise.all(scene.images.map((span) => decode(scene.arrays.bytes(span))));
    const gl = this.#solids.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("The viewer needs WebGL 2, which this browser does not offer.");
    this.#renderer ??= new Renderer(gl);
    this.#renderer.load(scene, images);
    [this.#scene, this.#crowd] = [scene, undefined];
    this.#handles = scene.targets.map((target) => handle(scene, target, this.#act));
    find("handles", HTMLElement).replaceChildren(...this.#handles.map((own) => own.element));
  }

  /** @param {Report} report */
  show(report) {
    if (!this.#scene) return;
    const [before, crowd, { size }] = [this.#crowd, new Crowd(this.#scene, report), this.#scene];
    // An edit that only changes the first pose keeps the camera.
    const isCrowd = report.characters > 1;
    if (isCrowd !== this.#framed.isCrowd || Math.abs(Math.log2(size / this.#framed.size)) > 1) {
      this.#camera.reset(size, report.characters);
      this.#framed = { size, isCrowd };
    }
    const last = before?.report.inspected ?? report.inspected;
    if (last !== report.inspected && last < report.characters) {
      this.#glide = { from: add(crowd.anchor(last), crowd.anchor(report.inspected), -1), start: performance.now() };
    }
    this.#crowd = crowd;
    this.#draw();
  }

  /** Draws the same frame again soon, as after the camera has moved. */
  redraw() {
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const [crowd, camera] = [this.#crowd, this.#camera];
    [camera.width, camera.height] = [this.#solids.clientWidth, this.#solids.clientHeight];
    if (!crowd || camera.width === 0 || camera.height === 0) return;
    for (const canvas of [this.#solids, this.#lines]) {
      const [width, height] = [camera.width, camera.height].map((side) =>
        Math.round(side * Math.min(devicePixelRatio, 2)),
      );
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    const left = Math.max(0, 1 - (performance.now() - this.#glide.start) / GLIDE);
    camera.subject = add(crowd.focus(), scale(this.#glide.from, left * left * (3 - 2 * left)));
    if (left > 0) this.redraw();

    const view = camera.view();
    this.#renderer?.draw(crowd, view, this.options);
    for (const own of this.#handles) own.update(crowd, view);
    const pen = this.#lines.getContext("2d");
    if (!pen) return;
    pen.reset();
    if (!this.options.lines) return;
    pen.scale(this.#lines.width / camera.width, this.#lines.height / camera.height);
    drawLines(pen, view, crowd.world(), crowd.report.sweeps);
    drawLines(pen, view, crowd.models[crowd.report.inspected], crowd.report.lines);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Affine} space
 * @param {Line[]} lines
 */
function drawLines(pen, view, space, lines) {
  Object.assign(pen, { lineWidth: 2, lineCap: "round" });
  for (const { from, to, color } of lines) {
    const [start, end] = [from, to].map((point) => view.project(transform(space, point)));
    if (start.depth <= 0 || end.depth <= 0) continue;
    pen.strokeStyle = `rgb(${color.join(" ")})`;
    pen.beginPath();
    pen.moveTo(start.x, start.y);
    pen.lineTo(end.x, end.y);
    pen.stroke();
  }
}
