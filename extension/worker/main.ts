// The service worker: it joins the panels to the host, and holds no logic of its own.
import { Failure, messageOf, unknownMethod, type CallOptions, type Peer } from "../link/peer.ts";
import { peerOver } from "../link/port.ts";
import * as protocol from "../protocol.ts";
import { Visits } from "./history.ts";
import { Host } from "./host.ts";
import { searchFromAddressBar } from "./omnibox.ts";
import { Relay } from "./relay.ts";
import { currentTab, navigate, script } from "./tabs.ts";

const panelOfTask: Map<string, Peer> = new Map();
const chatOfPanel: Map<Peer, string> = new Map();
let connected: Peer | undefined;

const relay: Relay = new Relay((relayed: protocol.Relayed): void => connected?.notify(protocol.MethodCDP, relayed));

function fromHost(method: string, params: unknown, options: CallOptions<unknown>): unknown {
  switch (method) {
    case protocol.MethodCDP:
      return relay.command(params as protocol.Relayed);
    case protocol.MethodRelease:
      return relay.release((params as protocol.Relayed).channel);
    case protocol.MethodCurrentTab:
      return currentTab();
    case protocol.MethodIncognito:
      return currentTab().then(async (id: number): Promise<boolean> => (await chrome.tabs.get(id)).incognito);
    case protocol.MethodBlankTab:
      return navigate(params as number, "about:blank");
    case protocol.MethodScript:
      return script(params as protocol.Script);
    default: {
      // What a task asks of the user or of a model goes to that task's panel.
      const task = (params as { task?: string } | undefined)?.task;
      if (task === undefined) throw unknownMethod(method);
      const panel = panelOfTask.get(task);
      if (!panel) throw new Failure(protocol.CodeCancelled, "The panel was closed.");
      return panel.call(method, params, options);
    }
  }
}

const host: Host = new Host(fromHost, (): void => {
  connected = undefined;
  void relay.release();
});

async function callHost<R>(method: string, params: unknown, options?: CallOptions<unknown>): Promise<R> {
  connected = await host.connect();
  return connected.call(method, params, options);
}

const visits: Visits = new Visits(callHost);
searchFromAddressBar(callHost);

async function fromPanel(panel: Peer, method: string, params: unknown, options: CallOptions<unknown>): Promise<unknown> {
  const task = (params as { task?: string } | null | undefined)?.task ?? "";
  if (task) panelOfTask.set(task, panel);
  if (method === protocol.MethodRun) chatOfPanel.set(panel, (params as protocol.Run).chat);
  if (method === protocol.MethodHistoryForget) visits.stopWatching();
  try {
    const result = await callHost(method, params, options);
    // Copied here so that the worker knows, at the browser's start, whether a terminal may want the host.
    if (method.startsWith("settings.")) await chrome.storage.local.set({ shareTabs: (result as protocol.Settings).shareTabs });
    return result;
  } finally {
    panelOfTask.delete(task);
  }
}

chrome.runtime.onConnect.addListener((port: chrome.runtime.Port): void => {
  // Tasks come only from the extension's own pages, never from a script in a web page.
  if (port.sender?.origin !== location.origin) {
    port.disconnect();
    return;
  }
  const panel: Peer = peerOver(
    port,
    (method: string, params: unknown, options: CallOptions<unknown>): unknown => fromPanel(panel, method, params, options),
    (): Failure => {
      // The host forgets the conversation, and the passwords in it.
      if (chatOfPanel.has(panel)) connected?.call(protocol.MethodEndChat, chatOfPanel.get(panel)).catch((): void => undefined);
      chatOfPanel.delete(panel);
      return new Failure(protocol.CodeCancelled, "The panel was closed.");
    },
  );
});

async function startIfShared(): Promise<void> {
  if ((await chrome.storage.local.get("shareTabs")).shareTabs) connected = await host.connect();
}

// The listener's only job is to make Chrome run this worker when the browser starts.
chrome.runtime.onStartup.addListener((): void => undefined);
startIfShared().catch((error: unknown): void => { console.warn(messageOf(error)); });
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
