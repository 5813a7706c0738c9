import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PlaybookEntry, PlaybookInput } from "../protocol.ts";
import { base64OfSmall } from "./files.ts";
import type { Tasks } from "./tasks.ts";

interface Props {
  entry: PlaybookEntry;
  tasks: Tasks;
  onEdit: () => void;
  onExport: () => void;
  onDelete: () => void;
}

function RunForm({ entry: { name, inputs }, tasks }: Pick<Props, "entry" | "tasks">): JSX.Element {
  const [table, setTable] = useState<File>();

  async function run(form: FormData): Promise<void> {
    const value = (key: string): string => form.get(key) as string;
    // What is left empty comes from the table or, if it is a secret, is asked for.
    const given = inputs.filter((input: PlaybookInput): boolean => value(input.name) !== "" || !(table ?? input.secret));
    const set = given.map((input: PlaybookInput): string => `${input.name}=${value(input.name)}`);
    if (table) await tasks.run(`Run ${name} for each row of ${table.name}`, { name, set, csv: await base64OfSmall(table), retry: value(":retry") });
    else await tasks.run(`Run ${name}`, { name, set });
  }

  return (
    <form class="run" onSubmit={(event: Event): void => { event.preventDefault(); void run(new FormData(event.target as HTMLFormElement)); }}>
      {inputs.map((input: PlaybookInput): JSX.Element => (
        <label key={`${input.name} ${String(!table)}`}>
          {input.name}
          <input name={input.name} {...(input.secret ? { type: "password" } : { type: "text" })} autocomplete="off" defaultValue={table ? "" : input.default} placeholder={table ? "From the file" : ""} />
        </label>
      ))}
      {inputs.length > 0 && (
        <label>
          Or once for each row of a CSV file
          <input type="file" accept=".csv,.tsv,.txt" onChange={(event: Event): void => { setTable((event.target as HTMLInputElement).files?.[0]); }} />
        </label>
      )}
      {table && <label>Rows to repeat, although they were submitted<input type="text" name=":retry" placeholder="None. Or 3,7 or all" /></label>}
      <button class="primary" disabled={tasks.running}>{table ? "Run the rows" : "Run"}</button>
    </form>
  );
}

export function PlaybookCard({ entry, tasks, onEdit, onExport, onDelete }: Props): JSX.Element {
  const [isSure, setSure] = useState(false);
  return (
    <details class="playbook" data-name={entry.name} name="playbook" onToggle={(): void => { setSure(false); }}>
      <summary><strong>{entry.name}</strong><small class={entry.problem ? "problem" : ""}>{entry.problem ?? entry.description}</small></summary>
      {entry.steps > 0 && <RunForm entry={entry} tasks={tasks} />}
      <div class="buttons">
        <button class="edit" onClick={onEdit}>Edit</button>
        <button class="export" onClick={onExport}>Export</button>
        <button class={isSure ? "delete stop" : "delete"} onClick={isSure ? onDelete : (): void => { setSure(true); }}>{isSure ? "Delete for good" : "Delete"}</button>
      </div>
    </details>
  );
}
