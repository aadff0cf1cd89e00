// Drawing a chart as SVG. src/co2cast/outlook/documents/charts.py says what a chart holds.
// The title, legend and source are inside the picture, so that a saved one has them too.

const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const [INK, QUIET, RULE] = ["#1b2733", "#55616d", "#e3e7eb"];

const lastYear = (layer) => layer.start + layer.y.length - 1;
const valueAt = (layer, key, year) => layer[key]?.[year - layer.start] ?? null;
const isMark = (layer) => layer.kind === "target" || layer.kind === "other";

function look(layer, key, kind = layer.kind) {
  const list = FACTS.looks[kind][key];
  return list?.[(layer.order ?? 0) % list.length];
}

// In a comparison, a forecast has the colour of its place's line.
const colorOf = (layer) => look(layer, "color", layer.unlisted ? "line" : layer.kind);
const dashesOf = (layer) => look(layer, "dashes")?.map((length) => 2 * length).join(" ");

function yearsOf(chart) {
  return range(Math.min(...chart.layers.map((layer) => layer.start)), Math.max(...chart.layers.map(lastYear)));
}

const ruler = document.createElement("canvas").getContext("2d");
function widthOf(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

function shortened(text, room, size, weight) {
  let kept = [...text].slice(0, 300);
  if (widthOf(text, size, weight) <= room) return text;
  while (kept.length && widthOf(`${kept.join("")}…`, size, weight) > room) kept.pop();
  return `${kept.join("")}…`;
}

// Only a single word that is too wide is ever cut.
function wrapped(text, room, size, weight) {
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, size, weight) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => shortened(line, room, size, weight));
}

// Round values that cover low to high, about `count` of them.
function ticks(low, high, count, least = 0) {
  const rough = Math.max((high - low) / count, least), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.999);
  return range(Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)).map((n) => n * step);
}

function legendOf(chart, focus) {
  const entries = chart.layers.flatMap((layer) => {
    const color = colorOf(layer), line = { label: layer.label, color, shape: "line", dashes: dashesOf(layer) };
    const band = (label, opacity) => ({ label, color, shape: "box", opacity });
    if (layer.kind === "level" || layer.unlisted) return [];
    if (layer.kind === "part") return [band(layer.label, 1)];
    if (isMark(layer)) return [{ ...line, shape: look(layer, "shape") }];
    if (layer.kind === "projection") return [{ ...line, label: layer.switch, shape: look(layer, "shape") }];
    if (layer.kind === "estimate") line.shape = "ring";
    if (layer.low95) return [line, band("80% range", 0.36), band("95% range", 0.14)];
    if (layer.kind !== "past") return [line];
    return layer.origin === focus ? [line, band("its 80% range", 0.22)] : [{ ...line, label: "Other past forecasts", opacity: 0.4 }];
  });
  return entries.filter((entry) => entry === entries.findLast(({ label }) => label === entry.label));
}

function mark(shape, x, y, color, opacity, dashes) {
  if (shape === "line") {
    return svg("path", { d: `M${x - 7} ${y}h14`, stroke: color, "stroke-width": 2.2, "stroke-linecap": "round", "stroke-dasharray": dashes, opacity });
  }
  if (shape === "ring") return svg("circle", { cx: x, cy: y, r: 3, fill: "#fff", stroke: color, "stroke-width": 1.6 });
  const d = {
    up: `M${x} ${y - 4}l4 7h-8z`,
    plus: `M${x - 1} ${y - 4}h2v3h3v2h-3v3h-2v-3h-3v-2h3z`,
    tile: `M${x - 2.5} ${y - 2.5}h5v5h-5z`,
    down: `M${x} ${y + 4}l4 -7h-8z`,
    box: `M${x - 7} ${y - 5}h14v10h-14z`,
    diamond: `M${x} ${y - 6}l6 6l-6 6l-6 -6z`,
    square: `M${x - 4.5} ${y - 4.5}h9v9h-9z`,
  }[shape];
  return svg("path", { d, fill: color, opacity, stroke: shape === "box" ? "#0003" : null });
}

