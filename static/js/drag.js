// Handles over a chart, for a guessed line or for the points. They are real buttons, so mouse,
// touch and keyboard all move them. The server answers each move with its numbers.

import { geometry, isDrawn, move } from "./charts.js";
import { change, endGesture, isBusy } from "./navigate.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LINE_HANDLES = [0.2, 0.8]; // as shares of the chart's width
let held = null; // the handle under a mouse or finger

const board = () => document.querySelector("[data-drag]");
const plotOf = () => board().querySelector(".plot");
const trace = (meta) => plotOf().data.find((one) => one.meta === meta);
/** While this holds, the handles are ahead of the answers, and must not be put back. */
const inMotion = () => (held || isBusy()) && handles().every(({ point }) => point);
const handles = () => [...plotOf().querySelectorAll(".handle")];

/** No more digits than a pixel can mean. */
function rounded(value, unit) {
  const step = 10 ** Math.floor(Math.log10(unit));
  return +(Math.round(value / step) * step).toPrecision(15);
}

function place(handle, x, y) {
  const { toPixels, toData } = geometry(plotOf());
  const [left, top] = toPixels(...toData(...toPixels(x, y))); // kept inside the chart
  handle.point = [x, y];
  handle.style.translate = `${left}px ${top}px`;
}

/** Each miss as a true square on screen, so that its area is in step with its share of the RSS. */
function drawGuess(intercept, slope) {
  const { ranges, unitsPerPixel } = geometry(plotOf());
  const at = (x) => intercept + slope * x;
  const points = trace("points");
  const squares = { x: [], y: [] };
  points?.x.slice(0, 400).forEach((x, i) => {
    const [y, onLine] = [points.y[i], at(x)];
    const side = ((onLine - y) * unitsPerPixel[0]) / unitsPerPixel[1];
    const far = x + (slope < 0 ? -side : side);
    squares.x.push(x, x, far, far, x, null);
    squares.y.push(y, onLine, onLine, y, y, null);
  });
  move(plotOf(), { squares, guess: { x: ranges[0], y: ranges[0].map(at) } });
}

const MODES = {
  guess: {
    labels: () => ["Left handle of your line", "Right handle of your line"],
    arrange() {
      const [intercept, slope] = board().dataset.line.split(",").map(Number);
      const [low, high] = geometry(plotOf()).ranges[0];
      if (inMotion()) return this.draw();
      handles().forEach((handle, i) => {
        const x = low + LINE_HANDLES[i] * (high - low);
        place(handle, x, intercept + slope * x);
      });
      drawGuess(intercept, slope);
    },
    draw() {
      const [[x0, y0], [x1, y1]] = handles().map((handle) => handle.point);
      const [, unit] = geometry(plotOf()).unitsPerPixel;
      const slope = rounded((y1 - y0) / (x1 - x0), unit / (x1 - x0));
      const line = [rounded((y0 + y1 - slope * (x0 + x1)) / 2, unit), slope];
      drawGuess(...line);
      return line;
    },
    moved(handle, _, y) {
      place(handle, handle.point[0], y);
      document.dispatchEvent(new CustomEvent("drag:line", { detail: this.draw().join(",") }));
    },
  },
  points: {
    labels: () => trace("points").customdata.map((row) => `Row ${row}`),
    arrange() {
      const { x, y } = trace("points");
      if (!inMotion()) handles().forEach((handle, i) => place(handle, x[i], y[i]));
    },
    moved(handle, x, y) {
      const [unitX, unitY] = geometry(plotOf()).unitsPerPixel;
      const row = trace("points").customdata[handles().indexOf(handle)];
      const others = (moves) => moves.filter((entry) => !entry.startsWith(`${row},`));
      place(handle, x, y);
      const entry = [row, rounded(x, unitX), rounded(y, unitY)].join(",");
      change({ move: (moves) => [...others(moves), entry] }, { live: `row ${row}` });
    },
  },
};

const mode = () => MODES[board().dataset.drag];

function arrange() {
  if (!board() || !isDrawn(plotOf())) return;
  const labels = mode().labels();
  for (const extra of handles().slice(labels.length)) extra.remove();
  labels.forEach((label, i) => {
    const handle = handles()[i] ?? plotOf().appendChild(document.createElement("button"));
    Object.assign(handle, { type: "button", className: "handle" });
    handle.setAttribute("aria-label", `${label}: drag, or use the arrow keys`);
  });
  mode().arrange();
}

function release() {
  if (!held) return;
  held = null;
  endGesture();
  arrange();
}

document.addEventListener("chart:drawn", ({ target }) => target.closest("[data-drag]") && arrange());
document.addEventListener("analysis:shown", arrange);

document.addEventListener("pointerdown", (event) => {
  if (!event.target.matches("[data-drag] .handle")) return;
  held = event.target;
  held.setPointerCapture(event.pointerId);
});
document.addEventListener("pointermove", (event) => {
  if (!held?.hasPointerCapture(event.pointerId)) return;
  const box = plotOf().getBoundingClientRect();
  mode().moved(held, ...geometry(plotOf()).toData(event.clientX - box.left, event.clientY - box.top));
});
document.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (!arrow || !event.target.matches("[data-drag] .handle")) return;
  event.preventDefault();
  const { toPixels, toData } = geometry(plotOf());
  const [left, top] = toPixels(...event.target.point);
  const pixels = event.shiftKey ? 25 : 5;
  mode().moved(event.target, ...toData(left + arrow[0] * pixels, top + arrow[1] * pixels));
});
for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, release);
document.addEventListener("focusout", ({ target }) => target.matches(".handle") && endGesture());
