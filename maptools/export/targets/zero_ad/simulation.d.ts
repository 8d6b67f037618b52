// The globals of 0 A.D.'s simulation that civilians.js uses.
declare const SYSTEM_ENTITY: number, IID_TemplateManager: number, IID_SkirmishReplacer: number;
/** Each system's methods, whichever system is asked for. */
interface Component {
	TemplateExists(name: string): boolean;
	GetCurrentTemplateName(entity: number): string;
}
interface SimulationEngine {
	QueryInterface(entity: number, component: number): Component;
	GetEntitiesWithInterface(component: number): number[];
	FlushDestroyedEntities(): void;
}
declare const Engine: SimulationEngine;
declare function ChangeEntityTemplate(entity: number, template: string): number;
