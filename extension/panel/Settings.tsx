import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodRevoke, MethodSites, type Settings } from "../protocol.ts";
import { Message } from "./parts.tsx";
import { call } from "./worker.ts";

interface Props {
  settings: Settings;
  save: (settings: Settings) => Promise<void>;
}

export function SettingsView({ settings, save }: Props): JSX.Element {
  const [sites, setSites] = useState<string[]>([]);
  const [problem, setProblem] = useState("");
  const attempt = (work: Promise<unknown>): void => {
    work.then((): void => { setProblem(""); }, (error: unknown): void => { setProblem(messageOf(error)); });
  };
  const listSites = (method: string, site?: string): void => { attempt(call<string[]>(method, site).then(setSites)); };
  useEffect((): void => { listSites(MethodSites); }, []);

  const toggle = (key: "everyStep" | "shareTabs", label: string, detail: string): JSX.Element => (
    <label class="toggle">
      <input type="checkbox" name={key} checked={settings[key]} data-saved={settings[key]} onChange={(): void => { attempt(save({ ...settings, [key]: !settings[key] })); }} />
      <span>{label}<small>{detail}</small></span>
    </label>
  );

  return (
    <section class="settings" aria-label="Settings">
      <h2>Model</h2>
      <label>
        Local model server
        <input
          type="url" name="server" placeholder="http://127.0.0.1:8080/v1" defaultValue={settings.server}
          onChange={(event: Event): void => { attempt(save({ ...settings, server: (event.target as HTMLInputElement).value.trim() })); }}
        />
        <small>llama-server, Ollama or LM Studio. Leave it empty to use Gemini Nano where Chrome has it.</small>
      </label>
      {problem && <p class="problem" role="alert"><Message text={problem} /></p>}
      {toggle("everyStep", "Send every step to the model", "Otherwise the model gets only what the planner is unsure of.")}
      <h2>Access</h2>
      {toggle("shareTabs", "Let the terminal and MCP use this browser", "Programs that run under your account can then act in your signed-in tabs.")}
      <h2>Allowed sites</h2>
      {sites.length === 0 && <small>None yet. Errand asks before its first task on a site.</small>}
      <ul>
        {sites.map((site: string): JSX.Element => (
          <li key={site}>{site} <button aria-label={`Revoke ${site}`} onClick={(): void => { listSites(MethodRevoke, site); }}>Revoke</button></li>
        ))}
      </ul>
    </section>
  );
}
