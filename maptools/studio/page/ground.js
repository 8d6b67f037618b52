// The map as a picture of one pixel a cell, and the outlines on it.

import { state } from "./store.js";

// How much of a dot's own colour shows: plainly with a tool that takes hold of dots, and else as a hint.
/** @type {Record<string, number>} */
const DOT_SHARES = { select: 0.9, lasso: 0.9, move: 0.9, pin: 0.9, stamp: 0.9, eraser: 0.9 };
const DOT_HINT_SHARE = 0.14;

/**
 * @param {Uint8Array<ArrayBuffer>} pixels
 * @param {number} width
 * @param {number} height
 */
export function imageCanvas(pixels, width, height) {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
  return canvas;
}

/** The server's colours where it has seen the paint, and each entry's flat colour where it has not yet. */
export function groundPicture() {
  const { painting, verdict, keyColours } = state;
  const { cells, entries, palette } = painting;
  const pixels = new Uint8Array(cells.length * 4).fill(255);
  const own = palette.map((entry) => (keyColours ? entry.key : entry.look));
  const shares = palette.map(({ kind }) => (kind === "paint" ? 0 : (DOT_SHARES[state.tool] ?? DOT_HINT_SHARE)));
  for (let place = 0; place < cells.length; place++) {
    const entry = entries[cells[place]];
    const share = !keyColours && verdict?.entries[cells[place]] === entry ? shares[entry] : 1;
    for (let channel = 0; channel < 3; channel++) {
      const lit = verdict && share < 1 ? verdict.colours[place * 3 + channel] : 0;
      pixels[place * 4 + channel] = lit + (own[entry][channel] - lit) * share;
    }
  }
  return imageCanvas(pixels, painting.width, painting.height);
}

/**
 * A path along every edge between two different values of a grid of the map.
 * @param {Uint8Array} kinds
 */
export function outlines(kinds) {
  const { width, height } = state.doc;
  const path = new Path2D();
  for (let y = 0, place = 0; y < height; y++) {
    for (let x = 0; x < width; x++, place++) {
      if (x && kinds[place] !== kinds[place - 1]) {
        path.moveTo(x - 0.5, y - 0.5);
        path.lineTo(x - 0.5, y + 0.5);
      }
      if (y && kinds[place] !== kinds[place - width]) {
        path.moveTo(x - 0.5, y - 0.5);
        path.lineTo(x + 0.5, y - 0.5);
      }
    }
  }
  return path;
}
