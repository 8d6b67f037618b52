// The page's fields as separate facts, so that one save's changes can be followed through those of another program.

/** @import { Choices } from "./protocol.js" */

import { differences } from "./choices.js";

/**
 * A field's name gives its value. A list's name, a space and an entry in JSON give how often the list has that entry.
 * @typedef {Record<string, any>} Facts
 */

const LISTS = ["units", "zones", "objects"];

/** @type {(key: string) => keyof Choices} */
const fieldOf = (key) => /** @type {keyof Choices} */ (key.split(" ", 1)[0]);

/** @type {(choices: Choices, names: (keyof Choices)[]) => Facts} */
function factsOf(choices, names) {
  /** @type {Facts} */
  const facts = {};
  for (const name of new Set(names)) {
    const value = choices[name];
    if (!LISTS.includes(name)) facts[name] = value;
    else for (const key of Object.values(value ?? []).map((entry) => `${name} ${JSON.stringify(entry)}`)) facts[key] = (facts[key] ?? 0) + 1;
  }
  return facts;
}

/** Those of the facts that are not true of the choices. @type {(facts: Facts, choices: Choices) => Facts} */
export function unmet(facts, choices) {
  const held = factsOf(choices, Object.keys(facts).map(fieldOf));
  return Object.fromEntries(Object.entries(facts).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(key in held ? held[key] : 0)));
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
    if (!LISTS.includes(name)) changed[name] = facts[name];
    else {
      const added = keys.flatMap((key) => Array(facts[key]).fill(JSON.parse(key.slice(name.length))));
      const takenIds = name === "zones" ? added.map(({ id }) => id) : [];
      const kept = Object.values(choices[name] ?? []).filter((entry) => !(`${name} ${JSON.stringify(entry)}` in facts) && !takenIds.includes(entry.id));
      changed[name] = [...kept, ...added];
    }
  }
  return { ...choices, ...changed };
}

/** Such as "units and briefing", or "" if there are none. @param {Facts} facts */
export function describeFacts(facts) {
  const names = new Set(Object.keys(facts).map(fieldOf));
  return new Intl.ListFormat("en-GB").format([...names].map((name) => name.replace(/[A-Z]/g, " $&").toLowerCase()));
}
