import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodDeletePlaybook, MethodPlaybooks, MethodPlaybookText, MethodSavePlaybook, type PlaybookEntry } from "../protocol.ts";
import { base64OfSmall, offerFile } from "./files.ts";
import { Message } from "./parts.tsx";
import { PlaybookCard } from "./PlaybookCard.tsx";
import { NameForm } from "./SaveRun.tsx";
import type { ViewProps } from "./view.ts";
import { call } from "./worker.ts";

/** A playbook's text in the editor, with the name that it is saved under if it has one. */
interface Draft {
  text: string;
  replaces?: string;
}

const example: string = `name: claim
description: File an expense claim
inputs: [merchant]
steps:
  - type "{merchant}" into Merchant
  - click File claim
  - expect "Claim received"
`;

/** Outlives the view, so that a look at the chat loses no edit. */
let unsaved: Draft | undefined;

export function PlaybooksView({ tasks }: ViewProps): JSX.Element {
  const [entries, setEntries] = useState<PlaybookEntry[]>();
  const [draft, setDraft] = useState(unsaved);
  const [problem, setProblem] = useState("");
  const edit = (next?: Draft): void => { setDraft((unsaved = next)); };

  function attempt(work: Promise<unknown>): void {
    work.then(async (): Promise<string> => {
      setEntries(await call<PlaybookEntry[]>(MethodPlaybooks));
      return "";
    }).catch(messageOf).then(setProblem, setProblem);
  }
  useEffect((): void => { attempt(Promise.resolve()); }, []);

  async function save(file: Blob, replaces?: string): Promise<void> {
    await call(MethodSavePlaybook, { file: await base64OfSmall(file), replaces });
    edit(undefined);
  }

  function onImport(event: Event): void {
    const input = event.target as HTMLInputElement;
    const file = input.files?.[0];
    if (file) attempt(save(file).finally((): void => { input.value = ""; }));
  }

  const withText = (name: string, use: (text: string) => void) => (): void => { attempt(call<string>(MethodPlaybookText, name).then(use)); };
  const complaint = problem && <p class="problem" role="alert"><Message text={problem} /></p>;
  if (draft) {
    return (
      <section class="playbooks" aria-label="Playbook editor">
        <textarea class="source" aria-label="The playbook, in YAML" spellcheck={false} value={draft.text} onInput={(event: Event): void => { edit({ ...draft, text: (event.target as HTMLTextAreaElement).value }); }} />
        {complaint}
        <div class="buttons">
          <button class="primary save" onClick={(): void => { attempt(save(new Blob([draft.text]), draft.replaces)); }}>Save</button>
          <button onClick={(): void => { edit(undefined); setProblem(""); }}>Cancel</button>
        </div>
      </section>
    );
  }
  return (
    <section class="playbooks" aria-label="Playbooks">
      {entries?.length === 0 && <p>A playbook repeats a task exactly, without a model. Save a finished task from the chat, or record yourself doing it in this tab.</p>}
      <fieldset disabled={tasks.running}><NameForm action="Record" onName={(name: string): void => { void tasks.run(`Record ${name}`, { name, record: true }); }} /></fieldset>
      <div class="buttons">
        <button class="write" onClick={(): void => { edit({ text: example }); }}>Write one</button>
        <label class="import">Import<input type="file" accept=".yaml,.yml,.txt" onChange={onImport} /></label>
      </div>
      {complaint}
      {entries?.map((entry: PlaybookEntry): JSX.Element => (
        <PlaybookCard
          key={entry.name} entry={entry} tasks={tasks}
          onEdit={withText(entry.name, (text: string): void => { edit({ text, replaces: entry.name }); })}
          onExport={withText(entry.name, (text: string): void => { offerFile(`${entry.name}.yaml`, text); })}
          onDelete={(): void => { attempt(call(MethodDeletePlaybook, entry.name)); }}
        />
      ))}
    </section>
  );
}
