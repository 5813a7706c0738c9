// Gemini Nano through Chrome's Prompt API. The host writes the prompts and reads the replies.
import { Failure, messageOf, type CallOptions } from "../link/peer.ts";
import { CodeFailed, CodeOverflow, type Prompt, type Reply, type Usage } from "../protocol.ts";

const english: LanguageModelExpected[] = [{ type: "text", languages: ["en"] }];
/** availability() answers for one set of options, so create() gets the same. */
const options = { expectedInputs: english, expectedOutputs: english, temperature: 0, topK: 1 };

export async function availability(): Promise<Availability> {
  return "LanguageModel" in globalThis ? LanguageModel.availability(options) : "unavailable";
}

/** Must be called straight from a click, which Chrome requires for the download. */
export async function download(onProgress: (fraction: number) => void): Promise<void> {
  const session = await LanguageModel.create({
    ...options,
    monitor: (monitor: CreateMonitor): void => {
      monitor.addEventListener("downloadprogress", (event: ProgressEvent): void => { onProgress(event.loaded); });
    },
  });
  session.destroy();
}

/** A session that has read the system prompt. Each step works on a clone of it. */
let primed: { system: string; session: Promise<LanguageModel> } | undefined;

function discard(): void {
  primed?.session.then((session: LanguageModel): void => { session.destroy(); }, (): void => undefined);
  primed = undefined;
}

function prime(system: string): Promise<LanguageModel> {
  if (primed?.system !== system) {
    discard();
    primed = { system, session: LanguageModel.create({ ...options, initialPrompts: system ? [{ role: "system", content: system }] : [] }) };
  }
  return primed.session;
}

/** Nano's window in tokens, or 0 where it cannot be used. */
export async function contextWindow(): Promise<number> {
  try {
    return (await availability()) === "available" ? (await (primed?.session ?? prime(""))).contextWindow : 0;
  } catch {
    discard();
    return 0;
  }
}

function failure(error: unknown): Failure {
  if (error instanceof Error && error.name === "QuotaExceededError") return new Failure(CodeOverflow, "The prompt or its reply is too long for Gemini Nano.");
  discard();
  return new Failure(CodeFailed, `Gemini Nano failed (${messageOf(error)}). Try again; chrome://on-device-internals shows its state.`);
}

export async function measure(prompt: Prompt): Promise<Usage> {
  try {
    const session = await prime(prompt.system);
    return { used: session.contextUsage + (await session.measureContextUsage(prompt.user)), window: session.contextWindow };
  } catch (error) {
    throw failure(error);
  }
}

export async function generate(prompt: Prompt, call: Required<CallOptions<string>>): Promise<Reply> {
  const { signal, onProgress } = call;
  let session: LanguageModel | undefined;
  try {
    session = await (await prime(prompt.system)).clone({ signal });
    const constraint = { responseConstraint: prompt.schema as Record<string, unknown>, omitResponseConstraintInput: true };
    let text = "";
    for await (const delta of session.promptStreaming(prompt.user, { signal, ...(prompt.schema ? constraint : {}) })) {
      text += delta;
      onProgress(delta);
    }
    return { text, tokens: session.contextUsage };
  } catch (error) {
    if (signal.aborted) throw error;
    // Builds with speculative decoding refuse every constraint. The host checks the reply either way.
    if (prompt.schema && error instanceof Error && error.message.includes("speculative decoding")) return await generate({ ...prompt, schema: undefined }, call);
    throw failure(error);
  } finally {
    session?.destroy();
  }
}
