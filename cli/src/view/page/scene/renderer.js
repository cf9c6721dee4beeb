// Draws the floor and the characters: meshes for as many of the nearest as a budget allows, and bones for the rest.

import { boneMesh } from "./bones.js";
import { FloatArray, Program, Shape, UNITS, bindTexture, imageTexture, shadowMap } from "./gl.js";
import { add, axesOf, column, measure, unit } from "./math.js";
import * as shaders from "./shaders.js";

/** @import { Scene, Vec3 } from "../protocol.js" */
/** @import { View } from "./camera.js" */
/** @import { Crowd } from "./crowd.js" */
/** @import { Uniforms } from "./gl.js" */

/** @typedef {{ lines: boolean, shadows: boolean, bones: boolean, hidden: Set<string> }} Options */

const MAX_NEAR_TRIANGLES = 2_000_000;

/** A character of bones that is smaller than this many pixels gets coarse ones. */
const FINE_PIXELS = 110;

const SHADOW_SIDE = 2048;
const SUN = unit([-0.15, 0.85, 0.6]);

/** The colour of a part that has none, and so takes its character's tint. */
const TINTED = [0, 0, 0, 0];

export class Renderer {
  /** @type {{ shape: Shape, name: string, color: number[], image: WebGLTexture }[]} */
  #parts = [];
  /** The fine bones, which are for near characters, and the coarse. @type {Shape[]} */
  #bones = [];
  /** @type {WebGLTexture[]} */
  #images = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    const programs = (/** @type {string} */ fragment) => ({
      mesh: new Program(gl, shaders.MESH_VERTEX, fragment),
      bone: new Program(gl, shaders.BONE_VERTEX, fragment),
    });
    this.solid = programs(shaders.SOLID_FRAGMENT);
    this.depth = programs(shaders.DEPTH_FRAGMENT);
    this.floor = new Program(gl, shaders.FLOOR_VERTEX, shaders.FLOOR_FRAGMENT);
    this.poses = new FloatArray(gl, UNITS.poses);
    this.bindings = new FloatArray(gl, UNITS.bindings);
    this.shadowMap = shadowMap(gl, SHADOW_SIDE);
    this.white = imageTexture(gl, null);
    /** Of near characters, and of far ones. */
    this.instances = [gl.createBuffer(), gl.createBuffer()];
    gl.enable(gl.DEPTH_TEST);
    gl.clearColor(shaders.SKY[0], shaders.SKY[1], shaders.SKY[2], 1);
  }

  /**
   * @param {Scene} scene
   * @param {(ImageBitmap | null)[]} images The scene's, where the browser could decode them.
   */
  load({ arrays, bindings, bones, parts }, images) {
    const [{ gl }, [near, far]] = [this, this.instances];
    for (const shape of [...this.#bones, ...this.#parts.map((part) => part.shape)]) shape.dispose();
    for (const texture of this.#images) gl.deleteTexture(texture);
    this.#images = images.map((image) => imageTexture(gl, image));
    this.bindings.fill(arrays.floats(bindings));
    this.#bones = [
      new Shape(gl, near, [3, 2, 2], boneMesh(bones, 16, 5)),
      new Shape(gl, far, [3, 2, 2], boneMesh(bones, 6, 2)),
    ];
    this.#parts = parts.map(({ name, vertices, triangles, color, image }) => ({
      name,
      shape: new Shape(gl, near, [3, 3, 2, 4, 4], {
        vertices: arrays.bytes(vertices),
        triangles: arrays.bytes(triangles),
      }),
      color: color ? color.with(3, 1) : TINTED,
      image: image === null ? this.white : this.#images[image],
    }));
  }

  /**
   * @param {Crowd} crowd
   * @param {View} view
   * @param {Options} options
   */
  draw(crowd, view, options) {
    const [{ gl }, { size }] = [this, crowd.scene];
    const parts = options.bones ? [] : this.#parts.filter((part) => !options.hidden.has(part.name));
    const counts = this.#fillInstances(
      crowd,
      view,
      parts.map((part) => part.shape),
    );
    this.poses.fill(crowd.poses);

    /**
     * @param {{ mesh: Program, bone: Program }} programs
     * @param {Uniforms} uniforms
     */
    const drawCharacters = (programs, uniforms) => {
      programs.mesh.use(uniforms);
      for (const { shape, color, image } of parts) {
        programs.mesh.use({ color });
        bindTexture(gl, UNITS.image, image);
        shape.draw(counts[0]);
      }
      programs.bone.use({ ...uniforms, color: TINTED });
      bindTexture(gl, UNITS.image, this.white);
      gl.enable(gl.CULL_FACE);
      if (parts.length === 0) this.#bones[0].draw(counts[0]);
      this.#bones[1].draw(counts[1]);
      gl.disable(gl.CULL_FACE);
    };

    const { toShadow, radius } = shadowBox(crowd, view);
    if (options.shadows) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
      gl.viewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      drawCharacters(this.depth, { toClip: toShadow });
    }

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const uniforms = {
      toClip: view.matrix(),
      toShadow,
      shadowStrength: Number(options.shadows),
      shadowTexel: (2 * radius) / SHADOW_SIDE,
      sun: SUN,
      eye: view.eye,
      fog: [view.distance + size, 2 * view.distance + 2 * size],
    };
    this.#drawFloor(crowd, view, uniforms);
    gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
    drawCharacters(this.solid, uniforms);
    gl.disable(gl.SAMPLE_ALPHA_TO_COVERAGE);
  }

  /**
   * @param {Crowd} crowd
   * @param {View} view
   * @param {Shape[]} meshes
   * @returns {number[]} How many characters are near, and how many far.
   */
  #fillInstances(crowd, view, meshes) {
    const [{ gl }, { joints, size }, seen] = [this, crowd.scene, crowd.inSight(view)];
    const triangles = (meshes.length > 0 ? meshes : [this.#bones[0]]).reduce((sum, shape) => sum + shape.triangles, 1);
    const reach = meshes.length > 0 ? Infinity : (size * view.focal) / FINE_PIXELS;
    const affordable = Math.max(1, Math.floor(MAX_NEAR_TRIANGLES / triangles));
    const near = Math.min(affordable, seen.filter(({ distance }) => distance < reach).length);

    const floats = new Float32Array(16 * seen.length);
    seen.forEach(({ index }, at) => {
      floats.set(crowd.models[index], 16 * at);
      const scattered = (index * 2654435761) >>> 20;
      const tint = index === crowd.report.inspected ? 0 : 1 + (scattered % (shaders.TINTS.length - 1));
      floats.set([tint, crowd.opacity(index, view), 0, index * (joints + 1) + 1], 16 * at + 12);
    });
    [floats.subarray(0, 16 * near), floats.subarray(16 * near)].forEach((part, index) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.instances[index]);
      gl.bufferData(gl.ARRAY_BUFFER, part, gl.STREAM_DRAW);
    });
    return [near, seen.length - near];
  }

  /**
   * @param {Crowd} crowd
   * @param {View} view
   * @param {Uniforms} uniforms
   */
  #drawFloor(crowd, view, uniforms) {
    const [{ gl }, { size, lowest }, { floor, characters, inspected }] = [this, crowd.scene, crowd.report];
    const cell = 10 ** Math.round(Math.log10(size)) / 2;
    const [x, , z] = column(crowd.models[inspected], 3);
    this.floor.use({
      ...uniforms,
      plane: [...floor.slope, floor.raised],
      grid: [crowd.origin[0] % (5 * cell), crowd.origin[2] % (5 * cell), cell],
      ring: [x, z, characters > 1 ? 0.33 * size : 0],
    });
    // It hides nothing from an eye beneath it, or of a rig that does not stand on it.
    const isAbove = view.eye[1] > view.eye[0] * floor.slope[0] + view.eye[2] * floor.slope[1] + floor.raised;
    gl.depthMask(isAbove && lowest > -0.1 * size);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.depthMask(true);
  }
}

/**
 * The sun's view of what is near the camera's target. In a crowd it lies further back, where most are seen.
 * @param {Crowd} crowd
 * @param {View} view
 */
function shadowBox(crowd, view) {
  const [{ right, up, back }, isCrowd] = [axesOf(SUN), crowd.report.characters > 1];
  const radius = isCrowd ? 1.7 * view.distance + crowd.scene.size : 2 * crowd.scene.size;
  /** @type {Vec3} */
  const away = [view.axes.back[0], 0, view.axes.back[2]];
  const centre = isCrowd ? add(view.target, away, -0.5 * radius) : crowd.focus();
  const rows = [
    measure(right, centre, 1 / radius),
    measure(up, centre, 1 / radius),
    measure(back, centre, -0.5 / radius),
  ];
  return { toShadow: [...rows.flat(), 0, 0, 0, 1], radius };
}
