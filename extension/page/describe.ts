// The name, value, state and clues of one control.
import * as protocol from "../protocol.ts";
import { nameOf, sections, squeeze, textOf } from "./names.ts";
import { fieldRoles, isEditor } from "./roles.ts";
import { isSecret } from "./secrets.ts";

const maxName: number = 300;
const maxOptions: number = 1000;

export type Description = Pick<protocol.Item, "role" | "name" | "shown" | "hint" | "colour" | "type" | "value" | "href" | "options"> & { state: number };

const ariaStates: Map<string, number> = new Map([
  ["aria-disabled=true", protocol.Disabled], ["aria-checked=true", protocol.Checked], ["aria-pressed=true", protocol.Checked],
  ["aria-expanded=true", protocol.Expanded], ["aria-expanded=false", protocol.Collapsed], ["aria-selected=true", protocol.Selected],
  ["aria-readonly=true", protocol.ReadOnly], ["aria-required=true", protocol.Required], ["aria-invalid=true", protocol.Invalid],
  ["aria-autocomplete=list", protocol.Suggests], ["aria-autocomplete=both", protocol.Suggests],
]);

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || element.ariaDisabled === "true";
}

function fileName(address: string | null | undefined): string {
  return address && !address.startsWith("data:") ? (/([^/#]*?)(\.\w+)?(\?.*)?$/.exec(address.slice(-200))?.[1] ?? "") : "";
}

/** Words from the markup. A control with no name gets those of its icon too. */
export function hintOf(element: Element, withIcon: boolean): string {
  let hint = `${element.getAttribute("id") ?? ""} ${element.getAttribute("name") ?? ""} ${element.getAttribute("class")?.slice(0, 80) ?? ""}`;
  if (withIcon) {
    for (const icon of [element, ...Array.from(element.querySelectorAll("i, span, svg, use, img")).slice(0, 4)]) {
      const picture = icon.getAttribute("src") ?? (icon.localName === "use" ? (icon as SVGUseElement).href.baseVal : "");
      hint += ` ${icon === element ? "" : (icon.getAttribute("class") ?? "")} ${fileName(picture)} ${icon.getAttribute("data-icon") ?? ""}`;
    }
  }
  // A class that comes and goes would make a starred row's star unlike the others.
  return squeeze(withIcon ? hint.replace(/ (on|active|selected|checked)(?= |$)/g, "") : hint).slice(0, 200);
}

function describeField(element: HTMLInputElement | HTMLTextAreaElement, item: Description): void {
  item.type = element.type;
  if (element.readOnly) item.state |= protocol.ReadOnly;
  if (element.required) item.state |= protocol.Required;
  if (element.matches(":user-invalid")) item.state |= protocol.Invalid;
  if (element.matches(":checked")) item.state |= protocol.Checked;
  if (element.form && (element.type === "submit" || element.type === "image")) item.state |= protocol.Submits;
  if (element instanceof HTMLInputElement && element.files) item.value = Array.from(element.files, (file: File): string => file.name).join(", ");
  if (!fieldRoles.has(item.role)) return;
  item.value = element.value;
  // Frameworks keep the attribute in step with the value, so only a field of a plain form can be told to be untouched.
  if (item.value && (item.value !== element.defaultValue || !element.form?.hasAttribute("method"))) item.state |= protocol.Edited;
  item.shown = squeeze(element.placeholder);
  item.hint = `${item.hint ?? ""} ${element.autocomplete.replace(/^(on|off)$/, "")}`.trim();
  if (item.role === "combobox" ? !element.hasAttribute("list") : /autocomplete|typeahead/i.test(element.className)) item.state |= protocol.Suggests;
  if (isSecret(element)) {
    item.state |= protocol.Secret;
    item.value = "•".repeat(element.value.length);
  }
}

function describeSelect(element: HTMLSelectElement, item: Description): void {
  const label = (option: HTMLOptionElement): string => squeeze(option.label);
  item.type = "select";
  item.options = Array.from(element.options).slice(0, maxOptions).map(label);
  item.value = Array.from(element.selectedOptions, label).join("\n");
  if (element.multiple) item.state |= protocol.Multiple;
  if (element.required) item.state |= protocol.Required;
}

export function describe(element: Element, tag: string, role: string, hidden: boolean = false): Description {
  const name = nameOf(element, tag, role, hidden).slice(0, maxName);
  const item: Description = { role, name, hint: hintOf(element, name.length < 3), state: 0 };
  let isRenamed = tag === "a" && element.firstElementChild !== null && element.querySelector(sections) !== null;
  for (const attribute of element.getAttributeNames()) {
    if (!attribute.startsWith("aria-")) continue;
    item.state |= ariaStates.get(`${attribute}=${element.getAttribute(attribute) ?? ""}`) ?? 0;
    isRenamed ||= attribute.startsWith("aria-label");
  }
  if (tag === "input" || tag === "textarea") describeField(element as HTMLInputElement, item);
  else if (tag === "select") describeSelect(element as HTMLSelectElement, item);
  else if (isEditor(element)) [item.type, item.value] = ["editor", (element as HTMLElement).innerText.trim()];
  else if (fieldRoles.has(role)) item.value = element.ariaValueText ?? element.ariaValueNow ?? textOf(element).slice(0, maxName);
  else item.shown = (isRenamed ? textOf(element, hidden) : squeeze(element.getAttribute("title") ?? "")).slice(0, maxName);

  if (!name && !item.type && !element.hasChildNodes()) item.colour = getComputedStyle(element).backgroundColor;
  if (element instanceof HTMLAnchorElement) item.href = element.href.slice(0, 2000);
  else if (element.matches(":disabled")) item.state |= protocol.Disabled;
  if (element instanceof HTMLButtonElement && element.form && element.type === "submit") item.state |= protocol.Submits;
  if (!fieldRoles.has(role) && (element.ariaHasPopup ?? "false") !== "false" && !element.ariaExpanded) item.state |= protocol.Collapsed;
  if (tag === "summary") item.state |= element.parentElement?.hasAttribute("open") ? protocol.Expanded : protocol.Collapsed;
  // Left out of the JSON, of which a large page has megabytes.
  if (!item.shown || item.shown === name) item.shown = undefined;
  item.hint ||= undefined;
  return item;
}
