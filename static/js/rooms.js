// Live rooms. htmx does the polling; this ties a student's two fields to the line's two handles.

const byId = (id) => document.getElementById(id);
const board = document.querySelector("[data-drag]");
const fields = [byId("first"), byId("second")];

if (board) {
  // drag.js asks for a new address on each move. A student's line is not scored before the
  // reveal, so the request is answered here and a whole class can drag at no cost to the server.
  byId("analysis").addEventListener("htmx:config:request", (event) => {
    event.preventDefault();
    event.target.dataset.serial++;
    const line = new URL(event.detail.ctx.request.action, location).searchParams.get("guess");
    if (!line) return;
    board.dataset.line = line;
    line.split(",").forEach((value, i) => (fields[i].value = value));
  });

  board.addEventListener("input", () => {
    const line = fields.map(({ value }) => Number(value.replace("−", "-").replace(",", ".")));
    if (!line.every(Number.isFinite)) return;
    board.dataset.line = line.join(",");
    document.dispatchEvent(new Event("analysis:shown"));
  });
}

// The race has not been run yet.
if (byId("scrubber")) byId("scrubber").value = 0;

// A stray point is easier to spot than its row, so clicking it leads to its Remove button.
document.addEventListener("chart:click", ({ detail }) => {
  document.querySelector(`#entries [data-row="${detail.points[0].customdata}"]`)?.focus();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches(".poll")) byId("offline").hidden = ctx.response?.status < 500;
});
