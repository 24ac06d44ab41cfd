// Draws each <figure data-chart> from the JSON inside it, and frees charts that leave the page.

import { template, themed } from "./theme.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const INSTANT = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const PRINT_SCALE = 4; // 2,880 pixels across: over 400 to the inch on a page
const bundles = {};
let queue = Promise.resolve();
const drawn = new Map(); // plot element → { json, Plotly, moved: settles once the last move has landed }

/** Each plotly.js bundle takes the same global name, so keep what it leaves there. */
function load(bundle) {
  return (bundles[bundle] ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(`../vendor/plotly-${bundle}.min.js`, import.meta.url);
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => reject(error, delete bundles[bundle]);
    document.head.append(script);
  }));
}

/** Charts below the fold take turns, so that the page answers while they are drawn. */
function afterWhatIsSeen() {
  return (queue = queue.then(() => new Promise((resolve) => setTimeout(resolve, 20))));
}

const resizer = new ResizeObserver((entries) => {
  for (const { target: plot } of entries) {
    const { width, height } = plot._fullLayout ?? {};
    const moved = Math.abs(width - plot.clientWidth) + Math.abs(height - plot.clientHeight) > 2;
    if (moved && plot.clientWidth) draw(plot.closest("[data-chart]"), true);
  }
});

async function draw(figure, again = false) {
  const plot = figure.querySelector(".plot");
  const json = figure.querySelector("script").textContent;
  if (drawn.get(plot)?.json === json && !again) return;
  const { data, layout } = themed(json, plot);
  const moved = drawn.get(plot)?.moved;
  const entry = { json };
  drawn.set(plot, entry);
  plot.setAttribute("aria-busy", "true");
  entry.Plotly = await load(layout.scene ? "3d" : "2d");
  await moved; // or it would land on the new drawing
  if (!again && plot.getBoundingClientRect().top > innerHeight) await afterWhatIsSeen();
  if (drawn.get(plot) !== entry || !plot.isConnected) return;
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const fresh = !plot.data;
  // A margin that has grown stays, so that the axes hold still under a slider.
  const theme = template(layout, plot, again ? 0 : plot._fullLayout?.xaxis?._offset);
  await entry.Plotly.react(plot, data, { ...layout, ...size, template: theme }, CONFIG);
  if (drawn.get(plot) === entry) plot.removeAttribute("aria-busy");
  // On paper a chart is scaled to its box, since printing does not wait for a redraw.
  for (const svg of plot.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  }
  const announce = (name, detail) =>
    plot.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
  if (fresh) {
    resizer.observe(plot);
    plot.on("plotly_click", (detail) => announce("chart:click", detail));
  }
  announce("chart:drawn");
}

export function drawAll(again = false) {
  for (const [plot, { Plotly }] of drawn) {
    if (plot.isConnected) continue;
    resizer.unobserve(plot);
    Plotly?.purge(plot);
    drawn.delete(plot);
  }
  const figures = [...document.querySelectorAll("[data-chart]")];
  return Promise.all(figures.map((figure) => draw(figure, again)));
}

/** Draw again what has been moved, since the same JSON no longer means the same picture. */
export function restore() {
  for (const entry of drawn.values()) if (entry.moved) entry.json = null;
  drawAll();
}

/** Whether a plot holds its figure's data. If not, it announces "chart:drawn" when it does. */
export const isDrawn = (plot) => Boolean(plot?.data) && !plot.hasAttribute("aria-busy");

/** Give new x and y to the traces whose `meta` is a key of `traces`. */
export function move(plot, traces) {
  if (!isDrawn(plot)) return;
  const places = plot.data.flatMap((trace, place) => (trace.meta in traces ? place : []));
  if (!places.length) return;
  const frame = { data: places.map((place) => traces[plot.data[place].meta]), traces: places };
  // An instant animation leaves the axes alone, and so is several times as quick as a restyle.
  const interrupted = () => {};
  const entry = drawn.get(plot);
  entry.moved = entry.Plotly.animate(plot, frame, INSTANT).catch(interrupted);
}

/** Between a plot's data and pixels from its top left corner. */
export function geometry(plot) {
  const { xaxis, yaxis } = plot._fullLayout;
  const within = (axis, pixel) => Math.max(0, Math.min(axis._length, pixel - axis._offset));
  return {
    toPixels: (x, y) => [xaxis.l2p(x) + xaxis._offset, yaxis.l2p(y) + yaxis._offset],
    toData: (left, top) => [xaxis.p2l(within(xaxis, left)), yaxis.p2l(within(yaxis, top))],
    unitsPerPixel: [1 / Math.abs(xaxis._m), 1 / Math.abs(yaxis._m)],
    ranges: [xaxis.range, yaxis.range],
  };
}

/** The chart as an image's address: on white and at one size, whatever the screen shows. */
export function picture(figure, format) {
  const plot = figure.querySelector(".plot");
  const paper = document.body.appendChild(Object.assign(document.createElement("div"), { className: "on-paper" }));
  const { data, layout } = themed(figure.querySelector("script").textContent, paper);
  const theme = template(layout, paper);
  const size = { width: paper.clientWidth, height: paper.clientHeight };
  paper.remove();
  if (layout.scene) layout.scene.camera = plot._fullLayout.scene.camera;
  // What the browser has moved or filled in is saved as it stands.
  plot.data.forEach(({ x, y }, place) => x && Object.assign(data[place], { x, y }));
  const options = { format, ...size, scale: format === "png" ? PRINT_SCALE : 1 };
  return drawn.get(plot).Plotly.toImage({ data, layout: { ...layout, template: theme } }, options);
}

document.addEventListener("htmx:after:swap", () => drawAll());
for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
  matchMedia(medium).addEventListener("change", () => drawAll(true));
}
drawAll();
