// Runs in a page's isolated world when its text is wanted.
import { isSecret } from "../page/secrets.ts";
import type { Visit } from "../protocol.ts";
import { markupOf, shadowOf } from "./markup.ts";

interface Capture {
  hasSecrets: () => boolean;
  /** Null if the page changed its address meanwhile, or is an error page. */
  read: () => Promise<Visit | null>;
}

declare global {
  var errandCapture: Capture | undefined;
}

function hasSecrets(root: ParentNode): boolean {
  for (const element of root.querySelectorAll("*")) {
    const shadow = shadowOf(element);
    if (isSecret(element) || (shadow && hasSecrets(shadow))) return true;
  }
  return false;
}

async function read(): Promise<Visit | null> {
  const url = location.href;
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (load?.name === url && load.responseStatus >= 400) return null;
  const markup = document.designMode === "on" ? "" : await markupOf(document.documentElement);
  return url === location.href ? { url, title: document.title, markup } : null;
}

globalThis.errandCapture ??= { hasSecrets: (): boolean => hasSecrets(document), read };
