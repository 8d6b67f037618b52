// Save, the "unsaved" badge, and the warning on closing.

/** @import { Choices, Saved } from "./protocol.js" */

import { Refused, ask, draft } from "./api.js";
import { differences, mergeChoices } from "./choices.js";
import { $, question, toast } from "./dom.js";
import { editsDone } from "./edits.js";
import { describeFacts, unmet } from "./facts.js";
import { open, sameCanvas } from "./opening.js";
import { rememberSaved } from "./overwritten.js";
import { on, set, state } from "./store.js";
import { joined } from "./wording.js";

/** The save that is under way, if one is. @type {Promise<unknown> | null} */
let saving = null;

/** The save that was asked for last, until it begins. @type {(() => Promise<unknown>) | null} */
let next = null;

/** Resolves once nothing is being edited or saved, which is when the page may move to another revision. */
export async function workDone() {
  while (saving || state.working) await (saving ?? editsDone());
}

/** Whether closing the page would lose work. */
function isUnsaved() {
  const { painting, choices, doc, unwritten, conflict } = state;
  const edited = differences(choices, doc.savedChoices).some((name) => name !== "build");
  return painting.dirty || edited || unwritten === "all" || conflict === "apart";
}

function showBadge() {
  const { doc, choices, unwritten, writing } = state;
  const sheetDiffers = unwritten || choices.build !== doc.savedChoices.build;
  const badge = writing ? "saving…" : isUnsaved() ? "unsaved" : sheetDiffers ? "sheet unsaved" : "";
  $("file").textContent = doc.file;
  Object.assign($("unsaved"), { textContent: badge, hidden: !badge });
  document.title = `${badge ? "• " : ""}${doc.file} – maptools studio`;
}

/**
 * Show what a save wrote. Strokes and fields that changed while it was under way stay unsaved.
 * @param {Float64Array} inks The strokes that were sent.
 * @param {Choices} sent
 * @param {Saved} saved
 */
function adopt(inks, sent, { document: doc, written, sheet, remarks }) {
  const { painting, doc: before } = state;
  const choices = mergeChoices({ ...sent, build: sent.build || before.savedChoices.build }, doc.savedChoices);
  if (sameCanvas(before, doc)) {
    painting.absorb(inks, doc);
    set({ doc, painting });
    rememberSaved(inks, before);
  } else open(doc);
  set({ choices, writing: false, conflict: null, clashes: {}, trouble: "", unwritten: sheet ? null : "sheet" });
  toast([`Saved ${joined(written)}.`, ...remarks].join("\n"), { bad: !sheet });
}

/**
 * Save, and ask for another name for as long as the server wants one.
 * @param {boolean} rename Whether to ask for one at once.
 */
async function write(rename) {
  /** @type {string | null} */
  let name = null;
  while (true) {
    const sent = draft();
    const inks = state.painting.inks;
    const dropsLandscape = state.doc.savedChoices.build && !sent.choices.build;
    set({ writing: true });
    try {
      const saved = await ask("save", { draft: sent, name, rename, dropsLandscape });
      await editsDone();
      return adopt(inks, sent.choices, saved);
    } catch (error) {
      set({ writing: false, unwritten: rename ? state.unwritten : "all" });
      if (!(error instanceof Refused && error.remedy === "rename")) {
        return toast(`Could not save.\n${/** @type {Error} */ (error).message}`, { bad: true });
      }
      const message = `${error.message} The new PNG goes in the same folder, with a map file and a sheet of its own.`;
      const answer = await question({ title: "Save under a new name", message, accept: "Save", text: error.suggestedName });
      next = null; // the answer is also that to a second click on Save
      if (answer === null) return;
      name = String(answer);
    }
  }
}

async function confirmAndWrite() {
  const clashes = describeFacts(unmet(state.clashes, state.choices));
  const warnings = [];
  if (state.conflict === "merged") {
    warnings.push(`${state.doc.file} changed on the disk. Where your strokes cover that change, they will replace it.`);
  }
  if (clashes) warnings.push(`The map file changed on the disk. Your ${clashes} will replace what it has now.`);
  const asked = { title: "Save both together?", message: warnings.join(" "), accept: "Save both" };
  if (!warnings.length || (await question(asked))) await write(false);
}

/**
 * A save that is asked for during another follows it, since there may be new strokes by then.
 * @param {() => Promise<unknown>} job
 */
function begin(job) {
  next = job;
  saving ??= saveInTurn().finally(() => (saving = null));
}

async function saveInTurn() {
  while (next) {
    await editsDone();
    const job = next;
    next = null;
    await job();
  }
}

export const save = () => begin(confirmAndWrite);
export const saveAs = () => begin(() => write(true));

export function startSaving() {
  $("save").onclick = save;
  on(["doc", "painting", "choices", "unwritten", "writing", "conflict"], showBadge);
  addEventListener("beforeunload", (event) => (state.working || state.writing || isUnsaved()) && event.preventDefault());
}
