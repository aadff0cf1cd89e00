const byId = (id) => document.getElementById(id);
const facts = JSON.parse(byId("facts").textContent);
const MEDIAN = 3; // a forecast year holds the quantiles at 2.5, 10, 25, 50, 75, 90 and 97.5%
const DASHES = ["none", "7 4", "1 4", "10 4 1 4", "4 4", "12 5"];

const percent = (share) => `${Math.round(100 * share)}%`;
const chosenPlace = () => facts.places[byId("place").value];
const observed = (place) => place.history.map((value, i) => [place.start + i, value]);

/** Return a range that holds zero and all the values, with some room above. */
function fromZero(values) {
  return [Math.min(0, ...values), 1.06 * Math.max(0, ...values) || 1];
}

function drawFan(place) {
  const years = place.forecast.map((_, i) => facts.origin + 1 + i);
  const targets = facts.targets.filter((target) => target.country === place.code && target.kind !== "budget");
  // The axis ends a little above the 80% interval, so that a wide fan cannot flatten the past.
  const tops = place.forecast.map((q) => Math.min(q[6], 1.3 * q[5]));
  const pen = chart(byId("fan"), {
    title: `${place.name}: past values and forecast`,
    x: [place.start, Math.max(place.start + 1, facts.origin, ...years, ...targets.map((target) => target.year))],
    y: fromZero([...place.history, ...tops, ...targets.map((target) => target.limit)]),
    yLabel: facts.unit,
  });
  const fan = (...levels) => [
    [place.latest_year, ...levels.map(() => place.latest)],
    ...place.forecast.map((q, i) => [years[i], ...levels.map((level) => q[level])]),
  ];
  for (const outer of [0, 1, 2]) pen.band(fan(outer, 6 - outer), BLUE, 0.17);
  pen.line(fan(MEDIAN), BLUE);
  pen.line(observed(place), INK);
  for (const target of targets) pen.diamond([target.year, target.limit], ORANGE);
  byId("marks").hidden = !targets.length;
}

/** Unpack a past forecast as [year, low, median, high] rows, starting from the origin's value. */
function pastForecast(place, origin) {
  const { unit, steps, origins } = place.past;
  const seen = place.history[origin - place.start];
  const rows = origins[origin].map((q, i) => q && [origin + 1 + i, ...q.map((step) => unit * Math.exp(step / steps))]);
  return [seen && [origin, seen, seen, seen], ...rows].filter(Boolean);
}

function drawPast(place) {
  if (!place.past) return byId("past").replaceChildren("This series has no past forecasts.");
  const origins = Object.keys(place.past.origins).map(Number);
  const forecasts = origins.map((origin) => pastForecast(place, origin));
  const start = Math.max(Math.min(place.start, origins[0]), origins[0] - 10);
  const outcomes = observed(place).filter(([year]) => year >= start);
  const pen = chart(byId("past"), {
    title: `${place.name}: past forecasts against outcomes`,
    x: [start, facts.origin],
    y: fromZero([...outcomes.map(([, value]) => value), ...forecasts.flat().map(([, , median, high]) => Math.min(high, 2 * median))]),
    yLabel: facts.unit,
  });
  const medians = (rows) => rows.map(([year, , median]) => [year, median]);
  const chosen = pastForecast(place, Number(byId("origin").value));
  pen.band(chosen.map(([year, low, , high]) => [year, low, high]), ORANGE, 0.18);
  for (const rows of forecasts) pen.line(medians(rows), BLUE, { "stroke-width": 1.2, opacity: 0.65 });
  pen.line(outcomes, INK);
  pen.line(medians(chosen), ORANGE, { "stroke-width": 2.5 });
}

function reading(place) {
  const end = place.forecast.at(-1);
  const sentences = [`${place.name}: ${`${amount(place.latest)} ${facts.unit}`.trim()} in ${place.latest_year}.`];
  if (end) {
    const year = facts.origin + place.forecast.length;
    sentences.push(`For ${year} the median is ${amount(end[MEDIAN])}, with an 80% interval of ${amount(end[1])} to ${amount(end[5])}.`);
  }
  if (place.reason) sentences.push(`It has no forecast: ${place.reason}.`);
  if (place.scores) sentences.push(`Its past 80% intervals held in ${percent(place.scores.coverage_80)} of cases.`);
  if (place.members) sentences.push(`It is the sum of ${place.members.toLocaleString("en")} series.`);
  if (place.left_out.length) {
    const more = place.left_out.length > 8 ? ` and ${place.left_out.length - 8} more` : "";
    sentences.push(`Left out, having no forecast: ${place.left_out.slice(0, 8).join(", ")}${more}.`);
  }
  return sentences.join(" ");
}

