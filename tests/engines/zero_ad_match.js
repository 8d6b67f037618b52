// Runs inside 0 A.D.: tells where each player's docks, ships and walkers are, twice a minute until PATIENCE_MS.
/// <reference path="probes.d.ts" />
const WATCHED_CLASSES = ["Dock", "Ship", "Human"];

Trigger.prototype.Follow = function () {
	for (const entity of Engine.GetEntitiesWithInterface(IID_Identity)) {
		const kind = WATCHED_CLASSES.find((name) => Engine.QueryInterface(entity, IID_Identity).HasClass(name));
		const position = Engine.QueryInterface(entity, IID_Position);
		if (kind && position.IsInWorld() && !Engine.QueryInterface(entity, IID_Foundation)) {
			const { x, y } = position.GetPosition2D();
			const owner = Engine.QueryInterface(entity, IID_Ownership).GetOwner();
			print(`PROBE ${kind} ${JSON.stringify([owner, x, y])}\n`);
		}
	}
};

Trigger.prototype.Leave = function () {
	Engine.QueryInterface(SYSTEM_ENTITY, IID_EndGameManager).MarkPlayersAsWon([1], () => "", () => "");
};

Engine.QueryInterface(SYSTEM_ENTITY, IID_Trigger).DoRepeatedly(30000, "Follow", {});
Engine.QueryInterface(SYSTEM_ENTITY, IID_Trigger).DoAfterDelay(PATIENCE_MS, "Leave", {});
