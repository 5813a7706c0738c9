// Gemini Nano through Chrome's Prompt API. The host writes the prompts, reads the replies, and cuts off one that runs away.
import { Failure, messageOf, type CallOptions } from "../link/peer.ts";
import { CodeFailed, CodeOverflow, type Measure, type PanelOptions, type Prompt, type Reply } from "../protocol.ts";
import { availability, create, discard, isNamed, noteCrash, noteReply, prime, sizeOf, usageOf, windowOf } from "./sessions.ts";

export { availability };

const idleLimit: number = 10 * 60_000;
/** What sessions are primed with, or undefined while another model is chosen. */
let system: string | undefined = "";
let knownWindow: number = 0;
let refusesConstraints: boolean = false;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Loads Nano ahead of its first step or, with undefined, lets Chrome unload it. */
export async function choose(systemPrompt: string | undefined): Promise<void> {
  system = systemPrompt;
  if (system === undefined) discard();
  await contextWindow();
}

/** Must be called straight from a click, which Chrome requires for the download. */
export async function download(onProgress: (fraction: number) => void): Promise<void> {
  const monitor = (created: CreateMonitor): void => {
    created.addEventListener("downloadprogress", (event: ProgressEvent): void => { onProgress(event.loaded); });
  };
  try {
    (await create(false, { monitor })).destroy();
  } catch (error) {
    throw new Failure(CodeFailed, `Gemini Nano was not downloaded (${messageOf(error)}). It needs 22 GB free and an unmetered connection; chrome://on-device-internals shows its state.`);
  }
}

function primed(systemPrompt: string, withImage?: boolean): Promise<LanguageModel> {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(discard, idleLimit);
  return prime(systemPrompt, withImage);
}

/** Nano's window in tokens, or 0 where it is not to be used. After a crash it is the last one known, so that a task can say why. */
export async function contextWindow(): Promise<number> {
  try {
    if ((await availability()) !== "available" || system === undefined) return 0;
    knownWindow = windowOf(await primed(system));
  } catch (error) {
    failure(error);
  }
  return knownWindow;
}

const tooLong = (): Failure => new Failure(CodeOverflow, "The prompt or its reply is too long for Gemini Nano.");

function failure(error: unknown): Failure {
  if (isNamed(error, "QuotaExceededError")) return tooLong();
  if (isNamed(error, "NotReadableError")) return new Failure(CodeFailed, "Chrome's safety filter withheld Gemini Nano's reply. Reword the task, or choose another model in Settings.");
  discard();
  if (error instanceof Failure) return error;
  if (isNamed(error, "UnknownError")) noteCrash();
  return new Failure(CodeFailed, `Gemini Nano failed (${messageOf(error)}). Try again; chrome://on-device-internals shows its state.`);
}

function inputOf({ user, image }: Prompt & PanelOptions): LanguageModelPrompt {
  if (!image) return user;
  const picture = new Blob([Uint8Array.from(atob(image), (byte: string): number => byte.charCodeAt(0))], { type: "image/png" });
  return [{ role: "user", content: [{ type: "image", value: picture }, { type: "text", value: user }] }];
}

export async function measure(prompt: Prompt & PanelOptions): Promise<Measure> {
  try {
    const session = await primed(prompt.system, Boolean(prompt.image));
    const hasVision = (await availability(true).catch((): Availability => "unavailable")) === "available";
    return { used: usageOf(session) + (await sizeOf(session, inputOf(prompt))), window: windowOf(session), hasVision };
  } catch (error) {
    throw failure(error);
  }
}

export async function generate(prompt: Prompt & PanelOptions, call: Required<CallOptions<string>>): Promise<Reply> {
  const { signal, onProgress } = call;
  const constraint = prompt.schema && !refusesConstraints ? { responseConstraint: prompt.schema as Record<string, unknown>, omitResponseConstraintInput: true } : undefined;
  let session: LanguageModel | undefined;
  let text = "";
  try {
    session = await (await primed(prompt.system, Boolean(prompt.image))).clone({ signal });
    for await (const delta of session.promptStreaming(inputOf(prompt), { signal, ...constraint })) {
      text += delta;
      onProgress(delta);
    }
    noteReply();
    return { text, tokens: usageOf(session) };
  } catch (error) {
    if (signal.aborted) throw error;
    // The host checks a reply either way, so one that was cut off or unconstrained is still worth reading.
    if (text && isNamed(error, "QuotaExceededError")) return { text, tokens: 0 };
    if (!constraint || text || !isNamed(error, "NotSupportedError")) throw failure(error);
    // Builds with speculative decoding refuse every constraint, and others only this one.
    refusesConstraints = error.message.includes("speculative decoding");
    return await generate({ ...prompt, schema: undefined }, call);
  } finally {
    session?.destroy();
  }
}
