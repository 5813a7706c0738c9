// Reads a tab through chrome.scripting, for the service worker and the panel.
import type { Visit } from "../protocol.ts";

/** Whether any frame has a password or card field: payment forms are usually framed. */
export async function hasSecrets(tabId: number): Promise<boolean> {
  const everyFrame = { target: { tabId, allFrames: true }, injectImmediately: true };
  await chrome.scripting.executeScript({ ...everyFrame, files: ["capture.js"] });
  const frames = await chrome.scripting.executeScript({ ...everyFrame, func: (): boolean | undefined => globalThis.errandCapture?.hasSecrets() });
  // The top frame gives no answer if it has just been replaced, and then nothing is known of it.
  return frames.some(({ frameId, result }: { frameId: number; result?: boolean }): boolean => (frameId === 0 ? result !== false : result === true));
}

export async function readTab(tabId: number): Promise<Visit | undefined> {
  const top = { target: { tabId }, injectImmediately: true };
  await chrome.scripting.executeScript({ ...top, files: ["capture.js"] });
  const [page] = await chrome.scripting.executeScript({ ...top, func: (): Promise<Visit | null> | undefined => globalThis.errandCapture?.read() });
  return page?.result ?? undefined;
}
