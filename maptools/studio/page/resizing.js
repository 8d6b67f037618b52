// Growing and cropping the map at its sides. The server makes the new canvas, and the strokes and the lists follow.

/** @import { Lists } from "./lists.js" */
/** @import { Margins, Spot } from "./painting.js" */

import { ask, bytes, draft } from "./api.js";
import { $, canvas, field, toast } from "./dom.js";
import { edit } from "./edits.js";
import { bounds } from "./geometry.js";
import { groundPicture } from "./ground.js";
import { THINGS } from "./lists.js";
import { open } from "./opening.js";
import { workDone } from "./saving.js";
import { state } from "./store.js";
import { clamped } from "./viewport.js";
import { joined, plural } from "./wording.js";

const SIDES = ["left", "top", "right", "bottom"];
const MIN_SIDE_CELLS = 16;
const NEW_CELLS = "#5aa2ff66";

const inputs = () => SIDES.map((side) => field(`resize-${side}`));
const typedMargins = () => /** @type {Margins} */ (inputs().map((input) => input.valueAsNumber || 0));

/** @param {Margins} margins */
const sizeWith = ([left, top, right, bottom]) => [state.doc.width + left + right, state.doc.height + top + bottom];

/**
 * The revision and the painting with these margins, which the page does not show yet.
 * @param {Margins} margins
 */
export async function resized(margins) {
  const { painting, writing, conflict, overwritten } = state;
  if (writing) throw new Error("The size cannot change while a save is under way.");
  if (conflict || overwritten.cells || overwritten.fields) throw new Error("Answer the notice above the map first.");
  const { document: doc, sources } = await ask("resize", { draft: draft(), margins });
  return { doc, painting: painting.resized(doc, new Int32Array(bytes(sources).buffer), margins) };
}

/**
 * A zone or a row of things is cut at the new edge, and what lies wholly beyond it is left out.
 * @param {Margins} margins
 * @returns {Lists}
 */
function shiftedLists(margins) {
  const { units, objects, zones, starts, playerPlaces } = state.choices;
  const size = sizeWith(margins);
  /** @type {(place: Spot) => Spot} */
  const shift = ([x, y]) => [clamped(x + margins[0], 0, size[0] - 1), clamped(y + margins[1], 0, size[1] - 1)];
  /** @type {(one: Spot, other: Spot) => boolean} */
  function isOnMap(one, other) {
    const [from, to] = bounds([one, other]);
    return size.every((side, axis) => to[axis] + margins[axis] >= 0 && from[axis] + margins[axis] <= side - 1);
  }
  /** @type {<Thing extends { at: Spot, to: Spot | null }>(things: Thing[]) => Thing[]} */
  function shiftThings(things) {
    const kept = things.filter(({ at, to }) => isOnMap(at, to ?? at));
    return kept.map((thing) => ({ ...thing, at: shift(thing.at), to: thing.to && shift(thing.to) }));
  }
  const keptZones = zones.filter(({ from, to }) => isOnMap(from, to));
  return {
    units: shiftThings(units),
    objects: shiftThings(objects),
    zones: keptZones.map((zone) => ({ ...zone, from: shift(zone.from), to: shift(zone.to) })),
    starts: starts.map((start) => ({ ...start, at: shift(start.at) })),
    playerPlaces: playerPlaces.map(shift),
  };
}

/** Why the map cannot have these margins, if it cannot. @param {Margins} margins */
function objection(margins) {
  const [width, height] = sizeWith(margins);
  if (!margins.every(Number.isInteger)) return "Give whole numbers of cells.";
  if (Math.min(width, height) < MIN_SIDE_CELLS) return `A map needs ${MIN_SIDE_CELLS} cells a side.`;
  const lost = state.verdict?.starts.find(({ x, y }) => {
    const across = (2 * (x + margins[0]) + 1) / width - 1; // from -1 to 1
    const down = (2 * (y + margins[1]) + 1) / height - 1;
    return (state.doc.radial ? Math.hypot(across, down) : Math.max(Math.abs(across), Math.abs(down))) >= 1;
  });
  return lost ? `That would cut off player ${lost.player}'s start. Move or delete it first.` : "";
}

/** Such as "The crop leaves out 2 units.", or nothing. @param {Lists} lists */
function describeLoss(lists) {
  const losses = THINGS.flatMap((name) => {
    const count = state.choices[name].length - lists[name].length;
    return count ? [plural(count, name.slice(0, -1))] : [];
  });
  return losses.length ? `The crop leaves out ${joined(losses)}.` : "";
}

/** As one step of the history. @param {Margins} margins */
export async function resize(margins) {
  await workDone();
  edit(async () => {
    if (!margins.some(Boolean)) return;
    if (objection(margins)) throw new Error(objection(margins));
    const { doc, painting } = await resized(margins);
    const lists = shiftedLists(margins);
    toast(`The map is now ${doc.width} × ${doc.height} cells. ${describeLoss(lists)}`);
    open(doc, painting, lists);
  });
}

function showPlan() {
  const margins = typedMargins();
  const [width, height] = sizeWith(margins);
  const problem = inputs().find(({ validity }) => !validity.valid)?.validationMessage ?? objection(margins);
  $("resize-size").textContent = `${width} × ${height} cells`;
  $("resize-note").textContent = problem || describeLoss(shiftedLists(margins));
  field("resize-accept").disabled = Boolean(problem);
  if (problem) return;
  const plan = /** @type {CanvasRenderingContext2D} */ (Object.assign(canvas("resize-plan"), { width, height }).getContext("2d"));
  plan.fillStyle = NEW_CELLS;
  plan.fillRect(0, 0, width, height);
  plan.drawImage(groundPicture(), margins[0], margins[1]);
}

export function startResizing() {
  const dialog = /** @type {HTMLDialogElement} */ ($("resizer"));
  $("resize").onclick = () => {
    for (const input of inputs()) input.value = "0";
    $("resize-tied").hidden = state.doc.images === 1;
    showPlan();
    dialog.returnValue = "";
    dialog.showModal();
    inputs()[0].select();
  };
  inputs().forEach((input, side) => {
    input.oninput = () => {
      const { tiedSides } = state.doc;
      for (const other of inputs().filter((_, i) => i !== side && tiedSides[i] === tiedSides[side])) other.value = input.value;
      showPlan();
    };
  });
  dialog.onclose = () => {
    $("board").focus();
    if (dialog.returnValue) resize(typedMargins());
  };
}
