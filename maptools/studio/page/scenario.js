// Placing, moving and resizing a unit, an object or a zone, and the fields of the one in hand.

/** @import { Gesture } from "./edits.js" */
/** @import { Spot } from "./painting.js" */
/** @import { PlacedObject, Unit, Zone } from "./protocol.js" */
/** @import { ListName, Thing } from "./things.js" */

import { choose } from "./choices.js";
import { $, field, fillSelect, numberIn } from "./dom.js";
import { edit } from "./edits.js";
import { bounds, cornersOf, distance, least, offset, rounded, shift } from "./geometry.js";
import { same } from "./lists.js";
import { on, set, state } from "./store.js";
import { boxOf, carried, copiesOf, fetchCatalogue, kindOf, onMap, unusedId } from "./things.js";
import { clamped } from "./viewport.js";

const NEUTRAL = "neutral";
/** @type {Record<string, ListName>} */
const LISTS_OF_TOOLS = { unit: "units", object: "objects", zone: "zones" };

/**
 * What each tool places next. The keys are in the server's order, since entries are compared as JSON.
 * @type {{ units: Unit, objects: PlacedObject, zones: Zone }}
 */
const next = {
  units: { type: "", player: 1, at: [0, 0], facing: null, id: "", to: null, mirror: false },
  objects: { type: "", player: 1, at: [0, 0], facing: null, modules: null, to: null, mirror: true },
  zones: { id: "", role: "", from: [0, 0], to: [0, 0], mirror: false },
};

/**
 * Put a thing in place of the selected one, or add it if none is, and select it. With no thing, that one is removed.
 * @param {ListName} list
 * @param {Thing} [thing]
 */
export function putThing(list, thing) {
  /** @type {Thing[]} */
  const things = state.choices[list];
  const index = things.findIndex((other) => same(other, state.selected?.thing));
  choose({ [list]: things.toSpliced(index < 0 ? things.length : index, 1, ...(thing ? [thing] : [])) });
  set({ selected: thing ? { list, thing } : null });
}

/**
 * Take hold of the nearest thing within `reach` cells, and of the smallest among those that are under the pointer.
 * Any of its mirror images is a handle, and a zone's corner resizes it.
 * @param {ListName[]} lists
 * @param {Spot} start
 * @param {number} reach
 * @returns {Gesture | undefined}
 */
export function grabThing(lists, start, reach) {
  const images = lists.flatMap((list) =>
    state.choices[list].flatMap((thing) =>
      copiesOf(thing).map((copy) => {
        const [from, to] = boxOf(thing).map(onMap);
        const [x, y] = rounded(copy.back(start));
        const away = distance([x, y], [clamped(x, from[0], to[0]), clamped(y, from[1], to[1])]);
        return { list, thing, copy, away, span: distance(from, to) };
      }),
    ),
  );
  const nearest = least(images.filter(({ away }) => away <= reach), ({ away, span }) => away + span / (span + 1) / 4);
  if (!nearest) return;
  const { list, thing, copy, away, span } = nearest;
  const corners = "from" in thing ? cornersOf(boxOf(thing)) : [];
  const corner = corners.findIndex((spot) => distance(copy.there(spot), start) <= Math.min(reach, span / 4));
  if ("from" in thing && corner < 0 && away) return;
  set({ selected: { list, thing } });
  if ("from" in thing && corner >= 0) {
    const held = (/** @type {Spot} */ spot) => rounded(offset(offset(corners[corner], copy.back(start)), copy.back(spot)));
    return { drag: (spot) => putThing(list, stretched(thing, corners[(corner + 2) % 4], held(spot))) };
  }
  return { drag: (spot) => putThing(list, distance(spot, start) ? carried(thing, shift(start, spot), copy) : thing) };
}

/** @type {(zone: Zone, fixed: Spot, corner: Spot) => Zone} */
function stretched(zone, fixed, corner) {
  const [from, to] = bounds([onMap(fixed), onMap(corner)]);
  return { ...zone, from, to };
}

/** A new unit or object is not left selected, so that the fields choose the next one. */
const deselect = () => set({ selected: null });

/** @returns {Gesture} */
export function addUnit() {
  const unit = next.units;
  return { drag: (spot) => putThing("units", { ...unit, at: onMap(spot) }), end: deselect };
}

/** The next object, at a spot. Only a structure has an owner. @type {(spot: Spot) => PlacedObject} */
export function nextObject(spot) {
  const { player, mirror } = next.objects;
  const owner = kindOf(next.objects)?.isOwned ? player : null;
  return { ...next.objects, player: owner, at: onMap(spot), mirror: mirror && state.doc.images > 1 };
}

