// Finding a place by its name, its codes or another spelling, whatever the case and the accents.

function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/[\p{M}'’.]/gu, "").toLowerCase();
  const words = plain.replaceAll("&", " and ").match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => word !== "the").map((word) => (word === "st" ? "saint" : word));
}

// 0 is the best match, and Infinity none. A whole code beats the start of a name: UK is not Ukraine.
function rank(place, query) {
  const typed = wordsOf(query), wanted = typed.join("");
  if (!wanted) return place.name.toLowerCase().includes(query.trim().toLowerCase()) ? 0 : Infinity;
  const [name, ...others] = (place.words ??= [place.name, place.code ?? "", ...place.keys].map(wordsOf));
  const starts = (words) => typed.every((part) => words.some((word) => word.startsWith(part)));
  const found = [
    name.join("") === wanted,
    others.some((words) => words.join("") === wanted),
    name.join("").startsWith(wanted),
    starts(name),
    wanted.length > 2 && others.some((words) => words.join("").startsWith(wanted) || starts(words)),
    wanted.length > 2 && name.join("").includes(wanted),
  ].indexOf(true);
  return found < 0 ? Infinity : found;
}

function matches(query, among = FACTS.places) {
  const ranked = among.map((place) => [rank(place, query), place]).filter(([order]) => order < Infinity);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, place]) => place);
}

function hint({ name, code, members, codes }) {
  if (codes) return `a table of ${codes.length}`;
  return members ? `the sum of ${members}` : code === name ? "" : code;
}

// A combobox. It empties itself after a choice, so it can never name another place than the page.
function searchBox(box, among, choose) {
  const [label, id] = [box.dataset.label, `${box.id}-list`];
  let [found, active] = [[], 0];
  const list = html("ul", { id, role: "listbox", "aria-label": label, hidden: "" });
  const empty = html("p", { role: "status" });
  const show = (places, index = 0) => {
    [found, active] = [places, index];
    list.replaceChildren(...found.map((place, i) => html("li", {
      id: `${id}-${i}`, role: "option", "aria-selected": i === active,
      onmousedown: (event) => event.preventDefault(), onclick: () => pick(place),
    }, place.name, html("small", {}, ` ${hint(place)}`))));
    list.hidden = !found.length;
    empty.textContent = "";
    input.setAttribute("aria-expanded", !list.hidden);
    if (list.hidden) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${active}`);
  };
  const search = () => {
    show(matches(input.value, among).slice(0, 10));
    if (!found.length) empty.textContent = "Nothing of that name is in this study.";
  };
  const close = () => { input.value = ""; show([]); };
  const pick = (place) => { close(); choose(place); };
  const press = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault();
    if (step && found.length) show(found, (active + step + found.length) % found.length);
    else if (step) search();
    else if (event.key === "Enter" && found.length) pick(found[active]);
    else if (event.key === "Escape") close();
  };
  const input = html("input", {
    type: "text", role: "combobox", placeholder: label, "aria-label": label, autocomplete: "off",
    spellcheck: false, "aria-autocomplete": "list", "aria-controls": id, "aria-expanded": false,
    oninput: search, onclick: search, onkeydown: press, onblur: close,
  });
  box.append(input, list, empty);
}
