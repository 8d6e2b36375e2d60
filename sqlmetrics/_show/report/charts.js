"use strict";
// Draws figures that the SQL computed. It derives none of its own.
const px = (share) => 50 + 310 * share;
const py = (share) => 255 - 245 * share;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

function add(parent, tag, attributes, text) {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

function line(svg, kind, x1, y1, x2, y2) {
  add(svg, "line", { class: kind, x1: px(x1), y1: py(y1), x2: px(x2), y2: py(y2) });
}

// `marks` are pairs of a place along the bottom and its text.
function axes(id, xTitle, yTitle, marks = TICKS.map((tick) => [tick, tick])) {
  const svg = document.getElementById(id);
  svg.setAttribute("viewBox", "0 0 395 300");
  for (const tick of TICKS) {
    line(svg, "rule", 0, tick, 1, tick);
    add(svg, "text", { x: 33, y: py(tick) + 4 }, tick);
  }
  for (const [place, text] of marks) {
    line(svg, "rule", place, 0, place, 1);
    add(svg, "text", { x: px(place), y: 272 }, text);
  }
  add(svg, "text", { x: px(0.5), y: 293 }, xTitle);
  add(svg, "text", { transform: `translate(11 ${py(0.5)}) rotate(-90)` }, yTitle);
  return svg;
}

// Draws a curve, and returns the function that moves its marker.
function curve(svg, stops, x, y, asSteps) {
  const isDefined = (stop) => stop[x] !== null && stop[y] !== null;
  const rows = stops.filter(isDefined).reverse();
  if (rows.length) {
    const step = (row) => (asSteps ? `V${py(row[y])}H${px(row[x])}` : `L${px(row[x])} ${py(row[y])}`);
    const start = `M${px(0)} ${py(asSteps ? rows[0][y] : 0)}`;
    add(svg, "path", { class: "curve", d: start + rows.map(step).join("") });
  }
  const marker = add(svg, "circle", { class: "marker", r: 6.5 });
  return (stop) => {
    marker.style.display = isDefined(stop) ? "" : "none";
    marker.setAttribute("cx", px(stop[x]));
    marker.setAttribute("cy", py(stop[y]));
  };
}

function drawCalibration(bins) {
  const svg = axes("calibration", "Mean score", "Share positive");
  line(svg, "dummy", 0, 0, 1, 1);
  for (const bin of bins) {
    const [x, low, high] = [bin.mean_score, bin.positive_rate_low, bin.positive_rate_high];
    if (low !== null) line(svg, "whisker", x, low, x, high);
    add(svg, "circle", { class: "point", cx: px(x), cy: py(bin.positive_rate), r: 4 });
  }
}

const MOST_HOURS = { hour: 1, day: 24, week: 168, month: 744, quarter: 2208, year: 8784 };

function drawTrend({ unit, periods, young, series }) {
  const times = periods.map((text) => Date.parse(text.includes("T") ? text + "Z" : text));
  const places = times.map((time) => (time - times[0]) / (times.at(-1) - times[0]));
  const marks = [0, periods.length - 1].map((i) => [places[i], periods[i].slice(0, 10)]);
  series.forEach(({ name, values: [values, lows, highs], texts }, number) => {
    const svg = axes(`trend-${number}`, "", "", marks);
    const first = young.indexOf(true);
    if (first >= 0) {
      const start = first ? (places[first - 1] + places[first]) / 2 : 0;
      add(svg, "rect", { class: "young", x: px(start), y: py(1), width: px(1) - px(start) + 4, height: py(0) - py(1) });
    }
    const at = (i, share) => `${px(places[i])},${py(share)}`;
    values.forEach((value, i) => {
      if (value === null) return;
      // A period without rows is a gap too.
      if (i && values[i - 1] !== null && times[i] - times[i - 1] <= MOST_HOURS[unit] * 3.6e6) {
        if (lows && lows[i] !== null && lows[i - 1] !== null) {
          const corners = [at(i - 1, lows[i - 1]), at(i, lows[i]), at(i, highs[i]), at(i - 1, highs[i - 1])];
          add(svg, "polygon", { class: "band", points: corners.join(" ") });
        }
        line(svg, "curve", places[i - 1], values[i - 1], places[i], value);
      }
      const look = { class: young[i] ? "point hollow" : "point", r: periods.length > 60 ? 1.5 : 3 };
      add(add(svg, "circle", { ...look, cx: px(places[i]), cy: py(value) }), "title", {}, `${periods[i]}: ${name} ${texts[i]}`);
    });
  });
}
