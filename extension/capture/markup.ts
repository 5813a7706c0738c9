// Writes out what a page shows, in short slices of time so that the page never waits for it.

/** Fields are among these, so what a person has typed or chosen never leaves the page. */
const unread: Set<string> = new Set(["input", "textarea", "select", "datalist", "output", "script", "style", "link", "noscript", "template", "svg", "canvas", "iframe", "object", "embed", "video", "audio"]);
const childless: Set<string> = new Set(["br", "hr", "img", "meta", "wbr"]);
/** What tells an article from its surroundings. */
const attributes: string[] = ["id", "class", "role", "href", "rel", "itemprop", "name", "property", "content", "aria-hidden"];
const limits: Record<"text" | "markup" | "attribute" | "depth" | "sliceMs", number> = { text: 1_000_000, markup: 4_000_000, attribute: 300, depth: 200, sliceMs: 4 };

const escaped = (text: string): string => text.toWellFormed().replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

export function shadowOf(element: Element): ShadowRoot | null {
  // Asking for a closed root is slow, and it is custom elements that have them.
  return element.shadowRoot ?? (element instanceof HTMLElement && element.localName.includes("-") ? chrome.dom.openOrClosedShadowRoot(element) : null);
}

function isRead(element: Element): boolean {
  if (unread.has(element.localName) || element.role === "textbox" || element.role === "searchbox") return false;
  if (element instanceof HTMLElement && element.isContentEditable) return false;
  return element === document.head || element.parentNode === document.head || getComputedStyle(element).display !== "none";
}

function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

function openingOf(element: Element): string {
  let tag = `<${element.localName}`;
  for (const { name, value } of element.attributes) {
    if (attributes.includes(name)) tag += ` ${name}="${escaped(value.slice(0, limits.attribute))}"`;
  }
  return `${tag}>`;
}

/** Of a page past the limits, the start is given. */
export async function markupOf(root: Element): Promise<string> {
  let markup = "";
  let textLeft = limits.text;
  // A stack of nodes and closing tags stands in for recursion, so that the walk can pause anywhere.
  const stack: { rest: Iterator<Node>; closing: string }[] = [{ rest: [root].values(), closing: "" }];
  let pauseAt = 0;
  for (let top = stack.at(-1); top && textLeft > 0 && markup.length < limits.markup; top = stack.at(-1)) {
    if (performance.now() > pauseAt) await scheduler.postTask((): void => { pauseAt = performance.now() + limits.sliceMs; }, { priority: "background" });
    const next = top.rest.next();
    if (next.done) {
      markup += top.closing;
      stack.pop();
    } else if (next.value instanceof Text) {
      const text = next.value.substringData(0, textLeft);
      textLeft -= text.trim() ? text.length : 0;
      markup += escaped(text);
    } else if (next.value instanceof Element && isRead(next.value)) {
      const isWritten = stack.length < limits.depth;
      const name = next.value.localName;
      markup += isWritten ? openingOf(next.value) : " ";
      if (!childless.has(name)) stack.push({ rest: childrenOf(next.value)[Symbol.iterator](), closing: isWritten ? `</${name}>` : " " });
    }
  }
  return markup;
}
