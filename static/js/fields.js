// The fields of the result page. Each shows what the server last said, unless the user has edited
// it since. An edit is plain data, so it outlasts whatever a morph does to its element.

const FIELDS = "#analysis :is(input, select, textarea):not([type=hidden], [type=file], [data-draft] *)";
const unsent = new Map(); // edits by their field's id

const belongs = (field, edit) => field.id === edit.id && field.name === edit.name;
const fieldOf = (edit, form) => [...form.elements].find((field) => belongs(field, edit));

export function editOf({ id, name, value, checked, form }) {
  return { id, name, value, checked, posted: form?.method === "post" };
}

export const noteEdit = (field) => unsent.set(field.id, editOf(field));

/** Moving on leaves behind what was typed and not sent, except rows that are no part of an address. */
export function forgetEdits() {
  for (const { id, posted } of unsent.values()) if (!posted) unsent.delete(id);
}

/** The edits to a form that no request has taken yet. */
export function takeEdits(form) {
  const edits = [...unsent.values()].filter((edit) => fieldOf(edit, form));
  for (const { id } of edits) unsent.delete(id);
  return edits;
}

/** What a form would send if these were its only edits. */
export function queryOf(form, edits) {
  const copy = form.cloneNode(true);
  copy.reset();
  for (const edit of edits) {
    const field = fieldOf(edit, copy);
    if (field) put(field, edit);
  }
  return new URLSearchParams(new FormData(copy));
}

/** A morph leaves what the user touched as it was, so set every field. */
export function showFields(waitingEdits) {
  const newestFirst = [...waitingEdits, ...unsent.values()].reverse();
  for (const field of document.querySelectorAll(FIELDS)) {
    put(field, newestFirst.find((edit) => belongs(field, edit)) ?? asServed(field));
  }
}

function asServed(field) {
  if (!field.options) return { value: field.defaultValue, checked: field.defaultChecked };
  return { value: (field.querySelector("[selected]") ?? field.options[0])?.value };
}

function put(field, { value, checked }) {
  if (field.type === "checkbox") field.checked = checked;
  else if (field.value !== value) field.value = value; // setting it anyway would move the caret
}

document.addEventListener("input", ({ target }) => target.form && target.matches(FIELDS) && noteEdit(target));

// Typing can start before this script arrives, and refused rows come back in one page only.
document.querySelectorAll("#analysis form :is(input:focus, textarea:focus, [method=post] textarea)").forEach(noteEdit);
