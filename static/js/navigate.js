// Every change is a new address. htmx fetches it and morphs the page, which keeps focus and scroll.

const NO_ANSWER = "The server did not answer, so this is still the earlier result. Try again.";
const analysis = () => document.getElementById("analysis");
let newest = 0; // counts requests, so that only the last one settles the page
let pending = null; // the query on its way, which the next change builds on
let gesture = null; // one drag of a slider or handle makes one history entry
let waiting = null;
let failure = ""; // why the last request brought no result

/** Change some names of the current address; null removes one. */
export function change(changes, options) {
  const query = new URLSearchParams(waiting?.[0] ?? pending ?? location.search);
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values ?? []].flat()) query.append(name, value);
  }
  return go(query, options);
}

/** Show an address. A `live` gesture waits its turn, so that frames arrive while it goes on. */
export async function go(query, { live = null, record = true } = {}) {
  waiting = live && pending !== null ? [query, { live }] : null;
  if (waiting) return;
  const mine = ++newest;
  failure = NO_ANSWER;
  pending = query;
  document.body.classList.add("busy");
  await htmx.ajax("GET", `${location.pathname}?${query}`, { source: analysis() });
  if (mine !== newest) return;
  pending = null;
  document.body.classList.remove("busy");
  Object.assign(document.getElementById("offline"), { textContent: failure, hidden: !failure });
  if (!failure) settle(record && !(live && live === gesture));
  gesture = live;
  if (waiting) go(...waiting);
}

export function endGesture() {
  if (pending === null) gesture = null;
}

function settle(push) {
  const { address } = analysis().dataset;
  const moved = new URL(address, location.href).search !== location.search;
  history[push && moved ? "pushState" : "replaceState"](null, "", address);
  // A morph leaves what the user touched as it was, but the server has the last word.
  for (const input of analysis().querySelectorAll("input")) {
    input.checked = input.defaultChecked;
    if (input !== document.activeElement && input.type !== "file") input.value = input.defaultValue;
  }
  for (const option of analysis().querySelectorAll("option[selected]")) option.selected = true;
  showMistake();
  document.dispatchEvent(new Event("analysis:shown"));
}

function showMistake() {
  const field = analysis().querySelector("[aria-invalid=true]");
  for (let fold = field?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  if (field?.dataset.position && field === document.activeElement) {
    field.setSelectionRange(+field.dataset.position, +field.dataset.position + 1);
  }
}

function submit(form, submitter) {
  go(new URLSearchParams(new FormData(form, submitter)));
}

if (analysis()) {
  if (matchMedia("(max-width: 860px)").matches) {
    document.querySelector(".controls-fold")?.removeAttribute("open");
  }
  settle(false);

  // Anything but a result, such as word that the data has been deleted, leaves the page as it is.
  analysis().addEventListener("htmx:after:request", (event) => {
    const { sourceElement, text } = event.detail.ctx;
    if (sourceElement !== analysis()) return;
    failure = "";
    if (text.includes('id="analysis"')) return;
    event.preventDefault();
    const answer = new DOMParser().parseFromString(text, "text/html");
    failure = answer.querySelector("[role=alert]")?.textContent ?? NO_ANSWER;
  });

  document.addEventListener("drag:line", ({ detail }) => change({ guess: detail }, { live: "guess" }));

  addEventListener("popstate", () => go(new URLSearchParams(location.search), { record: false }));

  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(new URLSearchParams(link.search));
  });

  document.addEventListener("click", ({ target }) => {
    if (target.id !== "tick-numbers") return;
    for (const box of target.form.querySelectorAll("[data-kind=number]")) box.checked = true;
    submit(target.form);
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-query]")) return;
    event.preventDefault();
    submit(event.target, event.submitter);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.name && target.form?.matches('[data-query="instant"]')) submit(target.form);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("textarea[name=formula]")) return;
    event.preventDefault();
    submit(event.target.form);
  });
}
