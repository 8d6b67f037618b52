// The choice of game. A game has a palette of its own, so the strokes move to another revision of the painting.

/** @import { Document } from "./protocol.js" */

import { ask } from "./api.js";
import { choose } from "./choices.js";
import { $, capitalised, complain, field, fillSelect } from "./dom.js";
import { isWorkedOn, keepsEntries, open } from "./opening.js";
import { oneAtATime } from "./pacing.js";
import { UNTOUCHED } from "./painting.js";
import { workDone } from "./saving.js";
import { on, set, state } from "./store.js";

/** The bundled games, and those of these that are files. @param {string[]} others */
export function gameChoices(others) {
  const { games } = state.menus;
  const files = new Set(others.filter((game) => !(game in games)));
  return [...Object.entries(games).map(([name, title]) => [name, capitalised(title)]), ...files];
}

/** @param {Document} doc */
function carryStrokesTo(doc) {
  const { painting, doc: before } = state;
  const entries = before.palette.map(({ name }) => doc.palette.findIndex((entry) => entry.name === name));
  const lacking = painting.entries.find((entry) => entries[entry] < 0);
  const fits = doc.canvasCells === before.canvasCells;
  if (state.conflict) throw new Error("Answer the notice above the map first.");
  if (lacking !== undefined) throw new Error(`That game has no ${before.palette[lacking].name}, so remove it first.`);
  if (painting.dirty && !fits) throw new Error("Save your strokes before you choose another game.");
  if (fits && keepsEntries(before, doc)) {
    painting.rebase(doc);
    return set({ doc, painting });
  }
  open(doc); // the history is of entries that mean something else now
  painting.inks.forEach((ink, cell) => {
    const entry = painting.strokes[cell];
    if (entry !== UNTOUCHED) state.painting.put(cell, ink - entry + entries[entry]);
  });
  state.painting.commit();
  set({ painting: state.painting });
}

async function openGame() {
  const before = state.doc;
  const { source } = before.origin;
  // A starter is laid out anew for its game, unless it has been worked on.
  const laidFor = isWorkedOn() ? (source.starter?.game ?? before.choices.game) : null;
  const starter = source.starter && { ...source.starter, game: laidFor };
  const doc = await ask("document", { ...source, starter, game: field("game").value });
  await workDone();
  if (state.doc === before) carryStrokesTo(doc);
}

function show() {
  const { choices, savedChoices } = state.doc;
  fillSelect($("game"), gameChoices([savedChoices.game, choices.game]), choices.game);
  if (state.choices.game !== choices.game) choose({ game: choices.game });
}

export function startGame() {
  $("game").onchange = oneAtATime(async (overtaken) => {
    await openGame().catch(complain);
    if (!overtaken()) show();
  });
  on(["doc"], show);
}
