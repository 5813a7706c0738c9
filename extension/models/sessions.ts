// Gemini Nano's sessions: which options Chrome accepts, the primed session, and the pause after a crash.
import { Failure } from "../link/peer.ts";
import { CodeFailed } from "../protocol.ts";

const english: LanguageModelExpected = { type: "text", languages: ["en"] };
/** Greedy sampling has had two spellings, and a build may accept either or neither. */
// eslint-disable-next-line @typescript-eslint/no-deprecated -- older releases have only the first
const samplings: LanguageModelCreateCoreOptions[] = [{ temperature: 0, topK: 1 }, { samplingMode: "most-predictable" }, {}];
/** Chrome turns the model off after three crashes in a row, so each is followed by a longer pause. */
const pauses: number[] = [2_000, 30_000, 300_000];
/** A pause up to this long is waited out. */
const patience: number = 2_000;

let sampling: number = 0;
let crashes: number = 0;
let pausedUntil: number = 0;
/** A session that has read the system prompt. Each step works on a clone of it. */
let primed: { system: string; withImage: boolean; session: Promise<LanguageModel> } | undefined;

export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** availability() answers for one set of options, so create() gets the same. */
async function withOptions<R>(withImage: boolean, attempt: (options: LanguageModelCreateCoreOptions) => Promise<R>): Promise<R> {
  const expectedInputs: LanguageModelExpected[] = withImage ? [english, { type: "image" }] : [english];
  for (let next = sampling; ; next++) {
    try {
      const result = await attempt({ ...samplings[next], expectedInputs, expectedOutputs: [english] });
      sampling = Math.max(sampling, next);
      return result;
    } catch (error) {
      if (next === samplings.length - 1 || !isNamed(error, "NotSupportedError", "TypeError")) throw error;
    }
  }
}

export async function availability(withImage: boolean = false): Promise<Availability> {
  return "LanguageModel" in globalThis ? withOptions(withImage, (options: LanguageModelCreateCoreOptions): Promise<Availability> => LanguageModel.availability(options)) : "unavailable";
}

export function create(withImage: boolean, more: Pick<LanguageModelCreateOptions, "monitor" | "initialPrompts">): Promise<LanguageModel> {
  return withOptions(withImage, (options: LanguageModelCreateCoreOptions): Promise<LanguageModel> => LanguageModel.create({ ...options, ...more }));
}

/** Chrome unloads the model once its last session is destroyed. */
export function discard(): void {
  primed?.session.then((session: LanguageModel): void => { session.destroy(); }, (): void => undefined);
  primed = undefined;
}

async function createPrimed(system: string, withImage: boolean): Promise<LanguageModel> {
  const pause = pausedUntil - Date.now();
  if (pause > patience) throw new Failure(CodeFailed, `Gemini Nano keeps crashing, so it rests for ${Math.ceil(pause / 1000).toString()} more seconds. Close other programs, or choose another model in Settings.`);
  if (pause > 0) await new Promise((resolve: (nothing: unknown) => void): void => { setTimeout(resolve, pause); });
  // Chrome can delete the model at any time, and create() would then fetch it again unasked.
  if ((await availability(withImage)) !== "available") throw new Failure(CodeFailed, "Chrome no longer has Gemini Nano ready. Settings shows the next step.");
  return create(withImage, { initialPrompts: system ? [{ role: "system", content: system }] : [] });
}

export function prime(system: string, withImage: boolean = false): Promise<LanguageModel> {
  if (primed?.system !== system || primed.withImage !== withImage) {
    discard();
    primed = { system, withImage, session: createPrimed(system, withImage) };
  }
  return primed.session;
}

export function noteCrash(): void {
  pausedUntil = Date.now() + (pauses[Math.min(crashes++, pauses.length - 1)] ?? 0);
}

export function noteReply(): void {
  crashes = 0;
}

/** Older releases of Chrome have only the older names. */
interface Names {
  contextWindow?: number;
  inputQuota: number;
  contextUsage?: number;
  inputUsage: number;
  measureContextUsage?: (input: LanguageModelPrompt) => Promise<number>;
  measureInputUsage: (input: LanguageModelPrompt) => Promise<number>;
}

export const windowOf = (session: Names): number => session.contextWindow ?? session.inputQuota;
export const usageOf = (session: Names): number => session.contextUsage ?? session.inputUsage;
export const sizeOf = (session: Names, input: LanguageModelPrompt): Promise<number> => session.measureContextUsage?.(input) ?? session.measureInputUsage(input);
