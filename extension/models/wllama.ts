// GGUF models in the panel, through the wllama that build.js packages.
import type * as Library from "@wllama/wllama";
import { Failure, messageOf, type CallOptions } from "../link/peer.ts";
import { CodeFailed, CodeOverflow, type Measure, type PanelOptions, type Prompt, type Reply } from "../protocol.ts";

const idleLimit: number = 5 * 60_000;
/** Half the logical cores are the physical ones, but a small machine needs both of its two. */
export const threads = (): number => Math.max(Math.min(2, navigator.hardwareConcurrency), Math.floor(navigator.hardwareConcurrency / 2));

let loaded: { weights: string; engine: Promise<Library.Wllama>; release: () => void } | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

export const isLoaded = (): boolean => loaded !== undefined;

export function unload(): void {
  loaded?.engine.then((engine: Library.Wllama): Promise<void> => engine.exit()).catch((): void => undefined);
  loaded?.release();
  loaded = undefined;
}

async function start(weights: string, window?: number): Promise<Library.Wllama> {
  const { Wllama } = (await import(chrome.runtime.getURL("wllama.js"))) as typeof Library;
  const engine = new Wllama({ default: chrome.runtime.getURL("wllama.wasm") }, { suppressNativeLog: true });
  engine.setCompat(null);
  try {
    const file = await (await fetch(chrome.runtime.getURL(weights))).blob();
    await engine.loadModel([file], { n_ctx: window, n_threads: threads(), n_parallel: 1, jinja: true, warmup: false });
    if (!engine.getLoadedContextInfo().n_ctx) throw new Error("the file could not be loaded");
    return engine;
  } catch (error) {
    await engine.exit();
    throw error;
  }
}

function load({ weights = "", window }: PanelOptions): Promise<Library.Wllama> {
  if (loaded?.weights === weights) return loaded.engine;
  unload();
  const { promise: held, resolve: release } = Promise.withResolvers<undefined>();
  const mine = (loaded = { weights, engine: start(weights, window), release: (): void => { release(undefined); } });
  // The panel of another window takes the lock when it loads a model, so only one is in memory.
  navigator.locks.request("wllama", { steal: true }, (): Promise<undefined> => held).catch((): void => {
    if (loaded === mine) unload();
  });
  return mine.engine;
}

async function withEngine<R>(options: PanelOptions, work: (engine: Library.Wllama) => R | Promise<R>, signal?: AbortSignal): Promise<R> {
  clearTimeout(idleTimer);
  try {
    return await work(await load(options));
  } catch (error) {
    if (signal?.aborted) throw error;
    if (/exceeds? .*context|context size/i.test(messageOf(error))) throw new Failure(CodeOverflow, "The prompt is too long for the model.");
    unload();
    throw new Failure(CodeFailed, `The model in the browser stopped (${messageOf(error)}). Try again and it restarts; if it recurs, install llama.cpp or choose a smaller model.`);
  } finally {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(unload, idleLimit);
  }
}

/** wllama has no way to count tokens, so the host estimates them. */
export function measure(options: PanelOptions): Promise<Measure> {
  return withEngine(options, (engine: Library.Wllama): Measure => {
    const info = engine.getLoadedContextInfo();
    return { used: 0, window: Math.min(info.n_ctx, info.n_ctx_train), hasVision: false };
  });
}

export function generate(prompt: Prompt & PanelOptions, { signal, onProgress }: Required<CallOptions<string>>, onThought: (text: string) => void): Promise<Reply> {
  const { thinkTokens = 0, schema } = prompt;
  const reply: Reply = { text: "", tokens: 0 };
  const onData = ({ choices, usage }: Library.ChatCompletionChunk): void => {
    const { content, reasoning_content: thought } = (choices[0]?.delta ?? {}) as { content?: string | null; reasoning_content?: string };
    reply.tokens = usage?.total_tokens ?? reply.tokens;
    if (thought) onThought(thought);
    if (!content) return;
    reply.text += content;
    onProgress(content);
  };
  // wllama passes these on to llama.cpp, though its types do not list them.
  const unlisted = { thinking_budget_tokens: thinkTokens, stream_options: { include_usage: true } };
  return withEngine(prompt, async (engine: Library.Wllama): Promise<Reply> => {
    await engine.createChatCompletion({
      messages: [{ role: "system", content: prompt.system }, { role: "user", content: prompt.user }],
      temperature: 0, max_tokens: prompt.maxTokens + thinkTokens, cache_prompt: true, chat_template_kwargs: { enable_thinking: thinkTokens > 0 },
      response_format: schema ? { type: "json_schema", json_schema: { name: "step", schema } } : undefined,
      stream: true, onData, abortSignal: signal, ...unlisted,
    });
    return reply;
  }, signal);
}
