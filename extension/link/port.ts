import type { Message } from "../protocol.ts";
import { Peer, type Failure, type Handler } from "./peer.ts";

/** Runs a Peer over a port. onClose gets Chrome's reason, and gives the error for the calls still open. */
export function peerOver(port: chrome.runtime.Port, handler: Handler, onClose: (reason: string) => Failure): Peer {
  const peer = new Peer((message: Message): void => { port.postMessage(message); }, handler);
  port.onMessage.addListener((message: Message): void => { peer.receive(message); });
  port.onDisconnect.addListener((): void => { peer.end(onClose(chrome.runtime.lastError?.message ?? "")); });
  return peer;
}
