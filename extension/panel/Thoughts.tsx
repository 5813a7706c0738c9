import type { JSX } from "preact";
import type { Thought } from "../protocol.ts";
import { Shared, useShared } from "./shared.ts";

const maxLength: number = 20_000;
const thoughts: Shared<Record<string, string>> = new Shared({});

export function noteThought({ task, text }: Thought): null {
  thoughts.update({ [task]: ((thoughts.value[task] ?? "") + text).slice(-maxLength) });
  return null;
}

/** What a reasoning model thought during a task, folded. */
export function Thoughts({ task }: { task: string }): JSX.Element | null {
  const text = useShared(thoughts)[task];
  return text ? <details class="trace thoughts"><summary>Thinking</summary><pre tabIndex={0}>{text}</pre></details> : null;
}
