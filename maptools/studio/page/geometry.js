// Positions on the map, and the matrices that move them.

/** @import { Spot } from "./painting.js" */

/** @type {(one: Spot, other: Spot) => number} */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {(from: Spot, to: Spot) => Spot} */
export const offset = (from, to) => [to[0] - from[0], to[1] - from[1]];

/** @type {(position: Spot) => Spot} */
export const rounded = ([x, y]) => [Math.round(x), Math.round(y)];

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 * @returns {Item | undefined}
 */
export const least = (items, measure) => items.toSorted((one, other) => measure(one) - measure(other))[0];

/**
 * The top-left and the bottom-right corner of the box round some positions, widened by a margin.
 * @param {Spot[]} positions
 * @returns {[Spot, Spot]}
 */
export function bounds(positions, margin = 0) {
  const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
  return [[Math.min(...xs) - margin, Math.min(...ys) - margin], [Math.max(...xs) + margin, Math.max(...ys) + margin]];
}

/** Clockwise. @type {(box: [Spot, Spot]) => Spot[]} */
export const cornersOf = ([from, to]) => [from, [to[0], from[1]], to, [from[0], to[1]]];

/** @type {(positions: Spot[]) => Spot} */
export function middleOf(positions) {
  const [from, to] = bounds(positions);
  return [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
}

/** @type {(matrix: DOMMatrix) => (position: Spot) => Spot} */
export const mapping = ({ a, b, c, d, e, f }) => ([x, y]) => [a * x + c * y + e, b * x + d * y + f];

/** @type {(from: Spot, to: Spot) => DOMMatrix} */
export const shift = (from, to) => new DOMMatrix().translate(...offset(from, to));

/** A turn or a flip about the origin, made about a pivot instead. @type {(pivot: Spot, matrix: DOMMatrix) => DOMMatrix} */
export const about = ([x, y], matrix) => new DOMMatrix().translate(x, y).multiply(matrix).translate(-x, -y);

/** The turn or flip about the origin that takes right and down to these. @type {(right: Spot, down: Spot) => DOMMatrix} */
export const axes = (right, down) => new DOMMatrix([...right, ...down, 0, 0]);

/** The turn or flip of a matrix, to the nearest right angle. @type {(matrix: DOMMatrix) => DOMMatrix} */
export function alongGrid({ a, b, c, d }) {
  const [x, y] = Math.abs(a) >= Math.abs(b) ? [Math.sign(a), 0] : [0, Math.sign(b)];
  const handedness = Math.sign(a * d - b * c);
  return axes([x, y], [-y * handedness, x * handedness]);
}
