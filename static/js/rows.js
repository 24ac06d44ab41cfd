// A click on a point offers to leave its row out, or to put it back.

import { change, shown } from "./navigate.js";
import { rowList, rowsIn } from "./query.js";

let offeredOn = null;
const dismiss = () => document.querySelector(".row-offer")?.remove();

document.addEventListener("chart:click", ({ target: plot, detail }) => {
  const point = detail.points.find(({ customdata }) => Number.isInteger(customdata));
  if (!point || !detail.event || !plot.closest("[data-rows]")) return;
  dismiss();
  offeredOn = plot;
  const row = String(point.customdata);
  const out = rowsIn(shown().getAll("exclude")).includes(row);
  const button = document.createElement("button");
  button.className = "row-offer primary";
  button.textContent = out ? `Put row ${row} back` : `Leave row ${row} out`;
  const { pageX, pageY } = detail.event;
  button.style.left = `${Math.max(80, Math.min(pageX, innerWidth - 80))}px`;
  button.style.top = `${pageY}px`;
  button.onclick = () => {
    const others = (values) => rowsIn(values).filter((other) => other !== row);
    change({ exclude: (values) => rowList([...others(values), ...(out ? [] : [row])]) });
    dismiss();
  };
  document.body.append(button);
});

document.addEventListener("pointerdown", ({ target }) => target.matches(".row-offer") || dismiss());
document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());

// The offer outlasts an answer to the one before it, but not its chart.
document.addEventListener("analysis:shown", () => offeredOn?.isConnected || dismiss());
