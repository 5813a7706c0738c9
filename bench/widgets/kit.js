/* global window, document, Event, MouseEvent, setTimeout */
// Shared by the pages: the record of what happened, markup builders, and the player of scripted solutions.
const record = [];
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const el = (id) => document.getElementById(id);

/** Records a lasting change, and confirms it on the page. */
function note(entry, message = "Saved.") {
  record.push(entry);
  el("notice").textContent = message;
}

/** Records a change that a second go undoes, and returns whether it now holds. */
function flip(entry) {
  const at = record.indexOf(entry);
  if (at < 0) record.push(entry);
  else record.splice(at, 1);
  return at < 0;
}

/** Records a submission, with each named field that differs from its default. */
function save(verb, root = document, message) {
  const changes = all("[name]", root).flatMap((f) => {
    if (f.type === "checkbox") return f.checked === f.defaultChecked ? [] : [(f.checked ? "+" : "-") + f.name];
    const changed = f.type === "radio" ? f.checked && !f.defaultChecked : f.options ? f.selectedIndex > 0 : f.value !== (f.dataset.start ?? f.defaultValue);
    return changed ? [`${f.name}=${f.value.trim()}`] : [];
  });
  note([verb, ...changes].join("|"), message);
}

/** Holds if the record has exactly these entries, in any order and letter case. */
function did(...entries) {
  const canonical = (list) => list.map((entry) => entry.toLowerCase()).sort().join("\n");
  return canonical(record) === canonical(entries);
}

const rows = (text) => text.split(";").map((row) => row.trim().split("|"));
const each = (list, draw) => (typeof list === "string" ? list.split(",") : list).map(draw).join("");
const options = (list) => each(list, (option) => `<option>${option}</option>`);
const cells = (list, tag = "td") => each(list, (cell) => `<${tag}>${cell}</${tag}>`);
const field = (label, name, more = "") => `<p><label>${label} <input name="${name}" ${more}></label></p>`;
const choice = (label, name, list) => `<p><label for="f-${name}">${label}</label> <select id="f-${name}" name="${name}">${options(list)}</select></p>`;
const tick = (label, more = "") => `<p><label><input type="checkbox" name="${label}" ${more}> ${label}</label></p>`;
const oldField = (label, name, more = "") => `<tr><td>${label}:</td><td><input name="${name}" ${more}></td></tr>`;
const oldChoice = (label, name, list) => `<tr><td>${label}:</td><td><select name="${name}">${options(list)}</select></td></tr>`;
const show = (html) => (el("app").innerHTML = html);
// jQuery UI opens menus and suggestions after a delay.
const pause = () => new Promise((resolve) => setTimeout(resolve, window.jQuery ? 500 : 0));

/**
 * Plays steps: "name=value" fills a field, "text" or "$selector" clicks, and "row text>>step" looks within a row.
 * Returns what stopped it, if anything.
 */
async function solve(...steps) {
  for (const step of steps) {
    const [target, row] = step.split(">>").reverse();
    const root = row ? all("tr,li,article,.row").findLast((e) => e.checkVisibility() && e.textContent.includes(row)) : document;
    const [name, value] = target.split("=");
    const selector = name[0] === "$" ? name.slice(1) : value === undefined ? "" : `[name="${name}"]`;
    const found = all(selector || "*", root).findLast((e) => e.checkVisibility() && (selector || (e.ariaLabel ?? e.textContent).trim() === name));
    if (!found) return `nothing visible for ${step}`;
    found.focus();
    const { x: clientX, y: clientY } = found.getBoundingClientRect();
    found.dispatchEvent(new MouseEvent("mouseover", { bubbles: true, clientX, clientY }));
    found.dispatchEvent(new Event("focus"));
    await pause();
    if (value === undefined) found.click();
    else {
      found.value = value;
      for (const type of ["input", "change"]) found.dispatchEvent(new Event(type, { bubbles: true }));
    }
    await pause();
  }
  return "";
}

document.addEventListener("submit", (event) => event.preventDefault());
Object.assign(window, { record, all, el, note, flip, save, did, rows, each, options, cells, field, choice, tick, oldField, oldChoice, show, solve });
