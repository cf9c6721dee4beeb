// The page: it asks the engine for a frame, shows it, and asks again.

import { find, setText } from "./dom.js";
import { diagram } from "./graph/diagram.js";
import { Link } from "./link.js";
import { sets, slots } from "./panels/actions.js";
import { nodeDetails } from "./panels/node.js";
import { parameters } from "./panels/parameters.js";
import { events, notes, readouts } from "./panels/readouts.js";
import { floor, shown } from "./panels/setting.js";
import { header, showFault, toast } from "./panels/status.js";
import { transport } from "./panels/transport.js";
import { Viewport } from "./scene/viewport.js";

/** @import { Act, Report, Scene } from "./protocol.js" */

/** Milliseconds between questions while nothing moves, and while the engine is gone. */
const IDLE = 30;
const RETRY = 500;

const link = new Link();

/** @type {Act} */
const act = (action, topic) => {
  link.send({ act: { action, everyone: find("everyone", HTMLInputElement).checked } }, topic && `act ${topic}`);
};

const viewport = new Viewport(link, act);
const lasting = [header(link), transport(link)];

/**
 * Makes the page anew for a scene, and returns what shows that scene's frames.
 * @param {Scene} scene
 */
async function build(scene) {
  await viewport.load(scene);
  document.title = `${scene.title} · throng`;
  setText(find("title", HTMLElement), scene.title);

  const details = nodeDetails(scene, act);
  const graph = [diagram(scene, details.choose), details];
  find("graph", HTMLElement).replaceChildren(...graph.map((panel) => panel.element));
  find("graph", HTMLElement).hidden = scene.kind === "asset";

  const panels = [
    parameters(scene, act),
    slots(scene, act),
    sets(scene, act),
    readouts(scene),
    scene.kind === "asset" ? [] : [events(scene), floor(scene, link)],
    shown(scene, viewport),
    notes(),
  ].flat();
  find("panels", HTMLElement).replaceChildren(...panels.map((panel) => panel.element));

  return (/** @type {Report} */ report) => {
    viewport.show(report);
    for (const update of lasting) update(scene, report);
    for (const panel of [...graph, ...panels]) panel.update(report);
    showFault(report.fault, "The last good graph plays on until the file is saved again.");
    if (report.refusal) toast(report.refusal);
  };
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {{ number: number, show: (report: Report) => void } | undefined} */
let built;
let paused = false;
for (;;) {
  try {
    // A hidden tab gets no animation frames, and so stops asking.
    const [report] = await Promise.all([link.frame(), new Promise(requestAnimationFrame)]);
    if (report && report.scene !== built?.number) {
      const scene = await link.scene();
      built = { number: scene.number, show: await build(scene) };
    }
    if (report && report.scene === built?.number) built.show(report);
    else if (paused) await sleep(IDLE);
    paused = report?.paused ?? paused;
  } catch (error) {
    showFault({ message: error instanceof Error ? error.message : String(error), position: null, excerpt: null });
    link.forget();
    await sleep(RETRY);
  }
}
