// A piece of the map that is selected: its ground, its dots and its things, lifted off and laid down again elsewhere.

/** @import { Lists } from "./lists.js" */
/** @import { Canvas } from "./mirror.js" */
/** @import { Spot } from "./painting.js" */
/** @import { Follow, StartMove } from "./players.js" */
/** @import { CutDot } from "./protocol.js" */
/** @import { Area } from "./selection.js" */
/** @import { ListName, Thing } from "./things.js" */

import { ask, bytes, draft, toBase64 } from "./api.js";
import { choose } from "./choices.js";
import { cornersOf, distance, least, mapping, middleOf, rounded } from "./geometry.js";
import { THINGS } from "./lists.js";
import { cellsNear, copies, snap } from "./mirror.js";
import { followStarts, isStart } from "./players.js";
import { state } from "./store.js";
import { boxOf, carried, unusedId } from "./things.js";

/**
 * What was selected. Each of `dots` is a dot's selected images, and each thing has the number of the copy in which it
 * is selected. `ground` has the cells of its `canvas`, so it can still be pasted once the map is resized.
 * @typedef {{ canvas: Canvas, area: Area, ground: Uint8Array, dots: CutDot[][], things: Map<Thing, number>, lists: Lists }} Piece
 */
/**
 * The map that a piece floats over, which shows again when it moves on. A copy's original is still part of it.
 * @typedef {{ strokes: Uint8Array, lists: Lists, follow: Follow, isCopy: boolean }} Backdrop
 */

const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y]));

/**
 * What an area holds, and the strokes that would fill its hole. The ground moves in every mirror image of the area, so
 * a thing that stands in any of them goes along.
 * @param {Area} area
 */
export async function readPiece(area) {
  const { painting, doc, choices } = state;
  const cells = new Uint8Array(painting.entries.length);
  for (const [cell, position] of cellsNear(area.outline)) cells[cell] |= Number(area.has(position));
  const cutting = await ask("cut", { draft: draft(), cells: toBase64(cells) });
  const dots = cutting.dots.map((dot) => selectedImages(dot, area));
  /** @type {Piece} */
  const piece = { canvas: { painting, doc }, area, ground: bytes(cutting.ground), dots, things: new Map(), lists: choices };
  for (const thing of THINGS.flatMap((list) => /** @type {Thing[]} */ (choices[list]))) {
    const box = boxOf(thing);
    const marks = "from" in thing || thing.to ? cornersOf(box) : [middleOf(box)];
    const copy = copies().findIndex(({ there }) => marks.map(there).every(area.has));
    if (copy >= 0) piece.things.set(thing, copy);
  }
  return { piece, hole: cutting };
}

/** @type {(dot: CutDot, area: Area) => CutDot[]} */
function selectedImages(dot, area) {
  const all = copies().map(({ there }) => ({ ...dot, position: there(dot.position), spots: dot.spots.map(there) }));
  const images = all.filter((image, i) => all.findIndex(({ position }) => distance(position, image.position) < 0.5) === i);
  const selected = images.filter(({ spots }) => spots.some(area.has));
  return selected.length ? selected : [least(images, ({ position }) => distance(position, middleOf(area.outline))) ?? dot];
}

/**
 * @param {Piece} piece
 * @param {{ strokes: string }} [hole] What to leave in its place, unless it is a copy.
 * @returns {Promise<Backdrop>}
 */
export async function lift(piece, hole) {
  const { painting, choices } = state;
  const { starts, playerPlaces } = choices;
  const follow = piece.dots.some(([{ entry }]) => isStart(entry)) ? await followStarts() : () => ({ starts, playerPlaces });
  if (hole) painting.putAll(hole);
  return { strokes: painting.strokes.slice(), lists: choices, follow, isCopy: !hole };
}

/**
 * Show the backdrop, and over it the piece as a matrix moves it. With no matrix the piece is gone.
 * @param {Piece} piece
 * @param {Backdrop} backdrop
 * @param {DOMMatrix} [matrix]
 */
export async function lay(piece, backdrop, matrix) {
  const { painting } = state;
  backdrop.strokes.forEach((stroke, cell) => stroke !== painting.strokes[cell] && painting.put(cell, stroke));
  const moves = matrix ? await layDots(piece, matrix, layGround(piece, matrix)) : [];
  const lists = Object.fromEntries(THINGS.map((list) => [list, layThings(list, piece, backdrop, matrix)]));
  choose({ ...lists, ...backdrop.follow(backdrop.isCopy ? moves.map(({ to }) => ({ to })) : moves) });
}

