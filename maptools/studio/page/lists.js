// The map file's lists of what has a place on the map, which the page never changes in place.

/** @import { Choices } from "./protocol.js" */

/** @typedef {Pick<Choices, "units" | "objects" | "zones" | "starts" | "playerPlaces">} Lists */

export const THINGS = /** @type {const} */ (["units", "objects", "zones"]);

/** @type {(choices: Lists) => Lists} */
export const listsOf = ({ units, objects, zones, starts, playerPlaces }) => ({ units, objects, zones, starts, playerPlaces });

/** Whether two values are equal as JSON. @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * A three-way merge: `current`, with the entries that were removed or added from `before` to `after`.
 * @template Entry
 * @param {Entry[]} before
 * @param {Entry[]} after
 * @param {Entry[]} current
 */
function mergeList(before, after, current) {
  /** @type {(entries: Entry[], others: Entry[]) => Entry[]} */
  const without = (entries, others) => {
    const left = Map.groupBy(others, (entry) => JSON.stringify(entry));
    return entries.filter((entry) => !left.get(JSON.stringify(entry))?.pop());
  };
  if (same(before, after)) return current;
  if (same(before, current)) return after;
  const added = without(without(after, before), without(current, before));
  return [...without(current, without(before, after)), ...added];
}

/**
 * Where both sides changed a zone, `current` wins, since no two zones may share an id. The players' lists are taken whole,
 * since a merged one could name a player twice.
 * @param {Lists} before
 * @param {Lists} after
 * @param {Lists} current
 * @returns {Lists}
 */
export function mergeLists(before, after, current) {
  const byId = Map.groupBy(mergeList(before.zones, after.zones, current.zones), ({ id }) => id);
  const { starts } = same(before.starts, after.starts) ? current : after;
  const { playerPlaces } = same(before.playerPlaces, after.playerPlaces) ? current : after;
  return {
    units: mergeList(before.units, after.units, current.units),
    objects: mergeList(before.objects, after.objects, current.objects),
    zones: [...byId.values()].map(([zone]) => zone),
    starts,
    playerPlaces,
  };
}
