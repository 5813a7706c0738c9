// What filling a form needs to know of its fields, beyond what a scan lists.
import type { Box, FieldFacts, Survey } from "../protocol.ts";
import { labelsOf } from "./labels.ts";
import { squeeze } from "./names.ts";
import { ancestry, Blocked, focusedElement, nodeOf, numberOf, rangeOf } from "./nodes.ts";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const bindings: RegExp = /^(class|formcontrolname|ng-model|v-model|data-(test|qa|cy|automation|field|name|bind|type|role|label|val-required).*)$/;
/** Nobody scrolls this far sideways to a field. */
const farRight: number = 4000;

function isControl(element: Element): element is Control {
  return element instanceof HTMLInputElement || element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement;
}

function inDocument({ x, y, width, height }: DOMRect): Box {
  return [x + scrollX, y + scrollY, width, height].map(Math.round);
}

function cutsOff(pane: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (pane === document.body || pane === document.documentElement || style.overflow === "visible" || /^(inline|contents)$/.test(style.display)) return false;
  const frame = pane.getBoundingClientRect();
  const across = Math.min(box.right, frame.right) - Math.max(box.left, frame.left);
  const down = Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top);
  return frame.width < 3 || frame.height < 3 || (across < 3 && /hidden|clip/.test(style.overflowX)) || (down < 3 && /hidden|clip/.test(style.overflowY));
}

function isConcealed(element: Element): boolean {
  // A restyled list or radio button is a transparent one on top of its picture, or stands behind its label.
  const isRestyled = element.matches("select, [type=radio], [role=combobox]");
  const shown = element.matches("[type=radio]") ? (labelsOf(element)[0] ?? element) : element;
  let box = shown.getBoundingClientRect();
  if (!isRestyled && (box.width < 6 || box.height < 6 || element.clientWidth < 4 || element.clientHeight < 4)) return true;
  if (element.getAttribute("tabindex") === "-1" && element.closest("[aria-hidden=true]")) return true;
  let isPinned = false;
  for (const layer of ancestry(shown)) {
    const style = getComputedStyle(layer);
    const isLifted = style.position === "absolute" || style.position === "fixed";
    if ((Number(style.opacity) < 0.05 || style.filter === "opacity(0)") && !(isRestyled && layer === element)) return true;
    if (/^(inset\((50|100)%|circle\(0|polygon\((0px 0px,? ?)+\))/.test(style.clipPath) || (isLifted && /^rect\(([01]px,? ?){4}\)/.test(style.getPropertyValue("clip")))) return true;
    if (isLifted && (Number(style.zIndex) < 0 || box.left + scrollX > farRight)) return true;
    if (layer !== shown && !isPinned && cutsOff(layer, style, box)) return true;
    // What a pane can scroll to is as visible as the pane.
    if (layer !== shown && /auto|scroll/.test(style.overflowY)) box = layer.getBoundingClientRect();
    if (style.position === "fixed" && (box.left >= innerWidth || layer.getBoundingClientRect().top >= innerHeight)) return true;
    isPinned ||= style.position === "fixed";
  }
  return false;
}

function isChanged(field: Control): boolean {
  if (field instanceof HTMLSelectElement) {
    const options = Array.from(field.options);
    const first = options.findLast((option: HTMLOptionElement): boolean => option.defaultSelected) ?? options.find((option: HTMLOptionElement): boolean => !option.disabled);
    return field.value !== "" && field.selectedOptions[0] !== first;
  }
  if (field instanceof HTMLInputElement && field.type === "radio") return field.checked && !field.defaultChecked;
  return field.value !== "" && (field.value !== field.defaultValue.trim() && field.value !== field.defaultValue || field.matches(":user-valid, :user-invalid"));
}

function complaint(element: Element): string {
  if (element.ariaInvalid === "true") {
    const ids = `${element.getAttribute("aria-errormessage") ?? ""} ${element.getAttribute("aria-describedby") ?? ""}`.trim().split(/\s+/);
    const said = ids.map((id: string): string => (element.getRootNode() as Document).getElementById(id)?.innerText ?? "").join(" ");
    return squeeze(said).slice(0, 200) || "the page marks it as invalid";
  }
  return isControl(element) && !element.validity.valueMissing ? element.validationMessage : "";
}

function factsOf(element: Element): FieldFacts {
  const attribute = (name: string): string => squeeze(element.getAttribute(name) ?? "").slice(0, 300);
  const form = isControl(element) ? element.form : element.closest("form");
  const unseenLabel = labelsOf(element).find((label: Element): boolean => !label.checkVisibility({ visibilityProperty: true }));
  const facts: FieldFacts = {
    box: inDocument(element.getBoundingClientRect()), form: form ? numberOf(form) : 0, key: attribute("name"), id: attribute("id"),
    markup: element.getAttributeNames().filter((name: string): boolean => bindings.test(name)).map(attribute).join(" "),
    autocomplete: attribute("autocomplete") || attribute("x-autocompletetype"), placeholder: attribute("placeholder"),
    aside: squeeze(unseenLabel?.textContent ?? "").slice(0, 200) || attribute("title") || attribute("alt"),
    language: element.closest("[lang]")?.getAttribute("lang") ?? "", pattern: element.getAttribute("pattern") ?? "",
    maxLength: Math.min(parseInt(attribute("maxlength")) || 0, 1e6), size: Math.min(parseInt(attribute("size")) || 0, 1e6),
    concealed: isConcealed(element), complaint: complaint(element),
  };
  if (!isControl(element)) return facts;
  facts.changed = isChanged(element);
  facts.mirrored = document.scripts.length > 0 && (element === focusedElement() || !form?.matches("[method], [action]"));
  if (element instanceof HTMLSelectElement) facts.codes = Array.from(element.options, (option: HTMLOptionElement): string => option.value).slice(0, 1000);
  else if (element.type === "radio") facts.codes = [element.value];
  return facts;
}

export function survey({ document, nodes }: Survey): FieldFacts[] {
  return nodes.map((number: number): FieldFacts => {
    try {
      const node = nodeOf({ document, node: number });
      if (!(node instanceof Element)) return { box: inDocument(rangeOf(node).getBoundingClientRect()) };
      return factsOf(node);
    } catch (error) {
      if (error instanceof Blocked) return { box: [0, 0, 0, 0], concealed: true };
      throw error;
    }
  });
}
