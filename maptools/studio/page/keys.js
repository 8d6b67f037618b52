// The keyboard. While a field is being typed in, only the keys that save fire; while a question is open, none does.

import { $, capitalised, el } from "./dom.js";
import { cancelGesture, retrace } from "./edits.js";
import { camera } from "./preview/preview.js";
import { save, saveAs } from "./saving.js";
import { copy, nudge, paste, selectAll } from "./selection.js";
import { set, state } from "./store.js";
import { resize } from "./toolbox.js";
import { AREA_COMMANDS, TOOLS, deleteSelected } from "./tools.js";
import { viewport } from "./viewport.js";

/** @typedef {[shown: string, meaning: string, keys: string[], action: (key: string, shift: boolean) => unknown]} Binding */

const PAN_PX = 80;
const LONG_NUDGE_CELLS = 8;
const ZOOM_STEP = 1.4;
const TYPED_FIELDS = "input:not([type=range], [type=checkbox]), textarea";
/** @type {Record<string, [number, number]>} */
const ARROWS = { arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
/** @type {Record<string, string>} */
const NEXT_VIEW = { paint: "split", split: "3d", "3d": "paint" };

/** Whether the focus was last moved with Tab. A control that was only clicked keeps the focus, but takes no keys. */
let tabbed = false;

/** What the keys that move the view move. */
const activeView = () => (state.view === "3d" || document.activeElement === $("scene") ? camera : viewport);

/** @type {(key: string, shift: boolean) => void} */
function moveView(key, shift) {
  const view = activeView();
  const [across, down] = ARROWS[key].map((step) => step * PAN_PX);
  if (view === camera && !shift) camera.orbit(across, down);
  else view.pan(across, down);
}

/** @type {(key: string, shift: boolean) => void} */
function pressArrow(key, shift) {
  const cells = shift ? LONG_NUDGE_CELLS : 1;
  if (state.selected?.area && activeView() === viewport) nudge([-ARROWS[key][0] * cells, -ARROWS[key][1] * cells]);
  else moveView(key, shift);
}

function cut() {
  copy();
  deleteSelected();
}

/** @param {string} digit */
function toggleOverlay(digit) {
  const name = state.menus.overlays[Number(digit) - 1] ?? "";
  set({ overlay: state.overlay === name ? "" : name });
}

/** @type {Binding[]} */
const BINDINGS = [
  ...Object.entries(TOOLS).map(
    ([tool, { key }]) => /** @type {Binding} */ ([key.toUpperCase(), capitalised(tool), [key], () => set({ tool })]),
  ),
  ["[ ]", "Smaller, larger", ["[", "]"], (key) => resize(key === "[" ? -1 : 1)],
  ["Ctrl+A", "Select all", ["ctrl+a"], selectAll],
  ["Ctrl+C", "Copy", ["ctrl+c"], copy],
  ["Ctrl+X", "Cut", ["ctrl+x"], cut],
  ["Ctrl+V", "Paste at the pointer", ["ctrl+v"], paste],
  ...AREA_COMMANDS.map(({ name, shortcut, run }) => /** @type {Binding} */ ([shortcut, name, [shortcut.toLowerCase()], run])),
  ["Ctrl+Z", "Undo", ["ctrl+z"], () => retrace("undo")],
  ["Ctrl+Shift+Z", "Redo", ["ctrl+shift+z", "ctrl+y"], () => retrace("redo")],
  ["Ctrl+S", "Save", ["ctrl+s"], save],
  ["Ctrl+Shift+S", "Save under a new name", ["ctrl+shift+s"], saveAs],
  ["+ −", "Zoom, as the wheel does", ["+", "=", "-"], (key) => activeView().zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP)],
  ["0", "Fit the map", ["0"], () => activeView().fit()],
  ["Space", "Drag to pan, as the right button does", [" "], () => set({ panning: true })],
  ["Arrows", "Move the selection, or pan; in 3D, orbit", Object.keys(ARROWS), pressArrow],
  ["1, 2, …", "Overlays", [..."123456789"], toggleOverlay],
  ["K", "Key colours", ["k"], () => set({ keyColours: !state.keyColours })],
  ["T", "Paint, split or 3D", ["t"], () => set({ view: NEXT_VIEW[state.view] })],
  ["Esc", "Take back the drag, or deselect", ["escape"], cancelGesture],
  ["?", "These keys", ["?"], () => $("shortcuts").togglePopover()],
];

/**
 * @param {HTMLElement} target
 * @param {string} key
 */
function belongsToTarget(target, key) {
  if (target.matches(TYPED_FIELDS) || target.closest("dialog")) return true;
  if (key === "escape") return document.querySelector(":popover-open") !== null;
  if (key === "ctrl+c") return !state.selected?.area; // a finding's text may be selected
  if (key === " ") return tabbed && target.matches("button, input, select, summary");
  return key in ARROWS && tabbed && target.matches("input, select");
}

/**
 * In a script such as Cyrillic or Greek, a letter stands for the Latin one on its key.
 * @param {KeyboardEvent} event Autofill sends one with no key.
 */
const nameOf = ({ key = "", code }) => (/^[^ -~]$/.test(key) && /^Key/.test(code) ? code.slice(-1) : key).toLowerCase();

/** @param {string} key */
const actionOf = (key) => BINDINGS.find(([, , keys]) => keys.includes(key))?.[3];

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  tabbed ||= event.key === "Tab";
  // On some keyboards a bracket is typed with AltGr, which arrives as Ctrl and Alt.
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.altKey && !"[]".includes(event.key)) return;
  const key = (command ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + nameOf(event);
  // Or a dropdown picks the option that starts with the letter, or its first or last one.
  if (target.matches("select") && (/^\S$/.test(key) || (!tabbed && /^(home|end|page)/.test(key)))) event.preventDefault();
  const leavesField = key === "escape" || (key === "enter" && target.matches("input"));
  if (leavesField && target.matches(TYPED_FIELDS) && !target.closest("dialog")) return $("board").focus();
  const action = (event.shiftKey && actionOf(`shift+${key}`)) || actionOf(key === "backspace" ? "delete" : key);
  if (!action || (belongsToTarget(target, key) && action !== save && action !== saveAs)) return;
  event.preventDefault(); // or the browser offers to save the page
  if (document.querySelector("dialog[open]")) return;
  if (target.matches(".properties input")) target.dispatchEvent(new Event("change")); // what is typed so far is saved too
  action(key, event.shiftKey);
}

export function startKeys() {
  addEventListener("keydown", press);
  addEventListener("keyup", ({ key }) => key === " " && set({ panning: false }));
  addEventListener("pointerdown", () => (tabbed = false));
  addEventListener("blur", () => set({ panning: false }));
  $("shortcuts").append(...BINDINGS.flatMap(([shown, meaning]) => [el("dt", {}, el("kbd", {}, shown)), el("dd", {}, meaning)]));
}
