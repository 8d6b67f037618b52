// Requests to the server. Bytes travel as base64.

/** @import { Actions, Draft, Refusal } from "./protocol.js" */

import { state } from "./store.js";
import { reworded } from "./wording.js";

const CHUNK_BYTES = 16384;
const STOPPED = `The studio has stopped. Start it again as before, with --port ${location.port}, and this page carries on with your work.`;

let token = "";

export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, remedy, suggestedName }) {
    super(reworded(error));
    this.remedy = remedy;
    this.suggestedName = suggestedName;
  }
}

/**
 * Run an action. If the server has forgotten the page's revision, as after a restart, hand it back and try again.
 * @template {keyof Actions} Name
 * @param {Name} action
 * @param {Actions[Name]["message"]} message
 * @returns {Promise<Actions[Name]["reply"]>}
 */
export async function ask(action, message) {
  const { doc } = state;
  try {
    return await call(action, message);
  } catch (error) {
    if (!(error instanceof Refused && error.remedy === "restore")) throw error;
    await call("restore", { origin: doc.origin, entries: doc.entries, canvasWidth: doc.canvasWidth });
    return call(action, message);
  }
}

/**
 * @param {string} action
 * @param {object} message
 */
async function call(action, message) {
  const body = JSON.stringify(message);
  const post = () => {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
    return fetch(`api/${action}`, { method: "POST", headers, body }).catch(() => Promise.reject(new Error(STOPPED)));
  };
  let response = await post();
  if (response.status === 401) {
    token = await signChallenge((await response.json()).challenge);
    response = await post();
  }
  if (response.ok) return response.json();
  throw new Refused(await response.json().catch(() => ({ error: `The studio failed (${response.status}).` })));
}

/**
 * The HMAC of the server's challenge under the address's secret, which itself is never sent.
 * @param {string} challenge
 */
async function signChallenge(challenge) {
  const secret = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!secret) return "";
  const utf8 = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8.encode(challenge)));
  return Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The work as it stands, for the server to judge, build or save.
 * @returns {Draft}
 */
export function draft() {
  const { doc, painting, choices } = state;
  return { revision: doc.origin.revision, strokes: toBase64(painting.strokes), pixels: toBase64(painting.pixels), choices, cleared: false };
}

/** The work as it is to be drawn and measured. */
export const shownDraft = () => ({ ...draft(), cleared: state.cleared });

/** @param {string} base64 */
export function bytes(base64) {
  const text = atob(base64);
  const values = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) values[i] = text.charCodeAt(i);
  return values;
}

/** @param {Uint8Array} values */
export function toBase64(values) {
  let text = "";
  for (let i = 0; i < values.length; i += CHUNK_BYTES) {
    text += Reflect.apply(String.fromCharCode, null, values.subarray(i, i + CHUNK_BYTES)); // spreading is slower
  }
  return btoa(text);
}
