// A chart on the page: its values on hover or by the arrow keys, its table, and its downloads.

const RANGES = [["low", "high", "80%"], ["low95", "high95", "95%"]];

const widthFor = (figure) => Math.max(240, Math.floor(figure.clientWidth));

// What the layers say of one year, as [label, text, layer].
function readings(chart, year, layers) {
  const shown = (layer, key) => number(valueAt(layer, key, year) / chart.axis.divisor);
  return layers.filter((layer) => valueAt(layer, "y", year) != null).flatMap((layer) => [
    [layer.label, shown(layer, "y"), layer],
    ...RANGES.filter(([low]) => valueAt(layer, low, year) != null).map(([low, high, level]) => [
      `${level} range`, `${shown(layer, low)} to ${shown(layer, high)}`,
    ]),
  ]);
}

function csvRows(chart) {
  const keys = ["y", "low", "high", "low95", "high95"].filter((key) => chart.layers.some((layer) => layer[key]));
  const names = { y: "value", low: "q0.1", high: "q0.9", low95: "q0.025", high95: "q0.975" };
  const rows = chart.layers.flatMap((layer) =>
    range(layer.start, lastYear(layer))
      .filter((year) => valueAt(layer, "y", year) != null)
      .map((year) => [
        chart.title, layer.kind === "part" && year > chart.origin ? `${layer.label}, forecast` : layer.label,
        year, chart.unit, ...keys.map((key) => valueAt(layer, key, year)),
      ]),
  );
  return [["chart", "series", chart.x ?? "year", "unit", ...keys.map((key) => names[key])], ...rows];
}

function tableOf(chart, layers) {
  const lines = layers.filter((layer) => !isMark(layer) && layer.kind !== "level");
  const head = lines.flatMap((layer) => [layer.label, ...RANGES.filter(([low]) => layer[low]).map((ends) => `${ends[2]} range`)]);
  const cells = (layer, year) => {
    const texts = readings(chart, year, [layer]).map(([, text]) => text);
    return range(0, RANGES.filter(([low]) => layer[low]).length).map((i) => html("td", {}, texts[i]));
  };
  return html("table", {},
    html("caption", {}, chart.title, chart.axis.unit && ` (${chart.axis.unit})`),
    html("thead", {}, html("tr", {}, [chart.x ?? "Year", ...head].map((text) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, yearsOf({ layers: lines }).reverse().map((year) =>
      html("tr", {}, html("th", { scope: "row" }, String(year)), lines.map((layer) => cells(layer, year))))));
}

function savePicture({ picture, width, height }, name) {
  const [border, sharpness] = [20, 2];
  const image = new Image();
  image.onload = () => {
    const size = { width: sharpness * (width + 2 * border), height: sharpness * (height + 2 * border) };
    const canvas = html("canvas", size), pen = canvas.getContext("2d");
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, size.width, size.height);
    pen.drawImage(image, sharpness * border, sharpness * border, sharpness * width, sharpness * height);
    canvas.toBlob((blob) => save(blob, name, "png"));
  };
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
}

function explorable(chart, layers, { picture, width, x, years, roof, floor }) {
  const cursor = svg("path", { stroke: QUIET }), tip = html("div", { class: "tip", role: "status" });
  const origin = chart.origin ?? chart.layers.find((layer) => layer.low && layers.includes(layer))?.start;
  let current = origin ?? years.at(-1);
  const show = (year) => {
    current = Math.min(years.at(-1), Math.max(years[0], year));
    cursor.setAttribute("d", `M${x(current)} ${roof}V${floor}`);
    tip.replaceChildren(
      html("strong", {}, `${chart.x ? `${chart.x}: ` : ""}${current}`, chart.axis.unit && ` · ${chart.axis.unit}`),
      ...readings(chart, current, layers).map(([label, text, layer]) => html("p", {},
        html("span", { style: `--color:${layer ? colorOf(layer) : "transparent"}` }, label), " ", html("b", {}, text))),
    );
    const beside = x(current) > width / 2 ? x(current) - 12 - tip.offsetWidth : x(current) + 12;
    Object.assign(tip.style, { top: `${roof}px`, left: `${Math.max(0, Math.min(beside, width - tip.offsetWidth))}px` });
  };
  const hide = () => { cursor.removeAttribute("d"); tip.replaceChildren(); };
  const point = (event) => {
    const across = event.clientX - picture.getBoundingClientRect().left;
    show(years.reduce((best, year) => (Math.abs(x(year) - across) < Math.abs(x(best) - across) ? year : best)));
  };
  const press = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (event.key === "Escape") hide();
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(current + step);
  };
  fill(picture, { "aria-hidden": true }, [cursor]);
  return html("div", {
    class: "plot", tabindex: 0, role: "group", "aria-label": `${chart.description ?? `${chart.title}.`} The arrow keys read the values.`,
    onpointermove: point, onpointerdown: point, onkeydown: press, onfocus: () => show(current), onblur: hide,
    onpointerleave: (event) => event.pointerType === "mouse" && hide(),
  }, picture, tip);
}

