// Chrome's Summarizer, which shortens a conversation's history.

const options: SummarizerCreateCoreOptions = { type: "key-points", format: "plain-text", length: "short", expectedInputLanguages: ["en"], outputLanguage: "en" };

/** Gives "" where Chrome has no Summarizer ready. It starts no download. */
export async function summarize(text: string, signal: AbortSignal): Promise<string> {
  if (!("Summarizer" in globalThis) || (await Summarizer.availability(options)) !== "available") return "";
  const summarizer = await Summarizer.create({ ...options, sharedContext: "Tasks that a user gave a browser assistant, and how each ended.", signal });
  try {
    return await summarizer.summarize(text, { signal });
  } finally {
    summarizer.destroy();
  }
}
