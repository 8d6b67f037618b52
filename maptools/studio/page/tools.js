// What each tool does when the pointer goes down.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */

import { ask, bytes, draft } from "./api.js";
import { dragDot, grabDot, liftDots, reviewPaintOnStamps } from "./dots.js";
import { edit } from "./edits.js";
import { addObject, addUnit, addZone, grabThing, nextObject, putThing } from "./scenario.js";
import { deleteArea, dragBox, dragLasso, duplicate, flip, grabArea, turn } from "./selection.js";
import { ellipse, line, rectangle, squared, straightened } from "./shapes.js";
import { set, state } from "./store.js";
import { boxOf } from "./things.js";

/**
 * The state as it was at a press. `reach` is how far from the pointer a marker can be taken, in cells.
 * `copies` is whether Ctrl is held.
 * @typedef {typeof state & { reach: number, copies: boolean }} Hand
 */
/** @typedef {(start: Spot, hand: Hand) => Gesture} Begin */
/** @typedef {(start: Spot, hand: Hand) => Promise<Gesture>} BeginOnServer */
/**
 * @typedef {object} Tool
 * @property {string} key
 * @property {Begin | BeginOnServer} begin
 * @property {string} hint
 * @property {string} [ink] The kind of palette entry that it lays.
 * @property {boolean} [brush] Whether it has the brush's size.
 * @property {boolean} [selects] Whether it can take hold of a selected area.
 * @property {(spot: Spot) => Iterable<number>} [tip] The cells to show under the pointer, if not the brush's.
 */

/**
 * Paint goes round dots, so that a base can be given its ground without losing its start. Returns the dots' cells.
 * @param {Iterable<number>} cells
 * @param {number | Uint8Array} ink A palette entry, or one for each cell of the canvas.
 */
function paint(cells, ink) {
  const dots = [];
  for (const cell of cells) {
    if (state.painting.isDot(cell)) dots.push(cell);
    else state.painting.put(cell, typeof ink === "number" ? ink : ink[cell]);
  }
  return dots;
}

/** @type {Begin} */
const pencil = (last, { inks, brushSize }) => ({
  drag(spot) {
    paint(line(last, spot, brushSize), inks.paint);
    last = spot;
  },
  end: reviewPaintOnStamps,
});

/** @type {BeginOnServer} */
async function eraser(last, { brushSize }) {
  const ground = bytes((await ask("erased", { draft: draft(), spot: last })).strokes);
  /** @type {Set<number>} */
  const dots = new Set();
  return {
    drag(spot) {
      for (const cell of paint(line(last, spot, brushSize), ground)) dots.add(cell);
      last = spot;
    },
    end: () => (dots.size ? liftDots([...dots]) : reviewPaintOnStamps()),
  };
}

/** @type {(shape: typeof line, constrained: typeof squared) => Begin} */
const stretched = (shape, constrained) => (start, { inks, brushSize }) => ({
  skips: true,
  drag(spot, shift) {
    state.painting.cancel();
    paint(shape(start, shift ? constrained(start, spot) : spot, brushSize), inks.paint);
  },
  end: reviewPaintOnStamps,
});

/** @type {BeginOnServer} */
const fill = async (spot, { inks }) => {
  state.painting.putAll(await ask("fill", { draft: draft(), spot, entry: inks.paint }));
  set({ painting: state.painting });
  return { end: reviewPaintOnStamps };
};

/** @type {Begin} */
function pick(spot) {
  const entry = state.painting.entries[state.painting.cellAt(spot)];
  if (state.doc.palette[entry]?.paintable) takeInk(entry);
  return {};
}

/** @type {Begin} */
const select = (start, { selected, copies }) => grabArea(selected?.area, start, copies) ?? dragBox(start);

/** @type {Begin} */
const lasso = (start, { selected, copies }) => grabArea(selected?.area, start, copies) ?? dragLasso();

/** @type {BeginOnServer} */
const move = async (start, { selected, copies, reach }) =>
  grabArea(selected?.area, start, copies) ??
  grabThing(["units", "objects"], start, 0.5) ??
  (await grabDot(start, reach, true)) ??
  grabThing(["units", "objects"], start, reach) ??
  grabThing(["zones"], start, reach) ??
  {};

/** @type {Begin} */
const unit = (start, { reach }) => grabThing(["units"], start, reach / 2) ?? addUnit();

/** @type {Begin} */
const object = (start) => grabThing(["objects"], start, 0.5) ?? addObject(start);

/** @type {Begin} */
const zone = (start, { reach }) => grabThing(["zones"], start, reach) ?? addZone(start);

/**
 * Drag the dot under the pointer or, if there is none, a new one of this kind.
 * @type {(kind: string) => BeginOnServer}
 */
