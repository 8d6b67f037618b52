// Notices when another program saves over strokes or fields that were saved from here, as a paint program or a text
// editor that still holds an older copy does, and puts them back. They are kept in the browser's storage, so that a
// reload does not forget them.

/** @import { Facts } from "./facts.js" */
/** @import { Document } from "./protocol.js" */

import { edit } from "./edits.js";
import { describeFacts, newFacts, unmet, withFacts } from "./facts.js";
import { same } from "./lists.js";
import { canvasTraits } from "./opening.js";
import { UNTOUCHED } from "./painting.js";
import { on, set, state } from "./store.js";

/** @typedef {[first: number, length: number, entry: number]} Run Consecutive canvas cells of one palette entry. */

let storageKey = "";

/** The entry that was last saved from here on each cell, or UNTOUCHED. */
let saved = new Uint8Array();

/** The cells where the file now has another. @type {number[]} */
let overwritten = [];

/** The fields as they were last saved from here. @type {Facts} */
let savedFacts = {};

/** Those that the map file no longer has. @type {Facts} */
let overwrittenFacts = {};

const factsKey = () => `saved fields ${state.doc.key}`;

function load() {
  saved = new Uint8Array(state.painting.strokes.length).fill(UNTOUCHED);
  try {
    const runs = JSON.parse(localStorage.getItem(storageKey) ?? "[]");
    for (const [first, length, entry] of runs) saved.fill(entry, first, first + length);
    savedFacts = JSON.parse(localStorage.getItem(factsKey()) ?? "{}");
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
    localStorage.setItem(factsKey(), JSON.stringify(savedFacts));
  } catch {
    // Storage is full or turned off, so they last as long as the page.
  }
  compare();
}

function compare() {
  const { painting, doc } = state;
  const { starter, margins } = doc.origin.source;
  overwritten = [];
  if (!starter && !margins) {
    saved.forEach((entry, cell) => {
      if (entry !== UNTOUCHED && entry !== painting.base[cell]) overwritten.push(cell);
    });
  }
  overwrittenFacts = starter ? {} : unmet(savedFacts, doc.savedChoices);
  count();
}

/** Overwritten cells that the painter has not painted again. */
const lostCells = () => overwritten.filter((cell) => state.painting.strokes[cell] === UNTOUCHED);

/** Overwritten fields that the painter has not changed again. */
function lostFacts() {
  const lost = Object.entries(overwrittenFacts);
  const edited = lost.length ? newFacts(state.doc.savedChoices, state.choices) : {};
  return Object.fromEntries(lost.filter(([key]) => !(key in edited)));
}

function count() {
  const lost = { cells: lostCells().length, fields: describeFacts(lostFacts()) };
  if (!same(lost, state.overwritten)) set({ overwritten: lost });
}

export const hasSavedStrokes = () => saved.some((entry) => entry !== UNTOUCHED);

/**
 * Call it once the page shows the revision that these strokes were saved in.
 * @param {Float64Array} strokes
 * @param {Document} before The revision that they lay on.
 */
export function rememberSaved(strokes, before) {
  const { key, savedChoices } = state.doc;
  if (key !== before.key || before.origin.source.starter) {
    saved.fill(UNTOUCHED); // what is remembered under this name is of a map that was deleted
    savedFacts = {};
  }
  if (before.origin.source.margins) saved.fill(UNTOUCHED); // the cells have moved
  savedFacts = { ...savedFacts, ...newFacts(before.savedChoices, savedChoices) };
  strokes.forEach((ink, cell) => {
    if (ink < UNTOUCHED) saved[cell] = state.painting.base[cell];
    if (ink > UNTOUCHED) saved[cell] = UNTOUCHED; // the painting's own pixel is back
  });
  store();
}

/** Paint the lost strokes again, as one unsaved step that can be undone. */
export const putBack = () => edit(() => lostCells().forEach((cell) => state.painting.put(cell, saved[cell])));

export function acceptOverwrite() {
  for (const cell of overwritten) saved[cell] = UNTOUCHED;
  store();
}

export const putFieldsBack = () => edit(() => set({ choices: withFacts(state.choices, lostFacts()) }));

export function acceptFields() {
  for (const key in overwrittenFacts) delete savedFacts[key];
  store();
}

export function startOverwritten() {
  on(["doc"], () => {
    const key = `saved strokes ${state.doc.key} ${canvasTraits(state.doc).replace(/,true|,false|["[\]]/g, "")}`;
    if (key !== storageKey) {
      storageKey = key;
      load();
    }
    compare();
  });
  on(["working"], count); // and not at each step of a drag, as the banner would move the map from under it
  on(["choices"], () => state.working || count());
  addEventListener("storage", ({ key }) => {
    if (key !== storageKey && key !== factsKey()) return;
    load(); // Another tab has saved. If its file has not arrived yet, that is compared when it does.
    if (overwritten.length || state.overwritten.fields) compare();
  });
}
