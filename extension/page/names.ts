// Accessible names, following Chrome's order of sources.
import { labelsOf } from "./labels.ts";
import { eachChild } from "./nodes.ts";
import { namedByContent, unrendered } from "./roles.ts";
import { isSecret } from "./secrets.ts";

export function squeeze(text: string): string {
  // Icon fonts draw private-use characters, which mean nothing as text.
  return text && text.replace(/[\s\ue000-\uf8ff]+/g, " ").trim();
}

function generated(element: Element, pseudo: string): string {
  const content = getComputedStyle(element, pseudo).content;
  return content.startsWith('"') ? (/"([^"]*)"$/.exec(content)?.[1] ?? "") : "";
}

interface Reading {
  /** The control being named, which is no part of its own label. */
  subject: Element;
  /** Text named by aria-labelledby counts even when it is hidden. */
  hiddenToo: boolean;
  /** A name from content stops at sections, though their text is shown. */
  isName?: boolean;
}

export const sections: string = "figure, article, aside, nav, main, form";
const sectionTags: Set<string> = new Set(sections.split(", "));

function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\d'’])\p{Ll}/gu, (letter: string): string => letter.toUpperCase()) : text;
}

function content(element: Element, reading: Reading, style?: CSSStyleDeclaration): string {
  let text = "";
  const transform = (style ?? getComputedStyle(element)).textTransform;
  eachChild(element, element.localName, (child: Node): void => {
    if (child.nodeType === Node.TEXT_NODE) text += transformed((child as Text).data, transform);
    else if (child.nodeType === Node.ELEMENT_NODE && child !== reading.subject) text += part(child as Element, reading);
  });
  // Asking for pseudo-elements is slow, so it is done only where they are the whole text.
  return text.trim() ? text : generated(element, "::before") + text + generated(element, "::after");
}

function part(element: Element, reading: Reading): string {
  const tag = element.localName;
  if (unrendered.has(tag)) return "";
  const style = getComputedStyle(element);
  const display = style.display;
  if (!reading.hiddenToo && (display === "none" || style.visibility !== "visible" || element.ariaHidden === "true")) return "";
  if (tag === "br") return " ";
  if (tag === "select") return ` ${(element as HTMLSelectElement).selectedOptions[0]?.text ?? ""} `;
  if (element instanceof HTMLInputElement && element.type === "text") return isSecret(element) ? " " : ` ${element.value} `;
  const own = stated(element, tag);
  if (own) return ` ${own} `;
  if (reading.isName && sectionTags.has(tag)) return " ";
  const inner = content(element, reading, style);
  const text = inner.trim() || !/^(img|svg|a)$/.test(tag) ? inner : (element.getAttribute("title") ?? inner);
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** The name that an element states outright, apart from labels. */
function stated(element: Element, tag: string): string {
  const label = element.getAttribute("aria-label")?.trim();
  if (label) return label;
  if (tag === "img") return element.getAttribute("alt") ?? "";
  if (tag === "svg") return element.querySelector(":scope > title")?.textContent ?? "";
  if (!(element instanceof HTMLInputElement)) return "";
  const value = element.getAttribute("value");
  switch (element.type) {
    case "submit":
      return value ?? "Submit";
    case "reset":
      return value ?? "Reset";
    case "button":
      return value ?? "";
    case "image":
      return element.alt || (value ?? "") || element.title || "Submit";
    default:
      return "";
  }
}

function labelled(element: Element): string {
  const ids = element.getAttribute("aria-labelledby")?.trim().split(/\s+/);
  if (!ids) return "";
  return squeeze(ids.map((id: string): string => {
    const label = (element.getRootNode() as Document).getElementById(id);
    return label ? stated(label, label.localName) || content(label, { subject: element, hiddenToo: !label.checkVisibility() }) : "";
  }).join(" "));
}

export function textOf(element: Element, hiddenToo: boolean = false): string {
  return squeeze(content(element, { subject: element, hiddenToo }));
}

export function nameOf(element: Element, tag: string, role: string, hiddenToo: boolean): string {
  return (
    labelled(element) ||
    squeeze(element.getAttribute("aria-label") ?? "") ||
    squeeze((tag === "a" ? [] : labelsOf(element)).map((label: Element): string => part(label, { subject: element, hiddenToo })).join(" ")) ||
    squeeze(stated(element, tag)) ||
    (namedByContent.has(role) ? squeeze(content(element, { subject: element, hiddenToo, isName: true })) : "") ||
    squeeze(element.getAttribute("title") ?? "") ||
    squeeze(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "")
  );
}

export function scopeName(element: Element, tag: string): string {
  const caption = /^(fieldset|table|details)$/.test(tag) ? element.querySelector(":scope > :is(legend, caption, summary)") : null;
  return labelled(element) || squeeze(element.getAttribute("aria-label") ?? caption?.textContent ?? "");
}
