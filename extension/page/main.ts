// The page script. It runs in an isolated world, so the page's own scripts can neither see nor change it.
import type { Answer } from "../protocol.ts";
import { addFilePart, assign, choose, findFileInput, focus, range, read, selectAll, selectText, useFileInput } from "./fields.ts";
import { forgetLabels } from "./labels.ts";
import { locale } from "./locale.ts";
import { Blocked, closedRoots, elementOf, listening } from "./nodes.ts";
import { aim, arm, centre, landing, throughFrame } from "./pointer.ts";
import { nextGesture, startRecording, stopRecording } from "./record.ts";
import { scan, suspects } from "./scan.ts";
import { frameIndex, framePath, insert, key, mouse } from "./synthetic.ts";
import { tables } from "./tables.ts";
import { highlight, reveal, scroll } from "./view.ts";
import { change, disturb, quiet } from "./watch.ts";

const methods = {
  scan, change, quiet, aim, arm, landing, throughFrame, centre, read, focus, selectAll, assign, choose, range, selectText,
  findFileInput, addFilePart, scroll, reveal, highlight, tables, locale, mouse, key, insert, frameIndex, startRecording, nextGesture, stopRecording,
};

/** Answers in JSON text, which crosses to the host several times faster than an object. */
async function call(method: string, arg: unknown): Promise<string> {
  let answer: Answer;
  forgetLabels();
  if (!["scan", "change", "quiet"].includes(method)) disturb();
  try {
    answer = { value: await (methods[method as keyof typeof methods] as (arg: unknown) => unknown)(arg) };
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    answer = { problem: { obstacle: error.obstacle, detail: error.message } };
  }
  return JSON.stringify(answer);
}

/** Takes the nodes that only the debugger can find: closed shadow roots, and elements with click listeners. */
function adopt(...nodes: Node[]): void {
  disturb();
  for (const node of nodes) {
    if (node instanceof ShadowRoot) closedRoots.set(node.host, node);
    else listening.add(node);
  }
}

const api = { call, adopt, elementOf, useFileInput, framePath, takeSuspects: (): Element[] => suspects.splice(0) };

declare global {
  var errand: typeof api | undefined;
}

// An element with the id "errand" would show through as a global too.
if (!Object.hasOwn(globalThis, "errand")) globalThis.errand = api;
