// The words of messages. Those that are shared with the command line name its flags, and a control has its flag as
// its `name`.

import { state } from "./store.js";

/** Such as "1 cell" or "3 cells". @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Such as "a, b and c". @param {string[]} words */
export const joined = (words) => new Intl.ListFormat("en-GB").format(words);

/**
 * A message with each flag called by the label of its control or, if none is shown, by its key in the map file.
 * @param {string} message
 */
export function reworded(message) {
  return message.replace(/(?<=^|[\s(])--(no-)?([a-z]+(?:-[a-z]+)*)/g, (flag, negated, name) => {
    const label = document.querySelector(`[name=${name}]:not([hidden] *, .loading main *, .loading aside *)`)?.closest("label");
    const words = [...(label?.childNodes ?? [])].find((node) => node instanceof Text && node.data.trim());
    const key = name.replaceAll("-", "_");
    const off = negated ? " off" : "";
    if (words) return `“${words.textContent?.trim()}”${off}`;
    return state.menus?.keys.includes(key) ? `the map file's \`${key}\`${off}` : flag;
  });
}
