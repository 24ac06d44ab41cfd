// The editor. Typing and pasting change a draft, and the grid shows the stored cells under it.

import { addColumn, grow, inputsOf, nameAt, neighbour, placeOf } from "./editor/cells.js";
import { hasNames, readBlock } from "./editor/clipboard.js";
import { loadDrafts, readDraft, unsaved, writeDraft } from "./editor/drafts.js";
import { remind } from "./editor/reminder.js";
import { go, whenShown } from "./navigate.js";

const NO_ANSWER = "The server did not answer, so nothing is saved yet. Your changes are still here.";
const editor = () => document.querySelector("form[data-draft]");
const isCell = (element) => element.matches?.("[data-draft] .cells input");
let saving = false;
let beforePaste = null; // the draft that Ctrl+Z brings back

function show() {
  const form = editor();
  remind(form?.dataset.draft);
  if (!form) return;
  const cells = readDraft(form.dataset.draft);
  grow(form.querySelector(".cells"), Object.keys(cells));
  for (const input of inputsOf(form)) {
    const text = (cells[input.name] ?? input.defaultValue).replaceAll("\n", " ");
    if (input.value !== text) input.value = text;
    note(cells, input, cells[input.name] ?? text);
  }
  keep(form, cells);
}

/** Put a cell's text in the draft, or take it out if it is the stored text again. */
function note(cells, input, text) {
  const changed = text !== input.defaultValue;
  if (changed) cells[input.name] = text;
  else delete cells[input.name];
  input.classList.toggle("changed", changed);
}

function keep(form, cells) {
  writeDraft(form.dataset.draft, cells);
  form.querySelector("#draft-count").textContent = saving ? "Saving…" : unsaved(cells);
  form.querySelector(".cells").inert = saving;
  form.setAttribute("aria-busy", saving);
}

function type(input) {
  const { form } = input;
  const cells = readDraft(form.dataset.draft);
  note(cells, input, input.value);
  keep(form, cells);
  if (input.value) grow(form.querySelector(".cells"), [input.name]);
  if (input.matches("[aria-invalid]")) refuse();
  beforePaste = null;
}

function replaceDraft(form, cells) {
  writeDraft(form.dataset.draft, cells);
  refuse();
  show();
}

function paste({ form, name }, block) {
  let [top, left] = placeOf(name);
  if (form.matches("[data-blank]") && top === 1 && hasNames(block)) top = 0;
  const before = readDraft(form.dataset.draft);
  const cells = { ...before };
  block.forEach((texts, down) => {
    texts.forEach((text, across) => (cells[nameAt(top + down, left + across)] = text));
  });
  const most = +form.querySelector(".cells").dataset.most;
  if (Object.keys(cells).length > most) {
    const limit = `One save takes at most ${most.toLocaleString("en")} cells, so nothing was pasted.`;
    return refuse({ message: `${limit} The start page takes a larger table whole.` });
  }
  beforePaste = before;
  replaceDraft(form, cells);
}

/** Say why nothing was saved, with any answers and the cell at fault; or stop saying so. */
function refuse({ message = "", remedies = [], cell } = {}) {
  const form = editor();
  if (!form) return;
  const answers = remedies.map(({ label, changes }) => {
    const [[name, value]] = Object.entries(changes);
    const button = document.createElement("button");
    return Object.assign(button, { className: "small", textContent: label, name, value });
  });
  const box = form.querySelector("#refusal");
  box.hidden = !message;
  box.replaceChildren(Object.assign(document.createElement("p"), { textContent: message }), ...answers);
  for (const marked of form.querySelectorAll("[aria-invalid]")) {
    marked.removeAttribute("aria-invalid");
    marked.removeAttribute("aria-describedby");
  }
  const input = cell && form.elements[nameAt(...cell)];
  if (!input) return answers[0]?.focus();
  input.setAttribute("aria-invalid", "true");
  input.setAttribute("aria-describedby", box.id);
  enter(input);
}

function enter(input) {
  input?.focus();
  input?.select();
}

async function send(url, fields) {
  try {
    const body = new URLSearchParams(fields);
    const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
    return await response.json();
  } catch {
    return { error: { message: NO_ANSWER } };
  }
}

async function save(form, submitter) {
  const { draft } = form.dataset;
  const fields = { ...Object.fromEntries(new FormData(form)), ...readDraft(draft) };
  if (submitter?.name) fields[submitter.name] = submitter.value;
  saving = true;
  refuse();
  show();
  const { location: saved, error } = await send(form.action, fields);
  if (saved) {
    writeDraft(draft, {});
    return location.assign(saved);
  }
  if (error.query && error.query !== location.search) await go(new URLSearchParams(error.query));
  saving = false;
  show();
  refuse(error);
}

document.addEventListener("input", ({ target }) => isCell(target) && type(target));

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!isCell(event.target) || !/[\t\r\n]/.test(text)) return;
  event.preventDefault();
  paste(event.target, readBlock(text));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!isCell(target) || event.isComposing) return;
  const command = event.ctrlKey || event.metaKey;
  if (command && key === "Enter") target.form.requestSubmit();
  else if (command && key === "z" && beforePaste) {
    replaceDraft(target.form, beforePaste);
    beforePaste = null;
  } else if (key === "Escape") {
    target.value = target.defaultValue;
    type(target);
  } else if (["Enter", "ArrowDown", "ArrowUp"].includes(key)) enter(neighbour(target, event));
  else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  if (saving || ctrlKey || metaKey || shiftKey) return;
  if (target.matches("[data-discard]")) replaceDraft(editor(), {});
  if (target.matches("[data-add-column]")) {
    const table = editor().querySelector(".cells");
    addColumn(table);
    enter(inputsOf(table.tHead).at(-1));
  }
});

document.addEventListener("submit", (event) => {
  if (event.target !== editor()) return;
  event.preventDefault();
  whenShown(() => editor() && !saving && save(editor(), event.submitter));
});

document.addEventListener("analysis:shown", () => {
  beforePaste = null;
  show();
});

// Back may bring the page out of the browser's cache, as it was while it saved.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  saving = false;
  loadDrafts();
  show();
});

loadDrafts();
// On a slow network, typing can start before this script arrives.
for (const input of inputsOf(editor())) if (input.value !== input.defaultValue) type(input);
show();
