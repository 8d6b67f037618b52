// Opens the map that the address names, or lists the folder's maps.

/** @import { Document } from "./protocol.js" */

import { ask } from "./api.js";
import { startBoard } from "./board.js";
import { startChecking } from "./checking.js";
import { startChoices } from "./choices.js";
import { startFollowing } from "./disk.js";
import { $, toast } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { startFindings } from "./findings.js";
import { mapAddress, showFolder, showProblem, startUploads } from "./folder.js";
import { startFrame } from "./frame.js";
import { startGame } from "./game.js";
import { showImport } from "./importing.js";
import { startKeys } from "./keys.js";
import { startMeasures } from "./measures.js";
import { open } from "./opening.js";
import { startOverwritten } from "./overwritten.js";
import { startPointer } from "./pointer.js";
import { startPreview } from "./preview/preview.js";
import { startResizing } from "./resizing.js";
import { startSaving } from "./saving.js";
import { startScenario } from "./scenario.js";
import { startStarter } from "./starter.js";
import { on, set, state } from "./store.js";
import { startTeams } from "./teams.js";
import { startToolbox } from "./toolbox.js";

/** @param {Document} doc */
function edit(doc) {
  document.body.classList.remove("loading");
  $("import").remove();
  $("home").setAttribute("href", `?maps${location.hash}`);
  on(["doc"], () => history.replaceState(null, "", mapAddress(state.doc.origin.source.file)));
  startFrame();
  startToolbox();
  startBoard();
  startPointer();
  startKeys();
  startChecking();
  startFindings();
  startMeasures();
  startChoices();
  startGame();
  startTeams();
  startScenario();
  startDownloads();
  startStarter();
  startResizing();
  startSaving();
  startOverwritten();
  startPreview();
  open(doc);
  set({ tool: "pencil" });
  startFollowing();
}

/**
 * A file that is no painting yet is imported first.
 * @param {string | null} file
 * @param {boolean} asItIs
 */
async function openFile(file, asItIs) {
  const source = { file, starter: null, game: null, margins: null };
  const foreign = file && !asItIs && (await ask("importable", source));
  const adopted = foreign ? await showImport(file, foreign) : null;
  const doc = await ask("document", { ...source, file: adopted?.file ?? file });
  edit(doc);
  if (adopted) toast([`Imported as ${doc.file}.`, ...adopted.remarks].join("\n"));
}

async function start() {
  set({ menus: await ask("menus", {}) });
  startUploads();
  const query = new URLSearchParams(location.search);
  const file = query.size ? query.get("map") : state.menus.launched;
  if (file === null && !query.has("new")) {
    const folder = await ask("folder", {});
    if (query.has("maps") || folder.maps.length) return showFolder(folder);
  }
  await openFile(file, query.has("as-is")).catch(async (error) => {
    if (!state.doc) showFolder(await ask("folder", {}));
    throw error;
  });
}

// Pasting the whole address over one without its secret changes only the fragment, which loads nothing by itself.
addEventListener("hashchange", () => state.doc || location.reload());
start().catch((error) => {
  if (state.doc) throw error;
  showProblem(error);
});
