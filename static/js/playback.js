// The player of Descent and Simulate. One scrubber moves the charts, from frames that came with the page.

import { geometry, isDrawn, move, restore } from "./charts.js";
import { editOf } from "./fields.js";
import { change, endGesture, whenShown } from "./navigate.js";

const PACE = 4;
const SECONDS_TO_HASTEN = 2;
const byId = (id) => document.getElementById(id);
let source = null;
let film = null;
let timer = null;

function load() {
  const json = byId("film")?.textContent ?? null;
  if (json === source) return;
  pause();
  source = json;
  film = JSON.parse(json);
  if (film) byId("scrubber").value = rest();
}

/** A frame's predictions travel as a few weights on shared basis vectors. */
function predictions(frame) {
  const weights = film.weights[frame];
  return film.base.map((base, i) => weights.reduce((sum, w, k) => sum + w * film.basis[k][i], base));
}

/** A simulation's frame holds its traces, or how many points to keep of a trail. */
function drawsTraces(frame) {
  const kept = ({ x, y }, count) => ({ x: x.slice(0, count), y: y.slice(0, count) });
  const traces = Object.entries(film.frames[frame]);
  return Object.fromEntries(traces.map(([name, own]) => [name, name in film.trails ? kept(film.trails[name], own) : own]));
}

function descentTraces(frame) {
  const all = predictions(frame);
  const fitted = all.slice(0, film.y.length);
  const across = film.x ?? fitted;
  const residuals = film.y.map((y, i) => y - fitted[i]);
  const [u, v] = film.path;
  return {
    line: { x: film.grid, y: all.slice(film.y.length) },
    predicted: { x: fitted, y: film.y },
    residuals: { x: film.x ?? film.base.slice(0, film.y.length), y: residuals },
    misses: {
      x: across.flatMap((x) => [x, x, null]),
      y: film.y.flatMap((y, i) => [y, fitted[i], null]),
    },
    cost: { x: [film.steps[frame]], y: [film.cost[frame]] },
    path: { x: u.slice(0, frame + 1), y: v.slice(0, frame + 1) },
    here: { x: [u[frame]], y: [v[frame]] },
  };
}

function show(frame, plots = document.querySelectorAll(".stage .plot")) {
  const scrubber = byId("scrubber");
  scrubber.value = frame;
  frame = scrubber.valueAsNumber;
  const moved = film.frames ? drawsTraces(frame) : descentTraces(frame);
  for (const plot of plots) move(plot, moved);
  const [step, cost, equation] = film.captions[frame];
  scrubber.setAttribute("aria-valuetext", `${film.frames ? "Draw" : "Step"} ${step}, ${scrubber.dataset.measure ?? "cost"} ${cost}`);
  byId("now-step").textContent = step;
  byId("now-cost").textContent = cost;
  byId("now-equation").textContent = equation;
}

const current = () => byId("scrubber").valueAsNumber;
const last = () => film.steps.length - 1;
const rest = () => film.rest ?? last(); // a runaway waits at the last step that can be seen

function pause() {
  cancelAnimationFrame(timer);
  timer = null;
  byId("play")?.setAttribute("aria-pressed", "false");
}

function play() {
  if (!film || timer) return;
  // The first steps are the long ones, so play starts slowly and gathers pace.
  const from = [rest(), last()].includes(current()) ? 0 : current();
  const frameAt = (seconds) => PACE * Math.expm1(seconds / SECONDS_TO_HASTEN);
  const began = performance.now() / 1000 - SECONDS_TO_HASTEN * Math.log1p(from / PACE);
  const tick = () => {
    const frame = Math.min(last(), Math.floor(frameAt(performance.now() / 1000 - began) + 1e-6));
    if (frame !== current()) show(frame);
    if (frame < last()) timer = requestAnimationFrame(tick);
    else pause();
  };
  byId("play").setAttribute("aria-pressed", "true");
  tick();
}

function step(by) {
  pause();
  show(current() + by);
}

function setStart(plot, event) {
  const box = plot.getBoundingClientRect();
  const [u, v] = geometry(plot).toData(event.clientX - box.left, event.clientY - box.top);
  const { origin, across, up } = film.plane;
  const start = origin.map((value, i) => +(value + u * across[i] + v * up[i]).toPrecision(8));
  change({ start: start.join(",") });
}

/** A new result starts at rest, as a fresh load of it does. */
function rewind() {
  pause();
  load();
  if (!film) return;
  restore();
  show(rest(), rest() === last() ? [] : undefined);
}

document.addEventListener("analysis:shown", rewind);
document.addEventListener("chart:drawn", ({ target }) => {
  load();
  if (film && target.closest(".stage") && current() !== last()) show(current(), [target]);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-step], #play");
  if (button?.id === "play") timer ? pause() : whenShown(play);
  else if (button) whenShown(() => film && step(+button.dataset.step));
  const contours = event.target.closest("[data-chart=contours] .plot");
  if (isDrawn(contours) && film?.plane) setStart(contours, event);
});

// Quick clicks add up, and the new draws then fall in from where the old ones ended.
document.addEventListener("click", (event) => {
  const { draw, most } = event.target.closest("[data-draw]")?.dataset ?? {};
  if (!draw || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  const before = film.steps.at(-1);
  change({ draws: ([now = 1000]) => Math.min(+now + +draw, most) });
  whenShown(() => {
    const first = film?.frames ? film.steps.findIndex((step) => step > before) : -1;
    if (first < 0 || first === last() || matchMedia("(prefers-reduced-motion)").matches) return;
    show(first);
    play();
  });
}, { capture: true });

document.addEventListener("input", ({ target }) => {
  if (target.id === "scrubber") step(0);
  if (target.id === "rate-slider") {
    change({ rate: +(10 ** target.valueAsNumber).toPrecision(3) }, { live: "rate", edits: [editOf(target)] });
  }
});
document.addEventListener("change", ({ target }) => target.id === "rate-slider" && endGesture());

document.addEventListener("keydown", (event) => {
  // Page Up and Page Down are what a presenter's clicker sends.
  const clicker = document.querySelector(".present") && !byId("lesson") ? { PageUp: -1, PageDown: 1 } : {};
  const by = { ArrowLeft: -1, ArrowRight: 1, ...clicker }[event.key];
  if (!film || !by || event.altKey || event.target.closest("input, select, textarea")) return;
  event.preventDefault();
  if (by > 0 && current() === last()) show(0);
  else step(by);
});

load();
