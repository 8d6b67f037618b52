// The fields that stand for keys of the map file.

/** @import { Choices } from "./protocol.js" */

import { $, field, fillSelect, numberIn } from "./dom.js";
import { mergeLists, same } from "./lists.js";
import { on, set, state } from "./store.js";

const TEXTS = /** @type {const} */ (["name", "author", "licence", "base", "biome", "seed", "briefing"]);
const TICKS = /** @type {const} */ (["oilFields", "naval", "unequalStarts", "build", "relief", "props", "gateways"]);
const NUMBERS = /** @type {const} */ (["roughen", "clamp", "border"]);

/** @param {Partial<Choices>} changes */
export const choose = (changes) => set({ choices: { ...state.choices, ...changes } });

/**
 * The names of the fields that differ.
 * @param {Choices} one
 * @param {Choices} other
 */
export function differences(one, other) {
  const names = /** @type {(keyof Choices)[]} */ (Object.keys(one));
  return names.filter((name) => !same(one[name], other[name]));
}

/**
 * A three-way merge: the page's fields take what changed from `before` to `after`, unless they were edited since.
 * Units and zones are merged one by one.
 * @param {Choices} before
 * @param {Choices} after
 * @returns {Choices}
 */
export function mergeChoices(before, after) {
  const edited = differences(before, state.choices);
  if (!after.build) edited.push("build"); // a sheet with a landscape ticks the box, but one without does not untick it
  const taken = differences(before, after).filter((name) => !edited.includes(name));
  const fields = Object.fromEntries(taken.map((name) => [name, after[name]]));
  return { ...state.choices, ...fields, ...mergeLists(before, after, state.choices) };
}

/** Only a field that is out of date is written, since writing moves the caret. */
function show() {
  const { choices, doc, menus } = state;
  const bases = new Set([...menus.bases, doc.savedChoices.base, choices.base].filter(Boolean));
  fillSelect($("base"), [["", "the game's own"], ...bases], choices.base);
  for (const name of TEXTS) if (field(name).value !== choices[name]) field(name).value = choices[name];
  for (const name of TICKS) field(name).checked = choices[name];
  for (const name of NUMBERS) if (numberIn(name) !== choices[name]) field(name).value = String(choices[name] ?? "");
  $("roughen-value").textContent = String(choices.roughen);
  field("name").placeholder = field("seed").placeholder = doc.id;
}

export function startChoices() {
  const { biomes } = state.menus;
  fillSelect($("biome"), biomes, biomes[0]);
  for (const name of TEXTS) field(name).oninput = () => choose({ [name]: field(name).value });
  for (const name of TICKS) field(name).oninput = () => choose({ [name]: field(name).checked });
  for (const name of NUMBERS) field(name).oninput = () => choose({ [name]: numberIn(name) });
  $("shuffle").onclick = () => choose({ seed: Math.random().toString(36).slice(2, 7) });
  on(["choices", "doc"], show);
}
