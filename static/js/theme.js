// The one chart theme. It is read from the stylesheet, so light, dark and Present all follow it.

const style = (plot) => getComputedStyle(plot.closest(".on-paper, .present") ?? document.body);

/** A figure's JSON, with the stylesheet's colours in place of their names. */
export function themed(json, plot) {
  const css = style(plot);
  const weight = +css.getPropertyValue("--chart-weight");
  const room = Math.min(1, Math.sqrt(Math.min(plot.clientWidth, 1.5 * plot.clientHeight) / 480));
  const paint = (value) => {
    if (Array.isArray(value)) return value.map(paint);
    return /^--[\w-]+$/.test(value) ? css.getPropertyValue(value).trim() : value;
  };
  return JSON.parse(json, (key, value) => {
    if (/color(scale)?$/.test(key)) return paint(value);
    if (key === "line" && value.width) return { ...value, width: value.width * weight };
    if (key !== "marker" || !value.size) return value;
    return { ...value, size: value.size * room * weight ** 0.6 };
  });
}

/** Plotly draws a chart twice if its labels outgrow the margins, so start with enough room. */
function margins(size, layout, leftBefore) {
  const legendAbove = layout.showlegend && !layout.legend?.yanchor;
  const top = (legendAbove ? Math.max(37, 21 + (4 * size) / 3) : 8) + (layout.title ? 2.4 * size : 0);
  return { l: Math.max(17 + 4 * size, leftBefore), r: 14, t: top, b: 24 + 2 * size };
}

export function template(layout, plot, leftBefore = 0) {
  const css = style(plot);
  const color = (name) => css.getPropertyValue(name).trim();
  const size = parseFloat(css.getPropertyValue("--chart-text"));
  const axis = {
    automargin: true,
    gridcolor: color("--grid"),
    linecolor: color("--rule-strong"),
    showline: true,
    zeroline: false,
    ticks: "outside",
    ticklen: 4,
    tickcolor: color("--rule-strong"),
    exponentformat: "power",
    minexponent: 6,
    minorloglabels: "complete",
    // On a phone a swipe over a chart must scroll the page.
    fixedrange: matchMedia("(pointer: coarse)").matches,
    title: { standoff: 8, font: { size: size + 1, color: color("--ink") } },
  };
  const depth = { gridcolor: color("--rule-strong"), showbackground: false, zeroline: false };
  return {
    layout: {
      font: { family: css.fontFamily, size, color: color("--muted") },
      paper_bgcolor: color("--card"),
      plot_bgcolor: color("--card"),
      margin: margins(size, layout, leftBefore),
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: depth, yaxis: depth, zaxis: depth },
      hovermode: "closest",
      hoverlabel: {
        bgcolor: color("--card"),
        bordercolor: color("--rule-strong"),
        font: { family: css.fontFamily, size, color: color("--ink") },
      },
      showlegend: false,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", bgcolor: "rgba(0,0,0,0)" },
    },
  };
}
