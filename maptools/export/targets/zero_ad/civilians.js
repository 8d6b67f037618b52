// Release 28 replaced female citizens with civilians, and its newer civilisations have only those. Earlier releases
// have no civilians. So the map holds female citizens, and this swaps them as it loads in a release that has both.
/// <reference path="simulation.d.ts" />
{
	const templates = Engine.QueryInterface(SYSTEM_ENTITY, IID_TemplateManager);
	const civilian = "skirmish/units/default_support_civilian";
	if (templates.TemplateExists(civilian)) {
		for (const entity of Engine.GetEntitiesWithInterface(IID_SkirmishReplacer)) {
			if (templates.GetCurrentTemplateName(entity) === "skirmish/units/default_support_female_citizen") {
				ChangeEntityTemplate(entity, civilian);
			}
		}
		Engine.FlushDestroyedEntities();
	}
}
