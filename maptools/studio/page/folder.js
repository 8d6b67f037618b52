// The first screen: the folder's maps, beside "New".

/** @import { Folder, ListedMap } from "./protocol.js" */

import { ask, toBase64 } from "./api.js";
import { $, complain, el, field, showPicture } from "./dom.js";
import { state } from "./store.js";

const MAX_UPLOAD_MB = 64; // in base64, it must fit a request

/**
 * The page's address says which map it shows, so that a reload comes back to it. The fragment holds the secret.
 * @param {string | null} file A map's file, or null for a new map.
 */
export const mapAddress = (file) => `${file === null ? "?new" : `?map=${encodeURIComponent(file)}`}${location.hash}`;

/** Previews are fetched one at a time, so that a click on a map never waits behind all of them. */
let previews = Promise.resolve();

/**
 * @param {string} file
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} caption
 */
async function showPreview(file, canvas, caption) {
  try {
    const source = { file, starter: null, game: null, margins: null };
    const foreign = await ask("importable", source);
    const { picture, summary } = foreign ? { ...foreign, summary: "Open it to import it" } : await ask("preview", source);
    if (picture) await showPicture(canvas, picture);
    caption.textContent = summary;
  } catch (error) {
    Object.assign(caption, { textContent: /** @type {Error} */ (error).message, className: "warning" });
  }
}

/** @param {ListedMap} map */
function card({ file, title, label }) {
  const canvas = el("canvas", { width: 1, height: 1 });
  const caption = el("span", {}, "…");
  const observer = new IntersectionObserver((sightings) => {
    if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    previews = previews.then(() => showPreview(file, canvas, caption));
  });
  observer.observe(canvas);
  return el("a", { href: mapAddress(file) }, canvas, el("strong", {}, title), el("span", {}, label), caption);
}

/** @param {Folder} folder */
export function showFolder({ name, maps }) {
  /** @type {(sign: string, title: string, caption: string) => HTMLElement[]} */
  const parts = (sign, title, caption) => [el("i", { ariaHidden: "true" }, sign), el("strong", {}, title), el("span", {}, caption)];
  const picture = parts("↓", "From a picture", "Choose or drop any picture, or a Warzone map (.wz)");
  const cards = [
    el("a", { href: mapAddress(null) }, ...parts("+", "New", "A starter canvas")),
    el("button", { onclick: () => $("picker").click() }, ...picture),
    ...maps.map(card),
  ];
  $("folder-name").textContent = `Maps in ${name}`;
  $("maps").replaceChildren(...cards.map((link) => el("li", {}, link)));
  $("folder").hidden = false;
}

/**
 * Copy a file from elsewhere into the folder, and open it.
 * @param {File} file
 */
async function bringIn(file) {
  if (file.size > MAX_UPLOAD_MB * 1e6) {
    throw new Error(`${file.name} is over ${MAX_UPLOAD_MB} MB. Copy it into the studio's folder, and open it from Maps.`);
  }
  const data = toBase64(new Uint8Array(await file.arrayBuffer()));
  location.assign(mapAddress(await ask("upload", { name: encodeURIComponent(file.name), data })));
}

export function startUploads() {
  /** @param {FileList | null | undefined} files */
  const take = (files) => files?.length && bringIn(files[0]).catch(state.doc ? complain : showProblem);
  $("from-picture").onclick = () => $("picker").click();
  $("picker").onchange = () => take(field("picker").files);
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => take(event.dataTransfer?.files) && event.preventDefault());
}

/** @param {Error} error */
export function showProblem({ message }) {
  $("folder-problem").textContent = message;
  $("folder").hidden = $("folder-problem").hidden = false;
  document.getElementById("import")?.remove();
}
