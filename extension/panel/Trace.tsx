import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodTrace } from "../protocol.ts";
import { call } from "./worker.ts";

export function TraceView({ id }: { id: number }): JSX.Element {
  const [text, setText] = useState("");

  function onToggle(event: Event): void {
    if ((event.target as HTMLDetailsElement).open) void call<string>(MethodTrace, id).catch(messageOf).then(setText);
  }

  return <details class="trace" onToggle={onToggle}><summary>Trace {id}</summary>{text && <pre tabIndex={0}>{text}</pre>}</details>;
}
