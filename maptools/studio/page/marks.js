// What is drawn over the ground at the screen's own scale: pins, lines and faults.

/** @import { Spot } from "./painting.js" */
/** @import { Label, Point } from "./pen.js" */
/** @import { DrawnFinding, DrawnLine, DrawnZone, Markers } from "./protocol.js" */
/** @import { Thing } from "./things.js" */

import { bounds, cornersOf, distance } from "./geometry.js";
import { copies } from "./mirror.js";
import { SHADOW, badge, casedStroke, circle, fill, labeller, pen, polygon, polyline, stroke } from "./pen.js";
import { state } from "./store.js";
import { boxOf, copiesOf } from "./things.js";
import { clamped, toScreen, viewport } from "./viewport.js";

/** @type {Record<string, string>} */
const SEVERITIES = { error: "#ff4d4d", warning: "#ffb020", note: "#9aa4b2" };
const MENDED = "#52ffa0";
const MIN_RING_PX = 22;
const PROP_RADIUS_CELLS = 0.5;

// Among structures, which are drawn at their true size, a large symbol would hide them.
const pinRadius = () => (state.verdict?.structures.length ? clamped(0.7 * viewport.scale, 5, 12) : clamped(viewport.scale + 3, 7, 12));

/** The outer corners of a box of cells on the screen, clockwise from the top left. @param {Spot[]} corners */
const onScreen = (...corners) => cornersOf(bounds(corners, 0.5)).map(toScreen);

/** @param {DrawnLine[]} lines The overlay's. */
export function drawMarks(lines) {
  const { verdict, keyColours } = state;
  drawSeams();
  drawLines(lines);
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
  const label = labeller((verdict?.starts ?? []).map(({ x, y }) => toScreen([x, y])));
  drawMended(label);
  drawLabels(label, lines, verdict?.zones ?? []);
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
}

/**
 * Each label goes above the middle of its line or zone, or else as near to there as it can without hiding another.
 * @param {Label} label
 * @param {DrawnLine[]} lines
 * @param {DrawnZone[]} zones
 */
function drawLabels(label, lines, zones) {
  for (const { id, box: [left, top, right, bottom], colour } of zones.filter((zone) => zone.id)) {
    label(id, [top - 0.5, bottom + 0.5].map((y) => toScreen([(left + right) / 2, y])), colour);
  }
  for (const { label: text, points, colour } of lines.filter((line) => line.label)) {
    const middle = points[points.length >> 1];
    label(text, points.toSorted((one, other) => distance(one, middle) - distance(other, middle)).map(toScreen), colour);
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
function drawZone({ box: [left, top, right, bottom], colour }) {
  const corners = onScreen([left, top], [right, bottom]);
  fill(polygon(corners), `${colour}30`);
  casedStroke(polygon(corners), colour, 2);
}

/** @param {DrawnFinding[]} findings */
function drawFindings(findings) {
  /** @type {Parameters<typeof badge>[]} */
  const badges = [];
  for (const [index, finding] of [...findings.entries()].reverse()) {
    const lit = finding.message === state.spotlight;
    if (finding.severity === "note" && !lit) continue;
    const colour = SEVERITIES[finding.severity];
    for (const cell of lit ? finding.cells : []) fill(polygon(onScreen(cell)), `${colour}77`);
    /** @type {Point[]} */
    const drawn = [];
    for (const ring of finding.rings) {
      const [x, y] = toScreen(ring);
      const radius = Math.max((ring[2] + 1.5) * viewport.scale, MIN_RING_PX);
      if (drawn.some(([left, top]) => Math.hypot(x - left, y - top) < radius / 2)) continue; // its own image, at a seam
      drawn.push([x, y]);
      casedStroke(circle([x, y], radius), colour, lit ? 4 : 2.5);
      badges.push([index + 1, [x + 0.72 * radius, y - 0.72 * radius], 9, colour, SHADOW]);
    }
  }
  for (const parts of badges) badge(...parts); // last, so that no ring crosses a number
}

/**
 * Outline the cells that a remedy painted, and ring their places. Each change has its number in the list outside its ring.
 * @param {Label} label
 */
function drawMended(label) {
  const { painting, mended } = state;
  if (!mended) return;
  const cells = new Set(mended.cells);
  const outline = new Path2D();
  for (const [x, y] of mended.cells.flatMap((cell) => painting.spotsOf(cell))) {
    const corners = onScreen([x, y]);
    /** @type {Spot[]} */
    const beside = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
    beside.forEach((spot, side) => {
      if (!cells.has(painting.cellAt(spot))) outline.addPath(polyline([corners[side], corners[(side + 1) % 4]]));
    });
  }
  stroke(outline, MENDED, 1.5);
  /** @type {Spot[]} */
  const rings = [];
  for (const centre of mended.changes.flatMap(({ positions }) => positions.map(toScreen))) {
    if (rings.some((other) => distance(other, centre) < MIN_RING_PX)) continue;
    rings.push(centre);
    casedStroke(circle(centre, MIN_RING_PX), MENDED, 1.5);
  }
  mended.changes.forEach(({ positions }, index) => {
    for (const centre of positions.map(toScreen)) label(String(index + 1), [centre], MENDED, MIN_RING_PX);
  });
}

function drawSelection() {
  const { dot, thing, area } = state.selected ?? {};
  for (const spot of dot?.positions ?? []) casedStroke(circle(toScreen(spot), pinRadius() + 7), "#fff", 1.5);
  if (thing) drawSelectedThing(thing);
  if (area) drawArea(area.outline);
}

/** @param {Thing} thing */
function drawSelectedThing(thing) {
  for (const { there } of copiesOf(thing)) {
    const margin = "from" in thing ? 0.5 : Math.max(0.5, pinRadius() / viewport.scale);
    const corners = cornersOf(bounds(boxOf(thing), margin)).map(there).map(toScreen);
    casedStroke(polygon(corners), "#fff", 1.5);
    if ("from" in thing) for (const corner of corners) casedStroke(circle(corner, 2), "#fff", 4);
  }
}

/** Its mirror images are fainter. @param {Spot[]} outline */
function drawArea(outline) {
  copies().forEach(({ there }, isImage) => {
    const path = polygon(outline.map(there).map(toScreen));
    stroke(path, isImage ? `${SHADOW}88` : SHADOW, isImage ? 1 : 2);
    pen.setLineDash([5, 4]);
    stroke(path, "#fff", isImage ? 1 : 2);
    pen.setLineDash([]);
  });
}
