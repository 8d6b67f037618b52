// The rules script of a match: the game's own rules, with reports and another ending.
// Each report is a line of "MAPTOOLS " and a JSON object, which events.py reads. Players are seats, and places are tiles.
/// <reference path="warzone.d.ts" />
include("multiplay/script/rules/init.js");
namespace("probe_");

const PROBE_TICK_MS = 10000;
const probeLimitMs = includeJSON("limit.json").seconds * 1000;
const probeSeats = Array.from({ length: maxPlayers }, (_, seat) => seat);
/** @type {Set<number>} */
const probeFought = new Set();

/**
 * @param {string} type
 * @param {object} fields
 */
function probeReport(type, fields) {
  debug(`MAPTOOLS ${JSON.stringify({ type, seconds: gameTime / 1000, ...fields })}`);
}

/**
 * What scavengers build and lose is not reported.
 * @param {string} type
 * @param {GameObject} object
 */
function probeReportObject(type, { player, x, y }) {
  if (player < maxPlayers) {
    probeReport(type, { seat: player, tile: [x, y] });
  }
}

function probe_eventStartLevel() {
  // The game's own check quits as soon as seat 0 is out, though others may still be fighting.
  removeTimer("checkEndConditions");
  const starts = probeSeats.map((seat) => [startPositions[seat].x, startPositions[seat].y]);
  probeReport("Began", { version, size: [mapWidth, mapHeight], starts });
  probeSeats.flatMap((seat) => enumStruct(seat, RESOURCE_EXTRACTOR)).forEach(probe_eventStructureBuilt);
  setTimer("probeTick", PROBE_TICK_MS);
}

/**
 * @param {GameObject} victim
 * @param {GameObject | null} attacker
 */
function probe_eventAttacked(victim, attacker) {
  if (!attacker || victim.type === FEATURE || allianceExistsBetween(victim.player, attacker.player)) {
    return;
  }
  const seats = [victim.player, attacker.player];
  for (const seat of seats) {
    if (victim.player !== attacker.player && Math.max(...seats) < maxPlayers && !probeFought.has(seat)) {
      probeFought.add(seat);
      probeReport("Contact", { seat });
    }
  }
}

/** @param {GameObject} unit */
function probe_eventDroidBuilt(unit) {
  probeReportObject("UnitBuilt", unit);
}

/** @param {GameObject} structure */
function probe_eventStructureBuilt(structure) {
  if (structure.stattype === RESOURCE_EXTRACTOR) {
    probeReportObject("DerrickBuilt", structure);
  }
}

/** @param {GameObject} object */
function probe_eventDestroyed(object) {
  if (object.type === DROID && object.order !== DORDER_RECYCLE) {
    probeReportObject("UnitLost", object);
  }
}

/**
 * As in the game's own rules, a player needs a unit or a finished factory.
 * @param {number} seat
 */
function probeIsStanding(seat) {
  return (
    enumDroid(seat).length > 0 ||
    [FACTORY, CYBORG_FACTORY, VTOL_FACTORY].some((kind) => enumStruct(seat, kind).some(({ status }) => status === BUILT))
  );
}

/**
 * The distance in tiles from a seat's start to its furthest unit.
 * @param {number} seat
 */
function probeRange(seat) {
  const { x, y } = startPositions[seat];
  return Math.round(Math.max(0, ...enumDroid(seat).map((unit) => Math.hypot(unit.x - x, unit.y - y))));
}

function probeTick() {
  probeReport("Tick", { ranges: probeSeats.map(probeRange) });
  const standing = probeSeats.filter(probeIsStanding);
  if (gameTime >= probeLimitMs || new Set(standing.map((seat) => playerData[seat].team)).size <= 1) {
    removeTimer("probeTick");
    probeReport("Ended", { standing });
    gameOverMessage(true);
  }
}

// The game calls these by name.
Object.assign(globalThis, {
  probe_eventStartLevel,
  probe_eventAttacked,
  probe_eventDroidBuilt,
  probe_eventStructureBuilt,
  probe_eventDestroyed,
  probeTick,
});
