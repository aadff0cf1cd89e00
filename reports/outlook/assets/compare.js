// Several places in one chart.

const MOST_COMPARED = 8;

// The codes in the address, or else of the place last seen and the largest others.
function comparedCodes(view) {
  if (view.has("with")) return [...new Set(view.getAll("with").filter(Boolean).map((text) => placeCalled(text)?.code ?? text))];
  const largest = FACTS.places.filter((place) => place.kind === "member");
  return [...new Set([placeCalled(view.get("place")), ...largest].filter(Boolean))].slice(0, 4).map(({ code }) => code);
}

const compareWith = (codes, more) => amend({ with: codes.length ? codes : "", ...more });

// A chart's data and forecast as multiples of its latest value, which has to be above zero.
function indexed(chart) {
  const latest = chart?.layers[0].y.at(-1);
  if (!(latest > 0)) return null;
  const scaled = (list) => list?.map((value) => (value == null ? null : Number((100 * value / latest).toPrecision(5))));
  const layers = chart.layers.map((layer) => ({ ...layer, y: scaled(layer.y), low: scaled(layer.low), high: scaled(layer.high) }));
  return { layers, unit: "latest year = 100", axis: { unit: "Latest year = 100", divisor: 1, bottom: 0 } };
}

// Each place's chart of a measure, or nothing where it has none in the unit that most have.
function comparable(places, measure) {
  const charts = places.map(({ charts }) => (measure === "index" ? indexed(charts.total) : charts[measure]));
  const times = (unit) => charts.filter((chart) => chart?.unit === unit).length;
  const [unit] = charts.filter(Boolean).map((chart) => chart.unit).sort((a, b) => times(b) - times(a));
  return charts.map((chart) => (chart && chart.unit === unit ? chart : null));
}

function comparison(places, charts, title) {
  const alike = charts.filter(Boolean);
  if (!alike.length) return null;
  const layers = places.flatMap(({ name }, order) => (charts[order]?.layers ?? [])
    .filter((layer) => !isMark(layer) && !layer.switch)
    .map(({ kind, start, y, low, high }) => kind === "data"
      ? { kind: "line", label: name, order, start, y }
      : { kind, label: `${name}, ${kind}`, order, start, y, low, high, unlisted: true }));
  const values = (...keys) => layers.flatMap((layer) => keys.flatMap((key) => layer[key] ?? [])).filter((value) => value != null);
  const [lines, ranges] = [values("y"), values("y", "low", "high")], reach = 2 * Math.max(...lines.map(Math.abs));
  const { axis } = alike.reduce((a, b) => (b.axis.divisor > a.axis.divisor ? b : a));
  const bottom = Math.max(-reach, Math.min(...ranges, ...alike.map((chart) => chart.axis.bottom && Infinity)));
  const top = Math.min(reach, Math.max(...ranges));
  const note = [
    "Dashes are central forecasts, and shades their 80% ranges.",
    layers.some(({ kind }) => kind === "estimate") && "Rings are estimates.",
    ranges.some((value) => value > top || value < bottom) && "A range runs off the chart.",
  ].filter(Boolean).join(" ");
  return { title, unit: alike[0].unit, layers, note, source: alike[0].source, axis: { ...axis, bottom, top } };
}

// The chart's own numbers: the latest figure, and each key year with its range.
function comparedTable(places, { title, axis, layers }) {
  const shown = (layer, key, year) => number(valueAt(layer, key, year) / axis.divisor);
  const row = (place, order) => {
    const own = layers.filter((layer) => layer.order === order), data = own.find(({ kind }) => kind === "line");
    const cells = FACTS.years.map((year) => {
      const layer = own.find((each) => valueAt(each, "low", year) != null);
      return layer ? `${shown(layer, "y", year)} (${shown(layer, "low", year)} to ${shown(layer, "high", year)})` : "–";
    });
    return html("tr", {}, html("th", { scope: "row" }, one("a", place.row).cloneNode(true)),
      [data ? `${shown(data, "y", lastYear(data))} in ${lastYear(data)}` : "–", ...cells].map((text) => html("td", {}, text)));
  };
  return html("table", {},
    html("caption", {}, title, axis.unit && ` (${axis.unit})`, ": central forecasts and their 80% ranges"),
    html("thead", {}, html("tr", {}, ["Name", "Latest", ...FACTS.years].map((text) => html("th", { scope: "col" }, String(text))))),
    html("tbody", {}, places.map(row)));
}

// Fills the page but for its chart, which it returns. Whatever is not drawn is named, with the reason.
function showComparison(view) {
  const codes = comparedCodes(view), known = codes.map(placeOf).filter(Boolean), menu = one("#measure");
  menu.value = view.get("measure");
  if (!menu.value) menu.value = "total";
  const places = known.slice(0, MOST_COMPARED), charts = comparable(places, menu.value);
  const titles = [menu.options[0].text, menu.selectedOptions[0].text.replace(/^./, (first) => first.toLowerCase())];
  const chart = comparison(places, charts, menu.value === "total" ? titles[0] : titles.join(", "));
  const names = (some) => some.map(({ name }) => name).join("; ");
  one("#passed-over").replaceChildren(...[
    ["Not in this study", codes.filter((code) => !placeOf(code)).join("; ")],
    ["No figures that compare on this measure", names(places.filter((_, i) => !charts[i]))],
    [`The chart has room for ${MOST_COMPARED}. Remove one to see`, names(known.slice(MOST_COMPARED))],
  ].filter(([, those]) => those).map((parts) => html("p", { class: "warning" }, `${parts.join(": ")}.`)));
  one("#chosen").replaceChildren(...known.map((place, order) => html("li", {}, button(`${place.name} ×`, () => {
    compareWith(known.filter((other) => other !== place).map(({ code }) => code));
    (one("#chosen button") ?? one("#add input")).focus();
  }, { "aria-label": `Remove ${place.name}`, style: `--color:${charts[order] ? colorOf({ kind: "line", order }) : RULE}` }))));
  one("#compared").replaceChildren(chart ? comparedTable(places, chart) : "");
  one("#compared").hidden = !chart;
  return chart;
}

function startComparison() {
  searchBox(one("#add"), FACTS.places, (place) => compareWith([...comparedCodes(currentView()), place.code]));
  one("#measure").addEventListener("change", ({ target }) => compareWith(comparedCodes(currentView()), { measure: target.value }));
}
