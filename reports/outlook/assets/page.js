// The address holds the view, and all that is shown follows from it: #page=compare&with=KEN&with=UGA.
// Its keys are `page`, `place`, `from` (a past forecast), `filter`, and the reader's choices, which
// links carry from view to view. `show` lists the scenarios and projections, and `show=` none. At first
// all are on, but for a source of more than three projections.

const CHOICES = ["show", "with", "measure", "map", "sort", "order"];

// A layer's list may come as its decimals and its steps: "2:1250,-19,,9" is 12.5, 12.31, a gap, 12.4.
function unpacked(key, value) {
  if (!["y", ...RANGES.flat()].includes(key) || typeof value !== "string") return value;
  const [decimals, steps] = value.split(":");
  let sum = 0;
  return steps.split(",").map((step) => (step ? Number(`${(sum += Number(step))}e-${decimals}`) : null));
}

const FACTS = JSON.parse(one("#facts").textContent);
const TITLE = document.title;
const PAGES = all("[data-page]");
const SLOTS = all(".slot");
const NO_PLACE = SLOTS.map((slot) => slot.cloneNode(true));

const currentView = () => new URLSearchParams(location.hash.slice(1));
const placeOf = (code) => FACTS.places.find((place) => place.code === code);
const placeCalled = (text) => placeOf(text) ?? (text ? FACTS.places.find((place) => rank(place, text) < 2) : undefined);

FACTS.places.forEach((place, i) => Object.defineProperties(place, {
  charts: { get: () => JSON.parse(one(`#charts${i}`).textContent, unpacked) },
  parts: { get: () => Object.assign(html("div"), { innerHTML: one(`#text${i}`).textContent }).children },
}));
for (const region of FACTS.regions) region.keys = placeOf(region.sum)?.keys ?? region.spellings;

// Changes part of the view, without a new step in the browser's history.
function amend(changes) {
  const view = currentView();
  for (const [key, values] of Object.entries(changes)) {
    view.delete(key);
    for (const value of [values].flat()) view.append(key, value);
  }
  history.replaceState(history.state, "", `#${view}`);
  show();
}

// A link to another view, with today's choices unless it makes its own.
function keepingChoices(target) {
  const view = new URLSearchParams(target), now = currentView();
  for (const key of CHOICES.filter((each) => !view.has(each))) for (const value of now.getAll(key)) view.append(key, value);
  return view;
}

function visit(target) {
  remember();
  location.hash = keepingChoices(target);
  scrollTo(0, 0); // even if that is the view on show
}

// The place's text is put in only when the place changes, so that what is unfolded stays so.
let filledFor;
function showPlace(view) {
  const asked = view.get("place"), found = placeCalled(asked), place = found ?? placeOf(FACTS.lead);
  if (filledFor !== asked) {
    const parts = place ? place.parts : NO_PLACE;
    SLOTS.forEach((slot, i) => slot.replaceChildren(...parts[i].cloneNode(true).childNodes));
    if (asked && !found) one("#answer").prepend(html("p", { class: "warning" }, `“${asked}” is not in this study.`));
    filledFor = asked;
  }
  return place?.charts ?? {};
}

function show(view = currentView()) {
  const page = PAGES.find((each) => each.dataset.page === view.get("page")) ?? PAGES[0];
  const name = page.dataset.page;
  // A study with no place to lead with opens on its table.
  const withTable = name === "all" || (name === "place" && FACTS.lead == null && !view.has("place"));
  for (const each of PAGES) each.hidden = each !== page && !(withTable && each.dataset.page === "all");
  for (const link of all("nav a")) {
    const target = new URLSearchParams(link.hash.slice(1));
    if (view.has("place")) target.set("place", view.get("place"));
    else target.delete("place");
    link.hash = target;
    link.setAttribute("aria-current", target.get("page") === name && "page");
  }
  let charts = FACTS.charts;
  if (name === "place") charts = showPlace(view);
  if (name === "compare") charts = { compared: showComparison(view) };
  if (withTable) showTable(view);
  const figures = all("figure[data-chart]", page);
  for (const figure of figures) figure.hidden = !charts[figure.dataset.chart];
  for (const figure of figures) showFigure(figure, charts[figure.dataset.chart], view);
  document.title = `${one("h2", page).textContent} – ${TITLE}`;
  return page;
}

// Each step of the history holds how far it was scrolled and what was unfolded, for Back and reload.
const foldables = () => all("[data-page]:not([hidden]) :is(details, figure[data-chart])");
let remembering;

function remember() {
  clearTimeout(remembering);
  history.replaceState({ top: scrollY, open: foldables().map(({ open }) => Boolean(open)) }, "");
}

function arrive() {
  clearTimeout(remembering);
  const { top = 0, open } = history.state ?? {}, page = show();
  if (open) foldables().forEach((each, i) => (each.unfold ? each.unfold(Boolean(open[i])) : (each.open = open[i])));
  scrollTo(0, top);
  return page;
}

const redraw = () => all("[data-page]:not([hidden]) figure").forEach((figure) => figure.redraw?.());

if (one("#find")) {
  const tables = FACTS.regions.filter(({ sum }) => sum == null);
  searchBox(one("#find"), [...FACTS.places, ...tables], ({ code, name }) => visit(code ? { place: code } : { page: "all", filter: name }));
  startTable();
  startComparison();
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  remember();
  if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.hash.slice(1));
});

addEventListener("scroll", () => {
  clearTimeout(remembering);
  remembering = setTimeout(remember, 100);
});

addEventListener("hashchange", () => one("h2", arrive()).focus({ preventScroll: true }));

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) redraw();
  drawnWidth = innerWidth;
});

// On paper, charts are drawn at the sheet's width, and what is folded or unfolded stays so.
for (const [event, onPaper] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    document.body.classList.toggle("paper", onPaper);
    redraw();
  });
}

history.scrollRestoration = "manual";
one("main").classList.add("ready");
arrive();
