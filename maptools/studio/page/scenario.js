// Units and zones: placing, moving and resizing them, and the fields of the one in hand.
// They are entries of the map file, in cells of the whole map. Their `to` and `mirror` are kept, but not set here.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */
/** @import { Unit, Zone } from "./protocol.js" */

import { choose } from "./choices.js";
import { $, field, fillSelect } from "./dom.js";
import { edit } from "./edits.js";
import { on, set, state } from "./store.js";
import { clamped } from "./viewport.js";

/** @type {(spot: Spot) => Spot} */
const onMap = ([x, y]) => [clamped(x, 0, state.doc.width - 1), clamped(y, 0, state.doc.height - 1)];

/** @type {(one: Spot, other: Spot) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {(zone: Zone) => Spot} */
const extent = ({ from, to }) => [to[0] - from[0], to[1] - from[1]];

/**
 * A list with `next` in place of `entry`. With no `entry` it is added, and with no `next` that is removed.
 * @template Entry
 * @param {Entry[]} list
 * @param {Entry | undefined} entry
 * @param {Entry | undefined} next
 */
function replaced(list, entry, next) {
  const index = entry ? list.findIndex((other) => JSON.stringify(other) === JSON.stringify(entry)) : -1;
  return list.toSpliced(index < 0 ? list.length : index, 1, ...(next ? [next] : []));
}

/** Replace the selected unit, if there is one, and select this. @param {Unit} [unit] */
function putUnit(unit) {
  choose({ units: replaced(state.choices.units, state.selected?.unit, unit) });
  set({ selected: unit ? { unit } : null });
}

/** Replace the selected zone, if there is one, and select this. @param {Zone} [zone] */
function putZone(zone) {
  choose({ zones: replaced(state.choices.zones, state.selected?.zone, zone) });
  set({ selected: zone ? { zone } : null });
}

export function removeUnitOrZone() {
  if (state.selected?.unit) putUnit();
  if (state.selected?.zone) putZone();
}

/**
 * Take hold of the nearest unit within `reach` cells.
 * @param {Spot} start
 * @param {number} reach
 * @returns {Gesture | undefined}
 */
export function grabUnit(start, reach) {
  const near = state.choices.units.filter(({ at }) => distance(onMap(at), start) <= reach);
  const unit = near.sort((one, other) => distance(other.at, start) - distance(one.at, start)).pop();
  if (!unit) return;
  set({ selected: { unit } });
  const [x, y] = onMap(unit.at);
  return {
    drag(spot) {
      const at = onMap([x + spot[0] - start[0], y + spot[1] - start[1]]);
      putUnit({ ...unit, at, to: unit.to && [unit.to[0] + at[0] - unit.at[0], unit.to[1] + at[1] - unit.at[1]] });
    },
  };
}

/**
 * A new unit is not left selected, so that the fields choose the next one.
 * @param {Omit<Unit, "at">} kind
 * @returns {Gesture}
 */
export const addUnit = ({ type, player, facing, id }) => ({
  drag: (spot) => putUnit({ type, player, at: onMap(spot), facing, id, to: null, mirror: false }),
  end: () => set({ selected: null }),
});

/**
 * Stretch a zone between a fixed corner and the pointer, once that has left `start`.
 * @param {Pick<Zone, "id" | "role" | "mirror">} names
 * @param {Spot} fixed
 * @param {Spot} start
 * @param {Spot} corner The corner that the pointer has hold of.
 * @returns {Gesture}
 */
function stretchZone({ id, role, mirror }, fixed, start, corner) {
  let moved = false;
  return {
    drag(spot) {
      if (!(moved ||= distance(spot, start) > 0)) return;
      const [[x, y], [left, top]] = [onMap([corner[0] + spot[0] - start[0], corner[1] + spot[1] - start[1]]), onMap(fixed)];
      putZone({ id, role, from: [Math.min(x, left), Math.min(y, top)], to: [Math.max(x, left), Math.max(y, top)], mirror });
    },
  };
}

/**
 * Take hold of the smallest zone at a spot: by a corner to resize it, or anywhere else to move it.
 * @param {Spot} start
 * @param {number} reach
 * @returns {Gesture | undefined}
 */
