// The tools, their size and the palette.

/** @import { KeyEntry, Symbol } from "./protocol.js" */

import { $, capitalised, chip, choiceButton, el, field } from "./dom.js";
import { icon } from "./icons.js";
import { listInHand } from "./scenario.js";
import { on, set, state } from "./store.js";
import { AREA_COMMANDS, TOOLS, takeInk } from "./tools.js";
import { clamped } from "./viewport.js";

/** @type {[number, number]} */
const BRUSH_SIZES = [1, 32];
const HEADINGS = { paint: "Paints", pin: "Pins", stamp: "Stamps" };

/** @type {Map<number, HTMLElement>} */
const swatches = new Map();

/** @returns {{ key: "brushSize" | "bridgeWidth", label: string, range: [number, number] }} */
function sizing() {
  return state.tool === "bridge"
    ? { key: "bridgeWidth", label: "Width", range: state.doc.bridgeWidths }
    : { key: "brushSize", label: "Size", range: BRUSH_SIZES };
}

/** @param {number} change */
export function resize(change) {
  const { key, range } = sizing();
  set({ [key]: clamped(state[key] + change, ...range) });
}

function showTool() {
  const { key, label, range } = sizing();
  const tool = TOOLS[state.tool];
  Object.assign($("size"), { min: range[0], max: range[1], value: state[key] });
  field("size").disabled = !tool.brush && state.tool !== "bridge";
  $("size-name").textContent = label;
  $("size-value").textContent = field("size").value;
  $("hint").textContent = `${capitalised(state.tool)}. ${tool.hint}`;
  swatches.forEach((button, entry) => button.setAttribute("aria-pressed", String(state.inks[tool.ink ?? ""] === entry)));
}

/** The row under the tools has the size, the selection's buttons or a thing's fields. */
function showOptions() {
  const { selected, tool } = state;
  const hasFields = Boolean(listInHand());
  $("commands").hidden = hasFields || !TOOLS[tool].selects;
  $("sizing").hidden = hasFields || !$("commands").hidden;
  for (const button of $("commands").children) {
    const isUsable = button.ariaLabel === "Delete" ? selected : selected?.area;
    button.toggleAttribute("disabled", !isUsable);
  }
}

/**
 * A pin's marker, as the map shows it.
 * @param {Symbol} symbol
 */
function symbolChip({ outline, colour }) {
  const reach = Math.max(...outline.flat().map(Math.abs));
  const corners = outline.map((corner) => corner.map((offset) => `${50 + (50 * offset) / reach}%`).join(" "));
  const element = chip(colour, "symbol");
  element.style.clipPath = `polygon(${corners})`;
  return element;
}

/**
 * @param {KeyEntry} entry
 * @param {number} index
 */
function swatch(entry, index) {
  const plain = chip(`rgb(${state.keyColours ? entry.key : entry.look})`, entry.kind === "paint" ? "" : "dot");
  const colour = entry.symbol && !state.keyColours ? symbolChip(entry.symbol) : plain;
  const button = el("button", { title: `${entry.name}: ${entry.meaning}`, onclick: () => takeInk(index) }, colour, el("span", {}, entry.name));
  swatches.set(index, button);
  return button;
}

function showPalette() {
  swatches.clear();
  const groups = Object.entries(HEADINGS).map(([kind, heading]) => {
    const buttons = state.doc.palette.flatMap((entry, i) => (entry.kind === kind && entry.paintable ? swatch(entry, i) : []));
    return buttons.length ? [el("h2", {}, heading), ...buttons] : [];
  });
  $("palette").replaceChildren(...groups.flat());
}

export function startToolbox() {
  for (const [name, { key }] of Object.entries(TOOLS)) {
    const label = `${capitalised(name)} tool`;
    $("tools").append(choiceButton("tool", name, { ariaLabel: label, title: `${label} (${key.toUpperCase()})` }, icon(name)));
  }
  for (const { name, shortcut, run } of AREA_COMMANDS) {
    $("commands").append(el("button", { ariaLabel: name, title: `${name} (${shortcut})`, onclick: run }, icon(name)));
  }
  $("size").oninput = () => set({ [sizing().key]: field("size").valueAsNumber });
  on(["doc"], () => set({ bridgeWidth: clamped(state.bridgeWidth, ...state.doc.bridgeWidths) }));
  on(["doc", "keyColours"], showPalette);
  on(["tool"], () => {
    const keepsSelection = state.tool === "move" || (TOOLS[state.tool].selects && state.selected?.area);
    if (!keepsSelection) set({ selected: null });
  });
  on(["tool", "selected"], showOptions);
  on(["doc", "keyColours", "tool", "inks", "brushSize", "bridgeWidth"], showTool);
}
