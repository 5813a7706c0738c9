import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodSavePlaybook } from "../protocol.ts";
import { Message } from "./parts.tsx";
import { call } from "./worker.ts";

/** Asks for a new playbook's name. */
export function NameForm({ action, onName }: { action: string; onName: (name: string) => void }): JSX.Element {
  function onSubmit(event: Event): void {
    event.preventDefault();
    onName((new FormData(event.target as HTMLFormElement).get("playbook") as string).trim().replace(/\s+/g, "-"));
  }

  return (
    <form class="playbook-name" onSubmit={onSubmit}>
      <input name="playbook" aria-label="Name of the new playbook" placeholder="Name, such as claim" autocomplete="off" required />
      <button>{action}</button>
    </form>
  );
}

export function SaveRun({ trace }: { trace: number }): JSX.Element {
  const [saved, setSaved] = useState("");
  const [problem, setProblem] = useState("");
  if (saved) return <small class="saved">Saved under Playbooks as {saved}.</small>;
  return (
    <details class="save-run">
      <summary>Save as a playbook</summary>
      <NameForm action="Save" onName={(name: string): void => { call<string>(MethodSavePlaybook, { trace, name }).then(setSaved, (error: unknown): void => { setProblem(messageOf(error)); }); }} />
      {problem && <p class="problem" role="alert"><Message text={problem} /></p>}
    </details>
  );
}
