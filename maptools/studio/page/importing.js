// The import screen: a picture or a Warzone map beside the painting that it will become.

/** @import { Adopted, Import, Importable, Sketched } from "./protocol.js" */

import { ask } from "./api.js";
import { $, canvas, chip, el, field, fillSelect, showPicture } from "./dom.js";
import { mapAddress } from "./folder.js";
import { gameChoices } from "./game.js";
import { oneAtATime } from "./pacing.js";
import { seating, seatingFields } from "./seating.js";
import { mirrorChoices } from "./starter.js";
import { reworded } from "./wording.js";

const MIN_SHARE = 0.0005; // of the picture: a rarer colour gets no swatch

const form = /** @type {HTMLFormElement} */ ($("import-fields"));

let file = "";
/** The paints that the author has chosen, by the colours of their groups. @type {Record<string, string>} */
let paints = {};
/** @type {Sketched | null} */
let shown = null;

/** @returns {Import} */
function request() {
  /** @param {string} id */
  const typed = (id) => field(`import-${id}`).value.trim();
  return {
    file,
    name: typed("name") || (shown?.name ?? ""),
    map: typed("map"),
    cells: typed("cells"),
    mirror: typed("mirror"),
    game: typed("game"),
    paints,
    seating: seating(),
  };
}

/** @param {string} message */
function report(message, { busy = false } = {}) {
  Object.assign($("import-status"), { textContent: message, className: busy ? "faint" : "warning" });
  form.setAttribute("aria-busy", String(busy));
}

/**
 * @param {Sketched["groups"][number]} group
 * @param {Sketched["paints"]} looks
 */
function swatch([colour, share, paint], looks) {
  const select = el("select", { id: `paint-${colour}`, ariaLabel: `Paint for ${colour}` });
  fillSelect(select, [...new Set([...Object.keys(looks), paint])], paint);
  select.onchange = () => (paints = { ...paints, [colour]: select.value });
  const percent = share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
  const arrow = el("span", { className: "faint" }, "→");
  return el("label", {}, chip(colour), percent, arrow, chip(looks[paint] ?? colour), select);
}

/** @param {Sketched} sketched */
async function show(sketched) {
  const { picture, name, game, mirror, images, hasStarts, groups, remarks } = sketched;
  const result = canvas("import-result");
  await showPicture(result, picture);
  $("import-extent").textContent = `${result.width} × ${result.height} cells · mirror ${mirror}`;
  field("import-name").placeholder = name;
  $("import-remarks").textContent = reworded(remarks.join(" "));
  if (!field("import-game").value) fillSelect($("import-game"), gameChoices([game]), game);
  if (!shown && !hasStarts && !seating()) seatingFields(Math.max(images, 2), false);
  const focused = document.activeElement?.id ?? "";
  const common = groups.filter(([, share]) => share >= MIN_SHARE);
  $("import-groups").replaceChildren(...common.map((group) => swatch(group, sketched.paints)));
  document.getElementById(focused)?.focus();
  shown = sketched;
}

const sketch = oneAtATime(async (overtaken) => {
  report("Reading…", { busy: true });
  try {
    const sketched = await ask("sketch", request());
    if (overtaken()) return;
    await show(sketched);
    report("");
  } catch (error) {
    report(/** @type {Error} */ (error).message);
  }
});

/**
 * Resolves once the new painting is written, with the remarks that this screen has not shown.
 * @param {string} source
 * @param {Importable} importable
 * @returns {Promise<Adopted>}
 */
export function showImport(source, { picture, maps }) {
  file = source;
  $("import-title").textContent = `Import ${file.replaceAll("%25", "%")}`;
  $("import-back").setAttribute("href", `?maps${location.hash}`);
  $("import-as-is").setAttribute("href", mapAddress(file).replace("?", "?as-is&"));
  for (const element of document.querySelectorAll(".of-picture")) element.toggleAttribute("hidden", !picture);
  $("import-pack").hidden = maps.length < 2;
  fillSelect($("import-map"), maps, maps[0] ?? "");
  fillSelect($("import-mirror"), [["", "automatic"], ...mirrorChoices()], "");
  $("import-game").closest("label")?.after(seatingFields(null, false));
  $("import").hidden = false;
  if (picture) showPicture(canvas("import-source"), picture);
  form.onchange = ({ target }) => target !== $("import-name") && form.reportValidity() && sketch();
  sketch();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      form.inert = true;
      report("Importing…", { busy: true });
      try {
        const adopted = await ask("adopt", request());
        resolve({ ...adopted, remarks: adopted.remarks.filter((remark) => !shown?.remarks.includes(remark)) });
      } catch (error) {
        report(/** @type {Error} */ (error).message);
      }
      form.inert = false;
    };
  });
}
