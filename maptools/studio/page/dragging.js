// Drags and the wheel on a canvas, for the board and the 3D view alike.

import { clamped } from "./viewport.js";

const ZOOM_PER_WHEEL_PX = 0.0018;
const PIXELS_PER_WHEEL_LINE = 30;

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent, across: number, down: number) => void} move With the CSS pixels since the last.
 * @property {() => void} [release]
 */

/**
 * A drag follows the one pointer that began it, so a palm that rests beside a pen neither moves nor ends it.
 * @param {HTMLElement} canvas
 * @param {(event: PointerEvent) => Drag} press
 * @param {(factor: number, event: WheelEvent) => void} zoom
 */
export function onDrags(canvas, press, zoom) {
  /** @type {(Drag & { last: PointerEvent }) | null} */
  let drag = null;
  canvas.onpointerdown = (event) => {
    if (drag) return;
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
    drag = { ...press(event), last: event };
  };
  canvas.onpointermove = (event) => {
    if (event.pointerId !== drag?.last.pointerId) return;
    if (!event.buttons) return release(event); // the button came up where the page could not see it
    // A busy page gets one event for many, which would cut the corners of a curve.
    for (const step of event.getCoalescedEvents?.() ?? [event]) {
      drag.move(step, step.clientX - drag.last.clientX, step.clientY - drag.last.clientY);
      drag.last = step;
    }
  };
  /** @param {PointerEvent} event */
  function release(event) {
    if (event.pointerId !== drag?.last.pointerId) return;
    drag.release?.();
    drag = null;
  }
  canvas.onpointerup = canvas.onpointercancel = canvas.onlostpointercapture = release;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
    const pinch = event.ctrlKey ? 5 : 1; // a pinch arrives as small steps with Ctrl held
    zoom(Math.exp(-clamped(pixels * pinch, -300, 300) * ZOOM_PER_WHEEL_PX), event);
  };
}
