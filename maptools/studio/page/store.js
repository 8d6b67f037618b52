// What the parts of the page share. They change it through `set`, and hear of changes through `on`.

/** @import { Change, Choices, Document, Measures, Menus, Verdict } from "./protocol.js" */
/** @import { Painting, Spot } from "./painting.js" */

/**
 * A verdict with its grids decoded, and the palette entry that each canvas cell had when it was asked for.
 * @typedef {Omit<Verdict, "colours" | "kinds"> & Record<"colours" | "kinds" | "entries", Uint8Array>} Checked
 */

const UNTIL_OPENED = /** @type {never} */ (null);

export const state = {
  /** @type {Menus} */
  menus: UNTIL_OPENED,
  /** @type {Document} The revision that the strokes lie on, as the server described it. */
  doc: UNTIL_OPENED,
  /** @type {Painting} Set again after every change to it. */
  painting: UNTIL_OPENED,
  /** @type {Choices} */
  choices: UNTIL_OPENED,
  /** @type {"all" | "sheet" | null} What the last save failed to write. */
  unwritten: null,
  writing: false, // a save is waiting for the server
  /** @type {Checked | null} */
  verdict: null,
  refusal: "", // why the painting cannot be made into a map at all
  checking: true,
  measuring: true, // the measures are of an earlier draft
  working: false, // a drag is under way, or an edit is waiting for the server
  /** @type {Measures | null} */
  measures: null,
  tool: "pencil",
  /** @type {Record<string, number>} The palette entry in hand for each kind: paint, pin and stamp. */
  inks: {},
  brushSize: 3,
  bridgeWidth: 4,
  /** @type {import("./protocol.js").ObjectKind[]} What the Object tool can place. */
  catalogue: [],
  /** @type {Spot | null} */
  hover: null,
  /** @type {number[] | null} Canvas cells that a tool is about to change. */
  ghost: null,
  /** @type {import("./edits.js").Selected | null} */
  selected: null,
  /** @type {{ cells: number[], changes: Change[] } | null} What the last edit mended: its canvas cells, and each change. */
  mended: null,
  /** @type {string | null} The message of the finding that was clicked. */
  spotlight: null,
  /** @type {unknown} Set whenever the viewport moves. */
  viewport: null,
  overlay: "",
  domain: "ground",
  keyColours: false,
  cleared: false, // whether the map is shown and measured without its barricades
  view: "paint",
  panning: false,
  /** @type {"merged" | "apart" | null} How a change on the disk met the page's work. */
  conflict: null,
  /** @type {import("./facts.js").Facts} What the map file has gained that unsaved fields would replace. */
  clashes: {},
  /** What was saved from here, and another program has saved over: how many cells, and which fields. */
  overwritten: { cells: 0, fields: "" },
  trouble: "",
};

/** @type {[string[], () => unknown][]} */
const listeners = [];

/** @param {Partial<typeof state>} changes */
export function set(changes) {
  Object.assign(state, changes);
  for (const [keys, listener] of listeners) if (keys.some((key) => key in changes)) listener();
}

/**
 * @param {(keyof typeof state)[]} keys
 * @param {() => unknown} listener
 */
export function on(keys, listener) {
  listeners.push([keys, listener]);
}
