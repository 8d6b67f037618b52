// Opening a revision of the map in the page.

/** @import { Lists } from "./lists.js" */
/** @import { Document } from "./protocol.js" */

import { mergeChoices } from "./choices.js";
import { listsOf, same } from "./lists.js";
import { Painting } from "./painting.js";
import { set, state } from "./store.js";
import { viewport } from "./viewport.js";

const FIRST_PAINT = "water";

/**
 * What must be equal for strokes to mean the same on two revisions, whatever their mirrors.
 * @param {Document} doc
 */
export const canvasTraits = (doc) =>
  JSON.stringify([doc.canvasWidth, doc.entries.length, doc.palette.map(({ name, paintable }) => [name, paintable])]);

/**
 * Whether a painting, with its strokes and history, can move from one revision to the other.
 * @param {Document} one
 * @param {Document} other
 */
export const sameCanvas = (one, other) => one.canvasCells === other.canvasCells && canvasTraits(one) === canvasTraits(other);

/** Whether each entry of one revision's palette means the same in another's. @type {(one: Document, other: Document) => boolean} */
export const keepsEntries = (one, other) => one.palette.every(({ name }, entry) => name === other.palette[entry]?.name);

/** Whether anything is painted or placed on the canvas, and not yet saved. */
export const isWorkedOn = () => state.painting.dirty || !same(listsOf(state.choices), listsOf(state.doc.savedChoices));

/**
 * Show another canvas, by default with no strokes and no history. Edited fields stay, and so does the paint in hand.
 * @param {Document} doc
 * @param {Partial<Lists>} lists
 */
export function open(doc, painting = new Painting(doc), lists = {}) {
  /** @type {Record<string, number>} */
  const inks = {};
  doc.palette.forEach(({ kind, name, paintable }, entry) => {
    if (paintable && (!(kind in inks) || name === FIRST_PAINT)) inks[kind] = entry;
  });
  const choices = state.doc ? mergeChoices(state.doc.savedChoices, doc.savedChoices) : doc.choices;
  const cleared = { verdict: null, measures: null, selected: null, mended: null, conflict: null, unwritten: null };
  const keepsInks = same(doc.palette, state.doc?.palette);
  set({ doc, painting, inks: keepsInks ? state.inks : inks, choices: { ...choices, ...lists }, ...cleared });
  viewport.fit();
}
