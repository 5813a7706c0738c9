// Reports what the user does, while the host records it.
import type { Gesture, Item, Scan } from "../protocol.ts";
import { Checked } from "../protocol.ts";
import { describe } from "./describe.ts";
import { forgetLabels } from "./labels.ts";
import { ancestry, documentId, focusedElement, numberOf } from "./nodes.ts";
import { elementAt } from "./pointer.ts";
import { isControl, roleOf } from "./roles.ts";
import { scan } from "./scan.ts";
import { disturb } from "./watch.ts";

/** A host that has not asked for three times this long has gone, and the listeners go too. */
const patience: number = 5000;
let listeners: AbortController | undefined;
let lease: ReturnType<typeof setTimeout> | undefined;
const unsent: Gesture[] = [];
/** The host keeps several calls waiting, since a new one would not reach a page that is being left. */
const waiting: Set<(gesture: Gesture | null) => void> = new Set();
let stint: number = 0;
let lastAt: number = 0;
let lastField: Element | null = null;

function send(gesture: Omit<Gesture, "at" | "document">, at: number = Date.now()): void {
  lastAt = Math.max(at, lastAt + 0.01);
  const whole = { ...gesture, at: lastAt, document: documentId };
  const [waiter] = waiting;
  if (waiter) waiter(whole);
  else unsent.push(whole);
}

function look(): Scan | undefined {
  forgetLabels();
  const seen = scan({ withHidden: false, hasLast: false });
  // The host's own copy of the last scan is not this one.
  disturb();
  return seen ?? undefined;
}

function report(kind: string, start: Element | null, value: string = ""): void {
  const seen = look();
  const controls = new Set(seen?.items.filter(({ role }: Item): boolean => role === "clickable" || isControl(role)).map(({ node }: Item): number => node));
  const node = [...ancestry(start)].map(numberOf).find((each: number): boolean => controls.has(each));
  lastField = null;
  if (node !== undefined || kind === "key") send({ kind, node: node ?? 0, value, scan: seen });
}

function onPointer(event: PointerEvent): void {
  const hit = event.detail === 0 && event.type === "click" ? focusedElement() : elementAt(event);
  // A mouse counts from its press, since some menus act on that and are gone by the click.
  const counts = event.pointerType === "mouse" ? event.type === "pointerdown" : event.type !== "pointerdown";
  // These report themselves through their input event, or are where Enter was pressed.
  const control = hit?.closest("label")?.control ?? hit;
  const isInput = control?.matches("select, option, [type=checkbox], [type=radio], [type=file], [type=range]") === true ||
    (event.pointerType === "" && !hit?.matches("a, button, summary, [type=submit], [type=button], [type=image]"));
  if (counts && event.button === 0 && !isInput) report("click", hit);
}

function onInput(event: Event): void {
  const target = event.composedPath()[0] as Element;
  // A closed shadow root shows only its host.
  const field = target.matches("input, select, textarea, [contenteditable]") ? target : focusedElement();
  if (!field) return;
  const seen = field === lastField ? undefined : look();
  const { value = "", state } = describe(field, field.localName, roleOf(field, field.localName));
  lastField = field;
  send({ kind: "input", node: numberOf(field), value, checked: (state & Checked) !== 0, scan: seen });
}

function onKey(event: KeyboardEvent): void {
  const focused = focusedElement();
  const sends = event.key === "Enter" && focused?.matches("input:not([type=submit], [type=button], [type=image])") === true;
  if (!event.isComposing && !event.repeat && (sends || event.key === "Escape")) report("key", sends ? focused : null, event.key);
}

function listen<K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K]) => void): void {
  // What the page's own scripts do will happen again by itself.
  addEventListener(type, (event: WindowEventMap[K]): void => { if (event.isTrusted) handle(event); }, { capture: true, signal: listeners?.signal });
}

export function stopRecording(): void {
  listeners?.abort();
  listeners = undefined;
  lastField = null;
  clearTimeout(lease);
  for (const waiter of waiting) waiter(null);
}

/** Returns a mark of this stint. Given that mark again, it changes nothing. */
export function startRecording(known: number): number {
  if (listeners && known === stint) return stint;
  stopRecording();
  stint = Math.random() + 1;
  unsent.length = 0;
  listeners = new AbortController();
  listen("pointerdown", onPointer);
  listen("click", onPointer);
  listen("dblclick", (): void => { send({ kind: "double", node: 0, value: "" }); });
  listen("input", onInput);
  listen("keydown", onKey);
  if (top === window) send({ kind: "arrive", node: 0, value: location.href }, lastAt ? Date.now() : performance.timeOrigin);
  return stint;
}

/** Gives null once the recording is over. */
export function nextGesture(): Promise<Gesture | null> | Gesture | null {
  if (!listeners) return unsent.shift() ?? null;
  clearTimeout(lease);
  lease = setTimeout(stopRecording, 3 * patience);
  return unsent.shift() ?? new Promise((resolve: (gesture: Gesture | null) => void): void => {
    const waiter = (gesture: Gesture | null): void => {
      clearTimeout(timer);
      waiting.delete(waiter);
      resolve(gesture);
    };
    const timer = setTimeout(waiter, patience, { kind: "idle" });
    waiting.add(waiter);
  });
}
