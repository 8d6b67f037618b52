// The bars above and below the map: history, the choice of view, and what is under the pointer.

import { $, choiceButton, field } from "./dom.js";
import { stampOver } from "./dots.js";
import { retrace } from "./edits.js";
import { icon } from "./icons.js";
import { on, set, state } from "./store.js";
import { viewport } from "./viewport.js";

const VIEWS = { paint: "Paint", split: "Split", "3d": "3D" };

function showPlace() {
  const { painting, hover, doc } = state;
  const cell = hover ? painting.cellAt(hover) : -1;
  const entry = painting.palette[painting.entries[cell]];
  const pixel = `${cell % doc.canvasWidth}, ${Math.floor(cell / doc.canvasWidth)}`;
  const stamp = painting.isDot(cell) ? undefined : stampOver(cell);
  const meaning = stamp === undefined ? entry?.meaning : `under the ${painting.palette[stamp].name}`;
  if (doc.radial && cell === 0) $("place").textContent = "Outside the circle, which only Fill repaints";
  else $("place").textContent = entry ? `pixel (${pixel}) · ${entry.name}: ${meaning}` : "";
}

export function startFrame() {
  for (const button of document.querySelectorAll("[data-icon]")) button.prepend(icon(button.getAttribute("data-icon") ?? ""));
  $("views").append(...Object.entries(VIEWS).map(([view, label]) => choiceButton("view", view, { title: "Key T" }, label)));
  $("undo").onclick = () => retrace("undo");
  $("redo").onclick = () => retrace("redo");
  $("fit").onclick = () => viewport.fit();
  $("key-colours").oninput = () => set({ keyColours: field("key-colours").checked });
  $("cleared").oninput = () => set({ cleared: field("cleared").checked });
  on(["keyColours"], () => (field("key-colours").checked = state.keyColours));
  on(["viewport"], () => ($("fit").textContent = `Fit · ${viewport.scale.toFixed(1)}×`));
  on(["hover", "painting"], showPlace);
  on(["painting"], () => {
    $("undo").toggleAttribute("disabled", !state.painting.canUndo);
    $("redo").toggleAttribute("disabled", !state.painting.canRedo);
  });
  on(["doc"], () => ($("extent").textContent = state.doc.summary));
  on(["view"], () => {
    $("plan").hidden = $("bar").hidden = $("fit").hidden = state.view === "3d";
    $("landscape").hidden = state.view === "paint";
  });
}
