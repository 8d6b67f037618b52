// A start is only a dot, and the map file says by its place which player it is. So those places move with the dot.

/** @import { Lists } from "./lists.js" */
/** @import { Spot } from "./painting.js" */

import { ask, draft } from "./api.js";
import { distance, least } from "./geometry.js";
import { copies } from "./mirror.js";
import { state } from "./store.js";

const START_GONE_CELLS = 16; // as in `layout/players.py`

/** A start that is new comes from nowhere. @typedef {{ from?: Spot, to: Spot }} StartMove */
/** @typedef {(moves: StartMove[]) => Pick<Lists, "starts" | "playerPlaces">} Follow */

/** A start is the one pin with no symbol. @param {number} entry */
export const isStart = (entry) => state.painting.palette[entry].kind === "pin" && !state.painting.palette[entry].symbol;

/** @type {(position: Spot) => Spot} */
const cellUnder = ([x, y]) => [Math.ceil(x - 0.5), Math.ceil(y - 0.5)];

/**
 * Note the players as they stand now. The answer gives the lists in which each keeps its number, team and faction
 * after some moves. A new start takes an entry of `starts` whose own was deleted.
 * @returns {Promise<Follow>}
 */
export async function followStarts() {
  const { starts: entries, playerPlaces } = state.choices;
  const verdict = state.checking ? await ask("check", draft()).catch(() => null) : state.verdict;
  const starts = (verdict?.starts ?? []).map(({ player, x, y }) => ({ player, at: /** @type {Spot} */ ([x, y]) }));
  /** @param {Spot} position */
  function startNear(position) {
    const near = starts.filter(({ at }) => distance(at, position) <= START_GONE_CELLS);
    return least(near, ({ at }) => distance(at, position));
  }
  const owners = entries.map(({ player, at }) => (player ? starts.find((start) => start.player === player) : startNear(at)));
  const areAllNumbered = !playerPlaces.length && entries.filter(({ player }) => player).length >= starts.length;
  return (moves) => {
    const places = new Map();
    const added = moves.flatMap(({ from, to }) => (from ? [] : copies().map(({ there }) => cellUnder(there(to)))));
    for (const { there } of copies()) {
      for (const { from, to } of moves) {
        const start = from && startNear(there(from));
        if (start && !places.has(start)) places.set(start, cellUnder(there(to)));
      }
    }
    return {
      starts: entries.map((entry, i) => ({ ...entry, at: (owners[i] ? places.get(owners[i]) : added.shift()) ?? entry.at })),
      playerPlaces: areAllNumbered || !places.size ? playerPlaces : starts.map((start) => places.get(start) ?? cellUnder(start.at)),
    };
  };
}
