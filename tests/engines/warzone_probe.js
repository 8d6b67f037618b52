// Runs inside Warzone 2100: reads the map back, then sends a truck by way of STOPS to the second base.
// STOPS and PATIENCE_MS are set above.
const NEAR_TILES = 5;
const trail = [];
let truckId;
let orderedAt = -Infinity;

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
		tell("headquarters", enumStruct(player, HQ).length);
		tell("trucks", enumDroid(player, DROID_CONSTRUCT).map((truck) => [truck.x, truck.y]));
	}
	const trucks = enumDroid(0, DROID_CONSTRUCT);
	tell("features", enumFeature(ALL_PLAYERS).length);
	for (const oil of enumFeature(ALL_PLAYERS, "OilResource")) {
		tell("oil", [oil.x, oil.y]);
	}
	truckId = trucks[0].id;
	setTimer("follow", 200);
}

function follow() {
	const truck = getObject(DROID, 0, truckId);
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
