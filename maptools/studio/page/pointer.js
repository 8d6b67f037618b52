// The pointer on the board: it works the tool in hand, pans and zooms.

/** @import { Drag } from "./dragging.js" */
/** @import { Spot } from "./painting.js" */

import { $ } from "./dom.js";
import { onDrags } from "./dragging.js";
import { beginGesture, dragGesture, endGesture } from "./edits.js";
import { on, set, state } from "./store.js";
import { TOOLS } from "./tools.js";
import { clamped, positionOf, viewport } from "./viewport.js";

const GRAB_PX = 12;
const MAX_OVERSHOOT_CELLS = 40;

/** @type {(event: MouseEvent) => Spot} */
function spotOf(event) {
  const [x, y] = positionOf(event);
  /** @type {(along: number, side: number) => number} */
  const near = (along, side) => clamped(Math.round(along), -MAX_OVERSHOOT_CELLS, side + MAX_OVERSHOOT_CELLS);
  return [near(x, state.doc.width), near(y, state.doc.height)];
}

/** @type {(event: PointerEvent) => Drag} */
function press(event) {
  if (event.button !== 0 || state.panning) return { move: (_, across, down) => viewport.pan(across, down) };
  const [start, tool] = [spotOf(event), TOOLS[event.altKey ? "picker" : state.tool]];
  const hand = { ...state, reach: GRAB_PX / viewport.scale };
  let last = "";
  /** @param {PointerEvent} step */
  function move(step) {
    const spot = spotOf(step);
    if (last !== (last = String([spot, step.shiftKey]))) dragGesture(spot, step.shiftKey);
  }
  beginGesture(() => tool.begin(start, hand));
  move(event);
  return { move, release: endGesture };
}

export function startPointer() {
  const board = $("board");
  onDrags(board, press, (factor, event) => viewport.zoom(factor, positionOf(event)));
  board.addEventListener("pointermove", (event) => String(spotOf(event)) === String(state.hover) || set({ hover: spotOf(event) }));
  board.onpointerleave = () => set({ hover: null });
  on(["panning", "tool"], () => {
    board.style.cursor = state.panning ? "grab" : state.tool === "move" ? "default" : "crosshair";
  });
}
