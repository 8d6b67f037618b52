// The pointer on the board: it works the tool in hand, pans and zooms.

/** @import { Drag } from "./dragging.js" */
/** @import { Spot } from "./painting.js" */

import { $ } from "./dom.js";
import { onDrags } from "./dragging.js";
import { beginGesture, dragGesture, endGesture } from "./edits.js";
import { on, set, state } from "./store.js";
import { TOOLS } from "./tools.js";
import { clamped, positionOf, viewport } from "./viewport.js";

const PEN_ERASER_BUTTON = 5;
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
  const erases = event.button === PEN_ERASER_BUTTON;
  if ((event.button !== 0 && !erases) || state.panning) return { move: (_, across, down) => viewport.pan(across, down) };
  const start = spotOf(event);
  const tool = TOOLS[erases ? "eraser" : event.altKey ? "picker" : state.tool];
  const hand = { ...state, reach: GRAB_PX / viewport.scale, copies: event.ctrlKey || event.metaKey };
  let last = "";
  /** @param {PointerEvent} step */
  function move(step) {
    const spot = spotOf(step);
    const now = String([spot, step.shiftKey]);
    if (now !== last) dragGesture(spot, step.shiftKey);
    last = now;
  }
  beginGesture((selected) => tool.begin(start, { ...hand, selected }));
  move(event);
  return { move, release: endGesture };
}

export function startPointer() {
  const board = $("board");
  onDrags(board, press, (factor, event) => viewport.zoom(factor, positionOf(event)));
  board.addEventListener("pointermove", (event) => {
    const hover = spotOf(event);
    if (String(hover) !== String(state.hover)) set({ hover });
  });
  board.onpointerleave = () => set({ hover: null });
  on(["panning", "tool", "hover", "working"], () => {
    const { panning, tool, hover, selected, working } = state;
    if (working) return;
    const isOverArea = hover && selected?.area?.has(hover);
    board.style.cursor = panning ? "grab" : isOverArea ? "move" : tool === "move" ? "default" : "crosshair";
  });
}