const placing = (kind) => async (start, { inks, reach }) =>
  (await grabDot(start, Math.min(reach, 1), kind === "stamp")) ?? (kind in inks ? dragDot(start, inks[kind]) : {});

/** @type {Begin} */
function bridge(start, { bridgeWidth: width }) {
  let end = start;
  return {
    drag(spot) {
      end = spot;
      const beside = Math.abs(end[0] - start[0]) >= Math.abs(end[1] - start[1]) ? 1 : 0;
      const edge = Math.round((start[beside] + end[beside]) / 2) - Math.floor(width / 2);
      const [from, to] = /** @type {Spot[]} */ ([start.with(beside, edge), end.with(beside, edge + width - 1)]);
      set({ ghost: [...rectangle(from, to)] });
    },
    end: async () => state.painting.putAll(await ask("bridge", { draft: draft(), start, end, width })),
  };
}

const noTip = () => [];

/** The ghost is of canvas cells, which show in every copy. @param {Spot} spot */
function footprint(spot) {
  const next = nextObject(spot);
  return next.mirror || state.doc.images === 1 ? rectangle(...boxOf(next)) : [];
}

/** @type {Record<string, Tool>} */
export const TOOLS = {
  pencil: { key: "b", begin: pencil, brush: true, ink: "paint", hint: "Paint on any side; the mirror follows. Paint goes round pins." },
  line: { key: "l", begin: stretched(line, straightened), brush: true, ink: "paint", hint: "Drag a line. Shift keeps it straight or diagonal." },
  rectangle: { key: "r", begin: stretched(rectangle, squared), ink: "paint", hint: "Drag a rectangle. Shift makes it square." },
  ellipse: { key: "c", begin: stretched(ellipse, squared), ink: "paint", hint: "Drag an ellipse. Shift makes it a circle." },
  fill: { key: "g", begin: fill, ink: "paint", hint: "Click a patch to repaint all of it. Its pins stay." },
  eraser: { key: "e", begin: eraser, brush: true, hint: "Rub back to open ground, as high as where you begin. It removes pins too." },
  picker: { key: "i", begin: pick, hint: "Click to take a paint. Alt-click does so with any tool." },
  select: { key: "m", begin: select, selects: true, tip: noTip, hint: "Drag out a rectangle, then drag it to move it. Ctrl-drag copies it." },
  lasso: { key: "f", begin: lasso, selects: true, tip: noTip, hint: "Draw round a part, then drag it to move it. Ctrl-drag copies it." },
  move: { key: "v", begin: move, selects: true, tip: noTip, hint: "Drag a pin, a stamp, a unit, an object or a zone. Delete removes it." },
  pin: { key: "p", begin: placing("pin"), ink: "pin", hint: "Click to place a pin, or drag one. Delete removes it." },
  stamp: { key: "s", begin: placing("stamp"), ink: "stamp", hint: "Click open ground to place a stamp, or drag one." },
  bridge: { key: "j", begin: bridge, hint: "Click a river, or drag across it, for a deck with its approaches." },
  object: { key: "o", begin: object, tip: footprint, hint: "Click to place an object, or drag for a row. Drag one to move it." },
  unit: { key: "u", begin: unit, tip: noTip, hint: "Click to place a unit, or drag one." },
  zone: { key: "z", begin: zone, tip: noTip, hint: "Drag out a zone. Drag one to move it, or its corner to resize it." },
};

/**
 * Take a palette entry in hand, with a tool that can use it.
 * @param {number} entry
 */
export function takeInk(entry) {
  const { kind } = state.doc.palette[entry];
  const tool = [state.tool, ...Object.keys(TOOLS)].find((name) => TOOLS[name].ink === kind);
  set({ inks: { ...state.inks, [kind]: entry }, tool });
}

export function deleteSelected() {
  edit(async () => {
    const { dot, list, area } = state.selected ?? {};
    if (dot) await liftDots([dot.cell]);
    if (list) putThing(list);
    if (area) await deleteArea(area);
    set({ selected: null });
  });
}

/** What can be done with a selected area, by a button or by a key. */
export const AREA_COMMANDS = [
  { name: "Duplicate", shortcut: "Ctrl+D", run: duplicate },
  { name: "Flip left to right", shortcut: "Shift+H", run: () => flip("across") },
  { name: "Flip top to bottom", shortcut: "Shift+V", run: () => flip("down") },
  { name: "Turn left", shortcut: "Shift+L", run: () => turn(-1) },
  { name: "Turn right", shortcut: "Shift+R", run: () => turn(1) },
  { name: "Delete", shortcut: "Delete", run: deleteSelected },
];
