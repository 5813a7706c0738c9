import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodRevoke, MethodSites, type Settings } from "../protocol.ts";
import { ModelCheck } from "./ModelCheck.tsx";
import { ModelPicker } from "./ModelPicker.tsx";
import { modelState, refresh } from "./models.ts";
import { OwnServer } from "./OwnServer.tsx";
import { Message } from "./parts.tsx";
import { useShared } from "./shared.ts";
import { Toggle } from "./Toggle.tsx";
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
  useEffect((): void => {
    listSites(MethodSites);
    attempt(refresh());
  }, []);
  const chat = useShared(modelState);
  const shownProblem = problem || (chat.problem ?? chat.models?.problem);

  const toggle = (key: "everyStep" | "shareTabs", label: string, detail: string): JSX.Element => (
    <Toggle name={key} isOn={settings[key]} label={label} detail={detail} onChange={(isOn: boolean): void => { attempt(save({ ...settings, [key]: isOn })); }} />
  );

  return (
    <section class="settings" aria-label="Settings">
      <h2>Model</h2>
      {shownProblem && <p class="problem model-problem" role="alert"><Message text={shownProblem} /></p>}
      {chat.models && <ModelPicker models={chat.models} server={settings.server} />}
      {toggle("everyStep", "Send every step to the model", "Otherwise the model gets only what the planner is unsure of.")}
      <OwnServer server={settings.server} forget={(): void => { attempt(save({ ...settings, server: "" })); }} />
      <ModelCheck />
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
