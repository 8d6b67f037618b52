// A camera that orbits a point on the map. The world's x runs east, its y up and its z south, all in cells.

import { clamped } from "../viewport.js";

const FOCAL_LENGTH = 2.6; // in half-heights of the view
const TURN_A_PX = 0.006;
const PITCHES = /** @type {const} */ ([0.12, 1.55]);
const RANGES = /** @type {const} */ ([0.04, 2.5]);
const HOME = { yaw: -0.35, pitch: 0.72, range: 1 };

export class Camera {
  yaw = HOME.yaw;
  pitch = HOME.pitch;
  range = HOME.range; // its distance, as a share of that which shows the whole map
  target = [0, 0, 0];
  width = 0;
  height = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} moved
   */
  constructor(canvas, moved) {
    this.canvas = canvas;
    this.moved = moved;
  }

  /**
   * A map of another size is shown whole.
   * @param {number} width
   * @param {number} height
   */
  frame(width, height) {
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    this.fit();
  }

  get #aspect() {
    return this.canvas.clientWidth / this.canvas.clientHeight;
  }

  get #distance() {
    return this.range * 0.57 * Math.hypot(this.width, this.height) * FOCAL_LENGTH * Math.max(1 / this.#aspect, 0.85);
  }

  /** Unit vectors to the camera's right, top and back. */
  get #axes() {
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [this.yaw, this.pitch].flatMap((a) => [Math.sin(a), Math.cos(a)]);
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  get eye() {
    return this.#axes[2].map((back, axis) => this.target[axis] + back * this.#distance);
  }

  /** From the world to clip space, column by column. */
  get matrix() {
    const { eye } = this;
    const [right, up, back] = this.#axes.map((axis) => [...axis, -axis.reduce((sum, v, i) => sum + v * eye[i], 0)]);
    const [near, far] = [this.#distance / 20, this.#distance + 2 * (this.width + this.height)];
    const depth = back.map((v, i) => (v * (far + near) + (i === 3 ? 2 * far * near : 0)) / (near - far));
    return [0, 1, 2, 3].flatMap((i) => [(right[i] * FOCAL_LENGTH) / this.#aspect, up[i] * FOCAL_LENGTH, depth[i], -back[i]]);
  }

  fit() {
    Object.assign(this, HOME, { target: [this.width / 2, 0, this.height / 2] });
    this.moved();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.range = clamped(this.range / factor, ...RANGES);
    this.moved();
  }

  /** As by a drag of so many CSS pixels. @type {(across: number, down: number) => void} */
  orbit(across, down) {
    this.yaw -= across * TURN_A_PX;
    this.pitch = clamped(this.pitch + down * TURN_A_PX, ...PITCHES);
    this.moved();
  }

  /** @type {(across: number, down: number) => void} */
  pan(across, down) {
    const cellsAPixel = (2 * this.#distance) / FOCAL_LENGTH / this.canvas.clientHeight;
    const [sin, cos] = [Math.sin(this.yaw) * cellsAPixel, Math.cos(this.yaw) * cellsAPixel];
    const [x, , z] = this.target;
    this.target = [clamped(x - across * cos - down * sin, 0, this.width), 0, clamped(z + across * sin - down * cos, 0, this.height)];
    this.moved();
  }
}
