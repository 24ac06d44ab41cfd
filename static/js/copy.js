// Copy buttons, menus and printing.

const outcome = (copied) => (copied ? "Copied" : "Press Ctrl+C");

/** WebKit lets a page copy only during the user's own gesture, so nothing here waits first. */
function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  if (!field.dispatchEvent(new Event("copy:before", { bubbles: true, cancelable: true }))) return;
  const report = (copied) => say(button, outcome(copied));
  // Plain http, as on a classroom's network, has no clipboard API, and a frame may not use it.
  field.focus();
  field.setSelectionRange(0, field.value.length);
  if (document.execCommand("copy")) return report(true);
  Promise.resolve(navigator.clipboard?.writeText(field.value).then(() => true)).then(report, () => report(false));
}

/** As HTML with its rules inline, which word processors keep, and as text for spreadsheets. */
function copyTable(button) {
  const table = document.getElementById(button.dataset.copyTable);
  const [plain, notes] = [table.cloneNode(true), document.getElementById(`${table.id}-notes`)];
  plain.style.cssText = "border-collapse: collapse";
  for (const row of plain.rows) {
    const above = row === row.parentElement.rows[0] ? "border-top: 1px solid #000" : "";
    const below = row === plain.rows[plain.rows.length - 1] ? "border-bottom: 1px solid #000" : "";
    for (const cell of row.cells) {
      cell.style.cssText = `padding: 1pt 8pt; font-weight: normal; text-align: ${cell.cellIndex ? "center" : "left"}; ${above}; ${below}`;
    }
  }
  const defused = (text) => text.replace(/^[=+\-@]/, "'$&"); // or a spreadsheet would run it
  for (const cell of plain.querySelectorAll("th")) cell.textContent = defused(cell.textContent);
  const lines = [...plain.rows].map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ")).join("\t"));
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/html", plain.outerHTML + notes.outerHTML);
    event.clipboardData.setData("text/plain", [...lines, notes.textContent].join("\n"));
  };
  getSelection().selectAllChildren(table);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (copied) getSelection().empty();
  say(button, outcome(copied));
}

export function say(button, words) {
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = words;
  setTimeout(() => (button.textContent = label), 2500);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy-table]")) copyTable(target);
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (target.closest("[data-print]")) print();
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector("details.menu[open]")?.removeAttribute("open");
});