function listNumbers(place) {
  const body = byId("numbers").querySelector("tbody");
  body.replaceChildren();
  place.forecast.forEach((quantiles, i) => {
    const q = quantiles.map((value) => amount(value));
    const row = body.insertRow();
    row.appendChild(document.createElement("th")).textContent = facts.origin + 1 + i;
    for (const text of [q[MEDIAN], `${q[1]} to ${q[5]}`, `${q[0]} to ${q[6]}`]) row.insertCell().textContent = text;
  });
}

function showPlace() {
  const place = chosenPlace();
  const [menu, origins] = [byId("origin"), Object.keys(place.past?.origins ?? {})];
  const kept = origins.includes(menu.value) ? menu.value : origins.at(-1);
  menu.replaceChildren(...origins.map((origin) => new Option(origin, origin, false, origin === kept)));
  menu.disabled = !origins.length;
  byId("reading").textContent = reading(place);
  listNumbers(place);
  drawFan(place);
  drawPast(place);
}

/** Draw one line a model, through the columns `x` and `y` of a table's rows. */
function drawModels(pen, rows, x, y) {
  facts.models.forEach((model, i) => {
    const points = rows.filter((row) => row.model === model).map((row) => [row[x], row[y]]);
    pen.line(points, PALETTE[i], { "stroke-dasharray": DASHES[i], "stroke-width": points.length > 1 ? 2 : 7 });
  });
}

function drawScores() {
  const byHorizon = chart(byId("by-horizon"), {
    title: "CRPS by horizon, for each model",
    x: [0, Math.max(...facts.scores.map((row) => row.horizon))],
    y: fromZero(facts.scores.map((row) => row.crps)),
    xLabel: "Years ahead",
    yLabel: "CRPS",
  });
  drawModels(byHorizon, facts.scores, "horizon", "crps");
  const reliability = chart(byId("reliability"), {
    title: "The share of outcomes below each quantile, for each model",
    x: [0, 1],
    y: [0, 1],
    xLabel: "Level of the quantile",
    yLabel: "Outcomes below it",
    xStep: 0.2,
    xText: percent,
    yText: percent,
  });
  reliability.line([[0, 0], [1, 1]], INK, { "stroke-width": 1, "stroke-dasharray": "3 3" });
  drawModels(reliability, facts.calibration, "level", "share_below");
}

function fillLegends() {
  for (const legend of document.querySelectorAll(".legend")) {
    const keys = facts.models.map((model, i) => {
      const key = document.createElement("span");
      const pen = { stroke: PALETTE[i], "stroke-width": 2, "stroke-dasharray": DASHES[i], "stroke-linecap": "round" };
      shape(shape(key, "svg", { width: 28, height: 8, "aria-hidden": true }), "path", { d: "M1,4H27", ...pen });
      key.append(model);
      return [key, " "];
    });
    legend.prepend(...keys.flat());
  }
}

function fillPicker() {
  const options = facts.places.map((place, i) => new Option(place.name, i));
  const sums = options.filter((option) => facts.places[option.value].members);
  const series = options.slice(sums.length).sort((a, b) => a.text.localeCompare(b.text, "en"));
  for (const [label, members] of [["Sums", sums], ["Series", series]]) {
    if (!members.length) continue;
    const group = byId("place").appendChild(document.createElement("optgroup"));
    group.label = label;
    group.append(...members);
  }
  byId("place").value = Math.max(0, facts.places.findIndex((place) => place.forecast.length));
}

function drawAll() {
  showPlace();
  if (facts.scores) drawScores();
}

fillPicker();
fillLegends();
drawAll();
byId("place").addEventListener("change", showPlace);
byId("origin").addEventListener("change", () => drawPast(chosenPlace()));
window.addEventListener("resize", drawAll);
