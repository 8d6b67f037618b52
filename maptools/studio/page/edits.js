// Edits run one at a time, in the order that they were made. So a click, an undo or a save that comes while a tool
// is waiting for the server is neither lost nor run too soon. What is saved or read from the disk comes between edits.

/** @import { Lists } from "./lists.js" */
/** @import { Spot } from "./painting.js" */
/** @import { HeldDot } from "./protocol.js" */
/** @import { Area } from "./selection.js" */
/** @import { ListName, Thing } from "./things.js" */

import { draft } from "./api.js";
import { choose } from "./choices.js";
import { complain, dismissToast } from "./dom.js";
import { listsOf, mergeLists, same } from "./lists.js";
import { open } from "./opening.js";
import { resized } from "./resizing.js";
import { set, state } from "./store.js";

/**
 * A press, a drag and a release of the pointer, which make one step of the history.
 * @typedef {object} Gesture
 * @property {(spot: Spot, shift: boolean) => unknown} [drag] It is also called with the spot that was pressed.
 * @property {() => unknown} [end]
 * @property {boolean} [skips] Whether only the latest spot of a drag matters.
 */

/** @typedef {{ dot?: HeldDot, list?: ListName, thing?: Thing, area?: Area }} Selected What Delete would remove. */

const MAX_RECALLED_AREAS = 16;

let queue = Promise.resolve();
let waiting = 0;
/** @type {(value?: undefined) => void} */
let finish;
let finished = Promise.resolve();

/** @type {{ overtaken: boolean } | null} */
let lastDrag = null;

/** @type {Gesture | null} */
let gesture = null;

/** The lists as they were when the open step began. @type {Lists | null} */
let listsBefore = null;

/** The areas that the latest steps left selected, which undo and redo select again. @type {{ work: string, area: Area }[]} */
let recalled = [];

const describeWork = () => JSON.stringify([state.tool, draft()]);

const lists = () => listsOf(state.choices);

/** Resolves once no edit is waiting and no drag is under way. */
export const editsDone = () => finished;

/** @param {() => unknown} job If it fails, the open gesture is taken back. */
function enqueue(job) {
  waiting++;
  if (!state.working) {
    ({ promise: finished, resolve: finish } = Promise.withResolvers());
    set({ working: true });
  }
  queue = queue.then(async () => {
    try {
      await job();
    } catch (error) {
      cancel();
      complain(error);
      if (error instanceof TypeError) reportError(error); // a fault of the page's own, and no refusal
    }
    if (--waiting || gesture) return;
    set({ working: false });
    finish();
  });
}

/** A message and the marks of a remedy spoke of the last edit, so they go. */
function openStep() {
  dismissToast();
  set({ mended: null });
  listsBefore = lists();
}

function cancel() {
  gesture = null;
  state.painting.cancel();
  if (listsBefore) choose(listsBefore);
  listsBefore = null;
  set({ painting: state.painting, ghost: null, selected: null, spotlight: null, mended: null });
}

function commit() {
  gesture = null;
  state.painting.commit(listsBefore && !same(listsBefore, lists()) ? [lists(), listsBefore] : undefined);
  listsBefore = null;
  const area = state.selected?.area;
  if (area) recalled = [{ work: describeWork(), area }, ...recalled].slice(0, MAX_RECALLED_AREAS);
  set({ painting: state.painting, ghost: null });
}

/** @param {(selected: Selected | null) => Gesture | Promise<Gesture>} begin It is given what was selected. */
export function beginGesture(begin) {
  enqueue(async () => {
    openStep();
    const { selected } = state;
    set({ selected: null, spotlight: null });
    gesture = await begin(selected);
  });
}

/**
 * @param {Spot} spot
 * @param {boolean} shift
 */
export function dragGesture(spot, shift) {
  const drag = { overtaken: false };
  if (lastDrag) lastDrag.overtaken = true;
  lastDrag = drag;
  enqueue(async () => {
    if (!gesture?.drag || (gesture.skips && drag.overtaken)) return;
    await gesture.drag(spot, shift);
    set({ painting: state.painting });
  });
}

export function endGesture() {
  lastDrag = null;
  enqueue(async () => {
    if (!gesture) return;
    await gesture.end?.();
    commit();
  });
}

export const cancelGesture = () => enqueue(cancel);

/**
 * Make a change as one step of the history. Nothing happens in the middle of a drag.
 * @param {() => unknown} change
 */
export function edit(change) {
  enqueue(async () => {
    if (gesture) return;
    openStep();
    await change();
    commit();
  });
}

/**
 * In the middle of a drag, either one takes the drag back.
 * @param {"undo" | "redo"} way
 */
export function retrace(way) {
  enqueue(async () => {
    dismissToast();
    const margins = !gesture && state.painting.marginsOf(way);
    const { doc, painting } = margins ? await resized(margins) : state;
    const change = gesture ? undefined : painting[way]();
    const merged = change && mergeLists(...change, state.choices);
    if (margins) open(doc, painting, merged);
    else if (merged) choose(merged);
    cancel();
    const now = recalled.length && describeWork();
    const area = recalled.find(({ work }) => work === now)?.area;
    if (area) set({ selected: { area } });
  });
}
