// Has the server judge every change, and measure the map once the hand rests.

import { ask, bytes, shownDraft } from "./api.js";
import { same } from "./lists.js";
import { oneAtATime } from "./pacing.js";
import { on, set, state } from "./store.js";

const MIN_REST_MS = 400;

// Measuring builds the landscape, which would slow the check of a stroke. So it waits for as long as it last took.
let restMs = MIN_REST_MS;
let resting = 0;

const measure = oneAtATime(async () => {
  const { painting, overlay, domain } = state;
  const asked = shownDraft();
  const began = performance.now();
  const measures = await ask("measure", { draft: asked, overlay, domain }).catch(() => null);
  restMs = Math.max(performance.now() - began, MIN_REST_MS);
  if (painting === state.painting) set({ measures, measuring: !same(asked, shownDraft()) });
});

function measureAtRest() {
  clearTimeout(resting);
  resting = setTimeout(() => state.checking || measure(), restMs);
}

let checked = ""; // the draft that the verdict is for

async function fetchVerdict() {
  const { painting } = state;
  const asked = shownDraft();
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
    set({ checking: true, measuring: true });
    check();
  });
  on(["overlay", "domain"], measure);
}
