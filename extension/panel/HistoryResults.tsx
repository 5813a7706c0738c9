import type { JSX } from "preact";
import type { CitedAnswer, Passage } from "../protocol.ts";

/** Sets apart the words that were searched for. */
function Marked({ text, query }: { text: string; query: string }): JSX.Element {
  const terms = query.match(/\p{Script=Han}{2}|[\p{L}\p{N}]{4,40}/gu)?.slice(0, 20);
  const pieces = terms ? text.split(new RegExp(`(${terms.join("|")})`, "giu")) : [text];
  return <>{pieces.map((piece: string, index: number): JSX.Element | string => (index % 2 ? <mark>{piece}</mark> : piece))}</>;
}

function origin({ url, seen }: Passage): string {
  const place = URL.parse(url)?.host ?? "";
  return (place || "File") + (seen ? ` · ${new Date(seen).toLocaleDateString(undefined, { dateStyle: "medium" })}` : "");
}

interface ResultProps {
  result: Passage;
  query?: string;
  number?: number;
  forget?: () => void;
}

export function Result({ result, query = "", number, forget }: ResultProps): JSX.Element {
  const { title, passage, link } = result;
  const open = (event: MouseEvent): void => {
    // Chrome scrolls to a passage, and opens a file, only when the browser itself begins the navigation.
    event.preventDefault();
    void chrome.tabs.create({ url: link, active: !event.ctrlKey && !event.metaKey });
  };
  return (
    <li class="history-result">
      {link ? <a href={link} onClick={open}>{number && `[${String(number)}] `}{title}</a> : <strong>{number && `[${String(number)}] `}{title}</strong>}
      {passage && passage !== title && <blockquote><Marked text={passage} query={query} /></blockquote>}
      <small>{origin(result)}{forget && <button class="history-link" aria-label={`Forget ${title}`} onClick={forget}>Forget</button>}</small>
    </li>
  );
}

export function Answer({ answer: { answer, sources, model } }: { answer: CitedAnswer }): JSX.Element {
  return (
    <div class="history-answer">
      <p>{model || sources.length === 0 ? answer : "These passages fit the question best:"}</p>
      {model && <small>Written by {model} from these passages</small>}
      <ol>{sources.map((source: Passage, index: number): JSX.Element => <Result key={index} result={source} number={index + 1} />)}</ol>
    </div>
  );
}
