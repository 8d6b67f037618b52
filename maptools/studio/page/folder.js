// The first screen: the folder's maps, beside "New".

/** @import { Folder, ListedMap } from "./protocol.js" */

import { ask, bytes } from "./api.js";
import { $, el } from "./dom.js";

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
    const { picture, summary } = await ask("preview", { file, starter: null, game: null });
    const bitmap = await createImageBitmap(new Blob([bytes(picture)]));
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    caption.textContent = summary;
  } catch (error) {
    Object.assign(caption, { textContent: /** @type {Error} */ (error).message, className: "warning" });
  }
}

/** @param {ListedMap} map */
function card({ file, title, label }) {
  const [canvas, caption] = [el("canvas", { width: 1, height: 1 }), el("span", {}, "…")];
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
  const parts = [el("i", { ariaHidden: "true" }, "+"), el("strong", {}, "New"), el("span", {}, "A starter canvas")];
  const cards = [el("a", { href: mapAddress(null) }, ...parts), ...maps.map(card)];
  $("folder-name").textContent = `Maps in ${name}`;
  $("maps").replaceChildren(...cards.map((link) => el("li", {}, link)));
  $("folder").hidden = false;
}

/** @param {Error} error */
export function showProblem({ message }) {
  $("folder-problem").textContent = message;
  $("folder").hidden = $("folder-problem").hidden = false;
}
