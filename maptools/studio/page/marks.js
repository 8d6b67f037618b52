// What is drawn over the ground at the screen's own scale: pins, lines and faults.

/** @import { Spot } from "./painting.js" */
/** @import { Point } from "./pen.js" */
/** @import { DrawnFinding, DrawnLine, DrawnZone, Markers } from "./protocol.js" */

import { SHADOW, badge, casedStroke, circle, fill, label, pen, polygon, polyline, stroke } from "./pen.js";
import { state } from "./store.js";
import { clamped, toScreen, viewport } from "./viewport.js";

/** @type {Record<string, string>} */
const SEVERITIES = { error: "#ff4d4d", warning: "#ffb020", note: "#9aa4b2" };
const MENDED = "#52ffa0";
const MIN_RING_PX = 22;
const PROP_RADIUS_CELLS = 0.5;

// Among structures, which are drawn at their true size, a large symbol would hide them.
const pinRadius = () => (state.verdict?.structures.length ? clamped(0.7 * viewport.scale, 5, 12) : clamped(viewport.scale + 3, 7, 12));

/**
 * The outer corners of a box of cells on the screen, clockwise from the top left.
 * @param {number[]} box
 */
function cornersOf([left, top, right, bottom]) {
  const [[x0, y0], [x1, y1]] = [toScreen([left - 0.5, top - 0.5]), toScreen([right + 0.5, bottom + 0.5])];
  return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
}

/** @param {DrawnLine[]} lines The overlay's. */
export function drawMarks(lines) {
  const { verdict, keyColours } = state;
  drawSeams();
  drawLines(lines);
  drawMended();
  if (verdict && !keyColours) {
    drawMarkers(verdict.props, PROP_RADIUS_CELLS * viewport.scale);
    drawMarkers(verdict.structures, viewport.scale, SHADOW, Math.min(viewport.scale / 14, 1));
  }
  if (verdict) {
    verdict.zones.forEach(drawZone);
    drawMarkers(verdict.units, 0.85 * pinRadius(), "#fff");
  }
  if (verdict && !keyColours) {
    drawMarkers(verdict.objects, pinRadius(), SHADOW);
    for (const { player, x, y, colour } of verdict.starts) badge(player, toScreen([x, y]), Math.max(pinRadius(), 7) + 2, colour, "#fff");
  }
  drawFindings(verdict?.findings ?? []);
  drawSelection();
}

function drawSeams() {
  const { seams, width, height } = state.doc;
  pen.setLineDash([6, 6]);
  for (const ends of seams) stroke(polyline(ends.map(([x, y]) => toScreen([x * width - 0.5, y * height - 0.5]))), "#fff9", 1);
  pen.setLineDash([]);
}

/** @param {DrawnLine[]} lines */
function drawLines(lines) {
  for (const { points, colour } of lines) casedStroke(polyline(points.map(toScreen)), colour, 2.5);
  for (const line of lines.filter((each) => each.label)) {
    const [x, y] = toScreen(line.points[line.points.length >> 1]);
    label(line.label, [x, y - 16], line.colour);
  }
}

/** @type {(groups: Markers[], radius: number, edge?: string, edgePx?: number) => void} */
function drawMarkers(groups, radius, edge, edgePx = 1.4) {
  for (const { outline, colour, places } of groups) {
    const shape = polygon(outline);
    for (const [x, y, yawDeg, scale] of places) {
      const path = new Path2D();
      path.addPath(shape, new DOMMatrix().translate(...toScreen([x, y])).rotate(yawDeg).scale(radius * scale));
      fill(path, colour);
      if (edge) stroke(path, edge, edgePx);
    }
  }
}

/** @param {DrawnZone} zone */
function drawZone({ id, box, colour }) {
  const corners = cornersOf(box);
  fill(polygon(corners), `${colour}30`);
  casedStroke(polygon(corners), colour, 2);
  if (id) label(id, [(corners[0][0] + corners[1][0]) / 2, corners[0][1] - 12], colour);
}

/** @param {DrawnFinding[]} findings */
function drawFindings(findings) {
  /** @type {Parameters<typeof badge>[]} */
  const badges = [];
  for (const [index, finding] of [...findings.entries()].reverse()) {
    const lit = finding.message === state.spotlight;
    if (finding.severity === "note" && !lit) continue;
    const colour = SEVERITIES[finding.severity];
    for (const cell of lit ? finding.cells : []) fill(polygon(cornersOf([...cell, ...cell])), `${colour}77`);
    /** @type {Point[]} */
    const drawn = [];
    for (const ring of finding.rings) {
      const [[x, y], radius] = [toScreen(ring), Math.max((ring[2] + 1.5) * viewport.scale, MIN_RING_PX)];
      if (drawn.some(([left, top]) => Math.hypot(x - left, y - top) < radius / 2)) continue; // its own image, at a seam
      drawn.push([x, y]);
      casedStroke(circle([x, y], radius), colour, lit ? 4 : 2.5);
      badges.push([index + 1, [x + 0.72 * radius, y - 0.72 * radius], 9, colour, SHADOW]);
    }
  }
  for (const parts of badges) badge(...parts); // last, so that no ring crosses a number
}

/** Outline the cells that a remedy painted, and ring its places. */
function drawMended() {
  const { painting, mended } = state;
  if (!mended) return;
  const [cells, outline] = [new Set(mended.cells), new Path2D()];
  for (const [x, y] of mended.cells.flatMap((cell) => painting.spotsOf(cell))) {
    const corners = cornersOf([x, y, x, y]);
    /** @type {Spot[]} */
    const beside = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
    beside.forEach((spot, side) => cells.has(painting.cellAt(spot)) || outline.addPath(polyline([corners[side], corners[(side + 1) % 4]])));
  }
  stroke(outline, MENDED, 1.5);
  for (const spot of mended.places) casedStroke(circle(toScreen(spot), MIN_RING_PX), MENDED, 1.5);
}

function drawSelection() {
  const { dot, unit, zone } = state.selected ?? {};
  const corners = zone ? cornersOf([...zone.from, ...zone.to]) : [];
  casedStroke(polygon(corners), "#fff", 1.5);
  for (const corner of corners) casedStroke(circle(corner, 2), "#fff", 4);
  for (const spot of unit ? [unit.at] : (dot?.positions ?? [])) casedStroke(circle(toScreen(spot), pinRadius() + 7), "#fff", 1.5);
}
