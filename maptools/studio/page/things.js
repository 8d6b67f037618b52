// Things are the map file's units, objects and zones, in cells of the whole map: where one lies, and how it moves.

/** @import { Copy } from "./mirror.js" */
/** @import { Spot } from "./painting.js" */
/** @import { ObjectKind, PlacedObject, Unit, Zone } from "./protocol.js" */

import { ask, draft } from "./api.js";
import { alongGrid, bounds, mapping, middleOf, offset, rounded } from "./geometry.js";
import { copies } from "./mirror.js";
import { set, state } from "./store.js";
import { clamped } from "./viewport.js";

/** @typedef {Unit | PlacedObject | Zone} Thing */
/** @typedef {typeof import("./lists.js").THINGS[number]} ListName */

const USUAL_FACING_DEG = 180;

export async function fetchCatalogue() {
  set({ catalogue: await ask("catalogue", draft()).catch(() => state.catalogue) });
}

/** @type {(thing: Thing) => ObjectKind | undefined} */
export function kindOf(thing) {
  if ("modules" in thing) return state.catalogue.find(({ name }) => name.toLowerCase() === thing.type.toLowerCase());
}

/** The cells that one piece of it covers, across and down. @type {(thing: Unit | PlacedObject) => Spot} */
function sizeOf(thing) {
  const [width, depth] = kindOf(thing)?.size ?? [1, 1];
  return Math.round((thing.facing ?? 0) / 90) % 2 ? [depth, width] : [width, depth];
}

/** `at` is the later of an even side's two middle cells, unless it is between them. @type {(thing: Unit | PlacedObject) => Spot} */
function middleOfFirst(thing) {
  const size = sizeOf(thing);
  const [x, y] = thing.at.map((along, axis) => (size[axis] % 2 || along % 1 ? along : along - 0.5));
  return [x, y];
}

/** The top-left and the bottom-right cell that it covers. @type {(thing: Thing) => [Spot, Spot]} */
export function boxOf(thing) {
  if ("from" in thing) return [thing.from, thing.to];
  const [x, y] = middleOfFirst(thing);
  const size = sizeOf(thing);
  const [across, down] = offset(thing.at, thing.to ?? thing.at).map((run, axis) => run - (run % size[axis]));
  const [from, to] = bounds([[x, y], [x + across, y + down]]);
  const [beside, below] = size.map((side) => (side - 1) / 2);
  return [[from[0] - beside, from[1] - below], [to[0] + beside, to[1] + below]];
}

/** The copies of the map that show it. @param {Thing} thing */
export const copiesOf = (thing) => (thing.mirror ? copies() : copies().slice(0, 1));

/** @type {(spot: Spot) => Spot} */
export const onMap = ([x, y]) => [clamped(x, 0, state.doc.width - 1), clamped(y, 0, state.doc.height - 1)];

/**
 * A thing once its image in a copy has been moved by a matrix. It stays on the map, and runs and zones along the grid.
 * @param {Thing} thing
 * @param {DOMMatrix} matrix
 * @param {Copy} copy
 * @param {Copy} onto That copy as it lies now, if the map has been resized since.
 */
export function carried(thing, matrix, copy, onto = copy) {
  const own = onto.matrix.inverse().multiply(matrix).multiply(copy.matrix);
  const moved = transformed(thing, own);
  const [first, last] = boxOf(moved).map((corner) => offset(corner, onMap(corner)));
  return transformed(moved, new DOMMatrix().translate(first[0] || last[0], first[1] || last[1]));
}

/** @type {(thing: Thing, matrix: DOMMatrix) => Thing} */
function transformed(thing, matrix) {
  const there = mapping(matrix);
  const turn = mapping(alongGrid(matrix));
  if ("from" in thing) {
    const middle = there(middleOf([thing.from, thing.to]));
    const [across, down] = turn(offset(thing.from, thing.to)).map(Math.abs);
    const from = rounded([middle[0] - across / 2, middle[1] - down / 2]);
    return { ...thing, from, to: [from[0] + across, from[1] + down] };
  }
  const turned = { ...thing, facing: turnedFacing(thing, turn) };
  const [x, y] = there(middleOfFirst(thing));
  const [right, lower] = sizeOf(turned).map((side) => (side % 2 ? 0 : 0.5));
  const at = rounded([x + right, y + lower]);
  const run = thing.to && turn(offset(thing.at, thing.to));
  return { ...turned, at, to: run && [at[0] + run[0], at[1] + run[1]] };
}

/** @type {(thing: Unit | PlacedObject, turn: (direction: Spot) => Spot) => number | null} */
function turnedFacing(thing, turn) {
  const before = thing.facing ?? (kindOf(thing)?.faces ? USUAL_FACING_DEG : null);
  if (before === null) return null; // it faces the middle of the map wherever it stands
  const radians = (before * Math.PI) / 180;
  const [x, y] = turn([Math.sin(radians), -Math.cos(radians)]);
  const degrees = (Math.atan2(x, -y) * 180) / Math.PI;
  const after = Number(((degrees + 360) % 360).toFixed(2)) % 360;
  return (after - before) % 360 ? after : thing.facing;
}

/**
 * An id that no zone has: the name itself, or that with a number. A mirrored zone's images take "name-2" and so on.
 * @param {string} name
 * @param {Thing[]} zones
 */
export function unusedId(name, zones) {
  const ids = new Set(zones.map((zone) => "from" in zone && zone.id));
  let id = name;
  for (let number = 2; ids.has(id); number++) id = `${name.replace(/\d+$/, "")}${number}`;
  return id;
}
