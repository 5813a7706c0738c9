import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { availability, contextWindow } from "../models/nano.ts";
import { MethodCheckModel, type ModelCheck as Request } from "../protocol.ts";
import { Thoughts } from "./Thoughts.tsx";
import { call } from "./worker.ts";

export function ModelCheck(): JSX.Element {
  const [report, setReport] = useState("");
  const [task, setTask] = useState("");
  const [isRunning, setRunning] = useState(false);
  const leaving = useMemo((): AbortController => new AbortController(), []);
  useEffect((): (() => void) => (): void => { leaving.abort(); }, []);

  async function check(): Promise<void> {
    const add = (line: string): void => { setReport((text: string): string => `${text}${line}\n`); };
    setRunning(true);
    setReport(`${navigator.userAgent}\nGemini Nano: ${await availability().catch(messageOf)}\n`);
    const request: Request = { task: crypto.randomUUID(), nanoWindow: await contextWindow() };
    setTask(request.task);
    await call(MethodCheckModel, request, { signal: leaving.signal, onProgress: add }).catch((error: unknown): void => { add(messageOf(error)); });
    setRunning(false);
  }

  return (
    <div class="model-check">
      <button class="check" disabled={isRunning} onClick={(): void => { void check(); }}>{isRunning ? "Checking…" : "Check my model"}</button>
      {report && !isRunning && <button class="copy" onClick={(): void => { void navigator.clipboard.writeText(report); }}>Copy the report</button>}
      {report && <pre tabIndex={0} aria-live="polite">{report}</pre>}
      <Thoughts task={task} />
    </div>
  );
}
