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
  startWatching();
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

/** Waits until nothing has changed for a moment, or for the limit on a page that never rests. */
export async function quiet({ moment, limit }: { moment: number; limit: number }): Promise<void> {
  const deadline = performance.now() + limit;
  while ((await nextChange(moment)) && performance.now() < deadline);
}