/** A drag makes a row of them along the grid, as for a wall. @type {(start: Spot) => Gesture} */
export function addObject(start) {
  const object = nextObject(start);
  return {
    drag(spot) {
      const [across, down] = offset(start, spot).map(Math.abs);
      const to = onMap(across > down ? [spot[0], start[1]] : [start[0], spot[1]]);
      const row = { ...object, to };
      putThing("objects", String(boxOf(row)) === String(boxOf(object)) ? object : row);
    },
    end: deselect,
  };
}

/** @type {(start: Spot) => Gesture} */
export function addZone(start) {
  const zone = { ...next.zones, id: unusedId("zone-1", state.choices.zones) };
  return { drag: (spot) => (state.selected || distance(spot, start)) && putThing("zones", stretched(zone, start, spot)) };
}

export const listInHand = () => state.selected?.list ?? LISTS_OF_TOOLS[state.tool];

/** Change the selected thing, and the next. @param {Partial<Thing>} changes */
function change(changes) {
  const list = listInHand();
  if (!("id" in changes)) Object.assign(next, { [list]: { ...next[list], ...changes } });
  showFields();
  edit(() => {
    const before = state.selected?.thing;
    if (!before) return;
    const thing = /** @type {Thing} */ ({ ...before, ...changes });
    const otherIds = state.choices.zones.filter((zone) => !same(zone, before)).map(({ id }) => id);
    if ("id" in changes && (!changes.id || otherIds.includes(changes.id))) {
      throw new Error("Each zone needs an id of its own, so this one keeps the id that it had.");
    }
    if ("modules" in thing && "type" in changes) thing.player = kindOf(thing)?.isOwned ? (thing.player ?? next.objects.player) : null;
    putThing(list, thing);
  });
}

/** @param {string[]} values */
const distinct = (values) => [...new Set(values)].filter(Boolean);

function showFields() {
  const list = listInHand();
  $("thing-fields").hidden = !list;
  if (!list) return;
  const thing = state.selected?.thing ?? next[list];
  $("zone-fields").hidden = list !== "zones";
  $("placed-fields").hidden = list === "zones";
  $("mirrored").hidden = state.doc.images === 1;
  field("thing-mirror").checked = thing.mirror;
  if ("from" in thing) showZone(thing);
  else showPlaced(thing);
}

/** @param {Zone} zone */
function showZone({ id, role }) {
  fillSelect($("roles"), distinct(["objective", "spawn", "area", "gateway", ...state.choices.zones.map((zone) => zone.role)]), "");
  showText("zone-id", id);
  showText("zone-role", role);
  field("zone-id").disabled = !state.selected?.thing;
}

/** @param {Unit | PlacedObject} thing */
function showPlaced(thing) {
  const { choices, doc, verdict, catalogue } = state;
  const isUnit = "id" in thing;
  const types = isUnit ? [...doc.unitTypes, ...choices.units.map(({ type }) => type)] : catalogue.map(({ name }) => name);
  $("type-name").textContent = $("thing-type").ariaLabel = isUnit ? "Unit type" : "Object type";
  fillSelect($("thing-type"), distinct([...types, thing.type]), thing.type);
  const isOwned = isUnit || kindOf(thing)?.isOwned;
  const owner = String((isOwned && thing.player) || NEUTRAL);
  const players = distinct([...(verdict?.starts ?? []).map(({ player }) => String(player)), owner, NEUTRAL]);
  // In Warzone, what is neutral belongs to the scavengers.
  const neutral = isOwned && choices.game === "warzone2100" ? "Scavengers" : "Neutral";
  fillSelect($("thing-player"), players.map((player) => [player, player === NEUTRAL ? neutral : player]), owner);
  field("thing-player").disabled = !isOwned;
  showText("thing-facing", String(thing.facing ?? ""));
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
  $("thing-type").onchange = () => change({ type: field("thing-type").value });
  $("thing-player").onchange = () => change({ player: Number(field("thing-player").value) || NEUTRAL });
  $("thing-facing").onchange = () => change({ facing: numberIn("thing-facing") && field("thing-facing").valueAsNumber % 360 });
  $("thing-mirror").onchange = () => change({ mirror: field("thing-mirror").checked });
  $("zone-id").onchange = () => change({ id: field("zone-id").value.trim() });
  $("zone-role").onchange = () => change({ role: field("zone-role").value.trim() });
  on(["doc"], fetchCatalogue);
  on(["doc", "catalogue"], () => {
    const { unitTypes } = state.doc; // the types are the game's, which may have changed
    if (!unitTypes.includes(next.units.type)) next.units = { ...next.units, type: unitTypes[0] ?? "Unit" };
    const usual = state.catalogue.find(({ isOwned }) => isOwned) ?? state.catalogue[0];
    if (!kindOf(next.objects)) next.objects = { ...next.objects, type: usual?.name ?? "" };
  });
  on(["selected", "tool", "verdict", "catalogue"], showFields);
}
