// Runs the wasm build of the command as if it were a native one: node wasm.mjs MODULE ARGUMENT...

import { readFileSync } from "node:fs";
import { buffer as readAll } from "node:stream/consumers";

/**
 * As in `src/wasm.rs`.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} buffer
 * @property {(argumentBytes: number) => number} command
 */

const [path, ...words] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(path));
const { memory, buffer, command } = /** @type {Exports} */ (instance.exports);

/**
 * The module's buffer. Its address comes first, since making room can replace the memory.
 * @param {number} length
 * @returns {Uint8Array}
 */
function view(length) {
  const address = buffer(length);
  return new Uint8Array(memory.buffer, address, length);
}

const line = Buffer.from(words.join(" "));
const readsInput = ["play", "hash", "play-pack"].includes(words[0]);
const bytes = readsInput ? Buffer.concat([line, await readAll(process.stdin)]) : line;
view(bytes.length).set(bytes);
const length = command(line.length);
if (length >= 0) {
  process.stdout.write(view(length));
} else {
  console.error(`error: ${Buffer.from(view(-length))}`);
  process.exitCode = 1;
}
