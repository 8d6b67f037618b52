// The Download menu: the sheet, the schematic and every export.

import { ask, bytes, draft } from "./api.js";
import { $, complain, el, field, toast } from "./dom.js";
import { editsDone } from "./edits.js";
import { state } from "./store.js";

const KEEP_URL_MS = 60_000;

/**
 * @param {string} what
 * @param {boolean} landscape
 */
async function download(what, landscape) {
  $("downloads").hidePopover();
  await editsDone();
  toast("Preparing the download…");
  const { name, data, remarks } = await ask("download", { draft: draft(), what, landscape, size: field("export-size").value.trim() });
  const href = URL.createObjectURL(new Blob([bytes(data)], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
  toast([`Downloaded ${name}.`, ...remarks].join("\n"));
}

export function startDownloads() {
  /** @type {(label: string, what: string, landscape: () => boolean) => HTMLElement} */
  const item = (label, what, landscape) => el("button", { onclick: () => download(what, landscape()).catch(complain) }, label);
  $("downloads").prepend(
    item("Sheet", "sheet", () => false),
    item("Sheet with landscape", "sheet", () => true),
    item("Schematic", "schematic", () => state.choices.build),
    el("h2", {}, "Export"),
    ...Object.entries(state.menus.exports).map(([target, title]) => item(title, target, () => field("export-built").checked)),
  );
}
