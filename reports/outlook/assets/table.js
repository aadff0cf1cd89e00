// The table of all places: sorted, filtered and saved. A cell holds its numbers in data-values.

const valuesOf = (cell) => (cell.dataset.values ? JSON.parse(cell.dataset.values) : [one("a", cell).textContent]);

// A region's name, or failing all else the start of one, stands for its members.
function filtered(query) {
  const named = matches(query), [region] = query.trim() ? matches(query, FACTS.regions) : [];
  const means = region && (rank(region, query) < 2 || !named.length);
  return means ? FACTS.places.filter(({ code }) => code === region.sum || region.codes.includes(code)) : named;
}

function listedPlaces(view) {
  const places = filtered(view.get("filter") ?? "");
  const column = all("#all thead th").findIndex((cell) => cell.dataset.column === view.get("sort"));
  if (column < 0) return places;
  const sign = view.get("order") === "ascending" ? 1 : -1;
  const keyed = places.map((place) => [valuesOf(place.row.cells[column])[0], place]);
  keyed.sort(([a], [b]) => (a == null) - (b == null) || sign * (column ? a - b : a.localeCompare(b, "en")));
  return keyed.map(([, place]) => place);
}

function showTable(view) {
  const places = listedPlaces(view), order = view.get("order") === "ascending" ? "ascending" : "descending";
  one("#filter").value = view.get("filter") ?? "";
  one("#all tbody").replaceChildren(...places.map((place) => place.row));
  one("#count").textContent = `${places.length} of ${FACTS.places.length} shown`;
  for (const cell of all("#all thead th")) {
    if (cell.dataset.column === view.get("sort")) cell.setAttribute("aria-sort", order);
    else cell.removeAttribute("aria-sort");
  }
  if (FACTS.map) showMap(view, places);
}

function saveTable() {
  const fields = JSON.parse(one("#all").dataset.fields);
  const rows = listedPlaces(currentView()).map((place) => [place.code, ...[...place.row.cells].flatMap(valuesOf)]);
  saveCsv([["code", "name", ...fields], ...rows], one("#all caption").textContent);
}

function startTable() {
  all("#all tbody tr").forEach((row, i) => (FACTS.places[i].row = row));
  for (const cell of all("#all thead th")) {
    const [sort, first] = [cell.dataset.column, cell.cellIndex ? "descending" : "ascending"];
    const turned = { ascending: "descending", descending: "ascending" };
    const onclick = () => amend({ sort, order: turned[cell.getAttribute("aria-sort")] ?? first });
    cell.replaceChildren(button(cell.textContent, onclick));
  }
  one("#filter").addEventListener("input", (event) => amend({ filter: event.target.value }));
  one("#save-all").addEventListener("click", saveTable);
}
