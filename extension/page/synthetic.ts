// Input made by script, for a tab where chrome.debugger is blocked and trusted events cannot be had.
import type { Key, Mouse, Target } from "../protocol.ts";
import { ancestry, elementOf, focusedElement } from "./nodes.ts";
import { elementAt } from "./pointer.ts";

const bubbling: EventInit = { bubbles: true, cancelable: true, composed: true };

export function mouse({ kind, button, clicks, at }: Mouse): void {
  const element = elementAt(at);
  const init = { ...bubbling, clientX: at.x, clientY: at.y, detail: clicks, button: button === "right" ? 2 : 0, isPrimary: true, pointerType: "mouse" };
  const fire = (...types: string[]): boolean =>
    types.map((type: string): boolean => element?.dispatchEvent(new PointerEvent(type, init)) ?? false).every(Boolean);
  if (kind === "move") fire("pointerover", "mouseover", "mouseenter", "pointermove", "mousemove");
  if (kind === "press" && fire("pointerdown", "mousedown")) {
    ([...ancestry(element)] as HTMLElement[]).find((each: HTMLElement): boolean => each.tabIndex >= 0 || each.isContentEditable)?.focus();
  }
  if (kind === "release") fire("pointerup", "mouseup", button === "right" ? "contextmenu" : "click", ...(clicks === 2 ? ["dblclick"] : []));
}

function edit(command: string, text?: string): void {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else edits a field as a user does
  document.execCommand(command, false, text);
}

export function insert(text: string): void {
  edit("insertText", text);
}

export function key({ key: name, code, keyCode, text, modifiers }: Key): void {
  const element = focusedElement() ?? document.body;
  const held = (bit: number): boolean => (modifiers & bit) !== 0;
  const init = { ...bubbling, key: name, code, keyCode, altKey: held(1), ctrlKey: held(2), metaKey: held(4), shiftKey: held(8) };
  if (element.dispatchEvent(new KeyboardEvent("keydown", init))) {
    if (name === "Enter" && element instanceof HTMLInputElement) element.form?.requestSubmit();
    else if (name === "Enter" && element.matches("a, button")) (element as HTMLElement).click();
    else if (name === "Backspace") edit("delete");
    else if (text) insert(text.replace("\r", "\n"));
  }
  element.dispatchEvent(new KeyboardEvent("keyup", init));
}

export function frameIndex(target: Target): number {
  return Array.prototype.indexOf.call(window, (elementOf(target) as HTMLIFrameElement).contentWindow);
}

/** The window indexes that lead from the top frame to this one. */
export function framePath(): number[] {
  const path: number[] = [];
  for (let frame: Window = window; frame !== frame.parent; frame = frame.parent) {
    let index = frame.parent.length - 1;
    while (index >= 0 && frame.parent[index] !== frame) index--;
    path.unshift(index);
  }
  return path;
}
