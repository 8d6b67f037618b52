// Notices when another program saves over strokes that were saved from here, as a paint program that still holds an
// older copy does, and puts them back. They are kept in the browser's storage, so that a reload does not forget them.

import { edit } from "./edits.js";
import { canvasTraits } from "./opening.js";
import { UNTOUCHED } from "./painting.js";
import { on, set, state } from "./store.js";

/** @typedef {[first: number, length: number, entry: number]} Run Consecutive canvas cells of one palette entry. */

let storageKey = "";

/** The entry that was last saved from here on each cell, or UNTOUCHED. */
let saved = new Uint8Array();

/** The cells where the file now has another. @type {number[]} */
let overwritten = [];

function load() {
  saved = new Uint8Array(state.painting.strokes.length).fill(UNTOUCHED);
  try {
    for (const [first, length, entry] of JSON.parse(localStorage.getItem(storageKey) ?? "[]")) saved.fill(entry, first, first + length);
  } catch {
    // Storage is turned off.
  }
}

function store() {
  /** @type {Run[]} */
  const runs = [];
  saved.forEach((entry, cell) => {
    if (entry === UNTOUCHED) return;
    if (saved[cell - 1] === entry) runs[runs.length - 1][1]++;
    else runs.push([cell, 1, entry]);
  });
  try {
    localStorage.setItem(storageKey, JSON.stringify(runs));
  } catch {
    // Storage is full or turned off, so they last as long as the page.
  }
  compare();
}

function compare() {
  const { base } = state.painting;
  overwritten = [];
  if (!state.doc.origin.source.starter) saved.forEach((entry, cell) => entry === UNTOUCHED || entry === base[cell] || overwritten.push(cell));
  count();
}

/** Overwritten cells that the painter has not painted again. */
const lostCells = () => overwritten.filter((cell) => state.painting.strokes[cell] === UNTOUCHED);

function count() {
  const { length } = lostCells();
  if (length !== state.overwritten) set({ overwritten: length });
}

export const hasSavedStrokes = () => saved.some((entry) => entry !== UNTOUCHED);

/**
 * Call it once the page shows the revision that these strokes were saved in.
 * @param {Uint8Array} strokes
 * @param {boolean} isNewFile If so, what is remembered under its name is of a map that was deleted.
 */
export function rememberSaved(strokes, isNewFile) {
  if (isNewFile) saved.fill(UNTOUCHED);
  strokes.forEach((stroke, cell) => stroke !== UNTOUCHED && (saved[cell] = state.painting.base[cell]));
  store();
}

/** Paint the lost strokes again, as one unsaved step that can be undone. */
export const putBack = () => edit(() => lostCells().forEach((cell) => state.painting.put(cell, saved[cell])));

export function acceptOverwrite() {
  for (const cell of overwritten) saved[cell] = UNTOUCHED;
  store();
}

export function startOverwritten() {
  on(["doc"], () => {
    const key = `saved strokes ${state.doc.key} ${canvasTraits(state.doc).replace(/,true|,false|["[\]]/g, "")}`;
    if (storageKey !== (storageKey = key)) load();
    compare();
  });
  on(["working"], count); // and not at each step of a drag, as the banner would move the map from under it
  addEventListener("storage", ({ key }) => {
    if (key !== storageKey) return;
    load(); // Another tab has saved. If its file has not arrived yet, that is compared when it does.
    if (overwritten.length) compare();
  });
}
