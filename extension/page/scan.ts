// One pass over the rendered tree, giving its controls and text in reading order.
import * as protocol from "../protocol.ts";
import { describe, hintOf, type Description } from "./describe.ts";
import { labelsOf } from "./labels.ts";
import { scopeName, squeeze } from "./names.ts";
import { documentId, eachChild, focusedElement, forgetNodes, listening, numberOf, shadowOf, textEnds } from "./nodes.ts";
import { fieldRoles, isControl, roleOf, scopeRoles, unrendered } from "./roles.ts";
import { survey } from "./survey.ts";
import { disturb, isAsSeen, markSeen, watchField, watchRoot } from "./watch.ts";

const maxItems: number = 50_000;
const maxText: number = 4000;
/** A scripted element with more in it than this is a container, not a control. */
const maxCardItems: number = 10;
const maxCardText: number = 300;
const shadowHosts: RegExp = /^(div|span|section|article|aside|header|footer|main|nav|p|body)$/;

/** What an element inherits from those above it. */
interface Place {
  element: Element;
  depth: number;
  shape: number;
  scope: number;
  pointer: boolean;
  /** Under display:none or in a closed pane, as opposed to visibility:hidden, which a child can undo. */
  folded: boolean;
  hidden: boolean;
  heading: boolean;
  /** Inside a control, whose name already holds the text. */
  named: boolean;
}

/** Elements that may hide a closed shadow root, until the host has looked. */
export const suspects: Element[] = [];
const suspected: WeakSet<Element> = new WeakSet();

function shapeWith(shape: number, tag: string): number {
  return (shape * 31 + tag.charCodeAt(0) * 131 + tag.charCodeAt(tag.length - 1) * 7 + tag.length) % 999_983;
}

/** Whether an element with no role shows a sign of being made clickable by a script. */
function answersClicks(element: Element, tag: string, startsPointer: boolean, isBare: boolean): boolean {
  const hasSign = startsPointer || listening.has(element) || (!isBare && element.matches("[onclick], [draggable=true]"));
  return hasSign && tag !== "body" && tag !== "html" && !(tag === "label" && (element as HTMLLabelElement).control);
}

class Scanner {
  readonly items: protocol.Item[] = [];
  readonly scopes: protocol.Scope[] = [{ parent: 0 }];
  private readonly focused: Element | null = focusedElement();
  private readonly left: number = scrollX;
  private readonly top: number = scrollY;
  /** In a right-to-left page, what lies to the left can be scrolled to. */
  private readonly leftEdge: number = document.dir === "rtl" ? -document.documentElement.scrollWidth : 0;
  private readonly withHidden: boolean;
  /** The least depth passed through since the last item. */
  private join: number = 0;
  private inLine: boolean = false;
  private run: { text: string; first: Node; last: Node; place: Place; join: number } | undefined;

  constructor(withHidden: boolean) {
    this.withHidden = withHidden;
  }

  private boxOf(element: Element): protocol.Box {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [Math.round(x + this.left), Math.round(y + this.top), Math.ceil(width), Math.ceil(height)];
  }

  /** Text put far off the page is for screen readers, or for fooling agents. A scrolled pane's content is not. */
  private isOffPage(element: Element, [x = 0, y = 0, width = 0, height = 0]: protocol.Box): boolean {
    if (x + width > this.leftEdge - 1 && y + height > -1) return false;
    for (let pane = element.parentElement; pane && pane !== document.body; pane = pane.parentElement) {
      if (pane.scrollTop > 0 || pane.scrollLeft > 0) return false;
    }
    return true;
  }

  private add(node: Node, description: Description, box: protocol.Box, place: Place, join: number): void {
    const item = description as protocol.Item & Description;
    item.state |= (this.inLine ? protocol.Inline : 0) | (place.hidden ? protocol.Hidden : 0) | (node === this.focused ? protocol.Focused : 0);
    item.node = numberOf(node);
    item.box = box;
    item.scope = place.scope;
    item.shape = place.shape;
    item.join = join;
    this.items.push(item);
    this.inLine = true;
  }

  private addElement(description: Description, box: protocol.Box, place: Place): void {
    this.endText();
    this.add(place.element, description, box, place, this.join);
    this.join = place.depth;
  }

