// The panel's connection to the service worker, opened again whenever Chrome has stopped the worker.
import { Failure, unknownMethod, type CallOptions, type Peer } from "../link/peer.ts";
import { peerOver } from "../link/port.ts";
import { generate } from "../models/nano.ts";
import { CodeDisconnected, MethodAsk, MethodGenerate, type Prompt, type Question } from "../protocol.ts";

export type Asker = (question: Question, signal: AbortSignal) => Promise<number>;

/** Who puts each running task's questions to the user. */
export const askers: Map<string, Asker> = new Map();
let peer: Peer | undefined;

function fromHost(method: string, params: unknown, options: Required<CallOptions<unknown>>): unknown {
  if (method === MethodGenerate) return generate(params as Prompt, options);
  if (method === MethodAsk) return askers.get((params as Question).task)?.(params as Question, options.signal) ?? -1;
  throw unknownMethod(method);
}

export function call<R>(method: string, params?: unknown, options?: CallOptions): Promise<R> {
  peer ??= peerOver(chrome.runtime.connect(), fromHost, (): Failure => {
    peer = undefined;
    return new Failure(CodeDisconnected, "Chrome stopped Errand's service worker. Try again and it restarts.");
  });
  return peer.call(method, params, options);
}
