import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { MethodHistorySet, type HistoryChange } from "../protocol.ts";
import { useHistory, type History, type Report, type Reporter } from "./historyState.ts";
import { importTitles } from "./historyTransfers.ts";
import { Message } from "./parts.tsx";
import { call } from "./worker.ts";

export function Reports({ history: { reports, busy } }: { history: History }): JSX.Element {
  return (
    <div class="history-reports" role="status">
      {reports.map(({ text, isProblem }: Report, index: number): JSX.Element => <p key={index} class={isProblem ? "problem" : ""}><Message text={text} /></p>)}
      {busy && <progress aria-label="Working" />}
    </div>
  );
}

export function ConsentCard({ history }: { history: History }): JSX.Element | null {
  const [withTitles, setWithTitles] = useState(true);
  if (history.state?.asked !== false || history.busy) return null;
  const agree = async (report: Reporter): Promise<void> => {
    await call(MethodHistorySet, { capture: true } satisfies HistoryChange);
    report("Pages that you read from now on can be found under History.");
    if (withTitles) await importTitles(report);
  };
  return (
    <section class="history-consent" aria-label="Remember what you read">
      <strong>Remember the pages that you read?</strong>
      <small>Their text stays on this computer, for you to search. Never incognito tabs, mail, banks, pages with a password or card field, or what you type.</small>
      <label class="toggle">
        <input type="checkbox" name="withTitles" checked={withTitles} onChange={(): void => { setWithTitles(!withTitles); }} />
        <span>Start with the titles in Chrome's history and bookmarks</span>
      </label>
      <div class="history-row">
        <button class="primary history-yes" onClick={(): void => { history.attempt(agree); }}>Remember pages</button>
        <button class="history-no" onClick={(): void => { history.change({ capture: false }); }}>No thanks</button>
      </div>
    </section>
  );
}

/** Asks once whether pages may be captured, and shows nothing to a user who has answered before. */
export function HistoryConsent(): JSX.Element {
  const history = useHistory();
  return <><ConsentCard history={history} />{history.state && <Reports history={history} />}</>;
}
