// Which part of the map the board shows. Positions are in cells, with (0, 0) the middle of the first.

/** @import { Spot } from "./painting.js" */

import { $ } from "./dom.js";
import { set, state } from "./store.js";

const MARGIN_PX = 20;
const MIN_SCALE = 0.1;
const MAX_SCALE = 64;
const VISIT_SCALE = 12;

const board = $("board");

export const viewport = {
  x: 0, // the position at the middle of the board
  y: 0,
  scale: 1, // CSS pixels a cell
  fitted: true,

  /** @param {Spot} spot */
  shows(spot) {
    const [left, top] = toScreen(spot);
    return left >= 0 && top >= 0 && left < board.clientWidth && top < board.clientHeight;
  },

  fit() {
    const { width, height } = state.doc;
    this.move((width - 1) / 2, (height - 1) / 2, scaleFor(width, height), true);
  },

  /**
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.move(this.x - across / this.scale, this.y - down / this.scale, this.scale);
  },

  /**
   * `position` stays where it is on the screen.
   * @param {number} factor
   * @param {Spot} [position]
   */
  zoom(factor, position) {
    const [x, y] = position ?? [this.x, this.y];
    const scale = clamped(this.scale * factor, MIN_SCALE, MAX_SCALE);
    const share = this.scale / scale;
    this.move(x + (this.x - x) * share, y + (this.y - y) * share, scale);
  },

  /** @param {[x: number, y: number, radius: number]} ring */
  visit([x, y, radius]) {
    this.move(x, y, Math.min(Math.max(this.scale, VISIT_SCALE), scaleFor(2 * radius + 8, 2 * radius + 8)));
  },

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  move(x, y, scale, fitted = false) {
    const { width, height } = state.doc;
    Object.assign(this, { x: clamped(x, 0, width), y: clamped(y, 0, height), scale, fitted });
    set({ viewport: this });
  },
};

/** A position in CSS pixels from the board's top-left corner. @type {(position: number[]) => Spot} */
export function toScreen([x, y]) {
  return [(x - viewport.x) * viewport.scale + board.clientWidth / 2, (y - viewport.y) * viewport.scale + board.clientHeight / 2];
}

/** @type {(event: MouseEvent) => Spot} */
export function positionOf({ clientX, clientY }) {
  const box = board.getBoundingClientRect();
  const [left, top] = toScreen([0, 0]);
  return [(clientX - box.left - left) / viewport.scale, (clientY - box.top - top) / viewport.scale];
}

/**
 * @param {number} width
 * @param {number} height
 */
function scaleFor(width, height) {
  const { clientWidth, clientHeight } = board;
  const scale = Math.min((clientWidth - 2 * MARGIN_PX) / width, (clientHeight - 2 * MARGIN_PX) / height);
  return clamped(scale, MIN_SCALE, MAX_SCALE);
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamped = (value, least, most) => Math.min(Math.max(value, least), most);
