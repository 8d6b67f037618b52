// The Select and Lasso tools, and what can be done with the area that they select. As in a paint program, the area
// floats over the map until anything else is changed, so moving it on uncovers what it lay on.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */
/** @import { Backdrop, Piece } from "./piece.js" */

import { draft } from "./api.js";
import { edit } from "./edits.js";
import { about, axes, bounds, cornersOf, distance, mapping, middleOf, offset, rounded, shift } from "./geometry.js";
import { keepsEntries } from "./opening.js";
import { polygon } from "./pen.js";
import { lay, lift, readPiece } from "./piece.js";
import { squared, straightened } from "./shapes.js";
import { set, state } from "./store.js";
import { onMap } from "./things.js";

/**
 * A selected part of the whole map. `float` is its piece once that has been lifted, and the matrix that it lies by.
 * `laid` is the draft that this made, as JSON.
 * @typedef {object} Area
 * @property {Spot[]} outline
 * @property {(position: Spot) => boolean} has
 * @property {Float & { laid: string }} [float]
 */
/** @typedef {{ piece: Piece, backdrop: Backdrop, matrix: DOMMatrix }} Float */

const COPY_OFFSET_CELLS = 4;
const MIN_ALPHA = 32; // of 255: how much of a cell an outline must enclose

/** @type {{ piece: Piece, matrix: DOMMatrix } | null} */
let clipboard = null;

/** @type {(outline: Spot[]) => Area} */
function areaOf(outline) {
  const { width, height } = state.doc;
  /** @type {Uint8ClampedArray | undefined} It is drawn when it is first needed, and not at each step of a drag. */
  let pixels;
  function draw() {
    const canvas = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    context.translate(0.5, 0.5);
    context.fill(polygon(outline));
    return context.getImageData(0, 0, width, height).data;
  }
  /** @param {Spot} position */
  function has(position) {
    const [x, y] = rounded(position);
    pixels ??= draw();
    return x >= 0 && x < width && pixels[4 * (y * width + x) + 3] >= MIN_ALPHA;
  }
  return { outline, has };
}

/** @type {(from: Spot, to: Spot) => void} */
const selectBox = (from, to) => set({ selected: { area: areaOf(cornersOf(bounds([onMap(from), onMap(to)], 0.5))) } });

/** A click selects nothing. @type {(start: Spot) => Gesture} */
export const dragBox = (start) => ({
  skips: true,
  drag(spot, isSquare) {
    if (distance(spot, start)) selectBox(start, isSquare ? squared(start, spot) : spot);
    else set({ selected: null });
  },
});

/** @returns {Gesture} */
export function dragLasso() {
  /** @type {Spot[]} */
  let outline = [];
  return {
    drag(spot) {
      outline = [...outline, spot];
      if (outline.length > 2) set({ selected: { area: areaOf(outline) } });
    },
  };
}

/**
 * The area's piece as it floats, which is lifted now unless it already is and nothing else has changed since.
 * @param {Area} area
 * @param {boolean} asCopy Whether to leave the area as it is, and lift a copy.
 * @returns {Promise<Float>}
 */
async function floating(area, asCopy = false) {
  const float = floatOf(area);
  if (float) return asCopy ? { ...float, backdrop: await lift(float.piece) } : float;
  const { piece, hole } = await readPiece(area);
  return { piece, backdrop: await lift(piece, asCopy ? undefined : hole), matrix: new DOMMatrix() };
}

/** @param {Area} area */
const floatOf = ({ float }) => (float?.laid === JSON.stringify(draft()) ? float : undefined);

/**
 * Move a floating piece on by a matrix, and select it there.
 * @param {Float} float
 * @param {DOMMatrix} change
 */
async function moveOn({ piece, backdrop, matrix: before }, change) {
  const matrix = change.multiply(before);
  await lay(piece, backdrop, matrix);
  const area = areaOf(piece.area.outline.map(mapping(matrix)));
  set({ selected: { area: { ...area, float: { piece, backdrop, matrix, laid: JSON.stringify(draft()) } } } });
}

/**
 * Take hold of an area, or of a copy of it, if it is under the pointer. Shift keeps the move straight or diagonal.
 * @param {Area | undefined} area
 * @param {Spot} start
 * @param {boolean} asCopy
 * @returns {Gesture | undefined}
 */
export function grabArea(area, start, asCopy) {
  if (!area?.has(start)) return;
  set({ selected: { area } });
  /** @type {Float | undefined} */
  let float;
  return {
    skips: true,
    async drag(spot, isStraight) {
      if (!float && !distance(spot, start)) return;
      float ??= await floating(area, asCopy);
      await moveOn(float, shift(start, isStraight ? straightened(start, spot) : spot));
    },
  };
}

/** One step of the history, if an area is selected. @param {(area: Area) => unknown} job */
const editArea = (job) => edit(() => state.selected?.area && job(state.selected.area));

/** @param {Spot} step */
export const nudge = (step) => editArea(async (area) => moveOn(await floating(area), shift([0, 0], step)));

/** @param {"across" | "down"} way */
export function flip(way) {
  const mirror = way === "across" ? axes([-1, 0], [0, 1]) : axes([1, 0], [0, -1]);
  editArea(async (area) => moveOn(await floating(area), about(middleOf(area.outline), mirror)));
}

/** @param {1 | -1} clockwise */
export function turn(clockwise) {
  editArea(async (area) => {
    const float = await floating(area);
    // Cells turn onto cells only about a cell's middle or its corner. Four turns about the same one come back.
    const [x, y] = middleOf(float.piece.area.outline);
    const pivot = mapping(float.matrix)((x + y) % 1 ? [Math.floor(x), Math.floor(y)] : [x, y]);
    await moveOn(float, about(pivot, axes([0, clockwise], [-clockwise, 0])));
  });
}

/** As part of the open step. @param {Area} area */
export async function deleteArea(area) {
  const { piece, backdrop } = await floating(area);
  await lay(piece, backdrop);
}

export function duplicate() {
  const aside = shift([0, 0], [COPY_OFFSET_CELLS, COPY_OFFSET_CELLS]);
  editArea(async (area) => moveOn(await floating(area, true), aside));
}

export function copy() {
  editArea(async (area) => {
    clipboard = await floating(area, true);
  });
}

/** It lands under the pointer or, if that is not over the map, where it was copied. */
export function paste() {
  const { hover } = state;
  edit(async () => {
    if (!clipboard) throw new Error("Select a part of this map and copy it first.");
    const { piece, matrix } = clipboard;
    if (!keepsEntries(piece.canvas.doc, state.doc)) throw new Error("That was copied with another palette. Copy it again.");
    const middle = mapping(matrix)(middleOf(piece.area.outline));
    const step = rounded(offset(middle, hover ?? onMap(middle)));
    set({ tool: "select" });
    await moveOn({ piece, backdrop: await lift(piece), matrix }, shift([0, 0], step));
  });
}

export function selectAll() {
  edit(() => {
    set({ tool: "select" });
    selectBox([0, 0], [state.doc.width, state.doc.height]);
  });
}
