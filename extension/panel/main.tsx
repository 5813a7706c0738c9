import { render, type JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { StatusDone } from "../protocol.ts";
import { Composer } from "./Composer.tsx";
import { HistoryConsent, HistoryView } from "./History.tsx";
import { ModelNotice } from "./ModelNotice.tsx";
import { ContextMeter, DownloadBar, Message } from "./parts.tsx";
import { PlaybooksView } from "./Playbooks.tsx";
import { ProfileView } from "./Profile.tsx";
import { useReadiness, type Readiness } from "./readiness.ts";
import { SettingsView } from "./Settings.tsx";
import { useTasks, type Turn } from "./tasks.ts";
import { TurnView, Welcome } from "./Transcript.tsx";

function deciders({ settings, model }: Readiness): string {
  if (!model) return "Planner, no chat model";
  return settings?.everyStep ? `Every step: ${model}` : `Planner, then ${model}`;
}

function Notices({ readiness, openSettings }: { readiness: Readiness; openSettings?: () => void }): JSX.Element | null {
  const { problem, download } = readiness;
  if (download) return <div class="notice"><DownloadBar download={download} /></div>;
  if (problem) return <div class="notice problem" role="alert"><p><Message text={problem} /></p><button onClick={readiness.prepare}>Try again</button></div>;
  return openSettings ? <ModelNotice openSettings={openSettings} /> : null;
}

const views = ["Chat", "History", "Playbooks", "Profile", "Settings"] as const;
type View = (typeof views)[number];

function Panel(): JSX.Element {
  const readiness = useReadiness();
  const tasks = useTasks(readiness.nano === undefined || readiness.nano === "available");
  const [view, setView] = useState<View>("Chat");
  const log = useRef<HTMLElement>(null);
  useEffect((): void => {
    log.current?.scrollTo(0, log.current.scrollHeight);
    if (tasks.running) setView("Chat");
    if (readiness.problem && tasks.turns.at(-1)?.outcome?.status === StatusDone) readiness.prepare();
  }, [tasks.turns]);

  return (
    <>
      <header>
        <h1>Errand</h1>
        <span class="deciders">{deciders(readiness)}</span>
        {tasks.turns.length > 0 && view === "Chat" && <button class="new-chat" disabled={tasks.running} onClick={tasks.newChat}>New chat</button>}
      </header>
      <nav aria-label="Views">
        {views.map((each: View): JSX.Element => (
          <button key={each} class={`open-${each.toLowerCase()}`} aria-current={each === view} disabled={each === "Settings" && !readiness.settings} onClick={(): void => { setView(each); }}>{each}</button>
        ))}
      </nav>
      <Notices readiness={readiness} openSettings={view === "Chat" && tasks.turns.length === 0 ? (): void => { setView("Settings"); } : undefined} />
      <main ref={log}>
        {view === "History" && <HistoryView tasks={tasks} />}
        {view === "Playbooks" && <PlaybooksView tasks={tasks} />}
        {view === "Profile" && <ProfileView tasks={tasks} />}
        {view === "Settings" && readiness.settings && <SettingsView settings={readiness.settings} save={readiness.save} />}
        {view === "Chat" && (
          <div role="log">
            {tasks.turns.length === 0 && <><Welcome /><HistoryConsent /></>}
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
