// The 3D view: asks for the built landscape while it is shown, and draws it when something changes.

import { ask, shownDraft } from "../api.js";
import { $, canvas, sharpen } from "../dom.js";
import { onDrags } from "../dragging.js";
import { afterPause, onNextFrame, oneAtATime } from "../pacing.js";
import { on, state } from "../store.js";
import { Camera } from "./camera.js";
import { Renderer } from "./renderer.js";

const REST_MS = 250;

const view = canvas("scene");
export const camera = new Camera(view, onNextFrame(draw));
/** @type {Renderer | null} */
let renderer = null;
let built = ""; // the draft that the renderer holds

function draw() {
  if (!renderer || !view.clientWidth) return;
  sharpen(view);
  renderer.draw(camera);
}

/** @param {string} message */
function note(message, busy = false) {
  $("scene-note").textContent = message;
  view.setAttribute("aria-busy", String(busy));
}

const build = oneAtATime(async () => {
  if (state.view === "paint") return;
  const wanted = shownDraft();
  if (JSON.stringify(wanted) === built) return;
  note("Building…", true);
  try {
    renderer ??= new Renderer(view);
    const scene = await ask("scene", wanted);
    await renderer.load(scene);
    camera.frame(scene.width, scene.height);
    built = JSON.stringify(wanted);
    draw();
    note(`${scene.peakM} m high · ${scene.propCount} props · ${scene.verdict}`);
  } catch (error) {
    built = "";
    note(/** @type {Error} */ (error).message);
  }
});

/** @type {import("../dragging.js").Drag["move"]} */
const move = ({ buttons, shiftKey }, across, down) => (buttons === 1 && !shiftKey ? camera.orbit(across, down) : camera.pan(across, down));

export function startPreview() {
  onDrags(view, () => ({ move }), (factor) => camera.zoom(factor));
  view.ondblclick = () => camera.fit();
  on(["view"], build);
  on(["painting", "choices", "cleared"], afterPause(REST_MS, build));
  new ResizeObserver(draw).observe(view);
  view.addEventListener("webglcontextlost", (event) => event.preventDefault()); // which asks for it back
  view.addEventListener("webglcontextrestored", () => {
    renderer = null;
    built = "";
    build();
  });
}
