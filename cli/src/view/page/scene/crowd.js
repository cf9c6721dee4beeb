// Where one frame's characters are drawn.
//
// The origin of all drawing is the floor under the inspected character, so nothing loses precision on a long walk.
// The engine lets characters walk without end. Here the field repeats, and one that leaves it comes back opposite.

import { add, clamp, column, dot, length, multiply, scale, transform, translation } from "./math.js";

/** @import { Report, Scene, Vec3 } from "../protocol.js" */
/** @import { View } from "./camera.js" */

/** The field's least side, in characters' sizes. */
const LEAST_FIELD = 12;

export class Crowd {
  /**
   * @param {Scene} scene
   * @param {Report} report
   */
  constructor(scene, report) {
    this.scene = scene;
    this.report = report;
    /** For each character its place, and then its joints. */
    this.poses = report.arrays.floats(report.poses);
    const { pivot, slope } = report.floor;
    const [x, , z] = column(this.#matrix(report.inspected, -1), 3);
    /** In the world. @type {Vec3} */
    this.origin = [x, pivot[1] + (x - pivot[0]) * slope[0] + (z - pivot[2]) * slope[1], z];
    // The server fills square rings, which have an odd side.
    this.field = scene.size * Math.max(2 * Math.ceil((Math.sqrt(report.characters) - 1) / 2) + 2, LEAST_FIELD);
    /** From each character's model space to that of the drawing. */
    this.models = Array.from({ length: report.characters }, (_, index) =>
      multiply(this.actor(index), scene.model_offset),
    );
  }

  /**
   * @param {number} character
   * @param {number} joint -1 for its place.
   */
  #matrix(character, joint) {
    const start = 12 * (character * (this.scene.joints + 1) + 1 + joint);
    return this.poses.subarray(start, start + 12);
  }

  /** From the world to the drawing. */
  world() {
    return translation(scale(this.origin, -1));
  }

  /**
   * From a character's actor space to the drawing.
   * @param {number} index
   */
  actor(index) {
    const [matrix, { slope }] = [multiply(this.world(), this.#matrix(index, -1)), this.report.floor];
    const [backX, backZ] = [matrix[3], matrix[11]].map((at) => this.field * Math.round(at / this.field));
    matrix[3] -= backX;
    matrix[7] -= backX * slope[0] + backZ * slope[1];
    matrix[11] -= backZ;
    // It shrinks away at the edge, rather than vanish.
    const toEdge = this.field / 2 - Math.max(Math.abs(matrix[3]), Math.abs(matrix[11]));
    const kept = clamp(toEdge / (0.5 * this.scene.size), 0, 1);
    return kept < 1 ? matrix.map((number, at) => (at % 4 === 3 ? number : number * kept)) : matrix;
  }

  /**
   * From a joint's space to the drawing.
   * @param {number} character
   * @param {number} joint
   */
  joint(character, joint) {
    return multiply(this.models[character], this.#matrix(character, joint));
  }

  /**
   * @param {number} character
   * @param {number} joint
   */
  #point(character, joint) {
    return transform(this.models[character], column(this.#matrix(character, joint), 3));
  }

  /**
   * Where a character's topmost bone is, which a clip may have carried far from its place.
   * @param {number} character
   */
  anchor(character) {
    return this.#point(character, this.scene.bones[0]?.joints[0] ?? -1);
  }

  /** What the camera follows: the inspected character's middle, until its pose strays too far from that. */
  focus() {
    const [{ bones, centre, size }, { inspected }] = [this.scene, this.report];
    const usual = transform(this.models[inspected], centre);
    const mean = bones.reduce(
      (sum, bone) => add(sum, this.#point(inspected, bone.joints[1]), 1 / bones.length),
      scale(usual, 0),
    );
    const strayed = add(mean, usual, -1);
    return bones.length > 0 && Number.isFinite(length(strayed))
      ? add(usual, strayed, Math.max(0, 1 - (0.35 * size) / length(strayed)))
      : usual;
  }

  /**
   * The characters that may be seen or cast a shadow into sight, the nearest first.
   * @param {View} view
   */
  inSight(view) {
    const seen = [];
    for (let index = 0; index < this.models.length; index++) {
      const anchor = this.anchor(index);
      const distance = index === this.report.inspected ? 0 : length(add(anchor, view.eye, -1));
      if (distance === 0 || view.sees(anchor, 1.4 * this.scene.size)) seen.push({ index, distance });
    }
    return seen.sort((a, b) => a.distance - b.distance);
  }

  /**
   * Those that stand in the way of the inspected character are seen through.
   * @param {number} index
   * @param {View} view
   */
  opacity(index, view) {
    const [own, inspected] = [index, this.report.inspected].map((character) => view.project(this.anchor(character)));
    if (own.depth >= inspected.depth) return 1;
    // In sizes, at its own depth. Characters are taller than wide.
    const aside =
      (Math.hypot(own.x - inspected.x, 0.4 * (own.y - inspected.y)) * own.depth) / view.focal / this.scene.size;
    return clamp((aside - 0.2) / 0.05, 0.25, 1);
  }

  /**
   * The nearest character that has a bone near a pixel.
   * @param {View} view
   * @param {number} x
   * @param {number} y
   */
  pick(view, x, y) {
    const ray = view.ray(x, y);
    let best = { index: -1, depth: Infinity };
    for (const { index } of this.inSight(view)) {
      for (const { joints } of this.scene.bones) {
        const [start, end] = joints.map((joint) => add(this.#point(index, joint), view.eye, -1));
        for (const point of [end, scale(add(start, end), 0.5)]) {
          const depth = dot(point, ray);
          const reach = Math.max(0.08 * this.scene.size, (6 * depth) / view.focal);
          if (depth > 0 && depth < best.depth && length(add(point, ray, -depth)) < reach) best = { index, depth };
        }
      }
    }
    return best.index < 0 ? null : best.index;
  }
}
