// Notices changes, so that the host waits on events and scans only when there is something new.

const watched: MutationObserverInit = { subtree: true, childList: true, attributes: true, characterData: true };
const events: string[] = ["input", "change", "toggle", "transitionend", "animationend"];
const waiters: Set<() => void> = new Set();
let changed: boolean = false;

function notice(): void {
  changed = true;
  // One change is all that matters until someone looks, so a busy page costs nothing after it.
  if (waiters.size === 0) stopWatching();
  for (const waiter of waiters) waiter();
}

const observer: MutationObserver = new MutationObserver(notice);
const roots: Set<ShadowRoot> = new Set();

function stopWatching(): void {
  observer.disconnect();
  for (const type of events) removeEventListener(type, notice, true);
}

function startWatching(): void {
  for (const root of [document, ...roots]) observer.observe(root, watched);
  for (const type of events) addEventListener(type, notice, true);
}

export function watchRoot(root: ShadowRoot): void {
  roots.add(root);
  observer.observe(root, watched);
}

export function markSeen(): void {
  observer.takeRecords();
  changed = false;
  roots.clear();
  fields.clear();
  seenAt = location.href;
  startWatching();
  calm.abort();
  calm = new AbortController();
  for (const type of disturbances) addEventListener(type, disturb, { capture: true, passive: true, signal: calm.signal });
  document.addEventListener("load", disturb, { capture: true, signal: calm.signal });
}

/** Events after which the page may look different, though its document is the same. */
const disturbances: string[] = ["scroll", "resize", "mouseover", "focusin", "focusout", "keydown", "hashchange", "popstate", "animationstart"];
let calm: AbortController = new AbortController();
/** A script can set a field's value with no event and no mutation. */
const fields: Map<HTMLInputElement, string> = new Map();
const stateOf = (field: HTMLInputElement): string => `${String(field.checked)} ${field.value}`;
let seenAt: string = "";

export function watchField(field: HTMLInputElement): void {
  fields.set(field, stateOf(field));
}

export function disturb(): void {
  calm.abort();
}

export function isAsSeen(): boolean {
  return !changed && !calm.signal.aborted && seenAt === location.href && [...fields].every(([field, state]: [HTMLInputElement, string]): boolean => stateOf(field) === state);
}

export function hasChanged(): boolean {
  return changed;
}

function nextChange(limit: number): Promise<boolean> {
  startWatching();
  return new Promise((resolve: (happened: boolean) => void): void => {
    const end = (happened: boolean): void => {
      clearTimeout(timer);
      waiters.delete(waiter);
      resolve(happened);
    };
    const waiter = (): void => { end(true); };
    const timer = setTimeout(end, limit, false);
    waiters.add(waiter);
  });
}

/** Waits until the page differs from the last scan. */
export async function change(limit: number): Promise<boolean> {
  return changed || nextChange(limit);
}

/** A pane that fades or slides is swapped in only when that ends. A hidden tab's transitions do not run. */
function isUnfolding(): boolean {
  return !document.hidden && document.getAnimations().some((each: Animation): boolean =>
    each instanceof CSSTransition && each.playState === "running" && /^(opacity|height|max-height)$/.test(each.transitionProperty));
}

/** Waits until nothing has changed for a moment, or for the limit on a page that never rests. */
export async function quiet({ moment, limit }: { moment: number; limit: number }): Promise<void> {
  const deadline = performance.now() + limit;
  while (((await nextChange(moment)) || isUnfolding()) && performance.now() < deadline);
}
