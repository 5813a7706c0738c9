// Which fields hold values that must never leave the page.
import { labelsOf } from "./labels.ts";

const secretTokens: RegExp = /password|cc-(number|csc|exp)|one-time-code/;
const secretNames: RegExp = /pass(word|wd|code|phrase)|pwd|\bpin\b|cvv|cvc|card.?(number|num|no\b)|cc.?num/i;
/** Pages mark such fields as a new password only to keep the browser's own autofill away. */
const plainNames: RegExp = /address|street|city|zip|postal|(first|last).?name/i;
/** A "show" toggle turns a password field into a text field, so fields are remembered. */
const seen: WeakSet<Element> = new WeakSet();

export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const names = [element.name, element.id, element.placeholder, element.ariaLabel, labelsOf(element)[0]?.textContent];
  const isText = element.type === "text" || element.type === "tel" || element.type === "number";
  const isMarked = secretTokens.test(element.autocomplete) && !(element.autocomplete === "new-password" && plainNames.test(names.join(" ")));
  if (element.type === "password" || (isText && (isMarked || secretNames.test(names.join(" "))))) {
    seen.add(element);
  }
  return seen.has(element);
}