  private text(node: Text, place: Place): void {
    if (place.named || (place.hidden && !this.withHidden)) return;
    const text = node.data;
    if (!text.trim()) {
      if (this.run) this.run.text += " ";
      return;
    }
    if (this.run && this.run.place.hidden !== place.hidden) this.endText();
    this.run ??= { text: "", first: node, last: node, place, join: this.join };
    this.run.text += text;
    this.run.last = node;
    this.join = place.depth;
  }

  private endText(): void {
    if (!this.run) return;
    const { text, first, last, place, join } = this.run;
    this.run = undefined;
    const name = squeeze(text).slice(0, maxText);
    const box = this.boxOf(place.element);
    const isSpeck = (box[2] === 1 || box[3] === 1) && !place.hidden;
    if (!name || isSpeck || this.isOffPage(place.element, box)) {
      this.join = Math.min(this.join, join);
      return;
    }
    textEnds.set(first, last);
    this.add(first, { role: place.heading ? "heading" : "text", name, state: 0 }, box, place, join);
  }

  endLine(): void {
    this.endText();
    this.inLine = false;
  }

  /** A restyled checkbox is often hidden, and stands behind its label. */
  private control(element: Element, tag: string, role: string, place: Place): void {
    let box = this.boxOf(element);
    const isTiny = place.hidden || (box[2] ?? 0) < 2 || (box[3] ?? 0) < 2 || this.isOffPage(element, box);
    const standsIn = isTiny && element.matches("[type=checkbox], [type=radio], [type=file]");
    const label = standsIn ? labelsOf(element).find((each: Element): boolean => each.checkVisibility({ visibilityProperty: true })) : undefined;
    if (label) box = this.boxOf(label);
    const hidden = !label && (place.hidden || this.isOffPage(element, box) || (isTiny && fieldRoles.has(role) && role !== "slider"));
    if (hidden && !this.withHidden) return;
    const description = describe(element, tag, role, hidden);
    if (description.type) watchField(element as HTMLInputElement);
    if (place.heading || (role === "link" && element.firstElementChild && element.querySelector("h1, h2, h3, h4, h5, h6"))) {
      description.state |= protocol.Titled;
    }
    this.addElement(description, box, hidden === place.hidden ? place : { ...place, hidden });
  }

  /** Decides, once its content is known, whether an element that only a script makes clickable is a control. */
  private scripted(place: Place, start: number, hasPointer: boolean): void {
    this.endText();
    if (this.items.length - start > 200) return;
    const inner = this.items.slice(start);
    const isPlain = (item: protocol.Item): boolean => item.role === "text" || item.role === "heading" || item.role === "image";
    const plain = inner.filter(isPlain);
    const first = inner[0];
    if (!hasPointer && plain.length > 1 && inner.every((item: protocol.Item): boolean => item.shape === first?.shape)) {
      // One listener on a list serves each of its entries.
      for (const entry of plain) if ((entry.name ?? "").length < 80) entry.role = "clickable";
      return;
    }
    const name = plain.map((item: protocol.Item): string => item.name ?? "").join(" ");
    const wrapsControl = inner.length > plain.length && (plain.length === 0 || !hasPointer);
    const box = this.boxOf(place.element);
    if (wrapsControl || inner.length > maxCardItems || name.length > maxCardText || (!place.hidden && !(box[2] && box[3]))) return;
    const description = describe(place.element, place.element.localName, "clickable", place.hidden);
    if (name) {
      if (description.name !== name) description.shown = description.name;
      description.name = name;
      description.hint = hintOf(place.element, false);
    }
    if (plain.some((item: protocol.Item): boolean => item.role === "heading")) description.state |= protocol.Titled;
    this.items.length = start;
    if (first) this.inLine = ((first.state ?? 0) & protocol.Inline) !== 0;
    this.add(place.element, description, box, place, first?.join ?? this.join);
    this.items.push(...inner.filter((item: protocol.Item): boolean => !isPlain(item)));
    this.join = place.depth;
  }

  private scope(element: Element, tag: string, role: string, parent: number): number {
    const modal = element.ariaModal === "true" || (tag === "dialog" && element.matches(":modal"));
    return this.scopes.push({ parent, role, name: scopeName(element, tag).slice(0, 100), hint: hintOf(element, false), modal }) - 1;
  }

