// Outside the editor, a notice of what is still unsaved, with the way back to it.

import { shown } from "../navigate.js";
import { allDrafts, unsaved } from "./drafts.js";

const LAYOUT = ["sheet", "table", "header", "delimiter"];

/** The present view's editor, unless the cells were typed into another layout of the file. */
function wayBack(query) {
  const [now, then] = [shown(), new URLSearchParams(query)];
  if (LAYOUT.some((name) => now.get(name) !== then.get(name))) return query;
  for (const name of ["view", "edit", "page", "column", "unused"]) {
    if (then.has(name)) now.set(name, then.get(name));
    else now.delete(name);
  }
  return `?${now}`;
}

export function remind(editing) {
  for (const old of document.querySelectorAll("[data-reminder]")) old.remove();
  for (const { cells, query } of allDrafts(editing)) {
    const notice = document.createElement("p");
    notice.className = "notice prominent screen-only";
    notice.dataset.reminder = "";
    const link = Object.assign(document.createElement("a"), {
      className: "button small",
      href: wayBack(query),
      textContent: "Back to editing",
    });
    notice.append(`You have ${unsaved(cells)}, which this view does not use.`, link);
    document.querySelector("#analysis:not(.present) .tab-row")?.after(notice);
  }
}
