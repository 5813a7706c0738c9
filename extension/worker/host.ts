// The one connection to the native host. It is opened on need, so a lost host is replaced by the next request.
import { Failure, type Handler, type Peer } from "../link/peer.ts";
import { peerOver } from "../link/port.ts";
import { CodeDisconnected, HostName, MethodFault, MethodHello, Version, type Fault, type Hello } from "../protocol.ts";

/** Calls a method of the host, which is started if need be. */
export type Call = <R>(method: string, params: unknown) => Promise<R>;

const handshakeLimit: number = 10_000;

function explain(reason: string): string {
  if (reason.includes("not found")) return "Errand's host program is not installed for this browser. Run `errand setup`, then try again.";
  if (reason.includes("forbidden")) return "The browser may not start Errand's host. Run `errand setup`; if that does not help, a browser policy blocks native messaging.";
  // Chrome gives one reason for a bad frame and for a host that died during a write.
  const orBadFrame = reason.includes("communicating") ? ", or sent a malformed or oversized frame" : "";
  return "Errand's host stopped unexpectedly" + orBadFrame + ". Try again and it restarts; if it recurs, run `errand doctor`.";
}

export class Host {
  private readonly handler: Handler;
  private readonly onLost: () => void;
  private connection: Promise<Peer> | undefined;

  constructor(handler: Handler, onLost: () => void) {
    this.handler = handler;
    this.onLost = onLost;
  }

  connect(): Promise<Peer> {
    return (this.connection ??= this.open());
  }

  private async open(): Promise<Peer> {
    const port = chrome.runtime.connectNative(HostName);
    let lastFault: Fault | undefined;
    const handler: Handler = (method: string, params: unknown, options: Parameters<Handler>[2]): unknown =>
      method === MethodFault ? (lastFault = params as Fault) : this.handler(method, params, options);
    const peer = peerOver(port, handler, (reason: string): Failure => {
      this.connection = undefined;
      this.onLost();
      return new Failure(CodeDisconnected, lastFault?.message ?? explain(reason));
    });
    // Chrome drops a frame that is not JSON without telling anyone.
    const silence = setTimeout((): void => {
      peer.end(new Failure(CodeDisconnected, "Errand's host did not answer, or sent a malformed frame. Run `errand doctor`, then try again."));
    }, handshakeLimit);
    try {
      await peer.call(MethodHello, { protocol: Version, version: chrome.runtime.getManifest().version } satisfies Hello);
      return peer;
    } catch (error) {
      port.disconnect();
      this.connection = undefined;
      throw error;
    } finally {
      clearTimeout(silence);
    }
  }
}
