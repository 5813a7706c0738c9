// Makes chrome.debugger look like a browser's DevTools socket, so that the host's chromedp can drive the user's tabs.
import { messageOf } from "../link/peer.ts";
import type { Relayed } from "../protocol.ts";

interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
}

/** Network events that the host does not read, and that make up most of a page load. */
const unread: RegExp = /^Network\.(?!requestWillBeSent$|loadingFinished$|loadingFailed$)/;
const tabSession = (tabId: number): string => `tab-${String(tabId)}`;

export class Relay {
  private readonly send: (relayed: Relayed) => void;
  /** The channel that holds each attached tab: one task a tab. */
  private readonly owners: Map<number, string> = new Map();
  /** The tab of each session, those of cross-site frames included. */
  private readonly sessions: Map<string, number> = new Map();
  /** A stopped worker leaves its attachments behind. */
  private readonly swept: Promise<unknown> = chrome.debugger.getTargets().then((targets: chrome.debugger.TargetInfo[]): Promise<unknown> =>
    Promise.allSettled(targets.flatMap(({ attached, tabId }: chrome.debugger.TargetInfo): Promise<void>[] => (attached && tabId ? [chrome.debugger.detach({ tabId })] : []))));

  constructor(send: (relayed: Relayed) => void) {
    this.send = send;
    chrome.debugger.onEvent.addListener(({ tabId = 0, sessionId }: chrome.debugger.DebuggerSession, method: string, params?: object): void => {
      const child = (params as { sessionId?: string } | undefined)?.sessionId ?? "";
      if (method === "Target.attachedToTarget") this.sessions.set(child, tabId);
      if (method === "Target.detachedFromTarget") this.sessions.delete(child);
      if (!unread.test(method)) this.tell(tabId, { sessionId: sessionId ?? tabSession(tabId), method, params });
    });
    chrome.debugger.onDetach.addListener(({ tabId = 0 }: chrome.debugger.Debuggee, reason: string): void => {
      this.tell(tabId, { sessionId: tabSession(tabId), method: "Inspector.detached", params: { reason } });
      this.forget(tabId);
    });
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }: chrome.webNavigation.WebNavigationSourceCallbackDetails): void => {
      const targetInfo = { targetId: String(tabId), type: "page", url, title: "", attached: false, openerId: String(sourceTabId) };
      this.tell(sourceTabId, { method: "Target.targetCreated", params: { targetInfo } });
    });
  }

  async command({ channel, message }: Relayed): Promise<void> {
    const { id, sessionId } = message as Command;
    try {
      this.send({ channel, message: { id, sessionId, result: (await this.execute(channel, message as Command)) ?? {} } });
    } catch (error) {
      // Protocol errors come as JSON text, and chrome.debugger's own as plain text.
      const text = messageOf(error);
      this.send({ channel, message: { id, sessionId, error: text.startsWith("{") ? (JSON.parse(text) as unknown) : { code: -32000, message: text } } });
    }
  }

  /** Detaches the tabs of one channel, or of all. */
  async release(channel?: string): Promise<void> {
    const tabs = [...this.owners].filter(([, owner]: [number, string]): boolean => channel === undefined || owner === channel);
    await Promise.all(tabs.map(([tabId]: [number, string]): Promise<void> => this.detach(tabId)));
  }

  private async execute(channel: string, { sessionId, method, params = {} }: Command): Promise<unknown> {
    if (method === "Target.setDiscoverTargets") return {};
    if (sessionId) {
      const tabId = this.tabOf(channel, sessionId);
      return chrome.debugger.sendCommand({ tabId, sessionId: sessionId === tabSession(tabId) ? undefined : sessionId }, method, params);
    }
    const tabId = Number(params.targetId);
    switch (method) {
      case "Target.attachToTarget":
        return this.attach(channel, tabId);
      case "Target.detachFromTarget":
        return this.detach(this.tabOf(channel, params.sessionId as string));
      case "Target.activateTarget":
        return chrome.tabs.update(tabId, { active: true }).then((): object => ({}));
      case "Target.closeTarget":
        return chrome.tabs.remove(this.tabOf(channel, tabSession(tabId)));
      default:
        throw new Error(`${method} is not relayed`);
    }
  }

  private tabOf(channel: string, sessionId: string): number {
    const tabId = this.sessions.get(sessionId);
    if (tabId === undefined || this.owners.get(tabId) !== channel) throw new Error("Session with given id not found.");
    return tabId;
  }

  private async attach(channel: string, tabId: number): Promise<object> {
    if (this.owners.has(tabId)) throw new Error("Another debugger is already attached");
    this.owners.set(tabId, channel);
    try {
      await this.swept;
      await chrome.debugger.attach({ tabId }, "1.3");
    } catch (error) {
      this.owners.delete(tabId);
      throw error;
    }
    // The channel may have been released while Chrome was attaching.
    if (this.owners.get(tabId) === channel) this.sessions.set(tabSession(tabId), tabId);
    else await chrome.debugger.detach({ tabId });
    return { sessionId: tabSession(tabId) };
  }

  private async detach(tabId: number): Promise<void> {
    this.forget(tabId);
    await Promise.allSettled([chrome.debugger.detach({ tabId })]);
  }

  private forget(tabId: number): void {
    this.tell(tabId, { method: "Target.detachedFromTarget", params: { sessionId: tabSession(tabId) } });
    this.owners.delete(tabId);
    for (const [sessionId, owner] of this.sessions) if (owner === tabId) this.sessions.delete(sessionId);
  }

  private tell(tabId: number, message: object): void {
    const channel = this.owners.get(tabId);
    if (channel) this.send({ channel, message });
  }
}
