// What the panel has to work with: the host, its settings, the embedding model and the chat model.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodGetSettings, MethodPrepare, MethodSetSettings, type Download, type Models, type Settings } from "../protocol.ts";
import { modelState, refresh, wantsNano } from "./models.ts";
import { useShared } from "./shared.ts";
import { call } from "./worker.ts";

export interface Readiness {
  settings?: Settings;
  /** Undefined until Chrome has answered, and "unavailable" while another model is chosen. */
  nano?: Availability;
  /** The chat model's name, or "" where there is none. */
  model: string;
  download?: Download;
  problem: string;
  prepare: () => void;
  save: (settings: Settings) => Promise<void>;
}

export function useReadiness(): Readiness {
  const chat = useShared(modelState);
  const [settings, setSettings] = useState<Settings>();
  const [download, setDownload] = useState<Download>();
  const [problem, setProblem] = useState("");
  const readSettings = (): Promise<void> => call<Settings>(MethodGetSettings).then(setSettings);

  function prepare(): void {
    Promise.all([readSettings(), refresh()])
      .then((): Promise<unknown> => call(MethodPrepare, null, { onProgress: setDownload }))
      .then((): void => { setProblem(""); }, (error: unknown): void => { setProblem(messageOf(error)); })
      .finally((): void => { setDownload(undefined); });
  }

  useEffect((): void => {
    prepare();
    // The terminal, or Chrome itself, may have changed the model meanwhile.
    addEventListener("focus", (): void => { refresh().catch((): void => undefined); });
  }, []);
  // Choosing a server changes the settings.
  useEffect((): void => { if (chat.models) readSettings().catch((): void => undefined); }, [chat.models]);

  const models: Models | undefined = chat.models;
  const nano = !models || wantsNano(models) ? chat.nano : "unavailable";
  return {
    settings, nano, model: nano === "available" ? "Gemini Nano" : (models?.label ?? ""), download: download ?? chat.download, problem, prepare,
    save: (changed: Settings): Promise<void> => call<Settings>(MethodSetSettings, changed).then(setSettings).then(refresh),
  };
}
