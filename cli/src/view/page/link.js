// The way to the engine. Commands wait here, and leave with the next question for a frame.

import { unpack } from "./protocol.js";

/** @import { Command, Report, Scene } from "./protocol.js" */

export class Link {
  /** @type {Map<string | symbol, Command>} */
  #waiting = new Map();
  #seen = 0;

  /**
   * @param {Command} command
   * @param {string} [topic] A later command on the same topic replaces one that is still waiting.
   */
  send(command, topic) {
    const key = topic ?? Symbol();
    this.#waiting.delete(key);
    this.#waiting.set(key, command);
  }

  async scene() {
    return /** @type {Scene} */ (unpack(await (await post("scene")).arrayBuffer()));
  }

  /** The newest frame, or null if that has been seen. */
  async frame() {
    const question = JSON.stringify({ seen: this.#seen, commands: [...this.#waiting.values()] });
    this.#waiting.clear();
    const response = await post("frame", question);
    const buffer = await response.arrayBuffer();
    if (response.status === 204) return null;
    const report = /** @type {Report} */ (unpack(buffer));
    this.#seen = report.revision;
    return report;
  }

  /** Makes the next frame come whether or not it is new. */
  forget() {
    this.#seen = 0;
  }

  async script() {
    return (await post("script")).blob();
  }
}

/**
 * @param {string} path
 * @param {string} [body]
 */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => {
    throw new Error("The engine does not answer. The page goes on when `throng view` runs again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
