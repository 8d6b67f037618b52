// What the server measures: the fairness table, and the chosen overlay's key.

import { $, capitalised, chip, choiceButton, el, field, fillSelect } from "./dom.js";
import { on, set, state } from "./store.js";

/** @param {number | null} value */
const figure = (value) => (value === null ? "–" : String(Math.round(value)));

function showFairness() {
  if (!state.measures) return $("fairness").replaceChildren();
  const { columns, teams, remarks } = state.measures;
  const caption = el("caption", { className: "faint", hidden: !remarks.length }, remarks.join(" "));
  if (!teams.length) return $("fairness").replaceChildren(caption);
  const headings = columns.map(({ heading, meaning }) => el("th", { title: meaning }, heading));
  const rows = teams.map(([colour, name], team) =>
    el("tr", {}, el("th", {}, chip(colour), name), ...columns.map(({ figures }) => el("td", {}, figure(figures[team])))),
  );
  const gaps = columns.map(({ gapPercent, uneven }) =>
    el("td", { className: uneven ? "warning" : "" }, gapPercent === null ? "" : `${figure(gapPercent)}%`),
  );
  $("fairness").replaceChildren(
    caption,
    el("thead", {}, el("tr", {}, el("th", {}, "Team"), ...headings)),
    el("tbody", {}, ...rows),
    el("tfoot", { hidden: teams.length < 2 }, el("tr", {}, el("th", {}, "Gap"), ...gaps)),
  );
}

function showKey() {
  const overlay = state.overlay && state.measures?.overlay;
  $("key").hidden = !overlay;
  if (!overlay) return;
  const rows = overlay.key.map(([colour, label]) => el("li", {}, chip(colour), label));
  $("key").replaceChildren(el("li", {}, el("h2", {}, overlay.title)), ...rows);
}

export function startMeasures() {
  $("overlays").append(
    choiceButton("overlay", "", {}, "Map"),
    ...state.menus.overlays.map((name, i) => choiceButton("overlay", name, { title: `Key ${i + 1}` }, capitalised(name))),
  );
  on(["doc"], () => {
    const { domains } = state.doc; // they are the game's, which an edit of the map file may change
    if (!domains.includes(state.domain)) set({ domain: domains[0] });
    fillSelect($("domain"), domains, state.domain);
  });
  $("domain").onchange = () => set({ domain: field("domain").value });
  on(["measures", "overlay"], showKey);
  on(["measures"], showFairness);
  on(["measuring"], () => $("fairness").setAttribute("aria-busy", String(state.measuring)));
}
