import { render, type JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { StatusDone } from "../protocol.ts";
import { Composer } from "./Composer.tsx";
import { ContextMeter, DownloadBar, Message } from "./parts.tsx";
import { useReadiness, type Readiness } from "./readiness.ts";
import { SettingsView } from "./Settings.tsx";
import { useTasks, type Turn } from "./tasks.ts";
import { TurnView, Welcome } from "./Transcript.tsx";

function deciders({ settings, nano }: Readiness): string {
  const model = settings?.server ? "your server" : nano === "available" ? "Gemini Nano" : "";
  if (!model) return "Planner, no chat model";
  return settings?.everyStep ? `Every step: ${model}` : `Planner, then ${model}`;
}

function Notices({ readiness }: { readiness: Readiness }): JSX.Element | null {
  const { problem, download, nano, settings } = readiness;
  if (download) return <div class="notice"><DownloadBar download={download} /></div>;
  if (problem) return <div class="notice problem" role="alert"><p><Message text={problem} /></p><button onClick={readiness.prepare}>Try again</button></div>;
  if (settings?.server || (nano !== "downloadable" && nano !== "downloading")) return null;
  return (
    <div class="notice offer">
      <p>Gemini Nano can take on what the planner is unsure of.</p>
      <button onClick={readiness.downloadNano}>{nano === "downloading" ? "Show its download" : "Download (about 4 GB)"}</button>
    </div>
  );
}

function Panel(): JSX.Element {
  const readiness = useReadiness();
  const tasks = useTasks(readiness.nano === undefined || readiness.nano === "available");
  const [inSettings, setInSettings] = useState(false);
  const log = useRef<HTMLElement>(null);
  useEffect((): void => {
    log.current?.scrollTo(0, log.current.scrollHeight);
    if (tasks.running) setInSettings(false);
    if (readiness.problem && tasks.turns.at(-1)?.outcome?.status === StatusDone) readiness.prepare();
  }, [tasks.turns]);

  return (
    <>
      <header>
        <h1>Errand</h1>
        <span class="deciders">{deciders(readiness)}</span>
        {tasks.turns.length > 0 && !inSettings && <button class="new-chat" disabled={tasks.running} onClick={tasks.newChat}>New chat</button>}
        <button class="open-settings" disabled={!readiness.settings} onClick={(): void => { setInSettings(!inSettings); }}>{inSettings ? "Back" : "Settings"}</button>
      </header>
      <Notices readiness={readiness} />
      <main ref={log}>
        {inSettings && readiness.settings ? <SettingsView settings={readiness.settings} save={readiness.save} /> : (
          <div role="log">
            {tasks.turns.length === 0 && <Welcome />}
            {tasks.turns.map((turn: Turn): JSX.Element => <TurnView key={turn.id} turn={turn} />)}
          </div>
        )}
      </main>
      <footer>
        <Composer tasks={tasks} />
        <ContextMeter usage={tasks.usage} />
      </footer>
    </>
  );
}

render(<Panel />, document.body);
