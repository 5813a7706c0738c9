// The history's state as the panel knows it, and the work that changes it.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import * as protocol from "../protocol.ts";
import { call } from "./worker.ts";

export interface Report {
  text: string;
  isProblem: boolean;
}

export type Reporter = (text: string, isProblem?: boolean) => void;

export interface History {
  state?: protocol.HistoryState;
  reports: Report[];
  busy: boolean;
  /** Runs work, shows what it reports or why it failed, and reads the state again. */
  attempt: (work: (report: Reporter) => Promise<unknown>) => void;
  dismiss: () => void;
  change: (change: protocol.HistoryChange) => void;
  forget: (what: protocol.Forgetting) => void;
}

export const pagesCounted = (count: number): string => `${count.toLocaleString()} ${count === 1 ? "page" : "pages"}`;

export function useHistory(): History {
  const [state, setState] = useState<protocol.HistoryState>();
  const [reports, setReports] = useState<Report[]>([]);
  const [running, setRunning] = useState(0);
  const report: Reporter = (text: string, isProblem: boolean = false): void => { setReports((all: Report[]): Report[] => [...all, { text, isProblem }]); };
  const fail = (error: unknown): void => { report(messageOf(error), true); };
  const refresh = (): Promise<void> => call<protocol.HistoryState>(protocol.MethodHistoryState).then(setState);

  function attempt(work: (report: Reporter) => Promise<unknown>): void {
    setReports([]);
    setRunning((count: number): number => count + 1);
    work(report).finally(refresh).catch(fail).finally((): void => { setRunning((count: number): number => count - 1); });
  }

  const deleting = (method: string, params: unknown, isAsked: boolean): void => {
    attempt(async (): Promise<void> => {
      const { forgotten } = await call<protocol.HistoryState>(method, params);
      if (isAsked || forgotten > 0) report(`Forgot ${pagesCounted(forgotten)}.`);
    });
  };

  useEffect((): (() => void) => {
    refresh().catch(fail);
    // The terminal, or browsing, may have changed it.
    const onFocus = (): void => { refresh().catch((): void => undefined); };
    addEventListener("focus", onFocus);
    return (): void => { removeEventListener("focus", onFocus); };
  }, []);

  return {
    state, reports, busy: running > 0, attempt,
    dismiss: (): void => { setReports([]); },
    change: (change: protocol.HistoryChange): void => { deleting(protocol.MethodHistorySet, change, false); },
    forget: (what: protocol.Forgetting): void => { deleting(protocol.MethodHistoryForget, what, true); },
  };
}
