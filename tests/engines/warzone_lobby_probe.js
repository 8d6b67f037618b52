// Runs inside Warzone 2100: reads back what the lobby has left of the map, sends a truck of the idle first player to
// the first of STOPS, and waits until the computer player attacks. STOPS and PATIENCE_MS are set above.
/// <reference path="probes.d.ts" />
/** @type {number} */
let truckId;
let droveOut = false;
let attacked = false;

/** @type {(key: string, value: unknown) => void} */
function tell(key, value) {
	debug("PROBE " + key + " " + JSON.stringify(value));
}

function eventStartLevel() {
	for (const player of [0, 1, ...(scavengerPlayer < 0 ? [] : [scavengerPlayer])]) {
		const owner = player < maxPlayers ? player : "scavenger";
		enumStruct(player).forEach((structure) => tell("structures", [owner, structure.x, structure.y]));
		enumDroid(player).forEach((droid) => tell("droids", [owner, droid.x, droid.y]));
	}
	enumFeature(ALL_PLAYERS, "OilResource").forEach((oil) => tell("oil", [oil.x, oil.y]));
	const truck = enumDroid(0, DROID_CONSTRUCT)[0];
	truckId = truck.id;
	orderDroidLoc(truck, DORDER_MOVE, ...STOPS[0]);
	setTimer("watch", 500);
}

/** @type {(victim: GameObject, attacker: GameObject | null) => void} */
function eventAttacked(victim, attacker) {
	attacked ||= victim.player === 0 && attacker?.player === 1 && attacker.type === DROID;
}

function watch() {
	const truck = getObject(DROID, 0, truckId);
	droveOut ||= truck !== null && distBetweenTwoPoints(truck.x, truck.y, ...STOPS[0]) <= 2;
	if (attacked || gameTime > PATIENCE_MS) {
		removeTimer("watch");
		tell("end", { droveOut, attacked, structures: enumStruct(1).length });
		gameOverMessage(true);
	}
}

// The game calls these by name.
Object.assign(globalThis, { eventStartLevel, eventAttacked, watch });
