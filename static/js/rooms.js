// Live rooms. htmx does the polling; this ties a student's two fields to the line's two handles.

const byId = (id) => document.getElementById(id);
const board = document.querySelector("[data-drag]");
const fields = [byId("first"), byId("second")];

if (board) {
  // A student's line is not scored before the reveal, so a whole class drags with no request.
  document.addEventListener("drag:line", ({ detail: line }) => {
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
