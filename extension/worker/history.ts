// Tells the host of visited pages, and of deletions from Chrome's history. What is kept is the host's decision.
import { hasSecrets, readTab } from "../capture/tab.ts";
import { MethodHistoryForget, MethodHistoryRemoved, MethodHistoryVisit, MethodHistoryWants, type Forgetting, type Removal } from "../protocol.ts";
import type { Call } from "./host.ts";

/** Many pages fill in after their load, so each is looked at again after these pauses. */
const afterLoad: number[] = [150, 2000, 8000];
/** An application changes its address first, and its content later. */
const afterRouting: number[] = [800, 2000, 8000];

interface Navigation {
  tabId: number;
  frameId: number;
  url: string;
}

/** A tab's address may have a text fragment that its page is not shown. */
const pageOf = (url: string = ""): string | undefined => url.split("#")[0];
const pause = (ms: number): Promise<void> => new Promise((resolve: () => void): void => { setTimeout(resolve, ms); });

export class Visits {
  private readonly call: Call;
  /** The navigation that each tab is being watched for. A newer one ends the watch. */
  private readonly watched: Map<number, Navigation> = new Map();
  private removing: Promise<void> = Promise.resolve();

  constructor(call: Call) {
    this.call = call;
    const web = { url: [{ schemes: ["http", "https"] }] };
    const onRouted = (navigation: Navigation): void => {
      // Some pages restate their address on every scroll.
      if (this.watched.get(navigation.tabId)?.url !== navigation.url) this.watch(navigation, afterRouting);
    };
    chrome.webNavigation.onCompleted.addListener((navigation: Navigation): void => { this.watch(navigation, afterLoad); }, web);
    chrome.webNavigation.onHistoryStateUpdated.addListener(onRouted, web);
    chrome.webNavigation.onReferenceFragmentUpdated.addListener(onRouted, web);
    // A page that was rendered ahead of time has loaded before it is shown.
    chrome.tabs.onUpdated.addListener((tabId: number, { status }: chrome.tabs.OnUpdatedInfo, { url = "" }: chrome.tabs.Tab): void => {
      if (status === "complete" && url.startsWith("http")) onRouted({ tabId, frameId: 0, url });
    });
    chrome.tabs.onRemoved.addListener((tabId: number): void => { this.watched.delete(tabId); });
    chrome.history.onVisitRemoved.addListener(({ allHistory, urls = [] }: chrome.history.RemovedResult): void => {
      for (const [tabId, { url }] of this.watched) if (allHistory || urls.includes(url)) this.watched.delete(tabId);
      this.remove([{ all: allHistory, urls }]);
    });
    this.remove([]);
  }

  /** Keeps a later look from bringing back a page that the user has just had forgotten. */
  stopWatching(): void {
    this.watched.clear();
  }

  private watch(navigation: Navigation, pauses: number[]): void {
    if (navigation.frameId !== 0) return;
    this.watched.set(navigation.tabId, navigation);
    // A closed tab, a page that Chrome protects and a missing host all mean that there is nothing to keep.
    this.look(navigation, pauses).catch((): void => undefined);
  }

  private async look(navigation: Navigation, pauses: number[]): Promise<void> {
    const { tabId, url } = navigation;
    const isCurrent = (): boolean => this.watched.get(tabId) === navigation;
    if ((await chrome.tabs.get(tabId)).incognito) return;
    let sent: string | undefined;
    for (const ms of pauses) {
      await pause(ms);
      if (!isCurrent() || !(await this.call<boolean>(MethodHistoryWants, url))) return;
      const visit = await readTab(tabId);
      const isPrivate = await hasSecrets(tabId);
      // The fields must have been looked for on the page that was read.
      if (!visit || !isCurrent() || pageOf((await chrome.tabs.get(tabId)).url) !== pageOf(visit.url)) return;
      if (isPrivate) {
        if (sent !== undefined) await this.call(MethodHistoryForget, { url } satisfies Forgetting);
        return;
      }
      if (visit.markup !== sent) await this.call(MethodHistoryVisit, visit);
      sent = visit.markup;
      this.remove([]);
    }
  }

  /** A deletion that the host could not take is stored, and sent again with the next one or the next page. */
  private remove(removals: Removal[]): void {
    this.removing = this.removing.then(async (): Promise<void> => {
      const { unsent = [] } = await chrome.storage.local.get<{ unsent?: Removal[] }>("unsent");
      const failed: Removal[] = [];
      for (const removal of [...unsent, ...removals]) await this.call(MethodHistoryRemoved, removal).catch((): number => failed.push(removal));
      if (unsent.length + failed.length > 0) await chrome.storage.local.set({ unsent: failed });
    }).catch(console.warn);
  }
}
