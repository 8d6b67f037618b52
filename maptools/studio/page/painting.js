// The canvas as the page holds it: the saved entries, the strokes over them, and their history.
// A "cell" is an index into the canvas, and a "spot" is an [x, y] of the whole mirrored map.

/** @import { Lists } from "./lists.js" */
/** @import { Document, Strokes } from "./protocol.js" */

import { bytes } from "./api.js";

/** @typedef {[x: number, y: number]} Spot */
/**
 * A palette entry, UNTOUCHED, or a pixel that is off the key: its entry plus ENTRIES times one more than its RGBA.
 * Tools paint entries. Only an undo brings such a pixel back, once a save has replaced it.
 * @typedef {number} Ink
 */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Margins Cells to add at the map's sides. */
/** @typedef {[from: Lists, to: Lists]} ListChange */
/**
 * What undoing or redoing a step does: the inks that it puts on its cells, and its change to the units and zones.
 * Any `margins` come first, so the cells are those of the resized canvas.
 * @typedef {{ cells: Int32Array, inks: Float64Array, lists?: ListChange, margins?: Margins }} Step
 */

export const UNTOUCHED = 255;
const ENTRIES = 256;
const MAX_HISTORY_CELLS = 8_000_000;

/** The ink of each pixel of a revision. @param {Document} doc */
function inksOf(doc) {
  const inks = new Float64Array(bytes(doc.entries));
  const pairs = new Uint32Array(bytes(doc.pixels).buffer);
  for (let i = 0; i < pairs.length; i += 2) inks[pairs[i]] += ENTRIES * (pairs[i + 1] + 1);
  return inks;
}

