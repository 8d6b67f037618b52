// Follows the files on the disk. A change there goes under unsaved strokes, or waits beside them if it cannot.

/** @import { Document } from "./protocol.js" */

import { ask } from "./api.js";
import { mergeChoices } from "./choices.js";
import { $, complain, el } from "./dom.js";
import { edit } from "./edits.js";
import { describeFacts, newFacts, unmet, withFacts } from "./facts.js";
import { listsOf, same } from "./lists.js";
import { canvasTraits, open, sameCanvas } from "./opening.js";
import { acceptFields, acceptOverwrite, hasSavedStrokes, putBack, putFieldsBack } from "./overwritten.js";
import { saveAs, workDone } from "./saving.js";
import { on, set, state } from "./store.js";
import { plural } from "./wording.js";

const RETRY_MS = 1000;

/** The revision on the disk, which is the page's own unless the conflict is "apart". @type {Document} */
let newest;

/** @param {Document} doc */
function receive(doc) {
  const { painting, doc: before } = state;
  newest = doc;
  const repainted = doc.origin.paintingDigest !== before.origin.paintingDigest;
  const relisted = !same(listsOf(doc.savedChoices), listsOf(before.savedChoices));
  if (before.origin.source.margins && (repainted || relisted)) return set({ conflict: "apart" });
  if (sameCanvas(before, doc)) {
    const conflict = painting.dirty && (repainted || state.conflict === "merged") ? "merged" : null;
    painting.rebase(doc);
    set({ doc, painting, conflict, selected: null, choices: mergeChoices(before.savedChoices, doc.savedChoices) });
  } else if (painting.dirty || losesSavedStrokes(doc)) return set({ conflict: "apart" });
  else open(doc);
  set({ clashes: unmet({ ...state.clashes, ...newFacts(before.savedChoices, doc.savedChoices) }, state.choices) });
}

/** @param {Document} doc */
function losesSavedStrokes(doc) {
  const isReplaced = doc.origin.paintingDigest !== state.doc.origin.paintingDigest && canvasTraits(doc) !== canvasTraits(state.doc);
  return isReplaced && (hasSavedStrokes() || state.painting.canUndo);
}

async function followOnce() {
  const known = newest;
  const { source } = known.origin;
  const { revision, trouble } = await ask("wait", { source, revision: known.origin.revision });
  const doc = revision === known.origin.revision ? null : await ask("document", source);
  await workDone();
  if (known !== newest) return; // our own save is no news
  if (doc) receive(doc);
  if (state.trouble && !trouble && state.refusal) set({ painting: state.painting });
  if (trouble !== state.trouble) set({ trouble });
}

async function follow() {
  while (true) {
    await followOnce().catch((error) => {
      if (error.message !== state.trouble) set({ trouble: error.message });
      return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    });
  }
}

/** A resize goes too, with what it did to the lists. */
async function openTheirs() {
  const doc = await ask("document", { ...newest.origin.source, margins: null });
  await workDone();
  open(doc, undefined, state.doc.origin.source.margins ? listsOf(doc.savedChoices) : {});
}

function dropStrokes() {
  edit(() => state.painting.revert());
  set({ conflict: null, unwritten: null });
}

/** @typedef {[message: string, buttons: Record<string, () => unknown>]} Notice */

/** @returns {Generator<Notice>} */
function* notices() {
  const { conflict, trouble, overwritten, doc } = state;
  const clashes = unmet(state.clashes, state.choices);
  if (conflict === "apart") {
    yield [
      doc.origin.source.margins
        ? "The map changed on the disk after you resized it here, so the two cannot be joined."
        : `${doc.file} has another size, mirror or palette on the disk now, so your strokes cannot be laid on it.`,
      { "Save mine as…": saveAs, "Drop my strokes": () => openTheirs().catch(complain) },
    ];
  }
  if (overwritten.cells) {
    const cells = plural(overwritten.cells, "cell");
    yield [
      `Another program saved ${doc.file} over ${cells} that you had painted here. It may hold an older copy.`,
      { "Put my strokes back": putBack, "Keep theirs": acceptOverwrite },
    ];
  }
  if (overwritten.fields) {
    yield [
      `Another program saved the map file over the ${overwritten.fields} that you had saved here. It may hold an older copy.`,
      { "Put mine back": putFieldsBack, "Keep theirs": acceptFields },
    ];
  }
  if (conflict === "merged") {
    yield [
      `${doc.file} changed on the disk. The change is shown, with your unsaved strokes on top.`,
      { "Keep both": () => set({ conflict: null }), "Drop my strokes": dropStrokes },
    ];
  }
  if (describeFacts(clashes)) {
    const takeTheirs = () => edit(() => set({ choices: withFacts(state.choices, clashes), clashes: {} }));
    yield [
      `Another tab or program has saved the ${describeFacts(clashes)}, which you have changed too. Yours is shown.`,
      { "Keep mine": () => set({ clashes: {} }), "Take theirs": takeTheirs },
    ];
  }
  if (trouble) yield [trouble, {}];
}

function showBanner() {
  const rows = [...notices()].map(([message, buttons]) =>
    el("div", {}, el("span", {}, message), ...Object.entries(buttons).map(([label, onclick]) => el("button", { onclick }, label))),
  );
  $("banner").hidden = !rows.length;
  $("banner").replaceChildren(...rows);
}

export function startFollowing() {
  newest = state.doc;
  on(["doc"], () => (newest = state.doc));
  on(["conflict", "trouble", "overwritten", "clashes"], showBanner);
  showBanner();
  follow();
}
