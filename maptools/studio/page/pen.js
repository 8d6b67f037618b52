// Drawing on the board, in CSS pixels.

/** @typedef {number[]} Point An x and a y. */

import { canvas } from "./dom.js";

export const SHADOW = "#10131a";
const MAX_LABEL_LETTERS = 24;
const PLATE_PX = 18;
const LABEL_DISTANCES = [1, 2.4]; // in steps that just clear the point

export const pen = /** @type {CanvasRenderingContext2D} */ (canvas("board").getContext("2d"));

/** @type {(centre: Point, radius: number) => Path2D} */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** @param {Point[]} points */
export function polyline(points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}

/** @param {Point[]} points */
export function polygon(points) {
  const path = polyline(points);
  path.closePath();
  return path;
}

/** @type {(path: Path2D, colour: string) => void} */
export function fill(path, colour) {
  pen.fillStyle = colour;
  pen.fill(path);
}

/** @type {(path: Path2D, colour: string, width: number) => void} */
export function stroke(path, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.stroke(path);
}

/** A stroke with a dark edge, which shows on any ground. @type {typeof stroke} */
export function casedStroke(path, colour, width) {
  stroke(path, SHADOW, width + 2.5);
  stroke(path, colour, width);
}

/** @type {(text: string, centre: Point, colour: string, size: number) => void} */
function write(text, [x, y], colour, size) {
  Object.assign(pen, { font: `bold ${size}px Roboto, sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: colour });
  pen.fillText(text, x, y + 0.5);
}

/** A disc with a number on it. @type {(number: number, centre: Point, radius: number, colour: string, ink: string) => void} */
export function badge(number, centre, radius, colour, ink) {
  fill(circle(centre, radius), colour);
  stroke(circle(centre, radius), ink, 2);
  write(String(number), centre, ink, radius * 1.2);
}

/**
 * Gives a function that writes one line of text on a plate, cut short if it is long. The plate goes beside the first
 * of some points where it hides no earlier one, and further off if there is none.
 */
export function labeller() {
  /** @type {{ x: number, y: number, half: number }[]} */
  const plates = [];
  /** @type {(text: string, anchors: Point[], colour: string) => void} */
  return (text, anchors, colour) => {
    const letters = [...text];
    const shown = letters.length > MAX_LABEL_LETTERS ? `${letters.slice(0, MAX_LABEL_LETTERS - 1).join("")}…` : text;
    pen.font = "bold 12px Roboto, sans-serif";
    const half = pen.measureText(shown).width / 2 + 6;
    const steps = [[0, -1], [0, 1], [1, 0], [-1, 0]].map(([x, y]) => [x * (half + 6), y * (PLATE_PX / 2 + 5)]);
    const places = LABEL_DISTANCES.flatMap((far) => anchors.flatMap(([x, y]) => steps.map(([i, j]) => [x + far * i, y + far * j])));
    const free = places.find(([x, y]) => plates.every((other) => Math.abs(x - other.x) > half + other.half || Math.abs(y - other.y) > PLATE_PX));
    if (!free) return; // it shows once the map is zoomed in
    const [x, y] = free;
    plates.push({ x, y, half });
    const plate = new Path2D();
    plate.roundRect(x - half, y - PLATE_PX / 2, 2 * half, PLATE_PX, 5);
    fill(plate, SHADOW);
    write(shown, free, colour, 12);
  };
}
