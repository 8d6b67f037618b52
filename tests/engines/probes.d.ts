// What the scripts in this folder use, beyond the product's own warzone.d.ts and simulation.d.ts.

// The settings that warzone.py and zero_ad.py put above a probe.
declare const BREACH_MS: number | null, PATIENCE_MS: number, SIDE: number, STOPS: [number, number][];

// Warzone 2100
interface GameObject {
	id: number;
}
declare const tilesetType: string, MapTiles: { terrainType: number; height: number }[][];
declare const ALL_PLAYERS: number, DORDER_ATTACK: number, DORDER_MOVE: number, DROID_CONSTRUCT: number;
declare const scavengerPlayer: number;
declare const HQ: number, POWER_GEN: number, RESEARCH_LAB: number;
declare function addDroid(player: number, x: number, y: number, name: string, ...parts: string[]): GameObject;
declare function distBetweenTwoPoints(x1: number, y1: number, x2: number, y2: number): number;
declare function enumDroid(player: number, kind: number): GameObject[];
declare function enumFeature(player: number, name?: string): GameObject[];
declare function enumGateways(): Record<"x1" | "y1" | "x2" | "y2", number>[];
declare function enumStruct(player: number): GameObject[];
declare function getObject(type: number, player: number, id: number): GameObject;
declare function orderDroidLoc(droid: GameObject, order: number, x: number, y: number): boolean;
declare function orderDroidObj(droid: GameObject, order: number, target: GameObject): boolean;

// 0 A.D.
declare const IID_EndGameManager: number, IID_Identity: number, IID_Obstruction: number, IID_Ownership: number;
declare const IID_Foundation: number;
declare const IID_Position: number, IID_RangeManager: number, IID_Resistance: number, IID_Terrain: number;
declare const IID_Trigger: number, IID_UnitAI: number, IID_UnitMotion: number, IID_WaterManager: number;
declare function print(text: string): void;
interface SimulationEngine {
	AddEntity(template: string): number;
	DestroyEntity(entity: number): void;
}
interface Component {
	order?: { type: string };
	Attack(target: number, allowCapture: boolean): void;
	CheckFoundation(passabilityClass: string, onlyCentre: boolean): string;
	DoAfterDelay(ms: number, method: keyof Probe, data: object): void;
	DoRepeatedly(ms: number, method: keyof Probe, data: object): void;
	GetEntitiesByPlayer(player: number): number[];
	GetGroundLevel(x: number, z: number): number;
	GetOwner(): number;
	GetPosition2D(): { x: number; y: number };
	GetWaterLevel(x: number, z: number): number;
	HasClass(name: string): boolean;
	IsIdle(): boolean;
	IsInWorld(): boolean;
	JumpTo(x: number, z: number): void;
	MarkPlayersAsWon(players: number[], victory: () => string, defeat: () => string): void;
	MoveOutOfWorld(): void;
	SetActive(active: boolean): void;
	SetInvulnerability(invulnerable: boolean): void;
	SetOwner(player: number): void;
	SetStance(stance: string): void;
	StopMoving(): void;
	Walk(x: number, z: number, queued: boolean): void;
}
/** What the probe adds to the game's Trigger component. */
interface Probe extends Component, Record<"ReadBack" | "Breach" | "Follow" | "Finish" | "Leave", () => void> {
	travellers: Record<string, number>;
	arrived: Record<string, boolean>;
	goal: [number, number];
	breaching?: boolean;
	finished?: boolean;
}
declare const Trigger: { prototype: Probe };

// Node.js, and the validator, which is not installed for linting.
declare module "node:fs" {
	export function readFileSync(path: string): Uint8Array;
}
declare module "node:process" {
	export const argv: string[];
}
declare module "gltf-validator" {
	export function validateBytes(data: Uint8Array): Promise<object>;
}
