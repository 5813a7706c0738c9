// Moves and marks what the user sees.
import type { Scroll, Target } from "../protocol.ts";
import { ancestry, elementOf, shadowOf } from "./nodes.ts";

function scrolls(element: Element): boolean {
  if (element.scrollHeight <= element.clientHeight + 1) return false;
  const isRoot = element === document.scrollingElement;
  if (!isRoot) return element !== document.documentElement && /auto|scroll/.test(getComputedStyle(element).overflowY);
  return [document.documentElement, document.body].every((root: Element): boolean => getComputedStyle(root).overflowY !== "hidden");
}

function panes(root: Document | ShadowRoot): Element[] {
  return Array.from(root.querySelectorAll("*")).flatMap((element: Element): Element[] => {
    const shadow = shadowOf(element);
    return [...(scrolls(element) ? [element] : []), ...(shadow ? panes(shadow) : [])];
  });
}

function chosenPanes(request: Scroll): Element[] {
  if (request.target) return [...ancestry(elementOf(request.target))].filter(scrolls).slice(0, 1);
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const largestFirst = panes(document).sort((a: Element, b: Element): number => area(b) - area(a));
  return request.all ? largestFirst : largestFirst.slice(0, 1);
}

/** Says whether anything moved. */
export function scroll(request: Scroll): boolean {
  return chosenPanes(request).filter((pane: Element): boolean => {
    const before = pane.scrollTop;
    pane.scrollBy({ top: request.pages * pane.clientHeight * 0.9, behavior: "instant" });
    return pane.scrollTop !== before;
  }).length > 0;
}

export function reveal(target: Target): void {
  elementOf(target).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

/** An animation leaves the document as it was, and no content security policy forbids it. */
export function highlight(target: Target): void {
  reveal(target);
  const ring = { outline: "3px solid #0f766e", outlineOffset: "2px" };
  elementOf(target).animate([ring, { ...ring, offset: 0.8 }, { ...ring, outlineColor: "transparent" }], 3000);
}
