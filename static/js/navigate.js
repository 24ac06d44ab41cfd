// The one owner of the result page's state. Whatever the user does is an intent, and intents take
// turns: each is applied to the address that the one before it led to, and htmx morphs the page.
//
// An intent has `apply(query, edits)`, which gives the next query, or else an `action` to run.
// Neighbours of one `kind` share a request. `edits` are those of its form's fields.

import { forgetEdits, showFields } from "./fields.js";
import { record } from "./history.js";
import { markMistakes, pointAtMistake } from "./mistakes.js";
import { changed } from "./query.js";

const NO_ANSWER = "The server did not answer, so this is still the earlier result. Try again.";
const PATIENCE = 60_000; // milliseconds
const LONGEST_PRESS = 1000;
const analysis = () => document.getElementById("analysis");
const waiting = [];
let out = null; // the request that is out: its intents, and its AbortController
let base = null; // the query that the next intent is applied to
let gesture = null; // one drag of a slider or handle makes one history entry
let pressed = null; // settles once the mouse button is up again

/** The query of the result on screen, which is without any mistakes in the address. */
export const shown = () => new URLSearchParams(analysis()?.dataset.result ?? location.search);
export const isBusy = () => out !== null || waiting.some(({ apply }) => apply);

export function intend(intent) {
  if (intent.apply) forgetEdits();
  if (intent.apply && !out) complain("");
  // A second thought replaces the first. A drag waits instead, so that frames arrive as it goes on.
  if (intent.kind && intent.kind === out?.intents[0].kind && !intent.live && !waiting.length) {
    waiting.push(...abandon());
  }
  waiting.push(intent);
  advance();
}

/** Run an action once everything that was asked for before it is on screen. */
export const whenShown = (action) => intend({ action });

/** Change some names. `live` names the drag that this is a part of. */
export function change(changes, { live, edits } = {}) {
  intend({ kind: "change", live, edits, apply: (query) => changed(query, changes) });
}

export function go(query) {
  intend({ apply: () => query });
  return new Promise(whenShown);
}

export function endGesture() {
  whenShown(() => (gesture = null));
}

function abandon() {
  const { intents, controller } = out;
  controller.abort();
  out = null;
  return intents;
}

function advance() {
  while (!out && waiting.length) {
    const intents = [waiting.shift()];
    const [{ kind, action }] = intents;
    while (kind && waiting[0]?.kind === kind) intents.push(waiting.shift());
    if (action) action();
    else request(intents);
  }
  document.body.classList.toggle("busy", isBusy());
}

const editsOf = (intents) => intents.flatMap(({ edits }) => edits ?? []);

async function request(intents) {
  const query = intents.reduce((query, { apply }) => apply(query, editsOf(intents)), base);
  const mine = (out = { intents, controller: new AbortController() });
  const text = await answerTo(query, mine.controller);
  await pressed; // a page that shifted under the mouse would lose its click
  if (out !== mine) return;
  // Anything but a result, such as word that the data has been deleted, leaves the page as it is.
  if (text.includes('id="analysis"')) {
    await htmx.swap({ text, target: analysis(), sourceElement: analysis(), swap: "outerMorph" });
    markMistakes();
  } else {
    const answer = new DOMParser().parseFromString(text, "text/html");
    complain(answer.querySelector("[role=alert]")?.textContent ?? NO_ANSWER);
  }
  const push = intents.some(({ live, recorded }) => !recorded && !(live && live === gesture));
  gesture = intents.at(-1).live;
  out = null;
  settle(push);
}

async function answerTo(query, controller) {
  const timer = setTimeout(() => controller.abort(), PATIENCE);
  try {
    const options = { headers: { "HX-Request-Type": "partial" }, signal: controller.signal };
    return await (await fetch(`${analysis().dataset.address.split("?")[0]}?${query}`, options)).text();
  } catch {
    return "";
  } finally {
    clearTimeout(timer);
  }
}

function settle(push) {
  const { address } = analysis().dataset;
  record(address, push);
  // A mistake that the user has had no time to see stays through whatever was already asked for.
  base = isBusy() ? new URL(address, location.href).searchParams : shown();
  showFields(editsOf(waiting));
  pointAtMistake();
  document.dispatchEvent(new Event("analysis:shown"));
  advance();
}

function complain(message) {
  Object.assign(document.getElementById("offline"), { textContent: message, hidden: !message });
}

if (analysis()) {
  if (matchMedia("(max-width: 860px)").matches) {
    document.querySelector(".controls-fold")?.removeAttribute("open");
  }
  markMistakes();
  settle(false);

  addEventListener("popstate", () => {
    const query = new URLSearchParams(location.search);
    waiting.length = 0;
    if (out) abandon();
    intend({ recorded: true, apply: () => query });
  });

  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("a, button:not(.handle), label, summary")) return;
    pressed = new Promise((resolve) => {
      setTimeout(resolve, LONGEST_PRESS);
      addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    });
  });
}
