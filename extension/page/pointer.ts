// Finds where a pointer can reach a node, and checks that the events arrive there.
import { Covered, IsDisabled, IsHidden, type Landing, type Point, type Target } from "../protocol.ts";
import { isDisabled } from "./describe.ts";
import { labelsOf } from "./labels.ts";
import { squeeze, textOf } from "./names.ts";
import { ancestry, Blocked, elementOf, nodeOf, rangeOf, shadowOf } from "./nodes.ts";
import { isControl, roleOf } from "./roles.ts";
import { hasChanged } from "./watch.ts";

const spots: [number, number][] = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.1, 0.15], [0.9, 0.85]];
/** Each is tried in turn, to get out from under sticky bars. */
const alignments: (ScrollLogicalPosition | undefined)[] = [undefined, "center", "end", "start"];
const pointerEvents: string[] = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "contextmenu"];

export function elementAt({ x, y }: Point): Element | null {
  let found = document.elementFromPoint(x, y);
  for (;;) {
    const inner = found && shadowOf(found)?.elementFromPoint(x, y);
    if (!inner || inner === found) return found;
    found = inner;
  }
}

/** A hit counts when it is inside a receiver, and not on another control nested there. */
function reaches(hit: Element | null, receivers: Element[]): boolean {
  for (const element of ancestry(hit)) {
    if (receivers.includes(element)) return true;
    if (element.matches("a[href], button") && !receivers.some((receiver: Element): boolean => isControl(roleOf(receiver, receiver.localName)) && receiver.localName !== "input")) return false;
  }
  // Slotted text is hit as its host.
  return hit !== null && receivers.some((receiver: Element): boolean => receiver.querySelector("slot") !== null && [...ancestry(receiver)].includes(hit) && shadowOf(hit) !== undefined);
}

function coverName(cover: Element): string {
  const layers = [...ancestry(cover)];
  const layer = layers.find((element: Element): boolean => /fixed|sticky/.test(getComputedStyle(element).position)) ?? cover;
  const text = squeeze(layer.ariaLabel ?? textOf(layer)).slice(0, 120);
  return text ? `"${text}"` : `an empty ${layer.localName}${layer.id ? ` (${layer.id})` : ""}`;
}

function* candidatePoints(node: Node, receivers: Element[]): Generator<Point> {
  for (const source of node instanceof Element ? [...receivers, rangeOf(node)] : [rangeOf(node)]) {
    for (const box of Array.from(source.getClientRects()).slice(0, 4)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width > 0 && height > 0) for (const [across, down] of spots) yield { x: left + width * across, y: top + height * down };
    }
  }
}

function firstReachable(points: () => Iterable<Point>, receivers: Element[]): Point {
  let cover: Element | null = null;
  for (const block of alignments) {
    if (block) receivers.find((each: Element): boolean => each.checkVisibility())?.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    for (const point of points()) {
      const hit = elementAt(point);
      if (reaches(hit, receivers)) return point;
      if (block && hit && !hit.contains(receivers[0] ?? null)) cover ??= hit;
    }
  }
  throw cover ? new Blocked(Covered, coverName(cover)) : new Blocked(IsHidden);
}

/** Scrolls the target into view if need be, and gives a point where it is uncovered. */
export function aim(target: Target): Point {
  const element = elementOf(target);
  if (isDisabled(element)) throw new Blocked(IsDisabled);
  const receivers = [element, ...labelsOf(element)];
  return firstReachable((): Iterable<Point> => candidatePoints(nodeOf(target), receivers), receivers);
}

/** Carries a point in a child frame out to this one. */
export function throughFrame(target: Target): Point {
  const frame = elementOf(target);
  const style = getComputedStyle(frame);
  return firstReachable((): Point[] => {
    const box = frame.getBoundingClientRect();
    const scale = box.width / (frame as HTMLElement).offsetWidth;
    return [{
      x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + (target.point?.x ?? 0)) * scale,
      y: box.y + (frame.clientTop + parseFloat(style.paddingTop) + (target.point?.y ?? 0)) * scale,
    }];
  }, [frame]);
}

let watch: { verdict?: "reached" | "missed"; stop: AbortController } | undefined;

/** Aims, and swallows the coming click should the page move something else under it first. */
export function arm(target: Target): Point {
  const point = aim(target);
  const element = elementOf(target);
  watch?.stop.abort();
  const current: NonNullable<typeof watch> = (watch = { stop: new AbortController() });
  // The limit frees the user's own clicks if the host dies before it asks for the landing.
  const signal = AbortSignal.any([current.stop.signal, AbortSignal.timeout(2000)]);
  for (const type of pointerEvents) {
    addEventListener(type, (event: Event): void => {
      const { clientX: x, clientY: y } = event as MouseEvent;
      current.verdict ??= reaches(elementAt({ x, y }), [element, ...labelsOf(element)]) ? "reached" : "missed";
      // A button that is swapped for its clone between press and release gets no click.
      if (type === "pointerup" && !element.isConnected && element.matches("button, a[href]") && elementAt({ x, y })?.textContent === element.textContent) {
        current.verdict = "missed";
      }
      if (current.verdict === "reached") return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }, { capture: true, signal });
  }
  return point;
}

export function landing(): Landing {
  watch?.stop.abort();
  // With no verdict, a listener of the page's own took the event first, or this is a new document.
  return { reached: watch?.verdict !== "missed", changed: hasChanged() || !watch };
}

/** The middle of the target, brought into view. What is being dragged may cover it. */
export function centre(target: Target): Point {
  const element = elementOf(target);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
