// The verdict, the findings behind it, and the buttons that mend them.

/** @import { DrawnFinding, Mend, Mended } from "./protocol.js" */

import { ask, draft } from "./api.js";
import { choose } from "./choices.js";
import { $, dismissToast, el, question, toast } from "./dom.js";
import { edit } from "./edits.js";
import { seating, seatingFields } from "./seating.js";
import { on, set, state } from "./store.js";
import { viewport } from "./viewport.js";
import { plural, reworded } from "./wording.js";

let listed = "";
let image = 0;

/**
 * A second click goes on to the next mirror image.
 * @param {DrawnFinding} finding
 */
function visit(finding) {
  image = state.spotlight === finding.message ? image + 1 : 0;
  set({ spotlight: finding.message, view: state.view === "3d" ? "paint" : state.view });
  if (finding.rings.length) viewport.visit(finding.rings[image % finding.rings.length]);
}

/**
 * Paint a remedy as one step of the history, and mark it on the board until the next edit.
 * @param {() => Promise<Mended>} find
 */
function paintRemedy(find) {
  edit(async () => {
    const { painting } = state;
    toast("Mending…");
    const { strokes, changes, remarks } = await find();
    painting.putAll({ strokes });
    set({ mended: { cells: painting.changed, changes }, selected: null, view: state.view === "3d" ? "split" : state.view });
    if (!changes.every(({ positions }) => positions.some(viewport.shows))) viewport.fit();
    if (remarks.length) toast(remarks.join("\n"), { bad: true });
    else dismissToast();
  });
}

/** Every change is listed beside the map, and leads to its place. */
function showChanges() {
  const changes = state.mended?.changes ?? [];
  const rows = changes.map(({ message, positions }, index) => {
    const onclick = () => viewport.visit([...positions[0], 0]);
    return el("li", {}, el("button", { onclick }, `${index + 1}. ${message}`));
  });
  const heading = el("li", { className: "faint" }, `${plural(changes.length, "change")}. Undo takes it back.`);
  $("changes").replaceChildren(heading, ...rows);
  $("changes").hidden = !changes.length;
}

/** @param {Partial<Mend>} what With nothing in it, all that can be mended. */
const mend = (what) => paintRemedy(() => ask("mend", { draft: draft(), rule: null, cell: null, ...what }));

async function addStarts() {
  const message = "The starts are far apart and even, allies are neighbours, and each player gets oil.";
  const fields = [seatingFields(Math.max(state.doc.images, 2), true)];
  const chosen = (await question({ title: "Add starts", message, accept: "Add", fields })) && seating();
  if (!chosen) return;
  const { teams, ffa } = chosen;
  paintRemedy(async () => {
    const choices = { ...state.choices, ffa, teams: null, playerPlaces: [] };
    const seated = await ask("seat", { draft: { ...draft(), choices }, seating: chosen });
    choose({ ffa, teams, playerPlaces: teams ? seated.playerPlaces : [] });
    return seated;
  });
}

/** @type {(label: string, title: string, remedy: () => unknown) => HTMLElement} */
function remedyButton(label, title, remedy) {
  const button = el("button", { className: "remedy", title }, label);
  button.onclick = ({ detail: clicks }) => {
    if (clicks <= 1) remedy(); // the second click of a double click would mend the next finding
  };
  return button;
}

/** @param {DrawnFinding} finding */
function remedies({ rule, cells, mendable }) {
  if (mendable) return [remedyButton("Mend", "Paint what this advises", () => mend({ rule, cell: cells[0] ?? null }))];
  const startless = rule === "starts-too-few" && !state.verdict?.starts.length;
  return startless ? [remedyButton("Add starts", "Choose fair starts, and their oil", addStarts)] : [];
}

/**
 * @param {DrawnFinding} finding
 * @param {number} index
 */
function row(finding, index) {
  const parts = [el("b", {}, String(index + 1)), el("strong", {}, finding.rule), el("span", {}, reworded(finding.message))];
  const button = el("button", { className: "finding", onclick: () => visit(finding) }, ...parts);
  return el("li", { className: finding.severity }, button, ...remedies(finding));
}

function show() {
  const { verdict, refusal } = state;
  if (!verdict && !refusal) return;
  const findings = verdict?.findings ?? [];
  const asides = [...(verdict?.omitted ? [`and ${verdict.omitted} more`] : []), ...state.doc.advice];
  if (verdict && !findings.length) asides.push("Every stroke is checked. Faults are listed here, and ringed on the map.");
  const listing = JSON.stringify([findings, asides, verdict?.verdict, refusal]);
  if (listing === listed) return; // buttons that are rebuilt under the pointer lose their click
  listed = listing;
  const heading = !verdict ? "Cannot be checked" : verdict.ok ? "Playable" : "Not playable";
  const several = findings.filter(({ mendable }) => mendable).length > 1;
  const all = several ? [remedyButton("Mend all", "Mend all that can be mended", () => mend({}))] : [];
  $("verdict").dataset.light = verdict?.ok ? "green" : "red";
  $("verdict").replaceChildren(el("strong", {}, heading), el("span", {}, verdict?.verdict ?? refusal), ...all);
  $("findings").replaceChildren(...findings.map(row), ...asides.map((aside) => el("li", { className: "faint" }, reworded(aside))));
}

export function startFindings() {
  on(["verdict"], show);
  on(["mended"], showChanges);
  on(["checking", "working"], () => $("verdict").setAttribute("aria-busy", String(state.checking || state.working)));
}
