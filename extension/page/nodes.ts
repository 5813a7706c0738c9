// Numbers for the nodes that the host may refer to, and the composed tree that holds them.
import { Gone, type Obstacle, type Target } from "../protocol.ts";

/** An expected failure. It crosses to the host as a value. */
export class Blocked extends Error {
  readonly obstacle: Obstacle;
  constructor(obstacle: Obstacle, detail: string = "") {
    super(detail);
    this.obstacle = obstacle;
  }
}

export const documentId: string = crypto.getRandomValues(new Uint32Array(2)).join("-");

const numbers: WeakMap<Node, number> = new WeakMap();
let lastNumber: number = 0;
/** Only the nodes of the last scan are held, so that a long-lived page does not leak. */
let listed: Map<number, Node> = new Map();
/** A block of text is named by its first node; this gives its last. */
export const textEnds: WeakMap<Node, Node> = new WeakMap();
/** Filled by the host, which can see what a script cannot. */
export const closedRoots: WeakMap<Element, ShadowRoot> = new WeakMap();
export const listening: WeakSet<Node> = new WeakSet();

export function forgetNodes(): void {
  listed = new Map();
}

export function numberOf(node: Node): number {
  let number = numbers.get(node);
  if (number === undefined) numbers.set(node, (number = ++lastNumber));
  listed.set(number, node);
  return number;
}

export function nodeOf(target: Target): Node {
  const node = target.document === documentId ? listed.get(target.node) : undefined;
  if (!node?.isConnected) throw new Blocked(Gone);
  return node;
}

export function elementOf(target: Target): Element {
  const node = nodeOf(target);
  const element = node instanceof Element ? node : parentOf(node);
  if (!element) throw new Blocked(Gone);
  return element;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function* ancestry(start: Element | null): Generator<Element> {
  for (let element = start; element; element = parentOf(element)) yield element;
}

/** Visits the children that are rendered: a shadow root's, a slot's assigned nodes, or the element's own. */
export function eachChild(element: Element, tag: string, visit: (child: Node) => void): void {
  const assigned = tag === "slot" ? (element as HTMLSlotElement).assignedNodes() : undefined;
  if (assigned?.length) {
    assigned.forEach(visit);
    return;
  }
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

export function rangeOf(node: Node): Range {
  const range = document.createRange();
  if (node instanceof Element) {
    range.selectNodeContents(node);
  } else {
    range.selectNode(node);
    const end = textEnds.get(node);
    if (end?.isConnected) range.setEndAfter(end);
  }
  return range;
}
