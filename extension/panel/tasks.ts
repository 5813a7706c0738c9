// The panel's tasks: running one, and folding its events into what is shown.
import { useRef, useState } from "preact/hooks";
import { Failure, messageOf } from "../link/peer.ts";
import { contextWindow } from "../models/nano.ts";
import * as protocol from "../protocol.ts";
import { askers, call, type Answer } from "./worker.ts";

export type Asked = (protocol.Question | protocol.OpenQuestion) & { answer: (answer: Answer) => void };

export interface Turn {
  id: string;
  text: string;
  steps: protocol.StepReport[];
  thinking: string;
  /** The questions that were answered in words, each with its answer. */
  answered: string[];
  download?: protocol.Download;
  question?: Asked;
  /** A batch's count of finished rows, and those of them that went wrong. */
  rows?: { count: number; problems: protocol.RowResult[] };
  outcome?: Omit<protocol.Outcome, "steps" | "model_calls">;
}

export interface Tasks {
  turns: Turn[];
  usage?: protocol.Usage;
  running: boolean;
  /** With a playbook, the text is only a title. */
  run: (text: string, playbook?: protocol.PlaybookJob) => Promise<void>;
  stop: () => void;
  newChat: () => void;
}

/** A cold Nano takes seconds to answer, and a plain task should not wait for it. */
const nanoPatience: number = 150;
/** Safely below Nano's window, and used until Nano has said its own. */
const usualWindow: number = 4096;

/** The results file has the rest. */
const maxProblems: number = 20;

function nanoWindow(isAvailable: boolean): Promise<number> {
  const late = new Promise((resolve: (tokens: number) => void): void => { setTimeout(resolve, nanoPatience, isAvailable ? usualWindow : 0); });
  return Promise.race([contextWindow(), late]);
}

function withEvent(turn: Turn, { step, thinking, download, row }: protocol.Event): Partial<Turn> {
  if (row) {
    const problems = turn.rows?.problems ?? [];
    const isShown = (row.status === protocol.RowFailed || row.status === protocol.RowUnsure) && problems.length < maxProblems;
    return { steps: [], rows: { count: row.row, problems: isShown ? [...problems, row] : problems } };
  }
  if (step) return { steps: [...turn.steps.filter(({ number }: protocol.StepReport): boolean => number < step.number), step], thinking: "", download: undefined };
  if (thinking) return { thinking: (turn.thinking + thinking).slice(-240) };
  return { download, thinking: "" };
}

export function useTasks(mayHaveNano: boolean): Tasks {
  const [turns, setTurns] = useState<Turn[]>([]);
  const [usage, setUsage] = useState<protocol.Usage>();
  const stopper = useRef<AbortController | undefined>(undefined);
  const [chat, setChat] = useState<string>((): string => crypto.randomUUID());

  function newChat(): void {
    // A host that cannot be reached has forgotten already.
    call(protocol.MethodEndChat, chat).catch((): void => undefined);
    setChat(crypto.randomUUID());
    setTurns([]);
    setUsage(undefined);
  }

  async function run(text: string, playbook?: protocol.PlaybookJob): Promise<void> {
    const id = crypto.randomUUID();
    const { signal } = (stopper.current = new AbortController());
    const update = (change: (turn: Turn) => Partial<Turn>): void => {
      setTurns((all: Turn[]): Turn[] => all.map((turn: Turn): Turn => (turn.id === id ? { ...turn, ...change(turn) } : turn)));
    };
    setTurns((all: Turn[]): Turn[] => [...all, { id, text, steps: [], answered: [], thinking: "" }]);
    askers.set(id, (question: protocol.Question | protocol.OpenQuestion, withdrawn: AbortSignal): Promise<Answer> => {
      const { promise, resolve: answer } = Promise.withResolvers<Answer>();
      withdrawn.addEventListener("abort", (): void => { answer(undefined); });
      update((): Partial<Turn> => ({ question: { ...question, answer }, thinking: "" }));
      void promise.then((given: Answer): void => {
        if (typeof given !== "string") return;
        const shown = "secret" in question && question.secret ? "••••" : given;
        update((turn: Turn): Partial<Turn> => ({ answered: [...turn.answered, `${question.text} ${shown}`] }));
      });
      return promise.finally((): void => { update((): Partial<Turn> => ({ question: undefined })); });
    });
    const onProgress = (event: protocol.Event): void => {
      if (event.context) setUsage(event.context);
      update((turn: Turn): Partial<Turn> => withEvent(turn, event));
    };
    let outcome: Turn["outcome"];
    try {
      const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
      const request: protocol.Run = { task: id, tabId: tab?.id ?? -1, text, playbook, chat, incognito: tab?.incognito ?? false, nanoWindow: await nanoWindow(mayHaveNano) };
      outcome = await call<protocol.Outcome>(protocol.MethodRun, request, { signal, onProgress });
    } catch (error) {
      const stopped = error instanceof Failure && error.code === protocol.CodeCancelled;
      outcome = { status: stopped ? protocol.StatusStopped : protocol.StatusFailed, answer: stopped ? "" : messageOf(error) };
    }
    askers.delete(id);
    update((): Partial<Turn> => ({ outcome, thinking: "", question: undefined, download: undefined }));
  }

  const last = turns.at(-1);
  return { turns, usage, running: last !== undefined && !last.outcome, run, newChat, stop: (): void => stopper.current?.abort() };
}
