import type { JSX } from "preact";
import type { RowResult, StepReport } from "../protocol.ts";
import { DownloadBar, Message } from "./parts.tsx";
import { offerFile } from "./files.ts";
import { QuestionView } from "./Question.tsx";
import { SaveRun } from "./SaveRun.tsx";
import type { Turn } from "./tasks.ts";
import { Thoughts } from "./Thoughts.tsx";
import { TraceView } from "./Trace.tsx";

const marks: Record<string, string> = { running: "…", done: "✓", failed: "✕" };
const verdicts: Record<string, string> = { done: "Done", failed: "Not done", needs_user: "Needs you", stopped: "Stopped" };

function Step({ step }: { step: StepReport }): JSX.Element {
  return (
    <li class={`step ${step.state}`}>
      <span class="mark" role="img" aria-label={step.state}>{marks[step.state]}</span>
      <span class="what">{step.text}{step.note && <small>{step.note}</small>}</span>
      <span class="decider" title="What decided this step">{step.decider}</span>
    </li>
  );
}

export function TurnView({ turn }: { turn: Turn }): JSX.Element {
  const { question, outcome, rows } = turn;
  return (
    <article class="turn" data-status={outcome?.status ?? "running"}>
      <p class="request">{turn.text}</p>
      {turn.answered.map((line: string, index: number): JSX.Element => <small key={index} class="answered">{line}</small>)}
      {rows?.problems.map(({ row, status, answer }: RowResult): JSX.Element => <small key={row} class="row-problem">Row {row}, {status}: {answer}</small>)}
      {rows && !outcome && <small>Row {rows.count + 1}</small>}
      {turn.steps.length > 0 && <ol>{turn.steps.map((step: StepReport): JSX.Element => <Step key={step.number} step={step} />)}</ol>}
      {turn.download && <DownloadBar download={turn.download} />}
      <Thoughts task={turn.id} />
      {turn.thinking && <p class="thinking" aria-hidden="true">{turn.thinking}</p>}
      {question && <QuestionView key={question.text} question={question} />}
      {outcome && <p class={`outcome ${outcome.status}`}><strong>{verdicts[outcome.status]}.</strong> <Message text={outcome.answer} /></p>}
      {outcome?.results && <button class="results" onClick={(): void => { offerFile("results.csv", outcome.results ?? ""); }}>Download the results</button>}
      {outcome?.savable && outcome.trace && <SaveRun trace={outcome.trace} />}
      {outcome?.trace && <TraceView id={outcome.trace} />}
    </article>
  );
}

export function Welcome(): JSX.Element {
  return (
    <div class="welcome">
      <h2>What shall I do in this tab?</h2>
      <p>Say it in your own words, or give one command. Nothing leaves this machine.</p>
      <ul>
        <li>search for blue kettles, open the second result and add it to the basket</li>
        <li>type "Ada Lovelace" into Name</li>
        <li>click Sign in</li>
      </ul>
    </div>
  );
}
