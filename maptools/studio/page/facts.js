// The page's fields as separate facts, so that one save's changes can be followed through those of another program.

/** @import { Choices } from "./protocol.js" */

import { differences } from "./choices.js";
import { THINGS, same } from "./lists.js";
import { joined } from "./wording.js";

/**
 * A field's name gives its value. A list's name, a space and an entry in JSON give how often the list has that entry.
 * @typedef {Record<string, any>} Facts
 */

/** @param {string} name */
const isList = (name) => THINGS.some((list) => list === name);

/** @type {(list: string, entry: object) => string} */
const keyOf = (list, entry) => `${list} ${JSON.stringify(entry)}`;

/** @type {(key: string) => keyof Choices} */
const fieldOf = (key) => /** @type {keyof Choices} */ (key.split(" ", 1)[0]);

/** @type {(choices: Choices, names: (keyof Choices)[]) => Facts} */
function factsOf(choices, names) {
  /** @type {Facts} */
  const facts = {};
  for (const name of new Set(names)) {
    const value = choices[name];
    if (isList(name)) {
      for (const entry of Object.values(value ?? [])) {
        const key = keyOf(name, entry);
        facts[key] = (facts[key] ?? 0) + 1;
      }
    } else facts[name] = value;
  }
  return facts;
}

/** Those of the facts that are not true of the choices. @type {(facts: Facts, choices: Choices) => Facts} */
export function unmet(facts, choices) {
  const held = factsOf(choices, Object.keys(facts).map(fieldOf));
  const untrue = Object.entries(facts).filter(([key, value]) => !same(value, key in held ? held[key] : 0));
  return Object.fromEntries(untrue);
}

/** What is true of `after` and was not of `before`. @type {(before: Choices, after: Choices) => Facts} */
export function newFacts(before, after) {
  const names = differences(before, after).filter((name) => name !== "build"); // which is no key of the map file
  const none = Object.fromEntries(Object.keys(factsOf(before, names)).map((key) => [key, 0]));
  return unmet({ ...none, ...factsOf(after, names) }, before);
}

/** @type {(choices: Choices, facts: Facts) => Choices} */
export function withFacts(choices, facts) {
  /** @type {Facts} */
  const changed = {};
  for (const [name, keys] of Map.groupBy(Object.keys(facts), fieldOf)) {
    if (!isList(name)) changed[name] = facts[name];
    else {
      const added = keys.flatMap((key) => Array(facts[key]).fill(JSON.parse(key.slice(name.length))));
      const takenIds = name === "zones" ? added.map(({ id }) => id) : [];
      const entries = Object.values(choices[name] ?? []);
      const kept = entries.filter((entry) => !(keyOf(name, entry) in facts) && !takenIds.includes(entry.id));
      changed[name] = [...kept, ...added];
    }
  }
  return { ...choices, ...changed };
}

/** Such as "units and briefing", or "" if there are none. @param {Facts} facts */
export function describeFacts(facts) {
  const names = new Set(Object.keys(facts).map(fieldOf));
  return joined([...names].map((name) => name.replace(/[A-Z]/g, " $&").toLowerCase()));
}
