// An eye that orbits a point.

import { add, axesOf, clamp, dot, measure, scale, unit } from "./math.js";

/** @import { Vec3 } from "../protocol.js" */

/** The tangent of half the angle of view from top to bottom. */
const SPREAD = 0.3;

export class Camera {
  /** Radians. At no yaw it faces a character that faces +Z. */
  yaw = 0.6;
  pitch = 0.2;
  distance = 1;
  /** What it follows, and how far the user has moved it from that. @type {Vec3} */
  subject = [0, 0, 0];
  /** @type {Vec3} */
  panned = [0, 0, 0];
  /** CSS pixels. */
  width = 1;
  height = 1;
  #size = 1;

  /**
   * Frames one character, or stands back from a crowd.
   * @param {number} size
   * @param {number} characters
   */
  reset(size, characters) {
    const isCrowd = characters > 1;
    this.#size = size;
    this.distance = size * (isCrowd ? 5.2 : 2.5);
    [this.yaw, this.pitch, this.panned] = [0.6, isCrowd ? 0.33 : 0.2, [0, 0, 0]];
  }

  /**
   * @param {number} dx Pixels.
   * @param {number} dy
   */
  orbit(dx, dy) {
    this.yaw -= dx * 0.006;
    this.pitch = clamp(this.pitch + dy * 0.006, -0.4, 1.5);
  }

  /**
   * @param {number} dx Pixels.
   * @param {number} dy
   */
  pan(dx, dy) {
    this.panned = add(this.panned, this.view().shift(dx, dy, this.distance), -1);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 0.2 * this.#size, 120 * this.#size);
  }

  view() {
    return new View(this);
  }
}

/** A camera at one moment. */
export class View {
  /** @param {Camera} camera */
  constructor({ yaw, pitch, distance, subject, panned, width, height }) {
    this.axes = axesOf([Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)]);
    this.target = add(subject, panned);
    this.eye = add(this.target, this.axes.back, distance);
    this.distance = distance;
    this.width = width;
    this.height = height;
    /** The pixels that a unit covers at a depth of one. */
    this.focal = height / 2 / SPREAD;
  }

  /** To clip space, row by row, with the far plane at infinity. */
  matrix() {
    const [{ right, up, back }, near] = [this.axes, this.distance / 40];
    return [
      ...measure(right, this.eye, (2 * this.focal) / this.width),
      ...measure(up, this.eye, 1 / SPREAD),
      ...measure(back, this.eye, -1, -2 * near),
      ...measure(back, this.eye, -1),
    ];
  }

  /**
   * A point's pixel, and how far it is in front of the eye.
   * @param {Vec3} point
   */
  project(point) {
    const [{ right, up, back }, away] = [this.axes, add(point, this.eye, -1)];
    const depth = -dot(away, back);
    const pixels = this.focal / depth;
    return { x: this.width / 2 + dot(away, right) * pixels, y: this.height / 2 - dot(away, up) * pixels, depth };
  }

  /**
   * Whether any of a ball may be in sight.
   * @param {Vec3} centre
   * @param {number} radius
   */
  sees(centre, radius) {
    const [{ right, up, back }, away] = [this.axes, add(centre, this.eye, -1)];
    const reach = (radius - dot(away, back)) / this.focal / 2;
    return (
      Math.abs(dot(away, right)) < reach * this.width + radius && Math.abs(dot(away, up)) < reach * this.height + radius
    );
  }

  /**
   * What a move by so many pixels is at a depth.
   * @param {number} dx
   * @param {number} dy
   * @param {number} depth
   */
  shift(dx, dy, depth) {
    return scale(add(scale(this.axes.right, dx), this.axes.up, -dy), depth / this.focal);
  }

  /**
   * The direction from the eye through a pixel.
   * @param {number} x
   * @param {number} y
   */
  ray(x, y) {
    return unit(add(this.shift(x - this.width / 2, y - this.height / 2, 1), this.axes.back, -1));
  }
}
