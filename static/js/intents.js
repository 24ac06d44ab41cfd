// The result page's links and forms, as intents. They were written for the result on screen, and
// mean the same change to whatever has been asked for since.

import { noteEdit, queryOf, takeEdits } from "./fields.js";
import { change, intend, isBusy, shown, whenShown } from "./navigate.js";
import { changed, difference, differingNames } from "./query.js";

const INSTANT = '[data-query="instant"]';
const WITHIN = 'a[href^="?"]';
const ONWARD = '#analysis :is(a[href^="/"], [method=post]:not([data-draft]) button:not([type=button]))';
let lastSent = null; // the form

const queryIn = (link) => new URLSearchParams(link.search);

function changesOf(link) {
  // The current tab, or side of a switch, changes nothing on screen but takes back a click on another.
  const others = link.matches("[aria-current]") ? link.parentElement.querySelectorAll(WITHIN) : [];
  const names = [shown(), ...[...others].map(queryIn)].flatMap((other) => differingNames(other, queryIn(link)));
  return difference(shown(), queryIn(link), names);
}

function follow(link) {
  const changes = changesOf(link);
  if (!link.id) return change(changes);
  // One such as "Keep this guess" quotes the result, so it is followed as it is written by then.
  intend({
    apply(query) {
      const now = document.getElementById(link.id);
      return changed(query, now ? changesOf(now) : changes);
    },
  });
}

function submit(form) {
  const edits = takeEdits(form);
  const instant = form.matches(INSTANT);
  if (!edits.length && (instant || (isBusy() && form === lastSent))) return; // already on its way
  lastSent = form;
  const drawnFrom = shown();
  intend({
    kind: instant && `edit ${edits.map(({ name }) => name)}`,
    form,
    edits,
    apply(_, edits) {
      const [before, sent] = [shown(), queryOf(form, edits)];
      const query = form.isConnected ? sent : changed(before, difference(drawnFrom, sent));
      // If the server refuses a value, it falls back on the one that it had.
      for (const name of differingNames(before, query)) {
        for (const value of before.getAll(name)) query.append(`before.${name}`, value);
      }
      return query;
    },
  });
}

/** Share, Present, a room or an export: once the page has caught up, click it as it is then. */
function defer(event, target) {
  const place = (one) => `${new URL(one.href ?? one.form.action).pathname} ${one.value}`;
  const wanted = place(target);
  if (!isBusy() || !wanted.startsWith(location.pathname)) return;
  event.preventDefault();
  event.stopPropagation();
  whenShown(() => [...document.querySelectorAll(ONWARD)].find((one) => place(one) === wanted)?.click());
}

if (document.getElementById("analysis")) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest("a, button");
    if (!target || !event.isTrusted || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Tapping a link on a phone need not take the focus from a field, and so need not send it.
    for (const form of document.querySelectorAll(INSTANT)) submit(form);
    if (target.matches(ONWARD)) defer(event, target);
  }, { capture: true });

  document.addEventListener("click", (event) => {
    const link = event.target.closest(WITHIN);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(link);
  });

  document.addEventListener("click", ({ target }) => {
    if (target.id !== "tick-numbers") return;
    for (const box of target.form.querySelectorAll("[data-kind=number]")) {
      box.checked = true;
      noteEdit(box);
    }
    submit(target.form);
  });

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-query]")) return;
    event.preventDefault();
    submit(event.target);
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.form?.matches(INSTANT)) return;
    if (target.matches("select")) noteEdit(target); // assistive software may send no input event
    submit(target.form);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("#controls textarea")) return;
    event.preventDefault();
    submit(event.target.form);
  });

  document.addEventListener("drag:line", ({ detail }) => change({ guess: detail }, { live: "guess" }));
}
