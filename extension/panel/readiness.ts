// What the panel has to work with: the host, its settings, the embedding model and Gemini Nano.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import * as nano from "../models/nano.ts";
import { MethodGetSettings, MethodPrepare, MethodSetSettings, type Download, type Settings } from "../protocol.ts";
import { call } from "./worker.ts";

export interface Readiness {
  settings?: Settings;
  /** Undefined until Chrome has answered. */
  nano?: Availability;
  download?: Download;
  problem: string;
  prepare: () => void;
  downloadNano: () => void;
  save: (settings: Settings) => Promise<void>;
}

export function useReadiness(): Readiness {
  const [settings, setSettings] = useState<Settings>();
  const [availability, setAvailability] = useState<Availability>();
  const [download, setDownload] = useState<Download>();
  const [problem, setProblem] = useState("");

  function track(work: Promise<unknown>): void {
    work
      .then((): void => { setProblem(""); }, (error: unknown): void => { setProblem(messageOf(error)); })
      .finally((): void => { setDownload(undefined); });
  }

  async function checkNano(): Promise<void> {
    setAvailability(await nano.availability().catch((): Availability => "unavailable"));
    await nano.contextWindow();
  }

  function prepare(): void {
    void checkNano();
    track(call<Settings>(MethodGetSettings).then(setSettings).then((): Promise<unknown> => call(MethodPrepare, null, { onProgress: setDownload })));
  }

  useEffect(prepare, []);
  return {
    settings, nano: availability, download, problem, prepare,
    downloadNano: (): void => {
      track(nano.download((done: number): void => { setDownload({ name: "Gemini Nano", done, total: 1 }); }).then(checkNano));
    },
    save: (changed: Settings): Promise<void> => call<Settings>(MethodSetSettings, changed).then(setSettings),
  };
}