/** @type {(list: ListName, piece: Piece, backdrop: Backdrop, matrix?: DOMMatrix) => Thing[]} */
function layThings(list, piece, backdrop, matrix) {
  /** @param {Thing} thing */
  function moved(thing) {
    const copy = piece.things.get(thing);
    if (copy === undefined || !matrix) return [];
    return [carried(thing, matrix, copies(piece.canvas)[copy], copies()[copy] ?? copies()[0])];
  }
  /** @type {Thing[]} */
  const things = [...backdrop.lists[list]];
  if (!backdrop.isCopy) return things.flatMap((thing) => (piece.things.has(thing) ? moved(thing) : thing));
  for (const thing of piece.lists[list].flatMap(moved)) {
    things.push("from" in thing ? { ...thing, id: unusedId(thing.id, things) } : thing);
  }
  return things;
}

/**
 * Like any paint, it goes round dots. Where the piece lies over its own mirror image, the part that is nearer to its
 * middle shows. Returns the position that each cell shows.
 * @param {Piece} piece
 * @param {DOMMatrix} matrix
 */
function layGround({ canvas, area, ground }, matrix) {
  const { painting } = state;
  const outline = area.outline.map(mapping(matrix));
  const middle = middleOf(outline);
  const back = mapping(matrix.inverse());
  /** @type {Map<number, Spot>} */
  const shown = new Map();
  for (const [cell, position] of cellsNear(outline)) {
    const [source, from] = snap(back(position), canvas);
    const rival = shown.get(cell);
    if (source < 0 || !area.has(from) || (rival && distance(rival, middle) <= distance(position, middle))) continue;
    shown.set(cell, position);
    if (!painting.isDot(cell)) painting.put(cell, ground[source]);
  }
  return shown;
}

/**
 * No dot is lost: one that cannot stand where it lands goes to the nearest free cell. Returns the starts' moves.
 * @param {Piece} piece
 * @param {DOMMatrix} matrix
 * @param {Map<number, Spot>} shown
 */
async function layDots({ dots }, matrix, shown) {
  const there = mapping(matrix);
  /** @param {CutDot} dot */
  function shows(dot) {
    const landing = there(dot.position);
    const [cell] = snap(landing);
    const position = shown.get(cell);
    return position !== undefined && distance(position, landing) < 1;
  }
  /** @type {StartMove[]} */
  const moves = [];
  for (const dot of dots.flatMap((images) => (images.some(shows) ? images.filter(shows) : images[0]))) {
    const { entry, position: from } = dot;
    let to = there(from);
    const cells = freeCells({ ...dot, position: to, spots: dot.spots.map(there) });
    for (const cell of cells ?? []) state.painting.put(cell, entry);
    if (!cells) {
      const placed = await ask("place", { draft: draft(), entry, position: to, moved: null });
      state.painting.putAll(placed);
      to = least(placed.dot.positions, (position) => distance(position, there(from))) ?? to;
    }
    if (isStart(entry)) moves.push({ from, to });
  }
  return moves;
}

/**
 * The cells of a dot, unless it would be off the map, on another dot, or against one of its kind, such as its own
 * image. It keeps its shape if that is centred on its position, and a radial turn leaves no shape whole.
 * @param {CutDot} dot
 */
function freeCells({ entry, position, spots, isField }) {
  const { painting, doc } = state;
  const isCentred = [0, 1].every((axis) => spots.reduce((sum, spot) => sum + spot[axis] - position[axis], 0) === 0);
  const own = doc.radial || !isCentred ? [position] : spots;
  const cells = own.map((spot) => snap(spot)[0]);
  if (cells.some((cell) => cell < 0 || painting.isDot(cell))) return null;
  const onGrid = doc.radial ? [[cells[0] % doc.width, Math.floor(cells[0] / doc.width)]] : own.map(rounded);
  const inside = new Set(onGrid.map(String));
  const around = onGrid.flatMap(([x, y]) => AROUND.map(([i, j]) => /** @type {Spot} */ ([x + i, y + j])));
  const beside = around.filter((spot) => !inside.has(String(spot))).map((spot) => painting.cellAt(spot));
  const touchesItsKind = beside.some((cell) => painting.entries[cell] === entry || cells.includes(cell));
  return touchesItsKind && !isField ? null : cells;
}
