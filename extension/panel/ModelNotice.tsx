import type { JSX } from "preact";
import { downloadNano, modelState, wantsNano } from "./models.ts";
import { Message } from "./parts.tsx";
import { useShared } from "./shared.ts";

export function NanoDownload({ state }: { state: Availability }): JSX.Element {
  return <button onClick={downloadNano}>{state === "downloading" ? "Show its download" : "Download (about 4 GB)"}</button>;
}

/** The next step for someone who has no chat model yet. */
export function ModelNotice({ openSettings }: { openSettings: () => void }): JSX.Element | null {
  const { models, nano, problem } = useShared(modelState);
  if (!models || !nano || !wantsNano(models) || nano === "available") return null;
  if (nano === "unavailable") {
    return <div class="notice no-model"><p>Plain requests work now. Harder ones need a chat model.</p><button onClick={openSettings}>Choose one</button></div>;
  }
  return (
    <div class="notice offer">
      <p>Gemini Nano can take on what the planner is unsure of.</p>
      {problem && <p class="problem" role="alert"><Message text={problem} /></p>}
      <NanoDownload state={nano} />
    </div>
  );
}
