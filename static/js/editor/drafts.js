// Unsaved cells. They are kept for this tab, by data set and by the layout that numbers its rows.

import { shown } from "../navigate.js";

const KEY = `drafts ${location.pathname}`;
let drafts = {}; // by layout: the cells' texts by input name, and the query they were typed at
let stored = true;

export function loadDrafts() {
  try {
    if (stored) drafts = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
  } catch {
    stored = false;
  }
}

export const allDrafts = (except) =>
  Object.entries(drafts).flatMap(([layout, draft]) => (layout === except ? [] : [draft]));
export const readDraft = (layout) => ({ ...drafts[layout]?.cells });

export function writeDraft(layout, cells) {
  if (Object.keys(cells).length) drafts[layout] = { cells, query: `?${shown()}` };
  else delete drafts[layout];
  try {
    sessionStorage.setItem(KEY, JSON.stringify(drafts));
    stored = true;
  } catch {
    stored = false;
  }
}

export function unsaved(cells) {
  const count = Object.keys(cells).length;
  return count ? `${count.toLocaleString("en")} unsaved ${count === 1 ? "change" : "changes"}` : "";
}

// Where storage is full or forbidden, a draft lasts only as long as the page.
addEventListener("beforeunload", (event) => {
  if (!stored && allDrafts().length) event.preventDefault();
});
