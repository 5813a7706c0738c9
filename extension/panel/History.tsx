import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { readTab } from "../capture/tab.ts";
import { messageOf } from "../link/peer.ts";
import { contextWindow } from "../models/nano.ts";
import * as protocol from "../protocol.ts";
import { ConsentCard, Reports } from "./HistoryConsent.tsx";
import { HistoryControls } from "./HistoryControls.tsx";
import { Answer, Result } from "./HistoryResults.tsx";
import { pagesCounted, useHistory, type History, type Reporter } from "./historyState.ts";
import { addFiles } from "./historyTransfers.ts";
import { Message } from "./parts.tsx";
import type { ViewProps } from "./view.ts";
import { call } from "./worker.ts";

export { HistoryConsent } from "./HistoryConsent.tsx";

const typingPause: number = 60;

/** What is shown for the text in the search field. */
interface Shown {
  results?: protocol.Passage[];
  answer?: protocol.CitedAnswer;
  problem?: string;
  isAsking?: boolean;
}

async function currentPage(): Promise<protocol.Visit> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const page = await readTab(tab?.id ?? -1).catch((): undefined => undefined);
  if (!page) throw new Error("This tab cannot be read. Go to a web page and ask again.");
  return page;
}

function useFinder(query: string, state?: protocol.HistoryState): { shown: Shown; ask: (ofPage: boolean) => void } {
  const [shown, setShown] = useState<Shown>({});
  const current = useRef<{ stopper: AbortController; query: string; isQuestion: boolean } | undefined>(undefined);

  /** Only the latest request is shown, and the one before it is stopped. */
  function show(isQuestion: boolean, request: (signal: AbortSignal) => Promise<Shown>): void {
    current.current?.stopper.abort();
    const { signal } = (current.current = { stopper: new AbortController(), query, isQuestion }).stopper;
    void request(signal).catch((error: unknown): Shown => ({ problem: messageOf(error) })).then((next: Shown): void => { if (!signal.aborted) setShown(next); });
  }

  useEffect((): (() => void) => {
    const timer = setTimeout((): void => {
      if (current.current?.isQuestion && current.current.query === query) return;
      show(false, async (signal: AbortSignal): Promise<Shown> =>
        query.trim() ? { results: await call(protocol.MethodHistorySearch, { text: query, limit: 20 } satisfies protocol.HistoryQuery, { signal }) } : {});
    }, typingPause);
    return (): void => { clearTimeout(timer); };
  }, [query, state]);
  useEffect((): (() => void) => (): void => current.current?.stopper.abort(), []);

  function ask(ofPage: boolean): void {
    setShown({ isAsking: true });
    show(true, async (signal: AbortSignal): Promise<Shown> => {
      const question: protocol.HistoryQuestion = { task: crypto.randomUUID(), text: query, page: ofPage ? await currentPage() : undefined, nanoWindow: await contextWindow() };
      return { answer: await call(protocol.MethodHistoryAsk, question, { signal }) };
    });
  }
  return { shown, ask };
}

/** Takes files that are dropped anywhere on the panel, and tells whether some are being held over it. */
function useDrops(history: History): boolean {
  const [isOver, setOver] = useState(false);
  useEffect((): (() => void) => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      const files = [...event.dataTransfer.files];
      if (event.type === "drop") history.attempt((report: Reporter): Promise<void> => addFiles(files, report));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { signal: listening.signal });
    return (): void => { listening.abort(); };
  }, []);
  return isOver;
}

function Status({ history, state }: { history: History; state: protocol.HistoryState }): JSX.Element {
  const isPaused = state.capture && state.pausedUntil > Date.now();
  const until = new Date(state.pausedUntil).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
  return (
    <small class="history-status">
      {pagesCounted(state.pages)} · {isPaused ? `paused until ${until}` : state.capture ? "remembering" : "not remembering"}
      {state.capture && <button class="history-link history-pause" onClick={(): void => { history.change({ pauseMinutes: isPaused ? 0 : 60 }); }}>{isPaused ? "Resume" : "Pause for an hour"}</button>}
    </small>
  );
}

export const HistoryView: (props: ViewProps) => JSX.Element = (): JSX.Element => {
  const history = useHistory();
  const { state } = history;
  const [query, setQuery] = useState("");
  const { shown, ask } = useFinder(query, state);
  const field = useRef<HTMLInputElement>(null);
  useEffect((): void => field.current?.focus(), []);
  const isEmpty = query.trim() === "";

  return (
    <section class={useDrops(history) ? "history dropping" : "history"} aria-label="History">
      <ConsentCard history={history} />
      <input
        ref={field} type="search" name="history" aria-label="Search or ask" placeholder="Search what you have read, or ask" maxLength={1000}
        value={query} onInput={(event: Event): void => { setQuery((event.target as HTMLInputElement).value); history.dismiss(); }}
      />
      <div class="history-row">
        <button class="ask-history" disabled={isEmpty} onClick={(): void => { ask(false); }}>Ask my history</button>
        <button class="ask-page" disabled={isEmpty} onClick={(): void => { ask(true); }}>Ask this page</button>
      </div>
      {state && <Status history={history} state={state} />}
      <Reports history={history} />
      {shown.isAsking && <progress aria-label="Looking for the answer" />}
      {shown.problem && <p class="problem" role="alert"><Message text={shown.problem} /></p>}
      {shown.answer && <Answer answer={shown.answer} />}
      {shown.results?.length === 0 && <p class="history-none">Nothing that you have read matches.</p>}
      {shown.results && (
        <ol>{shown.results.map((result: protocol.Passage): JSX.Element => <Result key={result.url} result={result} query={query} forget={(): void => { history.forget({ url: result.url }); }} />)}</ol>
      )}
      {isEmpty && <small>Try “sourdough last week on wikipedia”. Drop PDF, HTML, Markdown, text or JSON files here to add them.</small>}
      {isEmpty && state && <HistoryControls history={history} state={state} />}
    </section>
  );
};
