// Until a new map is first saved, its mirror, players and size can be chosen.

/** @import { Starter } from "./protocol.js" */

import { ask } from "./api.js";
import { $, complain, field, fillSelect, question, toast } from "./dom.js";
import { listsOf } from "./lists.js";
import { isWorkedOn, open } from "./opening.js";
import { oneAtATime } from "./pacing.js";
import { resize } from "./resizing.js";
import { workDone } from "./saving.js";
import { on, state } from "./store.js";

/** @type {Record<string, string>} */
const MIRRORS = {
  rot180: "half turn",
  x: "left and right",
  y: "top and bottom",
  xy: "both ways",
  rot90: "quarter turns",
  diag: "main diagonal",
  antidiag: "other diagonal",
  octant: "eightfold",
};
const COMMON_SIDES = [64, 96, 128, 160, 192, 256, 384, 512];

/** What has been asked for and is not yet shown. @type {Partial<Starter>} */
let wanted = {};
let typingSide = false;

/** @param {string} mode */
function describeMirror(mode) {
  const meaning = MIRRORS[mode] ?? mode.replace(/^radial(\d+)$/, "$1 wedges");
  return meaning === mode ? mode : `${mode}: ${meaning}`;
}

export const mirrorChoices = () => Object.keys(state.menus.playersByMirror).map((mode) => [mode, describeMirror(mode)]);

function show() {
  const { origin, width } = state.doc;
  const { playersByMirror, starterSides } = state.menus;
  $("starter").hidden = !origin.source.starter;
  if (!origin.source.starter) return;
  const { mirror, players, side } = { ...origin.source.starter, ...wanted };
  fillSelect($("mirror"), mirrorChoices(), mirror);
  fillSelect($("players"), playersByMirror[mirror], players);
  const [min, max] = starterSides;
  Object.assign($("side"), { min, max, title: `From ${min} to ${max}. Blank is the standard size.` });
  // A canvas that was asked for earlier may arrive while the next size is being typed.
  const shown = String(("side" in wanted ? side : width) ?? "");
  if (typingSide || field("side").value === shown) return;
  field("side").value = shown;
  if (document.activeElement === $("side")) field("side").select(); // or the next digits would be added to these
}

/** @param {Partial<Starter>} changes */
async function openCanvas(changes) {
  const { origin, width, height } = state.doc;
  if (!origin.source.starter) return;
  const { side, ...others } = changes;
  if (side && !Object.keys(others).length && isWorkedOn()) {
    const [across, down] = [width, height].map((old) => Math.ceil((side - old) / 2));
    await resize([across, down, across, down]);
    return workDone();
  }
  const starter = { ...origin.source.starter, ...changes, game: null };
  const counts = state.menus.playersByMirror[starter.mirror];
  starter.players = counts.find((count) => count >= starter.players) ?? Math.max(...counts);
  const doc = await ask("document", { ...origin.source, starter, margins: null });
  await workDone(); // the old canvas may have been painted on or saved meanwhile
  const warning = { title: "Start a new canvas?", message: "What you have painted and placed on this one is lost.", accept: "Start over" };
  if (!state.doc.origin.source.starter || (isWorkedOn() && !(await question(warning)))) return;
  open(doc, undefined, listsOf(doc.savedChoices));
}

const startOver = oneAtATime(async () => {
  const asked = wanted;
  if (Object.keys(asked).length) await openCanvas(asked).catch(complain);
  if (wanted === asked) wanted = {};
  show();
});

/** @param {Partial<Starter>} changes */
function want(changes) {
  wanted = { ...wanted, ...changes };
  startOver();
}

function wantSide() {
  typingSide = false;
  const { value, valueAsNumber, validity, min, max } = field("side");
  if (validity.valid) return want({ side: value ? valueAsNumber : null });
  toast(`A new canvas is a whole number of cells a side, from ${min} to ${max}.`, { bad: true });
  show();
}

export function startStarter() {
  fillSelect($("sides"), COMMON_SIDES, "");
  $("mirror").onchange = () => want({ mirror: field("mirror").value });
  $("players").onchange = () => want({ players: Number(field("players").value) });
  $("side").oninput = () => (typingSide = true);
  $("side").onblur = () => (typingSide = false);
  $("side").onchange = wantSide;
  on(["doc"], show);
}
