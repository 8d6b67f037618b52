// Drawing on the board, in CSS pixels.

/** @typedef {number[]} Point An x and a y. */

import { canvas } from "./dom.js";

export const SHADOW = "#10131a";
const MAX_LABEL_LETTERS = 24;
const PLATE_PX = 18;
const LABEL_GAP_PX = 5;
const LABEL_SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0]];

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
 * Writes one line of text on a plate, cut short if it is long. The plate goes `gap` from the first of some points
 * where it hides nothing, or further off. If there is no room, it shows once the map is zoomed in.
 * @typedef {(text: string, anchors: Point[], colour: string, gap?: number) => void} Label
 */

/**
 * @param {Point[]} badges What no label may hide, besides the earlier labels.
 * @returns {Label}
 */
export function labeller(badges) {
  const plates = badges.map(([x, y]) => ({ x, y, half: PLATE_PX / 2 }));
  return (text, anchors, colour, gap = LABEL_GAP_PX) => {
    const letters = [...text];
    const shown = letters.length > MAX_LABEL_LETTERS ? `${letters.slice(0, MAX_LABEL_LETTERS - 1).join("")}…` : text;
    pen.font = "bold 12px Roboto, sans-serif";
    const half = pen.measureText(shown).width / 2 + 6;
    /** @type {(place: Point) => boolean} */
    const isFree = ([x, y]) => plates.every((other) => Math.abs(x - other.x) > half + other.half || Math.abs(y - other.y) > PLATE_PX);
    const places = [gap, gap + PLATE_PX + 1].flatMap((far) =>
      anchors.flatMap(([x, y]) => LABEL_SIDES.map(([i, j]) => [x + i * (far + half), y + j * (far + PLATE_PX / 2)])),
    );
    const [x, y] = places.find(isFree) ?? [];
    if (x === undefined) return;
    plates.push({ x, y, half });
    const plate = new Path2D();
    plate.roundRect(x - half, y - PLATE_PX / 2, 2 * half, PLATE_PX, 5);
    fill(plate, SHADOW);
    write(shown, [x, y], colour, 12);
  };
}
