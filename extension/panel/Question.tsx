import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Asked } from "./tasks.ts";

function Words({ secret, answer }: { secret: boolean; answer: Asked["answer"] }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect((): void => box.current?.focus(), []);

  function send(event: Event): void {
    event.preventDefault();
    answer(box.current?.value);
  }

  return (
    <form onSubmit={send}>
      <input ref={box} {...(secret ? { type: "password" } : { type: "text" })} aria-label="Your answer" autocomplete="off" required />
      <button class="primary">Answer</button>
      <button type="button" onClick={(): void => { answer(undefined); }}>End the task</button>
    </form>
  );
}

export function QuestionView({ question }: { question: Asked }): JSX.Element {
  return (
    <div class="question" role="group" aria-label="Question">
      <p>{question.text}</p>
      {"choices" in question ? question.choices.map((choice: string, index: number): JSX.Element => (
        <button key={choice} class={index === 0 ? "primary" : ""} onClick={(): void => { question.answer(index); }}>{choice}</button>
      )) : <Words secret={question.secret} answer={question.answer} />}
    </div>
  );
}
