// WebGL's objects, made with less ceremony.

import { ARRAY_WIDTH } from "./shaders.js";

/** @typedef {WebGL2RenderingContext} GL */
/** Floats, of which 16 are a matrix row by row. @typedef {Record<string, number | number[]>} Uniforms */

/** The texture unit of each sampler. */
export const UNITS = { poses: 0, bindings: 1, shadows: 2, image: 3 };

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #places = new Map();

  /**
   * @param {GL} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    const logs = [vertex, fragment].map((source, index) => {
      const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      if (!shader) return "the graphics context is lost";
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error([...logs, gl.getProgramInfoLog(this.program)].join("\n"));
    }
    gl.useProgram(this.program);
    for (const [name, unit] of Object.entries(UNITS)) gl.uniform1i(gl.getUniformLocation(this.program, name), unit);
  }

  /**
   * Makes it the current one, and sets those of the uniforms that it has.
   * @param {Uniforms} uniforms
   */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!this.#places.has(name)) this.#places.set(name, gl.getUniformLocation(this.program, name));
      const place = this.#places.get(name) ?? null;
      if (typeof value === "number") gl.uniform1f(place, value);
      else if (value.length === 2) gl.uniform2fv(place, value);
      else if (value.length === 3) gl.uniform3fv(place, value);
      else if (value.length === 4) gl.uniform4fv(place, value);
      else gl.uniformMatrix4fv(place, true, value);
    }
  }
}

/** Triangles that are drawn once for each character in a buffer of instances. */
export class Shape {
  /**
   * @param {GL} gl
   * @param {WebGLBuffer} instances Each has four vec4s, which are the first four attributes.
   * @param {number[]} widths The floats of each further attribute.
   * @param {{ vertices: ArrayBufferView, triangles: ArrayBufferView }} mesh With indices of 32 bits.
   */
  constructor(gl, instances, widths, { vertices, triangles }) {
    this.gl = gl;
    this.triangles = triangles.byteLength / 12;
    this.buffers = [gl.createBuffer(), gl.createBuffer()];
    this.layout = gl.createVertexArray();
    gl.bindVertexArray(this.layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, instances);
    describe(gl, 0, [4, 4, 4, 4], 1);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    describe(gl, 4, widths, 0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STATIC_DRAW);
  }

  /** @param {number} instances */
  draw(instances) {
    if (instances === 0 || this.triangles === 0) return;
    this.gl.bindVertexArray(this.layout);
    this.gl.drawElementsInstanced(this.gl.TRIANGLES, 3 * this.triangles, this.gl.UNSIGNED_INT, 0, instances);
  }

  dispose() {
    this.gl.deleteVertexArray(this.layout);
    for (const buffer of this.buffers) this.gl.deleteBuffer(buffer);
  }
}

/**
 * @param {GL} gl
 * @param {number} first
 * @param {number[]} widths
 * @param {number} divisor
 */
function describe(gl, first, widths, divisor) {
  const stride = 4 * widths.reduce((sum, width) => sum + width);
  let offset = 0;
  widths.forEach((width, index) => {
    gl.enableVertexAttribArray(first + index);
    gl.vertexAttribPointer(first + index, width, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(first + index, divisor);
    offset += 4 * width;
  });
}

/**
 * @param {GL} gl
 * @param {number} unit
 * @param {WebGLTexture} texture
 */
export function bindTexture(gl, unit, texture) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
}

/**
 * A new texture, bound to a unit.
 * @param {GL} gl
 * @param {number} unit
 * @param {number} filter
 */
function newTexture(gl, unit, filter) {
  const texture = gl.createTexture();
  bindTexture(gl, unit, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  return texture;
}

/** An array of vec4s that shaders read by index. It stays bound to its unit. */
export class FloatArray {
  #rows = 0;

  /**
   * @param {GL} gl
   * @param {number} unit
   */
  constructor(gl, unit) {
    this.gl = gl;
    this.unit = unit;
    this.texture = newTexture(gl, unit, gl.NEAREST);
  }

  /** @param {Float32Array} floats */
  fill(floats) {
    const [{ gl }, texels] = [this, floats.length / 4];
    const [rows, rest] = [Math.floor(texels / ARRAY_WIDTH), texels % ARRAY_WIDTH];
    bindTexture(gl, this.unit, this.texture);
    if (rows >= this.#rows) {
      this.#rows = rows + 1;
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, ARRAY_WIDTH, this.#rows, 0, gl.RGBA, gl.FLOAT, null);
    }
    if (rows > 0) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ARRAY_WIDTH, rows, gl.RGBA, gl.FLOAT, floats, 0);
    if (rest > 0)
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, gl.RGBA, gl.FLOAT, floats, 4 * rows * ARRAY_WIDTH);
  }
}

/**
 * @param {GL} gl
 * @param {ImageBitmap | null} image In sRGB. Without one, the texture is white.
 */
export function imageTexture(gl, image) {
  const texture = newTexture(gl, UNITS.image, gl.LINEAR);
  const source = image ?? new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

/**
 * A framebuffer of depths, whose texture stays bound to its unit.
 * @param {GL} gl
 * @param {number} side
 */
export function shadowMap(gl, side) {
  const [texture, framebuffer] = [newTexture(gl, UNITS.shadows, gl.LINEAR), gl.createFramebuffer()];
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
