"use strict";

// Okabe and Ito's palette.
const [BLUE, ORANGE, INK, GRID] = ["#0072b2", "#d55e00", "#1c2329", "#e4e8eb"];
const PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

function shape(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

/** Print three digits: 0.123, 36,400, 5.2M. An axis drops the trailing zeros. */
function amount(value, fewestDigits = 3) {
  const rounded = Number(value.toPrecision(3));
  const scales = [[1e12, "T"], [1e9, "bn"], [1e6, "M"]];
  const [size, suffix] = scales.find(([size]) => Math.abs(rounded) >= size) ?? [1, ""];
  const digits = { minimumSignificantDigits: suffix || !value ? 1 : fewestDigits, maximumSignificantDigits: 3 };
  return (rounded / size).toLocaleString("en", digits).replace("-", "−") + suffix;
}

/** Return at most about `count` round numbers between two bounds, at least `finest` apart. */
function ticks([low, high], count, finest = 0) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/** Draw empty axes at the size that `box` has, and return the pens that draw on them. */
function chart(box, { title, x, y, xLabel = "", yLabel = "", xStep = 1, xText = String, yText = (v) => amount(v, 1) }) {
  const [width, height] = [box.clientWidth, box.clientHeight];
  const yTicks = ticks(y, 6);
  const left = 12 + 7 * Math.max(...yTicks.map((tick) => yText(tick).length));
  const [right, top, bottom] = [width - 18, 26, height - (xLabel ? 40 : 24)];
  const across = (value) => left + ((value - x[0]) / (x[1] - x[0])) * (right - left);
  const up = (value) => bottom - ((value - y[0]) / (y[1] - y[0])) * (bottom - top);
  const point = ([a, b]) => `${across(a).toFixed(1)},${up(b).toFixed(1)}`;

  box.replaceChildren();
  const svg = shape(box, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title });
  for (const tick of yTicks) {
    shape(svg, "path", { d: `M${left},${up(tick)}H${right}`, stroke: GRID });
    shape(svg, "text", { x: left - 6, y: up(tick) + 4, "text-anchor": "end" }, yText(tick));
  }
  for (const tick of ticks(x, width / 55, xStep)) {
    shape(svg, "path", { d: `M${across(tick)},${bottom}v4`, stroke: INK });
    shape(svg, "text", { x: across(tick), y: bottom + 18, "text-anchor": "middle" }, xText(tick));
  }
  shape(svg, "text", { x: 0, y: 13 }, yLabel);
  shape(svg, "text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xLabel);
  // An inner svg clips whatever leaves the axes.
  const frame = { x: 0, y: top - 3, width, height: bottom - top + 10 };
  const area = shape(svg, "svg", { ...frame, viewBox: Object.values(frame).join(" ") });

  return {
    /** Join [x, y] points, with a break where y is null. A lone point shows as a dot. */
    line(points, stroke, style = {}) {
      const known = (i) => points[i] !== undefined && points[i][1] !== null;
      const moves = points.map((each, i) => (!known(i) ? "" : known(i - 1) ? `L${point(each)}` : `M${point(each)}h0`));
      const pen = { stroke, fill: "none", "stroke-width": 2, "stroke-linecap": "round", "stroke-linejoin": "round" };
      shape(area, "path", { d: moves.join(""), ...pen, ...style });
    },
    /** Fill between the bounds of [x, low, high] rows. */
    band(rows, fill, opacity) {
      const edge = [...rows.map(([at, low]) => [at, low]), ...rows.map(([at, , high]) => [at, high]).reverse()];
      shape(area, "polygon", { points: edge.map(point).join(" "), fill, opacity });
    },
    diamond(at, fill) {
      shape(area, "path", { class: "diamond", d: `M${point(at)}m0,-6l6,6l-6,6l-6,-6z`, fill, stroke: "#fff" });
    },
  };
}
