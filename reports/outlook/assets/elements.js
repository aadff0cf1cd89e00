// Making elements, printing numbers and saving files. Text always goes in as text.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (text, onclick, more) => html("button", { type: "button", onclick, ...more }, text);

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, step) => first + step);

// As `number` in printing.py: three significant digits, or every digit before the point.
function number(value) {
  if (value == null) return "–";
  if (value && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e15)) {
    return value.toExponential(2).replace(/(?<=e.)\d$/, "0$&").replaceAll("-", "−");
  }
  const power = Number(value.toExponential(2).split("e")[1]);
  const decimals = value ? Math.max(0, 2 - power) : 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (value || 0).toLocaleString("en-US", { ...digits, roundingMode: "halfEven" }).replace("-", "−");
}

function save(blob, name, ending) {
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80) || "outlook";
  const link = html("a", { href: URL.createObjectURL(blob), download: `${stem}.${ending}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A spreadsheet would run text that starts with = + - or @, so that goes behind an apostrophe.
function saveCsv(rows, name) {
  const cell = (value) =>
    typeof value === "string"
      ? `"${value.replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`
      : value ?? "";
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  save(new Blob(["\ufeff", text], { type: "text/csv;charset=utf-8" }), name, "csv");
}
