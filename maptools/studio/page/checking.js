// Has the server judge every change, and measure the map once the hand rests.

import { ask, bytes, draft } from "./api.js";
import { afterPause, oneAtATime } from "./pacing.js";
import { on, set, state } from "./store.js";

const REST_MS = 400; // measuring builds the landscape, which should not hold up the check of the next stroke

const measure = oneAtATime(async () => {
  const { painting, overlay, domain, cleared } = state;
  const measures = await ask("measure", { draft: draft(), overlay, domain, cleared }).catch(() => null);
  if (painting === state.painting) set({ measures });
});

const measureAtRest = afterPause(REST_MS, () => state.checking || measure());

let checked = ""; // the draft that the verdict is for

async function fetchVerdict() {
  const [{ painting }, asked] = [state, { ...draft(), cleared: state.cleared }];
  if (state.verdict && JSON.stringify(asked) === checked) return; // as when a drag ends where it was last checked
  const entries = painting.entries.slice();
  const answer = await ask("check", asked);
  if (painting !== state.painting) return;
  checked = JSON.stringify(asked);
  set({ verdict: { ...answer, entries, colours: bytes(answer.colours), kinds: bytes(answer.kinds) }, refusal: "" });
}

const check = oneAtATime(async (overtaken) => {
  await fetchVerdict().catch((error) => set({ verdict: null, refusal: error.message }));
  set({ checking: overtaken() });
  measureAtRest();
});

export function startChecking() {
  on(["painting", "choices", "cleared"], () => {
    set({ checking: true });
    check();
  });
  on(["overlay", "domain"], measure);
}
