// A click on a point offers to leave its row out, or to put it back.

import { change } from "./navigate.js";

const excluded = () => new URLSearchParams(location.search).get("exclude")?.match(/\d+/g) ?? [];
const dismiss = () => document.querySelector(".row-offer")?.remove();

document.addEventListener("chart:click", ({ target: plot, detail }) => {
  const point = detail.points.find(({ customdata }) => Number.isInteger(customdata));
  if (!point || !detail.event || !plot.closest("[data-rows]")) return;
  dismiss();
  const row = String(point.customdata);
  const out = excluded().includes(row);
  const button = document.createElement("button");
  button.className = "row-offer primary";
  button.textContent = out ? `Put row ${row} back` : `Leave row ${row} out`;
  const { pageX, pageY } = detail.event;
  button.style.left = `${Math.max(80, Math.min(pageX, innerWidth - 80))}px`;
  button.style.top = `${pageY}px`;
  button.onclick = () => {
    const rows = out ? excluded().filter((other) => other !== row) : [...excluded(), row];
    change({ exclude: rows.join(",") || null });
    dismiss();
  };
  document.body.append(button);
});

document.addEventListener("pointerdown", ({ target }) => target.matches(".row-offer") || dismiss());
document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
document.addEventListener("analysis:shown", dismiss);