  private suspect(element: Element, tag: string): void {
    if (suspected.has(element)) return;
    if (tag.includes("-") ? element.matches(":defined") : !element.firstElementChild && shadowHosts.test(tag) && element.getBoundingClientRect().height > 0) {
      suspected.add(element);
      suspects.push(element);
    }
  }

  walk(element: Element, above: Place): void {
    const tag = element.localName;
    if (unrendered.has(tag) || this.items.length >= maxItems) return;
    const style = getComputedStyle(element);
    const display = style.display;
    const isBlock = tag === "br" || !(display.startsWith("inline") || display === "contents");
    const role = roleOf(element, tag);
    const isBare = !element.hasAttributes();
    const folded = above.folded || display === "none" ||
      (isBlock && tag !== "html" && tag !== "body" && style.overflowY !== "visible" && element.clientHeight === 0);
    if ((folded && !this.withHidden && tag !== "input") || (!isBare && element.hasAttribute("inert"))) return;
    if (tag === "input" && (element as HTMLInputElement).type === "hidden") return;
    const place: Place = {
      element, folded, depth: above.depth + 1, shape: shapeWith(above.shape, tag), scope: above.scope,
      pointer: above.named || style.cursor === "pointer", hidden: folded || style.visibility !== "visible",
      heading: above.heading || role === "heading", named: above.named,
    };
    if (isBlock && !above.named) this.endLine();
    // The box in which a scripted list shows its choice is no field of its own.
    if (isControl(role) && !(above.named && role === "textbox" && tag === "span")) {
      this.control(element, tag, role, place);
      place.named = true;
    } else if (role === "frame" || (role === "image" && !above.named)) {
      const description = describe(element, tag, role);
      if (!place.hidden && (role === "frame" || description.name)) this.addElement(description, this.boxOf(element), place);
    } else if (scopeRoles.has(role) || (isBlock && !isBare && element.hasAttribute("id"))) {
      place.scope = this.scope(element, tag, role, above.scope);
    }
    const isScripted = !place.named && (!place.hidden || this.withHidden) && answersClicks(element, tag, place.pointer && !above.pointer, isBare);
    if (isScripted) this.endText();
    const start = this.items.length;
    if (!(role === "frame" || tag === "select" || tag === "video" || (fieldRoles.has(role) && role !== "combobox"))) {
      this.children(element, tag, place);
      if (this.items.length === start && !this.run && !place.named && !place.hidden && !shadowOf(element)) this.suspect(element, tag);
    }
    if (isScripted) this.scripted(place, start, place.pointer);
    if (isBlock && !above.named) this.endLine();
    this.join = Math.min(this.join, above.depth);
  }

  private children(element: Element, tag: string, place: Place): void {
    const root = shadowOf(element);
    if (root) watchRoot(root);
    else if (tag.includes("-")) this.suspect(element, tag);
    const closed = tag === "details" && !element.hasAttribute("open") ? { ...place, folded: true, hidden: true } : undefined;
    eachChild(element, tag, (child: Node): void => {
      const type = child.nodeType;
      const childPlace = closed && child.nodeName !== "SUMMARY" ? closed : place;
      if (type === Node.TEXT_NODE) this.text(child as Text, childPlace);
      else if (type === Node.ELEMENT_NODE) this.walk(child as Element, childPlace);
    });
  }
}

/** Gives null when the host has a scan already, and nothing has happened since. A Survey looks closer at the last scan's items. */
export function scan(request: protocol.ScanRequest): protocol.Scan | null;
export function scan(request: protocol.Survey): protocol.FieldFacts[];
export function scan(request: protocol.ScanRequest | protocol.Survey): protocol.Scan | protocol.FieldFacts[] | null {
  if ("nodes" in request) return survey(request);
  const { withHidden, hasLast } = request;
  if (hasLast && !withHidden && isAsSeen()) return null;
  forgetNodes();
  markSeen();
  const scanner = new Scanner(withHidden);
  const element = document.documentElement as Element | null;
  if (element) {
    scanner.walk(element, { element, depth: 0, shape: 0, scope: 0, pointer: false, folded: false, hidden: false, heading: false, named: false });
  }
  scanner.endLine();
  if (withHidden) disturb();
  return {
    document: documentId, url: location.href, title: document.title, items: scanner.items, scopes: scanner.scopes,
    viewport: [scrollX, scrollY, innerWidth, innerHeight].map(Math.round),
    suspects: suspects.length, truncated: scanner.items.length >= maxItems,
  };
}
