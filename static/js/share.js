// The Share dialog. Each edit saves a new link, and Copy never gives an older one.

const NOT_SAVED = "The server did not answer, so these changes have no link yet. Try again.";
const byId = (id) => document.getElementById(id);
const dialog = byId("share");
const fields = () => new URLSearchParams(new FormData(byId("share-form"))).toString();
let sent = null;
let saved = null; // the fields that the link on screen stands for

function complain(message) {
  Object.assign(byId("share-error"), { textContent: message, hidden: !message });
}

/** Synchronous, because the gesture that allows copying would be over by a later answer. */
function saveNow() {
  const request = new XMLHttpRequest();
  request.open("POST", byId("share-form").action, false);
  request.setRequestHeader("Accept", "application/json");
  request.send(new URLSearchParams(fields()));
  const { location, error } = JSON.parse(request.responseText);
  if (error) return error.message;
  for (const field of [byId("share-link"), byId("share-embed")]) {
    field.value = field.value.replace(/\/s\/[\w-]+/, location);
  }
  saved = fields();
  return "";
}

dialog?.addEventListener("copy:before", (event) => {
  if (fields() === saved) return;
  try {
    complain(saveNow());
  } catch {
    complain(NOT_SAVED);
  }
  if (fields() !== saved) event.preventDefault();
});

dialog?.addEventListener("htmx:before:request", () => (sent = fields()));

// A refusal leaves the form as it was typed.
dialog?.addEventListener("htmx:after:request", (event) => {
  const { response, text } = event.detail.ctx;
  if (response.status < 400) return;
  event.preventDefault();
  const answer = new DOMParser().parseFromString(text, "text/html");
  complain(answer.querySelector("[role=alert]")?.textContent ?? NOT_SAVED);
});

document.addEventListener("htmx:after:swap", ({ detail }) => {
  if (detail.ctx.target !== dialog) return;
  if (dialog.open) {
    saved = sent;
    for (const field of dialog.querySelectorAll("[readonly]")) field.value = field.defaultValue;
  } else {
    dialog.showModal();
    saved = byId("share-form") && fields();
    dialog.querySelector("[data-copy=share-link]")?.focus();
  }
});

dialog?.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("[data-close]")) dialog.close();
});
