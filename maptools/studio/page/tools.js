// What each tool does when the pointer goes down.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */

import { ask, draft } from "./api.js";
import { dragDot, grabDot, liftDots, reviewPaintOnStamps } from "./dots.js";
import { edit } from "./edits.js";
import { addUnit, addZone, grabUnit, grabZone, removeUnitOrZone } from "./scenario.js";
import { line, rectangle, squared, straightened } from "./shapes.js";
import { set, state } from "./store.js";

/**
 * The state as it was at a press. `reach` is how far from the pointer a marker can be taken, in cells.
 * @typedef {typeof state & { reach: number }} Hand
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
 */

const GRASS = 0;

/**
 * Paint goes round dots, so that a base can be given its ground without losing its start. Returns the dots' cells.
 * @param {Iterable<number>} cells
 * @param {number} entry
 */
function paint(cells, entry) {
  const dots = [];
  for (const cell of cells) {
    if (state.painting.isDot(cell)) dots.push(cell);
    else state.painting.put(cell, entry);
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

/** @type {Begin} */
function eraser(last, { brushSize }) {
  /** @type {Set<number>} */
  const dots = new Set();
  return {
    drag(spot) {
      for (const cell of paint(line(last, spot, brushSize), GRASS)) dots.add(cell);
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

/** @type {BeginOnServer} */
const move = async (start, { reach }) =>
  grabUnit(start, Math.min(reach, 1)) ?? (await grabDot(start, reach, true)) ?? grabUnit(start, reach) ?? grabZone(start, reach) ?? {};

/** @type {Begin} */
const unit = (start, { reach, nextUnit }) => grabUnit(start, reach / 2) ?? addUnit(nextUnit);

/** @type {Begin} */
const zone = (start, { reach, nextRole }) => grabZone(start, reach) ?? addZone(start, nextRole);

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

/** @type {Record<string, Tool>} */
export const TOOLS = {
  pencil: { key: "b", begin: pencil, brush: true, ink: "paint", hint: "Paint on any side; the mirror follows. Paint goes round pins." },
  line: { key: "l", begin: stretched(line, straightened), brush: true, ink: "paint", hint: "Drag a line. Shift keeps it straight or diagonal." },
  rectangle: { key: "r", begin: stretched(rectangle, squared), ink: "paint", hint: "Drag a rectangle. Shift makes it square." },
  fill: { key: "g", begin: fill, ink: "paint", hint: "Click a patch to repaint all of it. Its pins stay." },
  eraser: { key: "e", begin: eraser, brush: true, hint: "Rub back to grass. A pin that it touches is removed." },
  picker: { key: "i", begin: pick, hint: "Click to take a paint. Alt-click does so with any tool." },
  move: { key: "v", begin: move, hint: "Drag a pin, a stamp, a unit or a zone. Delete removes the selected one." },
  pin: { key: "p", begin: placing("pin"), ink: "pin", hint: "Click to place a pin, or drag one. Delete removes it." },
  stamp: { key: "s", begin: placing("stamp"), ink: "stamp", hint: "Click open ground to place a stamp, or drag one." },
  bridge: { key: "j", begin: bridge, hint: "Click a river, or drag across it, for a deck with its approaches." },
  unit: { key: "u", begin: unit, hint: "Click to place a unit, or drag one. Units are not mirrored." },
  zone: { key: "z", begin: zone, hint: "Drag out a zone. Drag one to move it, or its corner to resize it." },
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
    if (state.selected?.dot) await liftDots([state.selected.dot.cell]);
    removeUnitOrZone();
    set({ selected: null });
  });
}