// Years in which all the lists have a value, in unbroken runs.
function runs(years, ...lists) {
  const found = [[]];
  years.forEach((year, i) => {
    if (lists.every((list) => list[i] != null)) found.at(-1).push([year, ...lists.map((list) => list[i])]);
    else found.push([]);
  });
  return found.filter((run) => run.length);
}

function drawLayers(chart, x, y, focus) {
  const points = (run, i) => run.map((row) => `${x(row[0]).toFixed(1)} ${y(row[i]).toFixed(1)}`);
  const floors = { 1: {}, "-1": {} }, [areas, lines, marks] = [[], [], []];
  for (const layer of chart.layers) {
    const years = range(layer.start, lastYear(layer)), color = colorOf(layer);
    const area = (low, high, opacity) => runs(years, low, high).forEach((run) => {
      if (run.length === 1) run = [-0.2, 0.2].map((side) => [run[0][0] + side, ...run[0].slice(1)]);
      const d = `M${[...points(run, 2), ...points(run, 1).reverse()].join("L")}z`;
      areas.push(svg("path", { d, fill: color, opacity }));
    });
    if (layer.kind === "part") {
      for (const sign of [1, -1]) {
        const low = years.map((year) => floors[sign][year] ?? 0);
        const high = years.map((year, i) => (floors[sign][year] = low[i] + sign * Math.max(0, sign * layer.y[i])));
        area(low, high.map((top, i) => (layer.y[i] == null ? null : top)), 0.92);
      }
    } else if (layer.kind === "projection") {
      const given = runs(years, layer.y).flat(), marked = given.filter(([year]) => year % 5 === 0 || given.length < 8);
      lines.push(svg("path", { d: `M${points(given, 1).join("L")}`, fill: "none", stroke: color }),
        marked.map(([year, value]) => mark(look(layer, "shape"), x(year), y(value), color)));
    } else if (isMark(layer)) {
      marks.push(mark(look(layer, "shape"), x(layer.start), y(layer.y[0]), color));
    } else {
      const faint = layer.kind === "past" && layer.origin !== focus;
      if (layer.low95) area(layer.low95, layer.high95, 0.14);
      if (layer.low && !faint) area(layer.low, layer.high, layer.order != null ? 0.13 : 0.24);
      const style = {
        fill: "none", stroke: color, "stroke-linejoin": "round", "stroke-linecap": "round",
        "stroke-width": faint || layer.kind === "level" ? 1.2 : 2.2, opacity: faint ? 0.4 : null,
        "stroke-dasharray": dashesOf(layer),
      };
      for (const run of runs(years, layer.y)) {
        const dot = run.length === 1 && { "stroke-width": 5 };
        if (layer.kind === "estimate") lines.push(run.map(([year, value]) => mark("ring", x(year), y(value), color)));
        else lines.push(svg("path", { d: `M${points(run, 1).join("L")}${dot ? "h0" : ""}`, ...style, ...dot }));
      }
    }
  }
  return { shapes: [...areas, ...lines], marks };
}

// A picture that is filled from the top down. `top` is how far it has got.
class Sheet {
  parts = [];
  top = 0;

  constructor(width, title, unit, legend) {
    this.width = width;
    this.paragraph(title, 16, 600, INK);
    this.paragraph(unit, 13);
    let used = 0;
    this.top += 14;
    for (const { label, shape = "box", color, opacity, dashes } of legend) {
      const lines = wrapped(label, width - 20, 12), needed = lines.length > 1 ? width : 20 + widthOf(lines[0] ?? "", 12);
      if (used && used + needed > width) [used, this.top] = [0, this.top + 18];
      this.parts.push(mark(shape, used + 8, this.top, color, opacity, dashes));
      lines.forEach((line, i) => this.text(line, used + 20, (this.top += i && 15) + 4, 12, { fill: INK }));
      used += needed + 14;
    }
    this.top += 20;
  }

  text(content, x, y, size, more) {
    this.parts.push(svg("text", { x, y, "font-size": size, fill: QUIET, ...more }, content));
  }

