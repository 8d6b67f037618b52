// The players, teams and oil that Add starts and an import both ask for.

/** @import { Seating } from "./protocol.js" */

import { $, field, fillSelect } from "./dom.js";

const fields = $("seating");
const [playersField, teamsField, oilField] = ["seat-players", "seat-teams", "seat-oil"].map(field);
fields.remove();

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, index) => index + 1);

function showTeams() {
  const players = playersField.validity.valid ? Number(playersField.value) : 0;
  const counts = upTo(players - 1).filter((count) => count > 1 && players % count === 0);
  const even = counts.map((count) => [count, `${count} teams of ${players / count}`]);
  const choices = [["", "By the mirror"], ["ffa", "Free for all"], ...even];
  const { value } = teamsField;
  fillSelect(teamsField, choices, choices.some(([choice]) => String(choice) === value) ? value : "");
  teamsField.disabled = oilField.disabled = !players;
}

/**
 * The fields, to be put in a form.
 * @param {number | null} players
 * @param {boolean} required
 */
export function seatingFields(players, required) {
  Object.assign(playersField, { value: players ?? "", required, placeholder: required ? "" : "add none", oninput: showTeams });
  showTeams();
  return fields;
}

/** @returns {Seating | null} */
export function seating() {
  if (!playersField.value) return null;
  const players = playersField.valueAsNumber;
  const { value } = teamsField;
  const size = players / Number(value);
  const teams = Number(value) ? upTo(Number(value)).map((team) => upTo(size).map((seat) => (team - 1) * size + seat)) : null;
  return { players, teams, ffa: value === "ffa", oil: oilField.value ? oilField.valueAsNumber : null };
}
