// The map's mirror: where its copies lie, and which cell of the canvas paints a position between cells.

/** @import { Painting, Spot } from "./painting.js" */

import { about, axes, bounds, cornersOf, mapping, rounded } from "./geometry.js";
import { state } from "./store.js";

/**
 * `there` takes a position of the painted part to this copy, as `matrix` does, and `back` returns it.
 * @typedef {{ matrix: DOMMatrix } & Record<"there" | "back", (position: Spot) => Spot>} Copy
 */

/** @type {Spot} Each of a square's eight symmetries takes it to another spot. */
const OFF_DIAGONAL = [0, 1];

/** @typedef {Pick<typeof state, "painting" | "doc">} Canvas The one that is shown, or one that a piece was copied from. */

/** @type {WeakMap<Painting["cells"], Copy[]>} */
const known = new WeakMap();

/** An exact mirror's are those of a square's symmetries that its cells have. @param {Canvas} canvas */
function findMatrices({ painting, doc }) {
  /** @type {(matrix: DOMMatrix) => DOMMatrix} */
  const centred = (matrix) => about([(doc.width - 1) / 2, (doc.height - 1) / 2], matrix);
  if (doc.radial) {
    const turns = Array.from({ length: doc.images }, (_, wedge) => new DOMMatrix().rotate((360 * wedge) / doc.images));
    return turns.map(centred);
  }
  const flips = [1, -1].flatMap((x) => [1, -1].map((y) => axes([x, 0], [0, y])));
  const swaps = doc.width === doc.height ? flips.map((flip) => flip.multiply(axes([0, 1], [1, 0]))) : [];
  const symmetries = [...flips, ...swaps].map(centred);
  return symmetries.filter((matrix) => painting.cellAt(mapping(matrix)(OFF_DIAGONAL)) === painting.cellAt(OFF_DIAGONAL));
}

/** @type {(matrix: DOMMatrix) => Copy} */
const copyBy = (matrix) => ({ matrix, there: mapping(matrix), back: mapping(matrix.inverse()) });

/** The painted part comes first. @param {Canvas} canvas */
export function copies(canvas = state) {
  const { cells } = canvas.painting;
  const found = known.get(cells) ?? findMatrices(canvas).map(copyBy);
  known.set(cells, found);
  return found;
}

/**
 * Where a shape is drawn. Turning its spots into a radial map's wedge would leave gaps, so the shape itself is turned
 * onto the wedge from each copy. Any other map is one grid.
 * @param {Canvas} canvas
 */
export const grids = (canvas = state) => (canvas.doc.radial ? copies(canvas) : copies(canvas).slice(0, 1));

/** Whether a spot is on that grid. Cell 0 paints a radial map's corners. @type {(spot: Spot, canvas?: Canvas) => boolean} */
export function isOnGrid([x, y], { painting, doc } = state) {
  const cell = painting.cellAt([x, y]);
  return doc.radial ? cell > 0 && cell === y * doc.width + x : cell >= 0;
}

/**
 * Each cell that paints something in or near the box round some positions, with exactly where.
 * @param {Spot[]} positions
 * @returns {Generator<[cell: number, position: Spot]>}
 */
export function* cellsNear(positions) {
  const { painting, doc } = state;
  for (const { there, back } of grids()) {
    const [[left, top], [right, bottom]] = bounds(cornersOf(bounds(positions, 1)).map(back));
    for (let y = Math.max(Math.floor(top), 0); y <= Math.min(bottom, doc.height); y++) {
      for (let x = Math.max(Math.floor(left), 0); x <= Math.min(right, doc.width); x++) {
        if (isOnGrid([x, y])) yield [painting.cellAt([x, y]), there([x, y])];
      }
    }
  }
}

/**
 * The cell that paints a position, or -1, and exactly where it does. A position is rounded only once, on the grid.
 * @param {Spot} position
 * @param {Canvas} canvas
 * @returns {[cell: number, position: Spot]}
 */
export function snap(position, canvas = state) {
  for (const { there, back } of grids(canvas)) {
    const spot = rounded(back(position));
    if (isOnGrid(spot, canvas)) return [canvas.painting.cellAt(spot), there(spot)];
  }
  const cell = canvas.painting.cellAt(rounded(position)); // on a radial map's seam, or off the map
  return [cell > 0 ? cell : -1, position];
}
