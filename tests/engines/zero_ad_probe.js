// Runs inside 0 A.D.: reads the map back, then sends a walker and a ram to the second base.
// From BREACH_MS on, the ram batters the barricades. That, SIDE and PATIENCE_MS are set above.
/// <reference path="probes.d.ts" />
const CELL_M = 8;
const NEAR_M = 32;

/** @type {(key: string, value: unknown) => void} */
function tell(key, value) {
	print("PROBE " + key + " " + JSON.stringify(value) + "\n");
}

/** @type {(entity: number) => [number, number]} */
function placeOf(entity) {
	const place = Engine.QueryInterface(entity, IID_Position).GetPosition2D();
	return [place.x, place.y];
}

/** @type {(player: number, kind: string) => number[]} */
function owned(player, kind) {
	const entities = Engine.QueryInterface(SYSTEM_ENTITY, IID_RangeManager).GetEntitiesByPlayer(player);
	return entities.filter((entity) => Engine.QueryInterface(entity, IID_Identity)?.HasClass(kind));
}

/** @type {(x: number, z: number) => number} */
function nearestBarricade(x, z) {
	/** @param {number} entity */
	const distance = (entity) => Math.hypot(placeOf(entity)[0] - x, placeOf(entity)[1] - z);
	return owned(0, "Palisade").sort((a, b) => distance(a) - distance(b))[0];
}

Trigger.prototype.Breach = function () {
	tell("heldUp", this.arrived);
	this.breaching = true;
};

Trigger.prototype.ReadBack = function () {
	const terrain = Engine.QueryInterface(SYSTEM_ENTITY, IID_Terrain);
	const templates = Engine.QueryInterface(SYSTEM_ENTITY, IID_TemplateManager);
	/** @type {(count: number, metres: number, first: number) => number[]} */
	const steps = (count, metres, first) => Array.from({ length: count }, (_, index) => first + index * metres);
	const corners = steps(2 * SIDE + 1, CELL_M / 2, 0);
	for (const z of corners) {
		tell("heights", corners.map((x) => Math.round(terrain.GetGroundLevel(x, z) * 1000)));
	}
	tell("water", Engine.QueryInterface(SYSTEM_ENTITY, IID_WaterManager).GetWaterLevel(0, 0));
	for (const entity of Engine.GetEntitiesWithInterface(IID_Position)) {
		if (Engine.QueryInterface(entity, IID_Position).IsInWorld()) {
			const owner = Engine.QueryInterface(entity, IID_Ownership)?.GetOwner() ?? 0;
			tell("entities", [templates.GetCurrentTemplateName(entity), owner, ...placeOf(entity)]);
		}
	}

	// A unit cannot be placed where the game's own grid of passable ground forbids it.
	const solid = Engine.GetEntitiesWithInterface(IID_Obstruction).map((id) => Engine.QueryInterface(id, IID_Obstruction));
	solid.forEach((obstruction) => obstruction.SetActive(false));
	const scout = Engine.AddEntity("units/athen/support_female_citizen");
	const centres = steps(SIDE, CELL_M, CELL_M / 2);
	/** @type {(x: number, z: number) => boolean} */
	const passable = (x, z) => {
		Engine.QueryInterface(scout, IID_Position).JumpTo(x, z);
		return Engine.QueryInterface(scout, IID_Obstruction).CheckFoundation("default-terrain-only", false) === "success";
	};
	for (const z of centres) {
		tell("standing", centres.map((x) => passable(x, z)));
	}
	Engine.DestroyEntity(scout);
	solid.forEach((obstruction) => obstruction.SetActive(true));

	// Nobody fights, so only the ground can stop a traveller.
	for (const entity of Engine.GetEntitiesWithInterface(IID_UnitAI)) {
		Engine.QueryInterface(entity, IID_UnitAI).SetStance("passive");
	}
	const ram = Engine.AddEntity("units/athen/siege_ram");
	this.travellers = { walker: owned(1, "Support")[0], ram };
	Engine.QueryInterface(ram, IID_Position).JumpTo(...placeOf(owned(1, "Cavalry")[0]));
	Engine.QueryInterface(ram, IID_Ownership).SetOwner(1);
	for (const entity of Object.values(this.travellers)) {
		Engine.QueryInterface(entity, IID_Resistance).SetInvulnerability(true);
	}
	this.goal = placeOf(owned(2, "CivCentre")[0]);
	this.arrived = { walker: false, ram: false };
	this.DoRepeatedly(1000, "Follow", {});
};

Trigger.prototype.Follow = function () {
	if (this.finished) {
		return;
	}
	for (const [name, entity] of Object.entries(this.travellers).filter(([who]) => !this.arrived[who])) {
		const [x, z] = placeOf(entity);
		const mind = Engine.QueryInterface(entity, IID_UnitAI);
		tell(name, [x, z]);
		this.arrived[name] = Math.hypot(x - this.goal[0], z - this.goal[1]) < NEAR_M;
		const barricade = name === "ram" && this.breaching && nearestBarricade(x, z);
		if (barricade && mind.order?.type !== "Attack") {
			mind.Attack(barricade, false);
		} else if (mind.IsIdle()) {
			mind.SetStance("passive");
			mind.Walk(...this.goal, false);
		}
	}
	if (Object.values(this.arrived).every(Boolean)) {
		this.Finish();
	}
};

Trigger.prototype.Finish = function () {
	if (this.finished) {
		return;
	}
	this.finished = true;
	tell("arrived", this.arrived);
	// The game can crash as it exits while its threads are still finding a path, so everyone stands still first.
	for (const entity of Engine.GetEntitiesWithInterface(IID_UnitAI)) {
		Engine.QueryInterface(entity, IID_Position).MoveOutOfWorld();
		Engine.QueryInterface(entity, IID_UnitMotion)?.StopMoving();
	}
	this.DoAfterDelay(2000, "Leave", {});
};

Trigger.prototype.Leave = function () {
	Engine.QueryInterface(SYSTEM_ENTITY, IID_EndGameManager).MarkPlayersAsWon([1], () => "", () => "");
};

Engine.QueryInterface(SYSTEM_ENTITY, IID_Trigger).DoAfterDelay(0, "ReadBack", {});
Engine.QueryInterface(SYSTEM_ENTITY, IID_Trigger).DoAfterDelay(PATIENCE_MS, "Finish", {});
if (BREACH_MS !== null) {
	Engine.QueryInterface(SYSTEM_ENTITY, IID_Trigger).DoAfterDelay(BREACH_MS, "Breach", {});
}
