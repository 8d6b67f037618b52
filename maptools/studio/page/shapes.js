// Which cells of the canvas a shape on the map covers.

/** @import { Spot } from "./painting.js" */

import { middleOf, offset, rounded } from "./geometry.js";
import { cellsNear, grids, isOnGrid } from "./mirror.js";
import { state } from "./store.js";

const NEAR = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]];

/**
 * @param {Spot} centre
 * @param {number} size
 * @returns {Generator<Spot>}
 */
function* disc([x, y], size) {
  const middle = (size - 1) / 2;
  const back = Math.floor(middle);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      if (Math.hypot(column - middle, row - middle) <= size / 2 - 0.1) yield [x + column - back, y + row - back];
    }
  }
}

/**
 * Each step shares a side with the last, since nothing moves through a corner and a thin road has to be drivable.
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} size
 * @returns {Generator<Spot>}
 */
function* sweep(from, to, size) {
  const [across, down] = offset(from, to);
  let [i, j] = [0, 0];
  while (true) {
    yield* disc([from[0] + i * Math.sign(across), from[1] + j * Math.sign(down)], size);
    if (i === Math.abs(across) && j === Math.abs(down)) return;
    if ((2 * i + 1) * Math.abs(down) < (2 * j + 1) * Math.abs(across)) i++;
    else j++;
  }
}

/**
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} size
 * @returns {Generator<number>}
 */
export function* line(from, to, size) {
  for (const { back } of grids()) {
    for (const [x, y] of sweep(rounded(back(from)), rounded(back(to)), size)) {
      const cell = state.painting.cellAt([x, y]);
      // A spot just over a wedge's seam counts too, so that a line which crosses it stays joined.
      if (!state.doc.radial || (cell > 0 && NEAR.some(([i, j]) => isOnGrid([x + i, y + j])))) yield cell;
    }
  }
}

/**
 * A solid shape between two corners.
 * @param {(across: number, down: number) => boolean} holds Given a position from -1 to 1 each way.
 * @returns {(from: Spot, to: Spot) => Generator<number>}
 */
const solid = (holds) =>
  function* (from, to) {
    if (from[0] === to[0] || from[1] === to[1]) return yield* line(from, to, 1);
    const middle = middleOf([from, to]);
    const [halfWidth, halfHeight] = offset(from, to).map((side) => (Math.abs(side) + 1) / 2);
    for (const [cell, position] of cellsNear([from, to])) {
      const [across, down] = offset(middle, position);
      if (holds(across / halfWidth, down / halfHeight)) yield cell;
    }
  };

export const rectangle = solid((across, down) => Math.abs(across) <= 1 && Math.abs(down) <= 1);
export const ellipse = solid((across, down) => Math.hypot(across, down) <= 1);

/**
 * The end of a line, turned to the nearest eighth of a circle.
 * @param {Spot} from
 * @param {Spot} to
 * @returns {Spot}
 */
export function straightened(from, to) {
  const [across, down] = offset(from, to);
  if (Math.abs(across) > 2 * Math.abs(down)) return [to[0], from[1]];
  if (Math.abs(down) > 2 * Math.abs(across)) return [from[0], to[1]];
  return squared(from, to);
}

/**
 * The far corner of the square that holds a rectangle.
 * @param {Spot} from
 * @param {Spot} to
 * @returns {Spot}
 */
export function squared([x, y], to) {
  const side = Math.max(Math.abs(to[0] - x), Math.abs(to[1] - y));
  return [to[0] < x ? x - side : x + side, to[1] < y ? y - side : y + side];
}
