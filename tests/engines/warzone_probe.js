// Runs inside Warzone 2100: reads the map back, then sends a truck by way of STOPS to the second base.
// If it has not arrived by BREACH_MS, a tank shoots down the barricades. That, STOPS and PATIENCE_MS are set above.
/// <reference path="probes.d.ts" />
const NEAR_TILES = 5;
/** @type {number[][]} */
const trail = [];
/** @type {number} */
let truckId;
/** @type {number | undefined} */
let tankId;
let orderedAt = -Infinity;

/** @type {(key: string, value: unknown) => void} */
function tell(key, value) {
	debug("PROBE " + key + " " + JSON.stringify(value));
}

function eventStartLevel() {
	tell("tileset", tilesetType);
	for (const row of MapTiles) {
		tell("types", row.map((tile) => tile.terrainType));
		tell("heights", row.map((tile) => tile.height));
	}
	for (let player = 0; player < maxPlayers; player++) {
		tell("starts", [startPositions[player].x, startPositions[player].y]);
		tell("structures", [HQ, FACTORY, POWER_GEN, RESEARCH_LAB].map((kind) => enumStruct(player, kind).length));
		enumStruct(player, RESOURCE_EXTRACTOR).forEach((derrick) => tell("oil", [derrick.x, derrick.y]));
		enumDroid(player).forEach((droid) => tell("droids", [player, droid.x, droid.y]));
		tell("trucks", enumDroid(player, DROID_CONSTRUCT).map((truck) => [truck.x, truck.y]));
	}
	tell("gateways", enumGateways().map((gate) => [gate.x1, gate.y1, gate.x2, gate.y2]));
	const trucks = enumDroid(0, DROID_CONSTRUCT);
	tell("features", enumFeature(ALL_PLAYERS).length);
	for (const oil of enumFeature(ALL_PLAYERS, "OilResource")) {
		tell("oil", [oil.x, oil.y]);
	}
	truckId = trucks[0].id;
	setTimer("follow", 200);
}

/** @param {GameObject} truck */
function breach(truck) {
	const standing = enumFeature(ALL_PLAYERS, "WallCorner");
	if (tankId === undefined) {
		tell("heldUp", { place: [truck.x, truck.y], barricades: standing.length });
		const [x, y] = trail[0];
		tankId = addDroid(0, x, y, "Tank", "Body11ABT", "tracked01", "", "", "Cannon375mmMk1").id;
	}
	const tank = getObject(DROID, 0, tankId);
	if (standing.length && tank.order !== DORDER_ATTACK) {
		/** @param {GameObject} feature */
		const distance = (feature) => distBetweenTwoPoints(tank.x, tank.y, feature.x, feature.y);
		orderDroidObj(tank, DORDER_ATTACK, standing.sort((a, b) => distance(a) - distance(b))[0]);
	}
}

function follow() {
	const truck = getObject(DROID, 0, truckId);
	if (BREACH_MS !== null && gameTime > BREACH_MS) {
		breach(truck);
	}
	if (STOPS.length && distBetweenTwoPoints(truck.x, truck.y, ...STOPS[0]) <= 2) {
		STOPS.shift();
	}
	const goal = startPositions[1];
	trail.push([truck.x, truck.y]);
	const arrived = distBetweenTwoPoints(truck.x, truck.y, goal.x, goal.y) <= NEAR_TILES;
	if (arrived || gameTime > PATIENCE_MS) {
		removeTimer("follow");
		trail.forEach((place) => tell("trail", place));
		tell("arrived", arrived);
		tell("stopsLeft", STOPS.length);
		gameOverMessage(true);
	} else if (truck.order !== DORDER_MOVE && gameTime > orderedAt + 10000) {
		orderedAt = gameTime;
		orderDroidLoc(truck, DORDER_MOVE, ...(STOPS[0] || [goal.x, goal.y]));
	}
}

// The game calls these by name.
Object.assign(globalThis, { eventStartLevel, follow });
