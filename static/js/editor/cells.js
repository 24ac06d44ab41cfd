// The table of inputs. Each is named cell.<row>.<column>, and row 0 holds the columns' names.

export const nameAt = (row, column) => `cell.${row}.${column}`;
export const placeOf = (name) => name.split(".").slice(1).map(Number);
export const inputsOf = (element) => [...(element?.querySelectorAll("input") ?? [])];

const lastPlace = (table) => placeOf(inputsOf(table.rows[table.rows.length - 1]).at(-1).name);

function blankInput(row, column, heading) {
  const input = document.createElement("input");
  input.name = nameAt(row, column);
  input.autocomplete = "off";
  input.enterKeyHint = "next";
  input.setAttribute("aria-label", row ? `${heading}, row ${row}` : `Name of column ${column + 1}`);
  if (!row) input.placeholder = heading;
  return input;
}

function addHeader(line, scope) {
  return line.appendChild(Object.assign(document.createElement("th"), { scope }));
}

function addRow(table, row) {
  const line = document.createElement("tr");
  addHeader(line, "row").textContent = row;
  for (const heading of inputsOf(table.tHead)) {
    const cell = line.insertCell();
    cell.className = heading.parentElement.className;
    cell.append(blankInput(row, placeOf(heading.name)[1], heading.placeholder));
  }
  table.tBodies[0].append(line);
}

export function addColumn(table) {
  const column = lastPlace(table)[1] + 1;
  for (const line of table.rows) {
    const [row] = placeOf(line.querySelector("input").name);
    const cell = row ? line.insertCell() : addHeader(line, "col");
    cell.append(blankInput(row, column, `column_${column + 1}`));
  }
}

/** Where the table ends on this page, make room for the named cells and one blank row. */
export function grow(table, names) {
  const [lastRow, lastColumn] = lastPlace(table);
  const places = names.map(placeOf);
  const furthest = (side) => places.reduce((most, place) => Math.max(most, place[side]), 0);
  if (table.matches("[data-grows-right]")) {
    for (let missing = furthest(1) - lastColumn; missing > 0; missing--) addColumn(table);
  }
  if (table.matches("[data-grows-down]")) {
    for (let row = lastRow + 1, end = furthest(0) + 1; row <= end; row++) addRow(table, row);
  }
}

/** Where a key leads from this input: Enter reads on, and the arrows stay in the column. */
export function neighbour(input, { key, shiftKey }) {
  const line = input.closest("tr");
  const step = key === "ArrowUp" || (key === "Enter" && shiftKey) ? -1 : 1;
  const column = inputsOf(line).indexOf(input);
  const table = input.closest("table");
  const path = key === "Enter" ? inputsOf(table) : [...table.rows].map((row) => inputsOf(row)[column]);
  const open = path.filter((other) => !other.disabled);
  return open[open.indexOf(input) + step];
}
