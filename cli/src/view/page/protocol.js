// What the page and the server say to each other. `scene/mod.rs`, `report.rs` and `session.rs` explain the fields.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {boolean | number | number[]} Value */
/** @typedef {{ start: number, length: number }} Span */

/**
 * @typedef {object} OutlineNode
 * @property {string} name
 * @property {string} kind
 * @property {string[]} clips
 * @property {{ key: string, text: string, parameter: string | null }[]} inputs
 * @property {{ node: number, label: string, at: number[] }[]} children
 * @property {{ from: number[] | null, to: number, condition: string }[]} transitions
 * @property {Control[]} controls
 */

/** @typedef {{ kind: string, name: string | null }} Control */
/** @typedef {{ nodes: OutlineNode[], output: number, controls: Control[], ranges: Record<string, number[]> }} Outline */
/** @typedef {{ name: string, kind: string, editable: boolean, default: Value, values: string[] }} Parameter */
/** @typedef {{ parameter: string, space: "model" | "actor" | "world" | number }} Target */
/** @typedef {{ joints: number[], along: number[], radii: number[] }} Bone */
/** @typedef {{ name: string, vertices: Span, triangles: Span, color: number[] | null, image: number | null }} Part */

/**
 * @typedef {object} Scene
 * @property {number} number
 * @property {"demo" | "graph" | "asset"} kind
 * @property {string} title
 * @property {number} dt
 * @property {number} max_characters
 * @property {Outline} outline
 * @property {boolean} overridable
 * @property {Parameter[]} parameters
 * @property {Target[]} targets
 * @property {string[]} sets
 * @property {string[]} curves
 * @property {[string, number][]} clips
 * @property {number} joints
 * @property {number[]} model_offset
 * @property {number} size
 * @property {Vec3} centre
 * @property {number} lowest
 * @property {Bone[]} bones
 * @property {Part[]} parts
 * @property {Span} bindings
 * @property {Span[]} images
 * @property {Arrays} arrays
 */

/**
 * @typedef {object} ActiveNode
 * @property {number} index
 * @property {number} weight
 * @property {string | null} state
 * @property {string | null} clip
 * @property {number} time
 * @property {number} phase
 * @property {number} rate
 * @property {Record<string, Value>} inputs
 */

/** @typedef {{ from: Vec3, to: Vec3, color: Vec3 }} Line */
/** @typedef {{ message: string, position: [number, number] | null, excerpt: string | null }} Fault */
/** @typedef {{ pivot: Vec3, slope: [number, number], raised: number }} Floor */

/**
 * @typedef {object} Report
 * @property {number} scene
 * @property {number} revision
 * @property {boolean} paused
 * @property {number} speed
 * @property {Fault | null} fault
 * @property {string[]} notes
 * @property {string | null} refusal
 * @property {number} frame
 * @property {[number, number]} reach
 * @property {number} step_ms
 * @property {string} backend
 * @property {number} characters
 * @property {Floor} floor
 * @property {Span} poses
 * @property {number} inspected
 * @property {Value[]} values
 * @property {number[]} curves
 * @property {ActiveNode[]} nodes
 * @property {{ frame: number, kind: string, name: string, node: string | null }[]} events
 * @property {Line[]} lines
 * @property {Line[]} sweeps
 * @property {Arrays} arrays
 */

/**
 * @typedef {"step" | "restart" | { paused: boolean } | { speed: number } | { seek: number } | { inspect: number }
 *   | { characters: number } | { floor: { slope: number[], raised: number } }
 *   | { act: { action: object, everyone: boolean } }} Command
 */

/**
 * Sends one action of a script. Of those with the same `topic` that have not left yet, only the last is sent.
 * @typedef {(action: object, topic?: string) => void} Act
 */

/** The arrays that follow a packet's JSON. */
export class Arrays {
  /**
   * @param {ArrayBuffer} buffer
   * @param {number} start
   */
  constructor(buffer, start) {
    this.buffer = buffer;
    this.start = start;
  }

  /** @param {Span} span */
  bytes({ start, length }) {
    return new Uint8Array(this.buffer, this.start + start, length);
  }

  /** @param {Span} span */
  floats({ start, length }) {
    return new Float32Array(this.buffer, this.start + start, length / 4);
  }
}

/**
 * A packet's JSON, with its arrays as the further key `arrays`.
 * @param {ArrayBuffer} buffer
 * @returns {unknown}
 */
export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...header, arrays: new Arrays(buffer, 4 + length) };
}
