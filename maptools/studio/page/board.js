// Draws the board.

import { bytes } from "./api.js";
import { $, canvas, sharpen } from "./dom.js";
import { groundPicture, imageCanvas, outlines } from "./ground.js";
import { drawMarks } from "./marks.js";
import { onNextFrame } from "./pacing.js";
import { SHADOW, pen, stroke } from "./pen.js";
import { line } from "./shapes.js";
import { on, state } from "./store.js";
import { TOOLS } from "./tools.js";
import { toScreen, viewport } from "./viewport.js";

const OUTLINES_FROM_PX = 2.5;
const GRID_FROM_PX = 12;

// Each is made when it is first drawn, and forgotten when what it shows changes.
/** @type {{ ground?: OffscreenCanvas, edges?: Path2D, wash?: OffscreenCanvas }} */
const cache = {};

const ghostPen = /** @type {CanvasRenderingContext2D} */ (canvas("ghost").getContext("2d"));

/**
 * Wipe a canvas, and work in cells until `restore`, which goes back to CSS pixels.
 * @param {CanvasRenderingContext2D} context
 */
function beginFrame(context) {
  sharpen(context.canvas);
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.save();
  context.transform(viewport.scale, 0, 0, viewport.scale, ...toScreen([0, 0]));
}

function draw() {
  if (!$("board").clientWidth) return;
  const { verdict, measures, keyColours } = state;
  const { width, height } = state.doc;
  const { scale } = viewport;
  const overlay = state.overlay ? measures?.overlay : null;
  beginFrame(pen);
  pen.imageSmoothingEnabled = scale * devicePixelRatio < 1;
  pen.drawImage((cache.ground ??= groundPicture()), -0.5, -0.5);
  if (overlay?.wash) pen.drawImage((cache.wash ??= imageCanvas(bytes(overlay.wash), width, height)), -0.5, -0.5);
  if (scale >= GRID_FROM_PX) stroke(gridLines(), `${SHADOW}1c`, 1 / scale);
  if (verdict && !keyColours && scale >= OUTLINES_FROM_PX) stroke((cache.edges ??= outlines(verdict.kinds)), `${SHADOW}88`, 1 / scale);
  pen.restore();
  drawMarks(overlay?.lines ?? []);
}

function gridLines() {
  const { width, height } = state.doc;
  const path = new Path2D();
  for (let x = 0; x < width; x += 2) path.rect(x - 0.5, -0.5, 1, height);
  for (let y = 0; y < height; y += 2) path.rect(-0.5, y - 0.5, width, 1);
  return path;
}

/** The tip of the tool, and its mirror images. It has its own canvas, so that hovering does not redraw the map. */
function drawGhost() {
  beginFrame(ghostPen);
  const { painting, hover, panning } = state;
  const tool = TOOLS[state.tool];
  if (panning) return;
  const tip = hover ? (tool.tip?.(hover) ?? line(hover, hover, tool.brush ? state.brushSize : 1)) : [];
  const cells = new Set(state.ghost ?? tip);
  const shape = new Path2D();
  for (const cell of cells) for (const [x, y] of painting.spotsOf(cell)) shape.rect(x - 0.5, y - 0.5, 1, 1);
  const ink = tool.ink && painting.palette[state.inks[tool.ink]];
  Object.assign(ghostPen, { shadowColor: "#000", shadowBlur: 3 });
  ghostPen.fillStyle = ink ? `rgb(${state.keyColours ? ink.key : ink.look}, 0.9)` : "#fff8";
  ghostPen.fill(shape);
}

export function startBoard() {
  on(["painting", "verdict", "keyColours", "tool"], () => delete cache.ground);
  on(["verdict"], () => delete cache.edges);
  on(["measures"], () => delete cache.wash);
  on(["painting", "verdict", "measures", "overlay", "keyColours", "viewport", "spotlight", "selected", "mended", "tool"], onNextFrame(draw));
  on(["hover", "ghost", "tool", "inks", "brushSize", "panning", "viewport"], onNextFrame(drawGhost));
  new ResizeObserver(() => {
    if (viewport.fitted) viewport.fit();
    draw();
    drawGhost();
  }).observe($("board"));
}