export function grabZone(start, reach) {
  /** @type {(zone: Zone) => number} */
  const area = (zone) => extent(zone).reduce((product, side) => product * (side + 1), 1);
  for (const zone of state.choices.zones.toSorted((one, other) => area(one) - area(other))) {
    const [from, to, [across, down]] = [zone.from, zone.to, extent(zone)];
    /** @type {Spot[]} */
    const corners = [from, [to[0], from[1]], to, [from[0], to[1]]];
    const corner = corners.findIndex((spot) => distance(spot, start) <= Math.min(reach, Math.max(across, down) / 4));
    if (corner < 0 && !start.every((along, axis) => from[axis] <= along && along <= to[axis])) continue;
    set({ selected: { zone } });
    if (corner >= 0) return stretchZone(zone, corners[(corner + 2) % 4], start, corners[corner]);
    return {
      drag(spot) {
        if (!distance(spot, start)) return putZone(zone);
        const x = clamped(from[0] + spot[0] - start[0], 0, Math.max(state.doc.width - 1 - across, 0));
        const y = clamped(from[1] + spot[1] - start[1], 0, Math.max(state.doc.height - 1 - down, 0));
        putZone({ ...zone, from: [x, y], to: [x + across, y + down] });
      },
    };
  }
}

/**
 * @param {Spot} start
 * @param {string} role
 */
export function addZone(start, role) {
  const ids = new Set(state.choices.zones.map(({ id }) => id));
  let number = 1;
  while (ids.has(`zone-${number}`)) number++;
  return stretchZone({ id: `zone-${number}`, role, mirror: false }, start, start, start);
}

/** @param {Partial<Unit>} changes */
function changeUnit(changes) {
  set({ nextUnit: { ...state.nextUnit, ...changes, id: "" } });
  edit(() => state.selected?.unit && putUnit({ ...state.selected.unit, ...changes }));
}

/** @param {Partial<Zone>} changes */
function changeZone(changes) {
  set({ nextRole: changes.role ?? state.nextRole });
  edit(() => {
    const zone = state.selected?.zone;
    if (!zone) return;
    const { id = zone.id } = changes;
    if (id !== zone.id && (!id || state.choices.zones.some((other) => other.id === id))) {
      throw new Error("Each zone needs an id of its own, so this one keeps the id that it had.");
    }
    putZone({ ...zone, ...changes });
  });
}

/** @param {string[]} values */
const distinct = (values) => [...new Set(values)].filter(Boolean);

function showFields() {
  const { selected, tool, choices, doc, verdict, nextUnit, nextRole } = state;
  const unit = selected?.unit ?? (tool === "unit" ? nextUnit : undefined);
  const zone = unit ? undefined : (selected?.zone ?? (tool === "zone" ? { id: "", role: nextRole } : undefined));
  $("sizing").hidden = Boolean(unit || zone);
  [$("unit-fields").hidden, $("zone-fields").hidden] = [!unit, !zone];
  if (unit) {
    const players = [...(verdict?.starts ?? []).map(({ player }) => player), unit.player].map(String);
    fillSelect($("unit-type"), distinct([...doc.offered.units, ...choices.units.map(({ type }) => type), unit.type]), unit.type);
    fillSelect($("unit-player"), distinct(players).sort(new Intl.Collator("en", { numeric: true }).compare), String(unit.player));
    showText("unit-facing", String(unit.facing ?? ""));
  }
  if (zone) {
    fillSelect($("roles"), distinct(["objective", "spawn", "area", ...choices.zones.map(({ role }) => role)]), "");
    showText("zone-id", zone.id);
    showText("zone-role", zone.role);
    field("zone-id").disabled = !selected?.zone;
  }
}

/**
 * What is being typed is left alone.
 * @param {string} id
 * @param {string} text
 */
function showText(id, text) {
  if (document.activeElement !== $(id)) field(id).value = text;
}

export function startScenario() {
  $("unit-type").onchange = () => changeUnit({ type: field("unit-type").value });
  $("unit-player").onchange = () => changeUnit({ player: Number(field("unit-player").value) || field("unit-player").value });
  $("unit-facing").onchange = () => {
    const { value, valueAsNumber } = field("unit-facing");
    changeUnit({ facing: value ? valueAsNumber % 360 : null });
  };
  $("zone-id").onchange = () => changeZone({ id: field("zone-id").value.trim() });
  $("zone-role").onchange = () => changeZone({ role: field("zone-role").value.trim() });
  on(["doc"], () => {
    const { units } = state.doc.offered; // they are the game's, which an edit of the map file may change
    if (!units.includes(state.nextUnit.type)) set({ nextUnit: { ...state.nextUnit, type: units[0] ?? "Unit" } });
  });
  on(["selected", "tool", "verdict", "nextUnit", "nextRole"], showFields);
}
