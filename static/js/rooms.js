// Live rooms. htmx polls and sends; this keeps what a student typed and what a teacher aimed at.

const NOT_SENT = "Not sent: the server did not answer. Your numbers are still here, so try again.";
const REACTION = 1500; // milliseconds between deciding on a click and making it
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/,
};

const byId = (id) => document.getElementById(id);
const board = () => document.querySelector("[data-drag]");
const fields = () => [...document.querySelectorAll("#first, #second")];

// A student's form

let typed = null; // the two fields, once the student has touched them
let unsent = false;

/** As the server reads it: the table's mark decides only where both could be meant, as in 17.500. */
function read(text, mark) {
  text = text.replace("−", "-").replace(/[\s']/g, "");
  if (GROUPED[mark].test(text)) text = text.replaceAll(mark === "comma" ? "." : ",", "");
  return text ? Number(text.replace(",", ".")) : NaN;
}

function drawTypedLine() {
  if (!board()) return;
  const line = fields().map(({ value }) => read(value, board().dataset.mark));
  if (!line.every(Number.isFinite)) return;
  board().dataset.line = line.join(",");
  document.dispatchEvent(new Event("analysis:shown"));
}

function noteTyping() {
  typed = fields().map(({ value }) => value);
  unsent = true;
}

// A student's line is not scored before the reveal, so a whole class drags with no request.
document.addEventListener("drag:line", ({ detail: line }) => {
  board().dataset.line = line;
  const mark = board().dataset.mark === "comma" ? "," : ".";
  line.split(",").forEach((value, i) => (fields()[i].value = value.replace(".", mark)));
  noteTyping();
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#entry")) return;
  noteTyping();
  drawTypedLine();
});

document.addEventListener("submit", ({ target }) => target.id === "entry" && noteTyping());

// No reply overwrites the fields, however late it comes.
document.addEventListener("htmx:after:swap", () => {
  if (!typed) return;
  fields().forEach((field, i) => field.value !== typed[i] && (field.value = typed[i]));
  drawTypedLine();
  if (unsent) byId("late")?.removeAttribute("hidden");
});

// The teacher's list

const corrections = new WeakMap(); // a row's button → its address before it changed, and when

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) corrections.set(target, { oldValue, at: Date.now() });
}).observe(document.body, { subtree: true, attributeFilter: ["formaction"], attributeOldValue: true });

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const button = ctx.sourceElement;
  if (!button.matches("#entries button")) return;
  // A click just after a correction was aimed at the old values, which the server will refuse.
  const correction = corrections.get(button);
  if (Date.now() - correction?.at < REACTION) ctx.request.action = correction.oldValue;
  button.closest("tr").focus({ preventScroll: true }); // the button is about to go
});

// A stray point is easier to spot than its row, so clicking it leads to its Remove button.
document.addEventListener("chart:click", ({ detail }) => {
  document.querySelector(`#entries [data-row="${detail.points[0].customdata}"] button`)?.focus();
});

// The second half of a double click would land on whatever the first half brought.
byId("panel")?.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("a, button, summary")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// The race has not been run yet.
if (byId("scrubber")) byId("scrubber").value = 0;

// Requests that fail

const isAnswer = ({ response, text, hx }) =>
  response?.status === 204 || Boolean(hx?.redirect || text?.includes('id="room"'));

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (!isAnswer(ctx)) return event.preventDefault(); // an error page must not replace the room
  if (ctx.sourceElement.id !== "entry" || ctx.response.status !== 200) return;
  unsent = fields().some(({ name, value }) => value !== ctx.request.body.get(name));
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const { aborted, reason } = ctx.request.signal;
  if (aborted && reason !== "timeout") return; // a newer request took its place
  if (ctx.sourceElement.id !== "entry") {
    byId("offline").hidden = isAnswer(ctx);
  } else if (!isAnswer(ctx)) {
    const page = new DOMParser().parseFromString(ctx.text ?? "", "text/html");
    const why = page.querySelector("[role=alert]")?.textContent;
    Object.assign(byId("refusal"), { textContent: why ? `Not sent. ${why}` : NOT_SENT, hidden: false });
  }
});
