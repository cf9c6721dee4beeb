// The viewer's page, used in Chromium as a person would use it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, THRONG, launch, open, serve, until } from "./support.js";

const STICK = readFileSync(join(ROOT, "examples/stick/stick.toml"), "utf8");

const CONTROLS = `
asset = "stick.gltf"
output = "top"
overridable = true
sets = { lazy = { clips = { Walk = "Idle" } } }

[parameters]
across = 0.0
along = 0.0
greet = "trigger"
mood = { values = ["calm", "glad"] }
reach = [0.4, 1.3, 0.25]

[nodes.plane]
type = "blend_2d"
x = "across"
y = "along"
points = [{ at = [0, 0], pose = "Idle" }, { at = [2, 0], pose = "Walk" }, { at = [0, 4], pose = "Wave" }]

[nodes.body]
type = "state_machine"
states = { usual = "plane", greeting = "Wave" }
transitions = [{ from = "usual", to = "greeting", when = "greet", blend = 0.5 }]

[nodes.top]
type = "slot"
base = "body"
actions = ["Walk"]

[[controls]]
type = "two_bone_ik"
start = "LeftArm"
middle = "LeftForearm"
end = "LeftHand"
hinge = [1, 0, 0]
target = "reach"
`;

const browser = await launch();
after(() => browser.close());

const steps = (count) => Array(count).fill("step");
const label = (page, name) => page.getByLabel(name, { exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const weight = (page, node) => button(page, `Node ${node}`).locator(".weight").textContent();
const reachesFrame = (page, frame) =>
  until(async () => (await page.locator("#clock").textContent()).endsWith(`frame ${frame}`));
const picture = (page) => page.locator("#solids").screenshot();

/** How many colours the scene has that are not greys, at 4 bits each. The floor and the sky have none. */
async function colours(page) {
  return page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      const [{ data }, found] = [pen.getImageData(0, 0, image.width, image.height), new Set()];
      for (let at = 0; at < data.length; at += 4) {
        const [r, g, b] = [data[at], data[at + 1], data[at + 2]];
        if (Math.max(r, g, b) - Math.min(r, g, b) > 60) found.add((r >> 4) * 256 + (g >> 4) * 16 + (b >> 4));
      }
      return found.size;
    },
    [...(await picture(page))],
  );
}

test("the demo plays, and a click inspects another character", async (t) => {
  const server = await serve(t, ["--characters", "9"]);
  const { page, close } = await open(browser, server);
  await until(async () => (await label(page, "Events").textContent()).includes("step_right"));
  assert.match(await page.locator("#cost").textContent(), /^\d+\.\d+ ms a frame/);
  await button(page, "Pause").click();
  await button(page, "Restart").click();
  await reachesFrame(page, 1);
  assert.ok((await colours(page)) > 30);

  const box = await page.locator("#solids").boundingBox();
  let across = 0;
  await until(async () => {
    await page.mouse.click(box.x + 10 + ((across += 7) % (box.width - 20)), box.y + box.height / 2);
    return (await page.locator("#inspected").textContent()) !== "Character 0";
  });
  await label(page, "Characters").selectOption("25");
  await until(async () => (await server.frame()).characters === 25);
  await close();
});

test("a slider changes the pose and the weights, scrubbing brings them back, and the script replays", async (t) => {
  const server = await serve(t, ["graph.toml", "--paused"], { "graph.toml": STICK });
  await server.frame(...steps(19));
  const { page, close } = await open(browser, server);
  const standing = await picture(page);
  assert.deepEqual([await weight(page, "move/Idle"), await weight(page, "move/Walk")], ["100%", "0%"]);

  await server.frame(...steps(9));
  await button(page, "Step").click();
  await reachesFrame(page, 30);
  const later = await picture(page);
  await label(page, "speed").fill("1.05");
  await until(async () => (await weight(page, "move/Walk")) === "75%");
  assert.equal(await weight(page, "move/Idle"), "25%");
  const walking = await picture(page);
  assert.ok(!walking.equals(later));

  for (const [frame, expected, walk] of [
    [20, standing, "0%"],
    [30, walking, "75%"],
  ]) {
    await label(page, "Frame").fill(String(frame));
    await reachesFrame(page, frame);
    assert.ok((await picture(page)).equals(expected), `frame ${frame}`);
    assert.equal(await weight(page, "move/Walk"), walk);
  }

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save script").click()]);
  await download.saveAs(join(server.folder, "script.json"));
  const run = ["run", "graph.toml", "--script", "script.json", "--joints", "all", "--json"];
  const last = JSON.parse(execFileSync(THRONG, run, { cwd: server.folder, encoding: "utf8" }).trim().split("\n").pop());
  const shown = await server.frame();
  assert.deepEqual(
    new Float32Array(last.joints.flatMap((joint) => joint.matrix)),
    shown.arrays.floats(shown.poses).slice(12),
  );
  await close();
});

test("an edit reloads, and a broken one shows its line while the last good graph plays", async (t) => {
  const server = await serve(t, ["graph.toml"], { "graph.toml": STICK });
  const { page, close } = await open(browser, server);
  await label(page, "speed").fill("0.7");
  await until(async () => (await weight(page, "move/Walk")) === "50%");
  server.write("graph.toml", STICK.replace("at = 1.4", "at = 3.5"));
  await until(async () => (await weight(page, "move/Walk")) === "20%");

  server.write("graph.toml", STICK.replace('"Walk"', '"Wlak"'));
  await until(async () =>
    /^graph\.toml:12:\d+: .*did you mean `Walk`\?12 \| points = /.test(await page.locator("#fault").textContent()),
  );
  assert.ok(await page.getByRole("alert").isVisible());
  const clock = await page.locator("#clock").textContent();
  await until(async () => (await page.locator("#clock").textContent()) !== clock);
  assert.equal(await weight(page, "move/Walk"), "20%");

  server.write("graph.toml", STICK);
  await until(async () => (await weight(page, "move/Walk")) === "50%");
  assert.ok(await page.locator("#fault").isHidden());
  await close();
});

