// What the host can tell a character: a slot's actions, and animation sets.

import { button, html, setAttributes, setText } from "../dom.js";
import { section, setRange } from "./fields.js";

/** @import { Act, Scene } from "../protocol.js" */
/** @import { Panel } from "./fields.js" */

/** Seconds. */
const BLEND = 0.2;

/** Over this many actions are a list with a filter. */
const MAX_CHIPS = 8;

/**
 * @param {Scene} scene
 * @param {Act} act
 * @returns {Panel[]}
 */
export function slots(scene, act) {
  return scene.outline.nodes.flatMap((node, index) => (node.kind === "slot" ? [slot(scene, index, act)] : []));
}

/**
 * @param {Scene} scene
 * @param {number} index
 * @param {Act} act
 * @returns {Panel}
 */
function slot(scene, index, act) {
  const { name: node, clips } = scene.outline.nodes[index];
  const [isPlayer, lengths] = [scene.kind === "asset", new Map(scene.clips)];
  const isLong = isPlayer || clips.length > MAX_CHIPS;

  const loop = html("input", { type: "checkbox" });
  loop.checked = isPlayer;
  const chips = clips.map((clip) => {
    // Left out, `loop` is as the graph has it.
    const chip = button(clip, () => act({ play: { node, clip, restart: true, loop: loop.checked || undefined } }));
    if (isLong && lengths.has(clip))
      chip.append(html("small", { "aria-hidden": "true" }, `${lengths.get(clip)?.toFixed(2)} s`));
    return chip;
  });
  const filter = html("input", { type: "search", placeholder: "Filter", "aria-label": `Filter ${node}` });
  filter.hidden = clips.length <= MAX_CHIPS;
  filter.addEventListener("input", () => {
    chips.forEach((chip, at) => (chip.hidden = !clips[at].toLowerCase().includes(filter.value.toLowerCase())));
  });
  const stop = button("Stop", () => act({ stop: { node, blend: BLEND } }));

  /** @type {string | null} */
  let clip = null;
  const time = html("input", { type: "range", min: 0, step: "any", "aria-label": `Time of ${node}` });
  const clock = html("output", { "aria-live": "off" });
  time.addEventListener("input", () => {
    act({ drive: { node, clips: [{ clip, time: time.valueAsNumber }] } }, `drive ${node}`);
  });

  return {
    element: section(isPlayer ? "Clips" : `Slot ${node}`, [
      html("div", { class: "row" }, time, clock),
      html("div", { class: "row" }, filter, stop, html("label", {}, "Loop", loop)),
      html("div", { class: isLong ? "chips long" : "chips" }, ...chips),
    ]),
    update(report) {
      const status = report.nodes.find((active) => active.index === index);
      clip = status?.clip && clips.includes(status.clip) ? status.clip : null;
      chips.forEach((chip, at) => setAttributes(chip, { "aria-pressed": String(clips[at] === clip) }));
      // An animation set may have put a clip of another length behind the name.
      if (clip) time.max = String(status?.phase ? status.time / status.phase : (lengths.get(clip) ?? time.max));
      time.disabled = !clip;
      const seconds = clip && status ? status.time : 0;
      setRange(time, seconds);
      setText(clock, `${seconds.toFixed(2)} s`);
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Act} act
 * @returns {Panel[]}
 */
export function sets(scene, act) {
  if (scene.sets.length === 0) return [];
  const use = (/** @type {string[]} */ names) => act({ use_sets: { sets: names, blend: BLEND } });
  const chips = scene.sets.map((name) => button(name, () => use([name])));
  if (!scene.sets.includes("default")) chips.unshift(button("None", () => use([])));
  return [{ element: section("Animation sets", [html("div", { class: "chips" }, ...chips)]), update() {} }];
}