  paragraph(content, size, weight = 400, fill = QUIET) {
    for (const line of wrapped(content, this.width, size, weight)) {
      this.text(line, 0, (this.top += size * 1.35) - 4, size, { "font-weight": weight, fill });
    }
  }

  finished({ note, source }, credit = "") {
    this.paragraph(note ?? "", 12, 400, INK);
    this.paragraph(`Data: ${source ?? FACTS.source}. Forecast: co2cast. ${credit}`, 11);
    const size = { width: this.width, height: Math.ceil(this.top + 2) };
    return { picture: svg("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONT }, this.parts), ...size };
  }
}

// Returns the picture, and where its years lie. `focus` is the origin of the past forecast to stress.
function drawChart(chart, width, plotHeight, focus) {
  const { axis } = chart, sheet = new Sheet(width, chart.title, axis.unit, legendOf(chart, focus));
  const { parts, top } = sheet, text = sheet.text.bind(sheet);
  const margin = 0.04 * (axis.top - axis.bottom) || 0.05 * Math.abs(axis.top) || 1;
  const [low, high] = [axis.bottom && axis.bottom - margin, axis.top + margin];
  const levels = ticks(low / axis.divisor, high / axis.divisor, plotHeight / 36).map((level) => ({
    level: level * axis.divisor,
    label: (level || 0).toLocaleString("en-US", { maximumSignificantDigits: 10 }).replace("-", "−"),
  }));
  const years = yearsOf(chart), [first, last] = years.length > 1 ? [years[0], years.at(-1)] : [years[0] - 1, years[0] + 1];
  const tagged = chart.layers.filter(({ tag }) => tag).sort((a, b) => a.y.at(-1) - b.y.at(-1));
  const room = Math.min(width / 4, Math.max(10, ...tagged.map(({ tag }) => widthOf(tag, 11))));
  const [left, right] = [8 + Math.max(...levels.map(({ label }) => widthOf(label, 12))), width - 8 - room];
  const [roof, floor] = [top, top + plotHeight];
  const x = (year) => left + ((year - first) / (last - first)) * (right - left);
  const y = (value) => floor - ((value - low) / (high - low)) * plotHeight;

  for (const { level, label } of levels) {
    parts.push(svg("path", { d: `M${left} ${y(level)}H${right}`, stroke: level ? RULE : QUIET }));
    text(label, left - 6, y(level) + 4, 12, { "text-anchor": "end" });
  }
  for (const year of ticks(first, last, (right - left) / 60, 1)) {
    text(String(year), x(year), floor + 17, 12, { "text-anchor": "middle" });
  }
  const { shapes, marks } = drawLayers(chart, x, y, focus);
  // An inner svg cuts off what lies outside it.
  const frame = { x: 0, y: roof - 3, width, height: plotHeight + 6 };
  parts.push(svg("svg", { ...frame, viewBox: Object.values(frame).join(" ") }, shapes), marks);
  if (chart.origin) {
    parts.push(svg("path", { d: `M${x(chart.origin)} ${roof - 8}V${floor}`, stroke: INK, "stroke-dasharray": "2 3" }));
    if (right - x(chart.origin) > 40) text("Forecast", x(chart.origin) + 5, roof, 12);
  }
  for (const layer of chart.layers.filter(({ kind }) => kind === "level")) {
    const halo = { fill: INK, stroke: "#fff", "stroke-width": 3, "paint-order": "stroke" };
    text(layer.label, left + 4, y(layer.y[0]) - 5, 12, halo);
  }
  let height = Infinity; // each line's name stays clear of the one below
  for (const layer of tagged) {
    height = Math.min(y(layer.y.at(-1)) + 4, height - 12);
    text(shortened(layer.tag, room, 11), x(lastYear(layer)) + 7, height, 11, { fill: colorOf(layer) });
  }
  sheet.top = floor + 26;
  if (chart.x) text(chart.x, (left + right) / 2, (sheet.top += 12) - 4, 12, { "text-anchor": "middle" });
  return { ...sheet.finished(chart), x, years, roof, floor };
}
