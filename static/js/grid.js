// Typing in a grid of cells: Enter moves on, arrows move up and down, and a blank row always waits.

const inputsOf = (row) => [...(row?.querySelectorAll("input") ?? [])];

function grow(body) {
  const last = body.lastElementChild;
  if (!body.matches("[data-grows]") || inputsOf(last).every((input) => !input.value)) return;
  const row = body.appendChild(last.cloneNode(true));
  const number = +last.cells[0].textContent + 1;
  row.cells[0].textContent = number;
  for (const input of inputsOf(row)) {
    input.value = input.defaultValue = "";
    input.name = input.name.replace(/\d+/, number);
    input.ariaLabel = input.ariaLabel.replace(/\d+$/, number);
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".cells tbody input")) grow(target.closest("tbody"));
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".cells input") || event.ctrlKey || event.metaKey) return;
  const row = event.target.closest("tr");
  const column = inputsOf(row).indexOf(event.target);
  const all = inputsOf(row.closest("table"));
  const next = {
    Enter: all[all.indexOf(event.target) + 1],
    ArrowDown: inputsOf(row.nextElementSibling)[column],
    ArrowUp: inputsOf(row.previousElementSibling)[column],
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});
