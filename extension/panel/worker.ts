// The panel's connection to the service worker, opened again whenever Chrome has stopped the worker.
import { Failure, unknownMethod, type CallOptions, type Peer } from "../link/peer.ts";
import { peerOver } from "../link/port.ts";
import * as nano from "../models/nano.ts";
import { summarize } from "../models/summarizer.ts";
import * as wllama from "../models/wllama.ts";
import { CodeDisconnected, MethodAsk, MethodAskText, MethodGenerate, MethodMeasure, MethodSummarize, MethodThought } from "../protocol.ts";
import type { OpenQuestion, PanelOptions, Prompt, Question, Thought } from "../protocol.ts";
import { noteThought } from "./Thoughts.tsx";

/** A choice's index or the user's words. Undefined is no answer. */
export type Answer = number | string | undefined;
export type Asker = (question: Question | OpenQuestion, signal: AbortSignal) => Promise<Answer>;

/** Who puts each running task's questions to the user. */
export const askers: Map<string, Asker> = new Map();
let peer: Peer | undefined;

async function fromHost(method: string, params: unknown, options: Required<CallOptions<unknown>>): Promise<unknown> {
  const ask = (question: Question | OpenQuestion): Promise<Answer> | undefined => askers.get(question.task)?.(question, options.signal);
  const prompt = params as Prompt & PanelOptions;
  const onThought = (text: string): void => { noteThought({ task: prompt.task, text }); };
  if (method === MethodGenerate) return prompt.weights ? wllama.generate(prompt, options, onThought) : nano.generate(prompt, options);
  if (method === MethodMeasure) return prompt.weights ? wllama.measure(prompt) : nano.measure(prompt);
  if (method === MethodThought) return noteThought(params as Thought);
  // The Summarizer is Gemini Nano, and would be a second model in the browser's memory.
  if (method === MethodSummarize) return wllama.isLoaded() ? "" : summarize(prompt.user, options.signal);
  if (method === MethodAsk) return (await ask(params as Question)) ?? -1;
  if (method === MethodAskText) return (await ask(params as OpenQuestion)) ?? "";
  throw unknownMethod(method);
}

export function call<R>(method: string, params?: unknown, options?: CallOptions): Promise<R> {
  peer ??= peerOver(chrome.runtime.connect(), fromHost, (): Failure => {
    peer = undefined;
    return new Failure(CodeDisconnected, "Chrome stopped Errand's service worker. Try again and it restarts.");
  });
  return peer.call(method, params, options);
}
