// Reads fields, and sets those that take no keys.
import { IsDisabled, NotHeld, Unsuited, type Assignments, type FilePart, type Range as SliderRange, type Target } from "../protocol.ts";
import { describe, isDisabled, type Description } from "./describe.ts";
import { Blocked, elementOf, focusedElement, nodeOf, rangeOf } from "./nodes.ts";
import { roleOf } from "./roles.ts";

export function read(target: Target): Description {
  const element = elementOf(target);
  return describe(element, element.localName, roleOf(element, element.localName));
}

function enabled(target: Target): HTMLElement {
  const element = elementOf(target);
  if (isDisabled(element)) throw new Blocked(IsDisabled);
  return element as HTMLElement;
}

export function announce(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

export function focus(target: Target): void {
  const element = enabled(target);
  element.focus();
  // Keys go to whatever has the focus, so a page that keeps it elsewhere must stop the step.
  if (focusedElement() !== element) throw new Blocked(Unsuited, "it does not take the focus");
}

/** Focuses a field and selects what it holds, so that typing replaces it. */
export function selectAll(target: Target): void {
  focus(target);
  const element = elementOf(target);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
}

/** Enters one value as a person would, between a focus and a blur. The editing command gives trusted input events. */
function enter(target: Target): void {
  const element = enabled(target);
  if (element instanceof HTMLSelectElement) {
    choose(target);
  } else if (element instanceof HTMLInputElement && element.type === "radio") {
    if (target.number) element.click();
    else element.checked = false;
  } else if (element.matches("[type=date], [type=month]")) {
    assignOne(target);
  } else {
    selectAll(target);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else edits a field with the browser's own events
    document.execCommand(target.text ? "insertText" : "delete", false, target.text);
    element.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true }));
  }
  element.blur();
}

/** Sets one field, or many. Of many, one that is blocked is passed over: the host reads them all back. */
export async function assign(request: Target | Assignments): Promise<void> {
  if (!("fields" in request)) {
    assignOne(request);
    return;
  }
  for (const target of request.fields) {
    try {
      enter(target);
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
    }
    // Frameworks draw in a microtask.
    await Promise.resolve();
  }
}

function assignOne(target: Target): void {
  const element = enabled(target) as HTMLInputElement;
  const before = element.value;
  element.value = target.text ?? "";
  if (element.value === "" && target.text) {
    element.value = before;
    throw new Blocked(NotHeld, "the field refuses that value");
  }
  announce(element);
}

export function choose(target: Target): void {
  const select = enabled(target) as HTMLSelectElement;
  const option = select.options[target.number ?? 0];
  if (!option || option.matches(":disabled")) throw new Blocked(Unsuited, "that option is disabled");
  select.focus();
  option.selected = true;
  announce(select);
}

export function range(target: Target): SliderRange {
  const element = elementOf(target);
  const [min, max, now] = element instanceof HTMLInputElement
    ? [element.min, element.max, element.value]
    : [element.ariaValueMin, element.ariaValueMax, element.ariaValueNow];
  if (!now) throw new Blocked(Unsuited, "it does not state its value");
  return { min: Number(min ?? 0), max: max ? Number(max) : 100, now: Number(now) };
}

/** Selects target.text within the target, or all of it, and gives what is selected. */
export function selectText(target: Target): string {
  const whole = rangeOf(nodeOf(target));
  const selection = getSelection();
  selection?.removeAllRanges();
  selection?.addRange(whole);
  if (target.text) {
    selection?.collapseToStart();
    (window as Window & { find?: (text: string) => boolean }).find?.(target.text);
  }
  return selection?.toString() ?? "";
}

let fileInput: HTMLInputElement | undefined;
let fileParts: Uint8Array<ArrayBuffer>[] = [];

/** Takes the input that opened a file chooser, which may not be in the document. */
export function useFileInput(input: HTMLInputElement | undefined): void {
  fileInput = input;
  fileParts = [];
}

/** Takes the file input that is the target, or the only one inside it. */
export function findFileInput(target: Target): boolean {
  const element = enabled(target);
  const inputs = element.matches("input[type=file]") ? [element] : element.querySelectorAll("input[type=file]");
  useFileInput(inputs.length === 1 ? (inputs[0] as HTMLInputElement) : undefined);
  return inputs.length === 1;
}

/** A DataTransfer works where DOM.setFileInputFiles is refused for want of file access. */
export function addFilePart(part: FilePart): void {
  if (!fileInput) throw new Blocked(Unsuited, "it does not ask for a file");
  fileParts.push(Uint8Array.from(atob(part.base64), (letter: string): number => letter.charCodeAt(0)));
  if (!part.last) return;
  const transfer = new DataTransfer();
  transfer.items.add(new File(fileParts, part.name, { type: part.type }));
  fileInput.files = transfer.files;
  if (fileInput.files[0]?.name !== part.name) throw new Blocked(NotHeld, "the field did not take the file");
  announce(fileInput);
  useFileInput(undefined);
}
