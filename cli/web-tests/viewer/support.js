// Starting the viewer on files of its own, and opening it in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { unpack } from "../../src/view/page/protocol.js";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const THRONG = process.env.THRONG ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/throng");

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "`chromium` is not on PATH; CHROMIUM can name it");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}

/** Runs `throng view` until the test ends, in a new folder with these files and `stick.gltf`. */
export async function serve(test, args, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "throng-view-"));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  copyFileSync(join(ROOT, "examples/stick/stick.gltf"), join(folder, "stick.gltf"));
  for (const [name, text] of Object.entries(files)) write(name, text);

  const server = spawn(THRONG, ["view", "--port", "0", ...args], { cwd: folder });
  let remarks = "";
  server.stderr.on("data", (text) => (remarks += text));
  test.after(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const lines = createInterface(server.stdout);
  const [address] = await Promise.race([once(lines, "line"), once(server, "close")]);
  assert.match(String(address), /^http:\/\/127\.0\.0\.1:\d+$/, remarks);

  const ask = async (path, question) => {
    const response = await fetch(`${address}/${path}`, { method: "POST", body: JSON.stringify(question) });
    return unpack(await response.arrayBuffer());
  };
  return { address, folder, write, scene: () => ask("scene"), frame: (...commands) => ask("frame", { commands }) };
}

/** A tab that shows a frame. Closing it fails if it has logged an error, or asked another server for anything. */
export async function open(browser, { address }, viewport = { width: 900, height: 640 }) {
  const page = await browser.newPage({ viewport });
  const complaints = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => request.url().includes(address) || complaints.push(request.url()));
  await page.goto(address);
  await until(async () => (await page.locator("#clock").textContent()) !== "" || assert.deepEqual(complaints, []));
  return {
    page,
    async close() {
      await page.close();
      assert.deepEqual(complaints, []);
    },
  };
}

/** Waits for a condition, and returns its value. */
export async function until(condition) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`this never held: ${condition}`);
}
