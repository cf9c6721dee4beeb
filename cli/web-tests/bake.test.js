// Holds what `throng bake` writes to outside readers: the Khronos validator, and three.js.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import validator from "gltf-validator";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

const workspace = path.join(import.meta.dirname, "../..");
const command = process.env.THRONG ?? path.join(workspace, "target/debug/throng");
const assets = path.join(workspace, "../shared/assets");
const skip = !fs.existsSync(assets) && !process.env.THRONG_REQUIRE_SHARED && `${assets} is missing`;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "throng-bake-"));
after(() => fs.rmSync(folder, { recursive: true }));

/** Of the rig's size for a translation, and of the largest entry for the rest of a matrix. */
const TOLERANCE = 1e-5;

const throng = (...words) =>
  execFileSync(command, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
const read = (name) => new Uint8Array(fs.readFileSync(path.resolve(folder, name)));

/** Bakes a starter graph under a script that uses all it has, and returns the frames that `throng run` reports. */
function bake(asset, { reading = [], baking = [], extra = "" } = {}) {
  throng("init", asset, "-o", "hero.toml", "--force", ...reading);
  const graph = fs.readFileSync(path.join(folder, "hero.toml"), "utf8");
  fs.writeFileSync(path.join(folder, "hero.toml"), `${extra}\n${graph}`);
  const fastest = [...graph.matchAll(/speed \/ ([\d.]+)/g)].at(-1)?.[1];
  const action = graph.match(/\[nodes\.actions\][^[]*\[\n\s*(?:\{ clip = )?("[^"]*")/)?.[1];
  const steps = [
    fastest && { frame: 0, set: { speed: Number(fastest) }, over: 0.7 },
    graph.includes("looking") && { frame: 5, set: { looking: true, look_at: [300, 100, 300] } },
    action && { frame: 25, play: { node: "actions", clip: JSON.parse(action) } },
  ];
  const script = { version: 1, dt: 1 / 30, frames: 40, steps: steps.filter(Boolean) };
  fs.writeFileSync(path.join(folder, "take.json"), JSON.stringify(script));
  const playing = ["hero.toml", "--script", "take.json"];
  throng("bake", ...playing, "-o", "hero.glb", "--force", ...baking);
  throng("bake", ...playing, "-o", "hero.ktx2", "--force", ...baking);
  return throng("run", ...playing, "--joints", "all", "--json").trim().split("\n").map((line) => JSON.parse(line));
}

async function assertValid(name) {
  const { issues } = await validator.validateBytes(read(name), { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0).slice(0, 5), []);
}

/** Node has no image decoder, so textures are blank. */
async function load(name) {
  const blank = () => ({ name: "blank", loadTexture: async () => new THREE.Texture() });
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(blank).parseAsync(read(name).buffer, "");
  const nodes = [];
  gltf.scene.traverse((object) => (nodes[gltf.parser.associations.get(object)?.nodes ?? -1] = object));
  return { gltf, nodes, skins: gltf.scene.getObjectsByProperty("isSkinnedMesh", true) };
}

function player({ scene, animations }) {
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  return (time) => {
    action.reset().play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
  };
}

const rows = (matrix) => matrix.clone().transpose().elements.slice(0, 12);
const fromRows = (numbers) => new THREE.Matrix4(...numbers, 0, 0, 0, 1);
const largest = (numbers) => Math.max(...numbers.map(Math.abs));

function assertNear(found, expected, size, tolerance, what) {
  const scale = largest(expected.filter((_, index) => index % 4 !== 3));
  const error = largest(found.map((own, index) => (own - expected[index]) / (index % 4 === 3 ? size : scale || 1)));
  assert.ok(error <= tolerance, `${what} is off by ${error}: ${found} is not ${expected}`);
}

/** `unit` is the scale that the nodes of a converted glTF file have, and throng's joints do not. */
async function assertPlaysAsRun(frames, { travels = false, unit = 1 } = {}) {
  const { gltf, nodes } = await load("hero.glb");
  const [seek, place, unscale] = [player(gltf), new THREE.Matrix4(), new THREE.Vector3().setScalar(1 / unit)];
  for (const { time, joints, curves, root_motion: motion } of frames) {
    seek(time);
    if (travels) {
      const turn = new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion(...motion.rotation));
      place.multiply(turn.setPosition(...motion.translation));
    }
    const expected = joints.map(({ matrix }) => rows(place.clone().multiply(fromRows(matrix))));
    const size = largest(expected.flatMap((matrix) => [matrix[3], matrix[7], matrix[11]])) || 1;
    joints.forEach(({ name, node }, index) => {
      const found = rows(nodes[node ?? index].matrixWorld.clone().scale(unscale));
      assertNear(found, expected[index], size, TOLERANCE, `${name} at ${time} s`);
    });
    const morphed = nodes.filter(Boolean).map((node) => (node.isGroup ? node.children[0] : node)?.morphTargetInfluences);
    const weights = morphed.filter(Boolean).flat();
    assert.equal(weights.length, Object.keys(curves).length);
    Object.values(curves).forEach((value, index) => assert.ok(Math.abs(weights[index] - value) <= TOLERANCE));
  }
  assert.equal(travels, !place.equals(new THREE.Matrix4()), "it goes nowhere");
  const [first, last] = [frames[0], frames.at(-1)].map(({ joints, curves }) => [joints, curves]);
  assert.notDeepEqual(first, last, "nothing moves");
}

/** The texture must hold what three.js skins the GLB with, to within half a step of a half float. */
async function assertTextureMatchesSkin() {
  const { gltf, skins } = await load("hero.glb");
  const index = JSON.parse(fs.readFileSync(path.join(folder, "hero.json"), "utf8"));
  const loader = Object.assign(new KTX2Loader(), { workerConfig: {} });
  const texture = await new Promise((resolve, reject) => loader.parse(read(index.texture).buffer, resolve, reject));
  const { data, width, height } = texture.mipmaps?.[0] ?? texture.image;
  assert.deepEqual([texture.type, texture.format, width, height], [THREE.HalfFloatType, THREE.RGBAFormat, index.width, 41]);

  const [seek, { skeleton }, [clip]] = [player(gltf), skins[0], index.clips];
  assert.equal(skeleton.bones.length, index.joints.length);
  for (let row = 0; row < clip.rows; row++) {
    seek(row * clip.dt);
    const expected = skeleton.bones.map((bone, at) => rows(bone.matrixWorld.clone().multiply(skeleton.boneInverses[at])));
    const size = largest(expected.flat());
    expected.forEach((matrix, joint) => {
      const found = Array.from(data.subarray(4 * (row * width + 3 * joint)).subarray(0, 12), THREE.DataUtils.fromHalfFloat);
      assertNear(found, matrix, size, 2 ** -11 + TOLERANCE, `${index.joints[joint].name} in row ${row}`);
    });
  }
}

async function assertLooksAs(source) {
  const [baked, original] = [await load("hero.glb"), await load(source)];
  const looks = async ({ gltf: { scene, parser } }) => ({
    meshes: scene.getObjectsByProperty("isMesh", true).map(({ geometry, skeleton }) => ({
      arrays: [geometry.index, ...Object.values(geometry.attributes), ...Object.values(geometry.morphAttributes).flat()]
        .map((attribute) => attribute?.array),
      binds: skeleton?.boneInverses,
    })),
    materials: [parser.json.materials, parser.json.textures],
    images: await Promise.all((parser.json.images ?? []).map((image) => parser.getDependency("bufferView", image.bufferView))),
  });
  assert.deepEqual(await looks(baked), await looks(original));
}

test("the built-in rig, in place and travelling", async () => {
  for (const travels of [false, true]) {
    const frames = bake("demo", { baking: travels ? ["--root-motion"] : [] });
    await assertValid("hero.glb");
    await assertPlaysAsRun(frames, { travels });
    await assertTextureMatchesSkin();
  }
});

test("every clip at once", async () => {
  throng("bake", "demo", "--clip", "all", "-o", "clips.glb");
  await assertValid("clips.glb");
  assert.deepEqual((await load("clips.glb")).gltf.animations.map(({ name }) => name), ["idle", "walk", "run", "wave"]);
});

for (const [name, hasSkin = true] of [
  ["ual/ual.gltf"],
  ["kaykit/Knight.glb"],
  ["gltf/CesiumMan.glb"],
  ["gltf/Fox.glb"],
  ["gltf/InterpolationTest.gltf", false],
  ["gltf/MorphStressTest.gltf", false],
  ["gltf/RiggedSimple.gltf"],
  ["gltf/RobotExpressive.glb"],
  ["gltf/SimpleSkin.gltf"],
  ["gltf/greenman.glb"],
  ["gltf/greenman_meshopt.glb"],
  ["gltf/greenman_quantized.glb"],
  ["gltf/mannequiny.glb"],
  ["fbx/blender_279_sausage_7400_binary.fbx"],
  ["fbx/max_transformed_skin_7500_binary.fbx"],
  ["fbx/maya_game_sausage_7500_ascii_combined.fbx"],
  ["fbx/maya_kenney_character_7700_binary.fbx"],
  ["bvh/cmu_12_01_walk.bvh"],
  ["bvh/makehuman_face.bvh"],
]) {
  test(name, { skip }, async () => {
    const frames = bake(path.join(assets, name));
    await assertValid("hero.glb");
    await assertPlaysAsRun(frames);
    if (hasSkin) await assertTextureMatchesSkin();
    if (name.endsWith(".glb")) await assertLooksAs(path.join(assets, name));
  });
}

test("a glTF file in other units and axes, with root motion", { skip }, async () => {
  const reading = ["--unit", "0.01", "--up", "z"];
  // The fox walks on the spot, but its hips bob and sway, and all of that is taken as travel.
  const extra = 'root_joint = "b_Hip_01"\nroot_motion = { translation = "extract", rotation = "extract" }';
  const frames = bake(path.join(assets, "gltf/Fox.glb"), { reading, baking: ["--root-motion"], extra });
  await assertValid("hero.glb");
  await assertPlaysAsRun(frames, { travels: true, unit: 0.01 });
});
