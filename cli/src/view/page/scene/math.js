// Vectors, and affine matrices as the engine has them: 12 numbers, row by row.

/** @import { Vec3 } from "../protocol.js" */

/** @typedef {ArrayLike<number>} Affine */

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * `a + b * times`.
 * @param {Vec3} a
 * @param {Vec3} b
 * @returns {Vec3}
 */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/**
 * @param {Vec3} a
 * @param {number} times
 * @returns {Vec3}
 */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];

/**
 * @param {Vec3} a
 * @param {Vec3} b
 */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * @param {Vec3} a
 * @param {Vec3} b
 * @returns {Vec3}
 */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @param {Vec3} a */
export const length = (a) => Math.sqrt(dot(a, a));

/** @param {Vec3} a */
export const unit = (a) => scale(a, 1 / length(a));

/**
 * @param {Affine} m
 * @param {number} index
 * @returns {Vec3}
 */
export const column = (m, index) => [m[index], m[4 + index], m[8 + index]];

/**
 * @param {Vec3} by
 * @returns {Affine}
 */
export const translation = ([x, y, z]) => [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];

/**
 * @param {Affine} m
 * @param {Vec3} point
 * @returns {Vec3}
 */
export function transform(m, [x, y, z]) {
  const row = (/** @type {number} */ at) => m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3];
  return [row(0), row(4), row(8)];
}

/**
 * The point that `transform` takes to this one.
 * @param {Affine} m
 * @param {Vec3} point
 * @returns {Vec3}
 */
export function untransform(m, point) {
  const [x, y, z, moved] = [column(m, 0), column(m, 1), column(m, 2), add(point, column(m, 3), -1)];
  return scale([dot(moved, cross(y, z)), dot(moved, cross(z, x)), dot(moved, cross(x, y))], 1 / dot(x, cross(y, z)));
}

/**
 * First `b`, and then `a`.
 * @param {Affine} a
 * @param {Affine} b
 */
export function multiply(a, b) {
  const product = [];
  for (let row = 0; row < 12; row += 4) {
    for (let at = 0; at < 4; at++) {
      product.push(a[row] * b[at] + a[row + 1] * b[4 + at] + a[row + 2] * b[8 + at] + (at === 3 ? a[row + 3] : 0));
    }
  }
  return product;
}

/**
 * The axes of an eye that looks against `back`, and is upright.
 * @param {Vec3} back
 */
export function axesOf(back) {
  const right = unit(cross([0, 1, 0], back));
  return { right, up: cross(back, right), back };
}

/**
 * One row of a matrix: the distance from `origin` along `axis`, times a factor, plus a constant.
 * @param {Vec3} axis
 * @param {Vec3} origin
 * @param {number} times
 */
export function measure(axis, origin, times, plus = 0) {
  return [...scale(axis, times), plus - times * dot(axis, origin)];
}
