import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Tasks } from "./tasks.ts";

export function Composer({ tasks }: { tasks: Tasks }): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect((): void => box.current?.focus(), []);

  function send(): void {
    const text = box.current?.value.trim();
    if (!box.current || !text || tasks.running) return;
    box.current.value = "";
    void tasks.run(text);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") tasks.stop();
    // Enter also confirms a character in an input method.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div class="composer">
      <textarea ref={box} rows={2} aria-label="Task" placeholder="Type a task, then Enter" onKeyDown={onKeyDown} />
      {tasks.running ? <button class="stop" onClick={tasks.stop}>Stop</button> : <button class="primary send" onClick={send}>Send</button>}
    </div>
  );
}
