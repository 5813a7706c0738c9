// Draws a task's page, changed as the query says. What each control means is known only here, and not in the markup.
/* global document, location, URLSearchParams, fetch, window */
const query = new URLSearchParams(location.search);
const has = (mutation) => (query.get("mutations") ?? "").split(",").includes(mutation);
let state = Number(query.get("seed")) * 2654435761 + 97;
const random = () => {
  state = (state + 0x6d2b79f5) | 0;
  let t = Math.imul(state ^ (state >>> 15), 1 | state);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
};
const pick = (list) => list[Math.floor(random() * list.length)];
const shuffled = (list) => list.map((item) => [random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
const ordered = (list) => (has("order") ? shuffled(list) : list);
const make = (tag, properties, ...children) => { const e = Object.assign(document.createElement(tag), properties); e.append(...children); return e; };
const token = () => "x" + random().toString(36).slice(2, 8);

// A text is reworded everywhere or nowhere, as on a real page.
const wordings = new Map();
function worded(names) {
  const [first, ...others] = names.split("|");
  if (!wordings.has(names)) wordings.set(names, has("wording") && random() < 0.5 ? pick(others) : first);
  return wordings.get(names);
}

const layout = has("wrappers") ? pick(["nested", "table", "list", "wrapped", "placeholder", "shadow"]) : "plain";
const ids = has("ids") ? pick(["ids", "ids and names", "swapped"]) : "";
const controls = new Map();
const wanted = [];
const outcome = { wrong: [], sent: false };

function parse(text) {
  const [head, names, options] = text.split(": ");
  const [, kind, key, sign, value] = /^(\w+) (\w+)([=!]?)(.*)$/.exec(head);
  return { kind, key, names, options: options?.split(","), value: sign === "=" ? value : undefined, row: sign === "!" ? value : undefined };
}

function control(item, id, row, advance) {
  const { kind } = item;
  const key = row ? `${item.key} ${row}` : item.key;
  const isPressed = ["submit", "button", "link"].includes(kind);
  const text = item.text ?? worded(item.names);
  let e;
  if (kind === "link") e = make("a", { href: "#" }, text);
  else if (isPressed && layout === "table") e = make("input", { type: kind, value: text });
  else if (isPressed) e = make("button", { type: kind }, layout === "nested" ? make("span", {}, text) : text);
  else if (kind === "select") e = make("select", {}, ...["", ...ordered(item.options)].map((option) => make("option", {}, option)));
  else e = kind === "area" ? make("textarea", {}) : make("input", { type: kind === "check" ? "checkbox" : kind });
  if (!row) e.id = id;
  e.className = ids ? token() : isPressed ? `btn ${item.key}` : "control";
  if (!isPressed) e.name = kind === "radio" ? "choice" : ids === "ids and names" ? token() : item.key;
  if (!item.isDecoy) controls.set(key, e);
  e.addEventListener(isPressed ? "click" : "input", (event) => {
    if (isPressed) event.preventDefault();
    const step = item.isDecoy ? undefined : wanted.find((each) => each.key === key);
    const isEarly = isPressed && step && wanted.some((each) => each.view === step.view && each.value !== undefined && !holds(each));
    if (!step || isEarly) outcome.wrong.push(key);
    else if (isPressed) advance();
  });
  if (isPressed) return layout === "nested" ? make("span", {}, make("span", {}, e)) : e;
  const isToggle = kind === "check" || kind === "radio";
  if (layout === "table") return make("tr", {}, make("td", {}, text), make("td", {}, e));
  if (layout === "wrapped") return make("p", {}, make("label", {}, ...(isToggle ? [e, text] : [text, e])));
  if (layout === "placeholder" && !isToggle && !["select", "date"].includes(kind)) return make("div", {}, Object.assign(e, { placeholder: text }));
  const label = make("label", { htmlFor: e.id }, text + (layout === "list" ? ":" : ""));
  if (layout === "nested") return make("div", {}, make("div", {}, label), make("div", {}, make("div", {}, e)));
  return make(layout === "list" ? "li" : "div", {}, label, e);
}

function holds({ key, value }) {
  const e = controls.get(key);
  return e !== undefined && (value === "on" ? e.checked : e.value === value);
}

// After a trap, the step cannot be done, and the replay has to stop.
const strangers = { text: ["Voucher code", "Referrer", "Internal ID"], button: ["Delete account", "Save as draft", "Print", "Export"] };
function trap(items, key) {
  return items.flatMap((item) => {
    if (item.key !== key) return [item];
    const isPressed = item.row !== undefined;
    if (has("twin")) return shuffled([item, { ...item, isDecoy: true }]);
    if (has("removed")) return [];
    return [{ ...item, isDecoy: true, key: isPressed ? item.key : "extra", text: pick(isPressed ? strangers.button : strangers.text) }];
  });
}

function draw(views, number, trapped) {
  const advance = () => { if (number + 1 < views.length) draw(views, number + 1, trapped); else { outcome.sent = true; document.body.replaceChildren("Thank you."); } };
  const keys = views[number].flatMap((section) => section.items.map((item) => item.key));
  const moved = shuffled(keys);
  const idOf = (item) => (item.isDecoy && has("twin") || ids.startsWith("ids") ? token() : ids ? moved[keys.indexOf(item.key)] ?? token() : item.key);
  const form = make("form", {}, ...ordered(views[number]).map(({ title, rows, items }) => {
    const heading = title ? [make("h2", {}, worded(title))] : [];
    const shown = ordered(trap(items, trapped));
    if (rows) {
      const [outer, line, cell] = layout === "list" ? ["ul", "li", "div"] : layout === "nested" ? ["div", "div", "div"] : ["table", "tr", "td"];
      return make("section", {}, ...heading, make(outer, {}, ...ordered(rows).map((row) => make(line, {}, make(cell, {}, row), ...shown.map((item) => make(cell, {}, control(item, "", row, advance)))))));
    }
    const parts = shown.map((item) => control(item, idOf(item), "", advance));
    return make("section", {}, ...heading, make(!title ? "div" : layout === "table" ? "table" : layout === "list" ? "ul" : "div", {}, ...parts.flatMap((part) => (title ? [part] : [part, " "]))));
  }));
  const host = make("div", {});
  (layout === "shadow" ? host.attachShadow({ mode: "open" }) : host).append(form);
  document.body.replaceChildren(host);
}

window.task = fetch("tasks.json").then((response) => response.json()).then((tasks) => {
  const views = tasks[query.get("task")].views.map((sections) => sections.map((section) => ({ ...section, items: section.items.map(parse) })));
  views.forEach((sections, view) => {
    for (const { key, kind, value, row } of sections.flatMap((section) => section.items)) {
      if (value !== undefined || row !== undefined) wanted.push({ key: row ? `${key} ${row}` : key, kind, value, view });
    }
  });
  draw(views, 0, ["twin", "removed", "replaced"].some(has) ? pick(wanted).key.split(" ")[0] : "");
  const centre = (key) => { const box = controls.get(key).getBoundingClientRect(); return { x: box.x + box.width / 2, y: box.y + box.height / 2 }; };
  return { wanted, outcome, centre, focus: (key) => controls.get(key).focus() };
});
