// What the host needs of tabs without the debugger.
import type { Script } from "../protocol.ts";

const loadLimit: number = 15_000;

export async function currentTab(): Promise<number> {
  const { tabs } = await chrome.windows.getLastFocused({ populate: true, windowTypes: ["normal"] });
  const id = tabs?.find((tab: chrome.tabs.Tab): boolean => tab.active)?.id;
  if (id === undefined) throw new Error("The browser has no open tab. Open one and try again.");
  return id;
}

async function loaded(tabId: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const onUpdated = (id: number, change: chrome.tabs.OnUpdatedInfo): void => {
    if (id === tabId && change.status === "complete") resolve(id);
  };
  chrome.tabs.onUpdated.addListener(onUpdated);
  const timer = setTimeout(resolve, loadLimit);
  try {
    const tab = await chrome.tabs.get(tabId);
    if (tab.status !== "complete" || tab.pendingUrl) await promise;
  } finally {
    clearTimeout(timer);
    chrome.tabs.onUpdated.removeListener(onUpdated);
  }
}

export async function navigate(tabId: number, url: string): Promise<void> {
  await chrome.tabs.update(tabId, { url });
  await loaded(tabId);
}

async function frameIdOf({ tabId, frame }: Script): Promise<number> {
  if (frame.length === 0) return 0;
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({ target, files: ["page.js"], injectImmediately: true });
  const paths = await chrome.scripting.executeScript({ target, injectImmediately: true, func: (): string | undefined => globalThis.errand?.framePath().join() });
  const found = paths.find(({ result }: { result?: string }): boolean => result === frame.join());
  if (!found) throw new Error("No frame for given id found");
  return found.frameId;
}

/** Runs the page script through chrome.scripting, which another extension's frame does not block. */
export async function script(request: Script): Promise<unknown> {
  const { tabId, method, arg } = request;
  switch (method) {
    case "navigate":
      return navigate(tabId, arg as string);
    case "history":
      return (arg === -1 ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId)).then((): Promise<void> => loaded(tabId));
    case "loaded":
      return loaded(tabId);
  }
  const target = { tabId, frameIds: [await frameIdOf(request)] };
  await chrome.scripting.executeScript({ target, files: ["page.js"], injectImmediately: true });
  const [answer] = await chrome.scripting.executeScript({
    target, injectImmediately: true, args: [method, JSON.stringify(arg ?? null)],
    func: (name: string, json: string): Promise<string> | undefined => globalThis.errand?.call(name, JSON.parse(json)),
  });
  if (!answer?.result) throw new Error("Execution context was destroyed");
  return answer.result;
}
