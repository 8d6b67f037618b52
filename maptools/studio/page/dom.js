// Making elements. Strings only ever become text nodes, so no name can turn into markup.

import { bytes } from "./api.js";
import { on, set, state } from "./store.js";
import { reworded } from "./wording.js";

const TOAST_MS = 3000;
const TOAST_MS_PER_LETTER = 40;

/** @type {(id: string) => HTMLElement} */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a select or a text area. @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/** Null if the field is blank. @param {string} id */
export const numberIn = (id) => (field(id).value ? field(id).valueAsNumber : null);

/** @type {(id: string) => HTMLCanvasElement} */
export const canvas = (id) => /** @type {HTMLCanvasElement} */ ($(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} colour */
export function chip(colour, className = "") {
  const element = el("i", { className: `chip ${className}` });
  element.style.background = colour;
  return element;
}

/** @param {string} words */
export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

/**
 * A button that sets one field of the state, and is pressed while the field has that value.
 * @param {"tool" | "view" | "overlay"} key
 * @param {string} value
 * @param {Partial<HTMLButtonElement>} properties
 * @param {(Node | string)[]} children
 */
export function choiceButton(key, value, properties, ...children) {
  const button = el("button", { ...properties, onclick: () => set({ [key]: value }) }, ...children);
  const show = () => button.setAttribute("aria-pressed", String(state[key] === value));
  on([key], show);
  show();
  return button;
}

/**
 * `choices` are values, or pairs of a value and its label.
 * @param {HTMLElement} select
 * @param {(string | number | (string | number)[])[]} choices
 * @param {string | number} chosen
 */
export function fillSelect(select, choices, chosen) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const options = pairs.map(([value, label]) => new Option(String(label), String(value)));
  // Replacing the options would close the list under the pointer.
  const same = options.length === select.children.length && options.every((option, i) => option.isEqualNode(select.children[i]));
  if (!same) select.replaceChildren(...options);
  if (select instanceof HTMLSelectElement) select.value = String(chosen);
}

/** @param {string} message */
export function toast(message, { bad = false } = {}) {
  const card = el("div", { className: bad ? "card bad" : "card" }, reworded(message));
  $("toasts").replaceChildren(card);
  setTimeout(() => card.remove(), TOAST_MS + TOAST_MS_PER_LETTER * message.length);
}

export const dismissToast = () => $("toasts").replaceChildren();

/** @param {unknown} error */
export const complain = (error) => toast(/** @type {Error} */ (error).message, { bad: true });

/**
 * Resolves to null if it is cancelled, and else to the text typed over `text`, or to true if there is no text.
 * While one question is open, another counts as cancelled. `fields` are the caller's to read.
 * @param {{ title: string, message: string, accept: string, text?: string, fields?: HTMLElement[] }} parts
 * @returns {Promise<string | true | null>}
 */
export function question({ title, message, accept, text, fields = [] }) {
  const dialog = /** @type {HTMLDialogElement} */ ($("question"));
  if (dialog.open) return Promise.resolve(null);
  const input = text === undefined ? [] : [el("input", { type: "text", value: text, ariaLabel: title, required: true })];
  const buttons = [
    el("button", { className: "primary", value: "yes" }, accept),
    el("button", { formNoValidate: true }, "Cancel"),
  ];
  const body = [el("h3", {}, title), el("p", {}, message), ...input, ...fields, el("menu", {}, ...buttons)];
  dialog.replaceChildren(el("form", { method: "dialog" }, ...body));
  dialog.returnValue = "";
  dialog.showModal();
  if (text) input[0].setSelectionRange(0, text.lastIndexOf("."));
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? (input[0]?.value ?? true) : null);
  });
}

/**
 * @param {HTMLCanvasElement} element
 * @param {string} png In base64.
 */
export async function showPicture(element, png) {
  const bitmap = await createImageBitmap(new Blob([bytes(png)]));
  Object.assign(element, { width: bitmap.width, height: bitmap.height });
  element.getContext("2d")?.drawImage(bitmap, 0, 0);
}

/**
 * Give a canvas a pixel for each of the screen's.
 * @param {HTMLCanvasElement} element
 */
export function sharpen(element) {
  const [width, height] = [element.clientWidth, element.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
}
