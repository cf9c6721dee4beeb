// The header, and messages over the scene.

import { find, html, setText } from "../dom.js";

/** @import { Link } from "../link.js" */
/** @import { Fault, Report, Scene } from "../protocol.js" */

const CROWD_SIZES = [1, 9, 25, 100, 400, 1000, 2500];
const TOAST_MILLISECONDS = 6000;

/**
 * @param {Link} link
 * @returns {(scene: Scene, report: Report) => void}
 */
export function header(link) {
  const [count, save] = [find("characters", HTMLSelectElement), find("save", HTMLButtonElement)];
  count.addEventListener("change", () => link.send({ characters: Number(count.value) }, "characters"));

  let [graph, characters, costShown] = ["", 0, -Infinity];
  save.addEventListener("click", async () => {
    try {
      const href = URL.createObjectURL(await link.script());
      html("a", { href, download: "script.json" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      toast(`Replay it with: throng run ${graph} --script script.json`);
    } catch (error) {
      toast(String(error));
    }
  });

  return (scene, report) => {
    graph = scene.title;
    save.hidden = scene.kind === "asset";
    if (report.characters !== characters) {
      characters = report.characters;
      const sizes = [...new Set([...CROWD_SIZES, scene.max_characters, characters])].sort((a, b) => a - b);
      const label = (/** @type {number} */ size) => `${size.toLocaleString("en")} character${size > 1 ? "s" : ""}`;
      count.replaceChildren(...sizes.map((size) => html("option", { value: size }, label(size))));
      count.value = String(characters);
    }
    setText(find("inspected", HTMLElement), `Character ${report.inspected}`);
    // Figures that change in every frame cannot be read.
    if (report.paused || performance.now() - costShown > 400) {
      costShown = performance.now();
      const each = ((report.step_ms * 1000) / characters).toFixed(2);
      const parts = [
        `${report.step_ms.toFixed(2)} ms a frame`,
        ...(characters > 1 ? [`${each} µs each`] : []),
        report.backend,
      ];
      setText(find("cost", HTMLElement), parts.join(" · "));
    }
  };
}

/** @type {string | undefined} */
let shownFault;

/**
 * @param {Fault | null} fault
 * @param {string} [advice]
 */
export function showFault(fault, advice) {
  const element = find("fault", HTMLElement);
  element.hidden = !fault;
  // Making it again would drop a selection, and have a screen reader repeat it.
  if (!fault || JSON.stringify(fault) === shownFault) return;
  shownFault = JSON.stringify(fault);
  element.replaceChildren(html("strong", {}, fault.message));
  if (fault.position && fault.excerpt !== null) {
    const [margin, column] = [`${fault.position[0]} | `, Math.min(fault.position[1], fault.excerpt.length + 1)];
    element.append(
      html("pre", {}, `${margin}${fault.excerpt}\n`, html("strong", {}, "^".padStart(margin.length + column))),
    );
  }
  if (advice) element.append(html("p", {}, advice));
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = find("toast", HTMLElement);
  element.hidden = false;
  setText(element, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), TOAST_MILLISECONDS);
}
