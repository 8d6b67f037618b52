// Pins and stamps as things that stand on the ground. Each is only a dot of colour in the painting, so the server,
// which infers the ground under a dot, makes the strokes that place, move and remove them.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */
/** @import { HeldDot } from "./protocol.js" */

import { ask, draft } from "./api.js";
import { choose } from "./choices.js";
import { toast } from "./dom.js";
import { distance, least, mapping, shift } from "./geometry.js";
import { listsOf } from "./lists.js";
import { followStarts, isStart } from "./players.js";
import { set, state } from "./store.js";

/**
 * Take hold of the dot within `reach` cells of a spot or, with `footprints`, of a stamp by any part of it.
 * @param {Spot} position
 * @param {number} reach
 * @param {boolean} footprints
 */
export async function grabDot(position, reach, footprints) {
  const dot = await ask("grab", { draft: draft(), position, reach, footprints });
  return dot && dragDot(position, dot.entry, dot);
}

/**
 * Carry a new dot under the pointer, or a `held` one at the distance from it that it was taken at.
 * @param {Spot} start
 * @param {number} entry
 * @param {HeldDot | null} held
 * @returns {Promise<Gesture>}
 */
export async function dragDot(start, entry, held = null) {
  const { painting, doc, choices } = state;
  const before = draft();
  const origin = least(held?.positions ?? [], (position) => distance(position, start)) ?? start;
  const follow = isStart(entry) && (await followStarts());
  return {
    skips: true,
    async drag(spot) {
      if (held && !distance(spot, start)) {
        painting.cancel();
        if (follow) choose(listsOf(choices));
        return set({ selected: { dot: held } });
      }
      const position = mapping(shift(start, spot))(origin);
      const placed = await ask("place", { draft: before, entry, position, moved: held?.cell ?? null });
      painting.cancel();
      painting.putAll(placed);
      const to = least(placed.dot.positions, (image) => distance(image, position)) ?? position;
      if (follow) choose(follow([held ? { from: origin, to } : { to }]));
      set({ selected: { dot: placed.dot } });
    },
    end() {
      const count = state.selected?.dot?.positions.length ?? Infinity;
      const usual = held?.positions.length ?? doc.images;
      if (count >= usual) return;
      const { name } = painting.palette[entry];
      toast(`There this ${name} is its own mirror image, so the map has ${count} of it, and not ${usual}.`, { bad: true });
    },
  };
}

/**
 * Remove the whole of each dot that has one of these cells, and leave the ground that it stood on.
 * @param {number[]} cells
 */
export const liftDots = async (cells) => state.painting.putAll(await ask("lift", { draft: draft(), cells }));

/**
 * The palette entry of the stamp whose footprint has this cell.
 * @param {number} cell
 */
export const stampOver = (cell) => state.verdict?.stamps.find(({ cells }) => cells.includes(cell))?.entry;

/**
 * A stamp hides most paints. Take back the open gesture if none of it would show. If some does, the rest stays as the
 * ground under the stamp, so that moving the stamp later leaves no hole in it.
 */
export async function reviewPaintOnStamps() {
  const { painting, verdict } = state;
  const changed = new Set(painting.changed);
  const stamp = verdict?.stamps.find(({ cells }) => cells.some((cell) => changed.has(cell)));
  if (!stamp) return;
  const cells = await ask("covered", draft()).catch(() => []);
  const hidden = cells.filter((cell) => changed.has(cell)).length;
  const { name } = painting.palette[stamp.entry];
  if (hidden === changed.size) {
    throw new Error(`Nothing was painted, as the ${name} would hide it. Move or delete the ${name} to paint here.`);
  }
  if (hidden) toast(`The ${name} stands on part of this paint, and hides it until it is moved.`);
}
