// Time: pausing, stepping, slow motion and scrubbing.

import { find, setAttributes, setText } from "../dom.js";
import { setRange } from "./fields.js";

/** @import { Link } from "../link.js" */
/** @import { Report, Scene } from "../protocol.js" */

/**
 * @param {Link} link
 * @returns {(scene: Scene, report: Report) => void}
 */
export function transport(link) {
  const [scrub, speed] = [find("scrub", HTMLInputElement), find("speed", HTMLSelectElement)];
  let [paused, frame] = [false, 1];

  const presses = {
    restart: () => link.send("restart", "restart"),
    back: () => link.send({ seek: (frame = Math.max(frame - 1, 0)) }, "seek"),
    play: () => link.send({ paused: (paused = !paused) }, "paused"),
    step: () => link.send("step"),
  };
  for (const [id, press] of Object.entries(presses)) find(id, HTMLButtonElement).addEventListener("click", press);
  const keys = new Map([
    [" ", presses.play],
    ["ArrowLeft", presses.back],
    ["ArrowRight", presses.step],
  ]);
  addEventListener("keydown", (event) => {
    const user = event.key === " " ? "input:not([type=range]), select, button, summary" : "input, select";
    const isTaken = event.target instanceof Element && event.target.matches(user);
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !keys.has(event.key)) return;
    event.preventDefault();
    keys.get(event.key)?.();
  });

  // Pausing at the press keeps the bar's ends from moving under the pointer.
  scrub.addEventListener("pointerdown", () => link.send({ paused: true }, "paused"));
  scrub.addEventListener("input", () => link.send({ seek: scrub.valueAsNumber }, "seek"));
  speed.addEventListener("change", () => link.send({ speed: Number(speed.value) }, "speed"));

  return (scene, report) => {
    ({ paused, frame } = report);
    setAttributes(find("play", HTMLElement), { "aria-label": paused ? "Play" : "Pause" });
    setAttributes(scrub, { min: report.reach[0], max: report.reach[1] });
    setRange(scrub, frame);
    setText(find("clock", HTMLElement), `${(frame * scene.dt).toFixed(2)} s · frame ${frame}`);
    if (Number(speed.value) !== report.speed) speed.value = String(report.speed);
  };
}
