// Follows the files on the disk. A change there goes under unsaved strokes, or waits beside them if it cannot.

/** @import { Document } from "./protocol.js" */

import { ask } from "./api.js";
import { mergeChoices } from "./choices.js";
import { $, el } from "./dom.js";
import { edit } from "./edits.js";
import { canvasTraits, open, sameCanvas } from "./opening.js";
import { acceptOverwrite, hasSavedStrokes, putBack } from "./overwritten.js";
import { saveAs, workDone } from "./saving.js";
import { on, set, state } from "./store.js";

const RETRY_MS = 1000;

/** The revision on the disk, which is the page's own unless the conflict is "apart". @type {Document} */
let newest;

/** @param {Document} doc */
function receive(doc) {
  const { painting, doc: before } = state;
  newest = doc;
  if (sameCanvas(before, doc)) {
    const repainted = doc.origin.paintingDigest !== before.origin.paintingDigest;
    const conflict = painting.dirty && (repainted || state.conflict === "merged") ? "merged" : null;
    painting.rebase(doc);
    set({ doc, painting, conflict, selected: null, choices: mergeChoices(before.savedChoices, doc.savedChoices) });
  } else if (painting.dirty || (losesSavedStrokes(doc) && hasSavedStrokes())) set({ conflict: "apart" });
  else open(doc);
}

/** @param {Document} doc */
function losesSavedStrokes(doc) {
  return doc.origin.paintingDigest !== state.doc.origin.paintingDigest && canvasTraits(doc) !== canvasTraits(state.doc);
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

function dropStrokes() {
  edit(() => state.painting.revert());
  set({ conflict: null, unwritten: null });
}

/** @type {(label: string, onclick: () => unknown) => HTMLElement} */
const button = (label, onclick) => el("button", { onclick }, label);

/** @returns {[string, ...HTMLElement[]]} */
function notice() {
  const { conflict, trouble, overwritten, doc } = state;
  if (conflict === "apart") {
    return [
      `${doc.file} has another size, mirror or palette on the disk now, so your strokes cannot be laid on it.`,
      button("Save mine as…", saveAs),
      button("Drop my strokes", () => workDone().then(() => open(newest))),
    ];
  }
  if (overwritten) {
    const cells = overwritten === 1 ? "1 cell" : `${overwritten} cells`;
    return [
      `Another program saved ${doc.file} over ${cells} that you had painted here. It may hold an older copy.`,
      button("Put my strokes back", putBack),
      button("Keep theirs", acceptOverwrite),
    ];
  }
  if (conflict === "merged") {
    return [
      `${doc.file} changed on the disk. The change is shown, with your unsaved strokes on top.`,
      button("Keep both", () => set({ conflict: null })),
      button("Drop my strokes", dropStrokes),
    ];
  }
  return [trouble];
}

function showBanner() {
  const [message, ...buttons] = notice();
  $("banner").hidden = !message;
  $("banner").replaceChildren(el("span", {}, message), ...buttons);
}

export function startFollowing() {
  newest = state.doc;
  on(["doc"], () => (newest = state.doc));
  on(["conflict", "trouble", "overwritten"], showBanner);
  showBanner();
  follow();
}
