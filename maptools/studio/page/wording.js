// Messages are shared with the command line, so they name its flags. A control has its flag as its `name`.

import { state } from "./store.js";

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