test("pads, targets, triggers, overrides, slots and sets reach the engine", async (t) => {
  const server = await serve(t, ["graph.toml", "--paused"], { "graph.toml": CONTROLS });
  const { page, close } = await open(browser, server, { width: 1000, height: 760 });
  const names = (await server.scene()).parameters.map((parameter) => parameter.name);
  const value = async (name) => (await server.frame()).values[names.indexOf(name)];

  const pad = await page.locator(".pad").boundingBox();
  await page.mouse.click(pad.x + pad.width - 4, pad.y + pad.height - 4);
  await until(async () => (await weight(page, "plane/Walk")) === "100%");
  assert.deepEqual([await value("across"), await value("along")], [2, 0]);
  await label(page, "mood").selectOption("glad");
  await until(async () => (await value("mood")) === 1);

  const middle = async () =>
    page
      .locator(".handle")
      .boundingBox()
      .then(({ x, y }) => [x + 9, y + 9]);
  const [x, y] = await middle();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 10, y - 30);
  await page.mouse.up();
  await until(async () => middle().then(([nowX, nowY]) => Math.hypot(nowX - x + 10, nowY - y + 30) < 1));
  const [reach, posed] = [await value("reach"), await server.frame()];
  const hand = posed.arrays.floats(posed.poses).slice(12 * 6);
  assert.ok(reach[1] > 1.35 && reach.every((part, axis) => Math.abs(part - hand[4 * axis + 3]) < 1e-3), `${reach}`);

  await button(page, "Node plane").click();
  await page.locator("#node").getByLabel("x", { exact: true }).fill("1");
  await until(async () => (await weight(page, "plane/Walk")) === "50%");
  await button(page, "Release x").click();
  await until(async () => (await weight(page, "plane/Walk")) === "100%");

  const machine = button(page, "Node body");
  const current = () => machine.locator(".state.current + text").textContent();
  const transition = () => machine.locator(".transition.active").getAttribute("d");
  assert.deepEqual([await current(), await transition()], ["usual", ""]);
  await button(page, "Fire greet").click();
  await until(async () => (await current()) === "greeting");
  assert.notEqual(await transition(), "");
  assert.match(await label(page, "Events").textContent(), /entered greeting/);
  await server.frame(...steps(40));
  await until(async () => (await transition()) === "");

  await label(page, "Active only").check();
  const drawn = () => page.locator(".node .name").allTextContents();
  assert.deepEqual(await drawn(), ["Wave", "body", "top", "output"]);
  await label(page, "Active only").uncheck();
  assert.equal((await drawn()).length, 8);

  await button(page, "Walk").click();
  await until(async () => (await button(page, "Walk").getAttribute("aria-pressed")) === "true");
  await button(page, "lazy").click();
  await until(async () =>
    (await (await fetch(`${server.address}/script`, { method: "POST" })).text()).includes('["lazy"]'),
  );
  assert.ok(await page.locator("#toast").isHidden());
  await close();
});

test("an asset's clips play and scrub, and its names stay text", async (t) => {
  const name = '<img src=x onerror="throw 1"></script>&amp;';
  const gltf = readFileSync(join(ROOT, "examples/stick/stick.gltf"), "utf8").replace('"Wave"', JSON.stringify(name));
  const graph = `asset = "odd.gltf"\noutput = { type = "state_machine", states = { '${name}' = '${name}' } }`;
  const files = { "odd.gltf": gltf, "graph.toml": graph };

  const asset = await serve(t, ["odd.gltf", "--paused"], files);
  const { page, close } = await open(browser, asset);
  await button(page, name).click();
  await until(async () => (await button(page, name).getAttribute("aria-pressed")) === "true");
  await label(page, "Time of clips").fill("0.25");
  const [playing] = await until(async () => asset.frame().then(({ nodes }) => nodes[0].time === 0.25 && nodes));
  assert.deepEqual([playing.clip, await page.locator("img").count()], [name, 1]);
  await close();

  const machine = await serve(t, ["graph.toml", "--paused"], files);
  const tab = await open(browser, machine);
  await tab.page.locator(".node[role=button]").last().click();
  machine.write("graph.toml", `${graph}\n'${name}' = 1`);
  await until(async () => (await tab.page.locator("#fault").textContent()).includes(name));
  assert.ok((await label(tab.page, "Events").textContent()).includes(name));
  assert.equal(await tab.page.locator("img").count(), 1);
  await tab.close();
});

const ASSETS = join(ROOT, "../shared/assets");
const skip = !existsSync(ASSETS) && !process.env.THRONG_REQUIRE_SHARED && `${ASSETS} is missing`;

for (const file of ["ual/ual.gltf", "kaykit/Knight.glb", "gltf/Fox.glb"]) {
  test(`${file} shows its meshes in their colours`, { skip }, async (t) => {
    const { page, close } = await open(browser, await serve(t, [join(ASSETS, file), "--paused"]));
    const meshes = await picture(page);
    assert.ok((await colours(page)) > 10);
    await page.getByText("Display").click();
    await label(page, "bones in place of meshes").check();
    await until(async () => !(await picture(page)).equals(meshes));
    await close();
  });
}
