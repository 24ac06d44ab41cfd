// The server says at the top of the page which names it refused, and marks its sidebar's controls.
// This does the same for a tab's own fields, and brings any marked field into sight.

const TYPED = "#results [data-query] :is(input, select):not([type=hidden])";

function mark(notice, place) {
  const fields = [...document.querySelectorAll(TYPED)].filter(({ name }) => name === notice.dataset.mistake);
  if (!fields.length) return;
  const typed = JSON.parse(notice.dataset.typed);
  const message = document.createElement("p");
  Object.assign(message, { className: "error", id: `mistake-${place}`, textContent: notice.firstChild.textContent });
  fields[0].form.after(message);
  fields.forEach((field, i) => {
    const text = typed[i] ?? "";
    for (const option of field.options ?? []) option.defaultSelected = option.value === text;
    if (field.options || field.defaultValue === text) return;
    field.defaultValue = text;
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", message.id);
  });
}

export function markMistakes() {
  document.querySelectorAll("[data-mistake]").forEach(mark);
  for (const field of document.querySelectorAll("#analysis [aria-invalid=true]")) {
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      fold.open = true;
    }
  }
}

/** In a formula, select the character at fault. */
export function pointAtMistake() {
  const field = document.activeElement;
  const position = field?.dataset.position;
  if (position && field.value === field.defaultValue) field.setSelectionRange(+position, +position + 1);
}
