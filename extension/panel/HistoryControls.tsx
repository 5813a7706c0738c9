import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Forgetting, HistoryState } from "../protocol.ts";
import type { History, Reporter } from "./historyState.ts";
import { addFiles, exportAll, importExport, importTitles } from "./historyTransfers.ts";

interface Props {
  history: History;
  state: HistoryState;
}

const fieldsOf = (event: Event): Record<string, string> => {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Record<string, string>;
};

function FileButton({ name, label, accept, take }: { name: string; label: string; accept: string; take: (files: File[]) => void }): JSX.Element {
  const onChange = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    take([...(input.files ?? [])]);
    input.value = "";
  };
  return <label class="history-file">{label}<input type="file" name={name} accept={accept} multiple onChange={onChange} /></label>;
}

function Forget({ history }: { history: History }): JSX.Element {
  const [pending, setPending] = useState<{ what: Forgetting; named: string }>();
  const [byDay, setByDay] = useState(false);
  const onSubmit = (event: Event): void => {
    const { site = "", span = "", from = "", to = "" } = fieldsOf(event);
    const what: Forgetting = { site: site.trim(), all: span === "all" && !site.trim() };
    let when = span === "all" ? "" : ` from ${span === "1" ? "the last hour" : span === "24" ? "the last 24 hours" : "the last 7 days"}`;
    if (byDay) {
      what.since = new Date(`${from}T00:00`).getTime();
      what.until = new Date(`${to}T24:00`).getTime();
      when = ` from ${from} to ${to}`;
    } else if (span !== "all") {
      what.since = Date.now() - Number(span) * 3_600_000;
    }
    setPending({ what, named: `${what.site ? `every page of ${what.site}` : "every page and file"}${when}` });
  };
  if (pending) {
    return (
      <div class="question">
        <p>Forget {pending.named}? This cannot be undone.</p>
        <button class="stop history-confirm" onClick={(): void => { history.forget(pending.what); setPending(undefined); setByDay(false); }}>Forget</button>
        <button onClick={(): void => { setPending(undefined); setByDay(false); }}>Keep</button>
      </div>
    );
  }
  return (
    <form class="history-row history-forget" onSubmit={onSubmit}>
      <input type="text" name="site" placeholder="Any site" aria-label="Site to forget" />
      <select name="span" aria-label="Time to forget" onChange={(event: Event): void => { setByDay((event.target as HTMLSelectElement).value === "days"); }}>
        <option value="1">Last hour</option>
        <option value="24">Last 24 hours</option>
        <option value="168">Last 7 days</option>
        <option value="days">Chosen days</option>
        <option value="all">All time</option>
      </select>
      {byDay && <><input type="date" name="from" aria-label="First day" required /><input type="date" name="to" aria-label="Last day" required /></>}
      <button>Forget</button>
    </form>
  );
}

export function HistoryControls({ history, state }: Props): JSX.Element {
  const { attempt, change } = history;
  const toggle = (key: "capture" | "openToMCP", label: string, detail: string): JSX.Element => (
    <label class="toggle">
      <input type="checkbox" name={key} checked={state[key]} onChange={(): void => { change({ [key]: !state[key] }); }} />
      <span>{label}<small>{detail}</small></span>
    </label>
  );
  const block = (event: Event): void => {
    change({ block: fieldsOf(event).block });
    (event.target as HTMLFormElement).reset();
  };
  const retentions = [...new Set([0, 7, 30, 90, 365, state.retentionDays])];

  return (
    <div class="settings">
      <h2>Remembering</h2>
      {toggle("capture", "Remember the pages that I read", "Never incognito tabs, mail, banks, or pages with a password or card field.")}
      <label class="history-row">
        Keep pages
        <select name="retention" value={state.retentionDays} onChange={(event: Event): void => { change({ retentionDays: Number((event.target as HTMLSelectElement).value) }); }}>
          {retentions.map((days: number): JSX.Element => <option key={days} value={days}>{days ? `for ${String(days)} days` : "until I forget them"}</option>)}
        </select>
      </label>
      {toggle("openToMCP", "Let MCP clients search my history", "They are often cloud models, which would then see what they find.")}
      <h2>Blocked sites</h2>
      <form class="history-row" onSubmit={block}>
        <input type="text" name="block" placeholder="example.com" aria-label="Site to block" required />
        <button>Block and forget</button>
      </form>
      <ul class="history-blocked">
        {state.blocked.map((site: string): JSX.Element => (
          <li key={site}>{site} <button aria-label={`Unblock ${site}`} onClick={(): void => { change({ unblock: site }); }}>Unblock</button></li>
        ))}
      </ul>
      <h2>Forget</h2>
      <Forget history={history} />
      <h2>Bring in and take out</h2>
      <div class="history-row">
        <FileButton name="add" label="Add files" accept=".pdf,.html,.htm,.md,.markdown,.txt,.json,.jsonl" take={(files: File[]): void => { attempt((report: Reporter): Promise<void> => addFiles(files, report)); }} />
        <button class="history-titles" onClick={(): void => { attempt(importTitles); }}>Add Chrome's titles</button>
        <button class="history-export" onClick={(): void => { attempt(exportAll); }}>Export</button>
        <FileButton
          name="import" label="Import" accept=".jsonl"
          take={(files: File[]): void => { attempt(async (report: Reporter): Promise<void> => { for (const file of files) await importExport(file, report); }); }}
        />
      </div>
    </div>
  );
}
