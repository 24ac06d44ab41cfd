// The one owner of the result page's state. Whatever the user does is an intent, and intents take
// turns: each is applied to the address that the one before it led to, and htmx morphs the page.
//
// An intent has `apply(query, edits)`, which gives the next query, or else an `action` to run.
// Neighbours of one `kind` share a request. `edits` are those of the fields of its `form`.

import { forgetEdits, showFields } from "./fields.js";
import { record } from "./history.js";
import { markMistakes, pointAtMistake } from "./mistakes.js";
import { changed } from "./query.js";
import { fetchResult } from "./request.js";

const SLOW = 2000; // milliseconds
const LONGEST_PRESS = 1000;
const analysis = () => document.getElementById("analysis");
const waiting = [];
let out = null; // the request that is out: its intents, its AbortController, and whether it is slow
let failed = []; // the intents that got no result, for Try again
let base = null; // the query that the next intent is applied to
let gesture = null; // one drag of a slider or handle makes one history entry
let pressed = null; // settles once the mouse button is up again

/** The query of the result on screen, which is without any mistakes in the address. */
export const shown = () => new URLSearchParams(analysis()?.dataset.result ?? location.search);
export const isBusy = () => out !== null || waiting.some(({ apply }) => apply);

export function intend(intent) {
  if (intent.apply) {
    forgetEdits();
    say("offline", "");
  }
  if (out && !waiting.length && replaces(intent, out.intents[0])) {
    waiting.push(...abandon().map((earlier) => ({ ...earlier, kind: intent.kind })));
  }
  waiting.push(intent);
  advance();
}

/** A second thought replaces the first. A drag waits instead, so that frames arrive as it goes on. */
function replaces({ kind, form, live }, earlier) {
  if (!kind) return false;
  if (kind === earlier.kind) return out.slow || !live;
  return out.slow && form && form === earlier.form; // it may well make the job a small one
}

/** Run an action once everything that was asked for before it is on screen. */
export const whenShown = (action) => intend({ action });

/** Change some names. `live` names the drag that this is a part of. */
export function change(changes, { live, edits } = {}) {
  intend({ kind: "change", live, edits, apply: (query) => changed(query, changes) });
}

/** Show an address. The promise settles even if no result comes. */
export function go(query) {
  intend({ apply: () => query });
  return new Promise((action) => intend({ action, lasting: true }));
}

export function endGesture() {
  whenShown(() => (gesture = null));
}

function abandon() {
  const { intents, controller } = out;
  controller.abort();
  out = null;
  say("waiting", "");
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
  const stall = (message) => {
    mine.slow = true;
    say("waiting", message);
  };
  setTimeout(() => out === mine && !mine.slow && stall("Still working…"), SLOW);
  const url = `${analysis().dataset.address.split("?")[0]}?${query}`;
  const { html, failure } = await fetchResult(url, mine.controller.signal, stall);
  await pressed; // a page that shifted under the mouse would lose its click
  if (out !== mine) return;
  say("waiting", "");
  if (failure) {
    failed = dropAll();
    say("offline", failure);
    return settle(false);
  }
  await htmx.swap({ text: html, target: analysis(), sourceElement: analysis(), swap: "outerMorph" });
  markMistakes();
  if (out !== mine) return;
  const push = intents.some(({ live, recorded }) => !recorded && !(live && live === gesture));
  gesture = intents.at(-1).live;
  out = null;
  settle(push);
}

/** Take back everything that has been asked for and not shown. */
function dropAll() {
  const all = [...(out ? abandon() : []), ...waiting.splice(0)];
  waiting.push(...all.filter(({ lasting }) => lasting));
  return all;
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

function say(id, message) {
  const toast = document.getElementById(id);
  toast.hidden = !message;
  if (toast.firstChild.textContent !== message) toast.firstChild.textContent = message;
}

if (analysis()) {
  if (matchMedia("(max-width: 860px)").matches) {
    document.querySelector(".controls-fold")?.removeAttribute("open");
  }
  markMistakes();
  settle(false);

  addEventListener("popstate", () => {
    const query = new URLSearchParams(location.search);
    dropAll();
    intend({ recorded: true, apply: () => query });
  });

  document.querySelector("#waiting button").addEventListener("click", () => {
    dropAll();
    settle(false);
  });

  document.querySelector("#offline button").addEventListener("click", () => failed.splice(0).forEach(intend));

  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("a, button:not(.handle), label, summary")) return;
    pressed = new Promise((resolve) => {
      setTimeout(resolve, LONGEST_PRESS);
      addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    });
  });
}