export class Painting {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];
  /** @type {Map<number, Ink>} Each cell that the open gesture has changed, and the ink that it had before. */
  #step = new Map();
  /** @type {Map<number, Ink>} The strokes that are pixels. */
  #pixels = new Map();
  /** @type {Step | null} What takes back the resize that made this painting, until that is in the history. */
  #unresize = null;
  #touched = 0;
  #isResized;
  #baseInks;
  // A linked list of the spots that each cell paints, as flat indices of the map.
  #firstImage;
  #nextImage;

  /** @param {Document} doc */
  constructor(doc) {
    this.width = doc.width;
    this.height = doc.height;
    this.cells = new Int32Array(bytes(doc.canvasCells).buffer);
    this.palette = doc.palette;
    this.base = bytes(doc.entries);
    this.guessed = bytes(doc.guessed);
    this.#baseInks = inksOf(doc);
    this.#isResized = Boolean(doc.origin.source.margins);
    this.entries = this.base.slice();
    this.strokes = new Uint8Array(this.base.length).fill(UNTOUCHED);
    this.#firstImage = new Int32Array(this.base.length).fill(-1);
    this.#nextImage = this.cells.map((cell, place) => {
      const next = this.#firstImage[cell];
      this.#firstImage[cell] = place;
      return next;
    });
  }

  /**
   * Lay the strokes on another revision of the same canvas.
   * @param {Document} doc
   */
  rebase(doc) {
    this.palette = doc.palette;
    this.base = bytes(doc.entries);
    this.guessed = bytes(doc.guessed);
    this.#baseInks = inksOf(doc);
    this.#isResized = Boolean(doc.origin.source.margins);
    this.entries = this.base.slice();
    this.strokes.forEach((stroke, cell) => stroke !== UNTOUCHED && this.#write(cell, this.#inkAt(cell)));
  }

  /**
   * The `saved` inks are now part of `doc`. Undoing one has to paint the old pixel back. No gesture may be open.
   * @param {Float64Array} saved
   * @param {Document} doc
   */
  absorb(saved, doc) {
    const before = this.#baseInks;
    const current = this.inks;
    /** @type {(cell: number, ink: Ink) => Ink} */
    const explicit = (cell, ink) => (ink === UNTOUCHED && saved[cell] !== UNTOUCHED ? before[cell] : ink);
    for (const step of [...this.#done, ...this.#undone]) step.inks = step.inks.map((ink, i) => explicit(step.cells[i], ink));
    this.rebase(doc);
    saved.forEach((ink, cell) => {
      if (ink !== UNTOUCHED) this.#write(cell, current[cell] === ink ? UNTOUCHED : explicit(cell, current[cell]));
    });
  }

  /**
   * The strokes and the history on another size of the canvas. `commit`, `undo` or `redo` must follow.
   * @param {Document} doc
   * @param {Int32Array} sources The cell of this canvas whose paint each new cell takes.
   * @param {Margins} margins
   */
  resized(doc, sources, margins) {
    /** @type {(cell: number, ink: Ink) => Ink} */
    const explicit = (cell, ink) => (ink === UNTOUCHED ? this.#baseInks[cell] : ink); // a save may change what is under it
    for (const step of [...this.#done, ...this.#undone]) step.inks = step.inks.map((ink, i) => explicit(step.cells[i], ink));
    const next = new Painting(doc);
    const isKept = new Uint8Array(this.base.length);
    sources.forEach((source, cell) => {
      isKept[source] = 1;
      next.#write(cell, this.#inkAt(source));
    });
    const cells = Int32Array.from(isKept.keys()).filter((cell) => !isKept[cell]);
    const inks = Float64Array.from(cells, (cell) => explicit(cell, this.#inkAt(cell)));
    next.#unresize = { cells, inks, margins: /** @type {Margins} */ (margins.map((margin) => -margin)) };
    next.#done = this.#done;
    next.#undone = this.#undone;
    return next;
  }

  /**
   * The margins that the canvas must be given before the next undo or redo, if any.
   * @param {"undo" | "redo"} way
   */
  marginsOf(way) {
    return (way === "undo" ? this.#done : this.#undone).at(-1)?.margins;
  }

  /** The ink of each cell's stroke. */
  get inks() {
    const inks = new Float64Array(this.strokes);
    this.#pixels.forEach((ink, cell) => (inks[cell] = ink));
    return inks;
  }

  /** The strokes that are pixels, as the server takes them. */
  get pixels() {
    const pairs = [...this.#pixels].flatMap(([cell, ink]) => [cell, Math.floor(ink / ENTRIES) - 1]);
    return new Uint8Array(Uint32Array.from(pairs).buffer);
  }

  get dirty() {
    return this.#touched > 0 || this.#isResized;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** The cells that the open gesture has changed. */
  get changed() {
    return [...this.#step].flatMap(([cell, ink]) => (ink === this.#inkAt(cell) ? [] : [cell]));
  }

  /**
   * The cell that paints a spot, or -1 if none does.
   * @param {Spot} spot
   */
  cellAt([x, y]) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? this.cells[y * this.width + x] : -1;
  }

  /**
   * Every spot that a cell paints.
   * @param {number} cell
   */
  spotsOf(cell) {
    /** @type {Spot[]} */
    const spots = [];
    for (let place = this.#firstImage[cell] ?? -1; place >= 0; place = this.#nextImage[place]) {
      spots.push([place % this.width, Math.floor(place / this.width)]);
    }
    return spots;
  }

  /** @param {number} cell */
  isDot(cell) {
    return cell >= 0 && this.palette[this.entries[cell]].kind !== "paint";
  }

  /**
   * @param {number} cell
   * @param {number} entry
   */
  put(cell, entry) {
    if (cell < 0) return;
    const before = this.#inkAt(cell);
    this.#write(cell, entry);
    if (this.#inkAt(cell) !== before && !this.#step.has(cell)) this.#step.set(cell, before);
  }

  /**
   * Lay the grid of strokes that the server answered with over those that are there.
   * @param {Strokes} answer
   */
  putAll({ strokes }) {
    bytes(strokes).forEach((entry, cell) => entry !== UNTOUCHED && this.put(cell, entry));
  }

  /** Take back the open gesture. */
  cancel() {
    this.#step.forEach((ink, cell) => this.#write(cell, ink));
    this.#step.clear();
  }

  /**
   * End the open gesture, as one step of the history.
   * @param {ListChange} [lists] What takes back its change to the units and zones.
   */
  commit(lists) {
    const cells = Int32Array.from(this.changed);
    const inks = Float64Array.from(cells, (cell) => this.#step.get(cell) ?? UNTOUCHED);
    this.#step.clear();
    if (!cells.length && !lists && !this.#unresize) return;
    this.#done.push({ cells, inks, lists, ...this.#unresize });
    this.#unresize = null;
    this.#undone = [];
    let remembered = this.#done.reduce((sum, step) => sum + step.cells.length, 0);
    while (remembered > MAX_HISTORY_CELLS) remembered -= this.#done.shift()?.cells.length ?? 0;
  }

  /** Like `redo`, it returns the change that is to be made to the units and zones. */
  undo() {
    return this.#swap(this.#done, this.#undone);
  }

  redo() {
    return this.#swap(this.#undone, this.#done);
  }

  /** Drop every unsaved stroke, as part of the open gesture. */
  revert() {
    this.strokes.forEach((stroke, cell) => stroke !== UNTOUCHED && this.put(cell, UNTOUCHED));
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #swap(from, to) {
    const step = from.pop();
    if (!step) return;
    /** @type {ListChange | undefined} */
    const lists = step.lists && [step.lists[1], step.lists[0]];
    to.push({ cells: step.cells, inks: step.inks.map((_, i) => this.#inkAt(step.cells[i])), lists, ...this.#unresize });
    this.#unresize = null;
    step.cells.forEach((cell, i) => this.#write(cell, step.inks[i]));
    return step.lists;
  }

  /** @param {number} cell */
  #inkAt(cell) {
    return this.#pixels.get(cell) ?? this.strokes[cell];
  }

  /**
   * @param {number} cell
   * @param {Ink} ink
   */
  #write(cell, ink) {
    // Painting what is there already changes nothing, unless the pixel is off the key and only read as that.
    const isThere = ink === this.#baseInks[cell] || (ink === this.base[cell] && !this.guessed[cell]);
    const stroke = isThere ? UNTOUCHED : ink % ENTRIES;
    if (isThere || ink === stroke) this.#pixels.delete(cell);
    else this.#pixels.set(cell, ink);
    this.#touched += Number(stroke !== UNTOUCHED) - Number(this.strokes[cell] !== UNTOUCHED);
    this.strokes[cell] = stroke;
    this.entries[cell] = stroke === UNTOUCHED ? this.base[cell] : stroke;
  }
}