// The scenarios and projections that are switched on.
const switchedOn = (view) => (view.has("show") ? view.getAll("show").filter(Boolean) : FACTS.show ?? []);

// A box to tick for each scenario and source that the chart has.
function switchesOf(chart, view, figure) {
  const on = switchedOn(view);
  const box = ([name, { kind, label }]) => html("label", {}, html("input", {
    type: "checkbox", autocomplete: "off", value: name, checked: on.includes(name) ? "" : null,
    onchange: ({ target }) => {
      const names = target.checked ? [...on, name] : on.filter((other) => other !== name);
      amend({ show: names.length ? names : "" });
      all("input", figure).find((input) => input.value === name).focus();
    },
  }), kind === "scenario" ? label : name);
  return Object.entries({ scenario: "What if", projection: "Others’ projections" }).map(([kind, heading]) => {
    const named = new Map(chart.layers.filter((layer) => layer.kind === kind).map((layer) => [layer.switch, layer]));
    return named.size > 0 && html("fieldset", { class: "tools" }, html("legend", {}, heading), [...named].map(box));
  }).filter(Boolean);
}

// `view.from` is the origin of the past forecast to stress. A figure's table stays open or shut when
// it is filled again, and its `redraw` fits the picture alone to a new width.
function showFigure(figure, chart, view) {
  figure.hidden = !chart;
  figure.redraw = null;
  if (!chart) return figure.replaceChildren();
  const switches = switchesOf(chart, view, figure);
  chart = { ...chart, layers: chart.layers.filter((layer) => !layer.switch || switchedOn(view).includes(layer.switch)) };
  const origins = chart.layers.filter(({ kind }) => kind === "past").map(({ origin }) => origin);
  const focus = origins.includes(Number(view.get("from"))) ? Number(view.get("from")) : chart.focus;
  const layers = chart.layers.filter((layer) => layer.kind !== "past" || layer.origin === focus);
  const ends = [chart.axis.bottom, chart.axis.top, ...layers.flatMap((layer) => (layer.switch ? layer.y : []))];
  if (focus !== chart.focus) {
    ends.push(...layers.at(-1).low, ...layers.at(-1).high);
    chart.note = "";
  }
  const given = ends.filter((end) => end != null);
  chart.axis = { ...chart.axis, bottom: Math.min(...given), top: Math.max(...given) };
  const plot = () => {
    const width = widthFor(figure);
    return explorable(chart, layers, drawChart(chart, width, Math.min(one(".paper") ? (figure.closest(".hero") ? 300 : 190) : 340, Math.max(200, width * 0.52)), focus));
  };
  figure.redraw = () => one(".plot", figure).replaceWith(plot());
  const numbers = html("div", { class: "scroll long", tabindex: 0, role: "group", "aria-label": chart.title });
  const toggle = button("Table", () => figure.unfold(numbers.hidden));
  figure.unfold = (open) => {
    numbers.replaceChildren(open ? tableOf(chart, layers) : "");
    numbers.hidden = !open;
    toggle.setAttribute("aria-expanded", (figure.open = open));
  };
  figure.unfold(Boolean(figure.open));
  const choose = (event) => {
    amend({ from: event.target.value });
    one("select", figure).focus();
  };
  figure.replaceChildren(
    plot(),
    ...switches,
    html("div", { class: "tools" },
      origins.length > 1 && html("label", {}, "Forecast from ", html("select", { onchange: choose },
        origins.map((origin) => html("option", { selected: origin === focus ? "" : null }, String(origin))))),
      toggle,
      button("Save as CSV", () => saveCsv(csvRows(chart), chart.title)),
      button("Save picture", () => savePicture(drawChart(chart, 860, 400, focus), chart.title))),
    numbers,
  );
}
