// The map, which maps.py describes. It shows one column of the table below it, for the rows listed.

function drawMap(measure, listed, width) {
  const { size, shapes, others, blank, credit } = FACTS.map, sheet = new Sheet(width, measure.title, measure.unit, measure.legend);
  const paint = (code) => ({ fill: listed.has(code) ? measure.colors[code] ?? blank : "#fff", "data-code": code });
  const frame = { y: sheet.top - 8, width, height: Math.round((width * size[1]) / size[0]), viewBox: `0 0 ${size.join(" ")}` };
  sheet.parts.push(svg("svg", { ...frame, stroke: QUIET, "stroke-width": size[0] / 2600, "stroke-linejoin": "round", "fill-rule": "evenodd" },
    svg("path", { d: others, fill: listed.size < FACTS.places.length ? "#fff" : blank }),
    Object.entries(shapes).map(([code, d]) => svg("path", { d, ...paint(code) }))));
  sheet.top += frame.height;
  const small = Object.keys(measure.colors).filter((code) => !shapes[code] && listed.has(code));
  if (small.length) sheet.paragraph("Not drawn at this scale:", 12);
  const across = Math.floor(width / 48);
  small.forEach((code, i) => {
    const [x, y] = [48 * (i % across), sheet.top + 4 + 17 * Math.floor(i / across)];
    sheet.parts.push(svg("rect", { x: x + 1, y, width: 12, height: 12, stroke: QUIET, "stroke-width": 0.5, ...paint(code) }));
    sheet.text(code, x + 16, y + 10, 11, { "data-code": code });
  });
  sheet.top += 17 * Math.ceil(small.length / across) + 8;
  return sheet.finished(measure, credit);
}

function pointable(measure, { picture, width }) {
  const tip = html("div", { class: "tip" }), column = one(`#all [data-column=${measure.column}]`).cellIndex;
  let shown;
  const point = (event) => {
    const place = placeOf(event.target.dataset.code), box = picture.getBoundingClientRect();
    if (!place) return tip.replaceChildren();
    tip.replaceChildren(html("strong", {}, `${place.name}: ${place.row.cells[column].textContent}`),
      ...(measure.tips?.[place.code] ?? []).map((line) => html("p", {}, line)));
    const left = Math.max(0, Math.min(event.clientX - box.left + 12, width - tip.offsetWidth));
    Object.assign(tip.style, { top: `${event.clientY - box.top + 16}px`, left: `${left}px` });
  };
  // A finger's first tap gives the value, and its second the place.
  const open = ({ target, pointerType }) => {
    const { code } = target.dataset;
    if (code && (pointerType !== "touch" || code === shown)) visit({ place: code });
    shown = code;
  };
  return html("div", {
    class: "plot", role: "img", "aria-label": `A map. ${measure.title}. The table below gives every value.`,
    onpointermove: point, onpointerdown: point, onclick: open,
    onpointerleave: (event) => event.pointerType === "mouse" && tip.replaceChildren(),
  }, picture, tip);
}

function showMap(view, places) {
  const { measures } = FACTS.map, figure = one("#map"), listed = new Set(places.map(({ code }) => code));
  const measure = measures.find(({ column }) => column === view.get("map")) ?? measures[0];
  one(`#mapped [value=${measure.column}]`).checked = true;
  const plot = () => pointable(measure, drawMap(measure, listed, widthFor(figure)));
  figure.redraw = () => one(".plot", figure).replaceWith(plot());
  figure.replaceChildren(plot(), html("div", { class: "tools" },
    button("Save picture", () => savePicture(drawMap(measure, listed, 1000), measure.title))));
}

one("#mapped")?.addEventListener("change", ({ target }) => amend({ map: target.value }));
