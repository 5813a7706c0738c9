// The Profile view's ways of taking something new.
import type { JSX } from "preact";
import { base64Of } from "./files.ts";

const maxFile: number = 10 << 20;

interface AdderProps {
  name: string;
  labels: string[];
  /** Says whether the values were taken. If not, they stay in their boxes. */
  add: (values: string[]) => Promise<boolean>;
}

export function Adder({ name, labels, add }: AdderProps): JSX.Element {
  async function send(event: Event): Promise<void> {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (await add(Array.from(form.querySelectorAll("input"), (box: HTMLInputElement): string => box.value.trim()))) form.reset();
  }

  return (
    <form class="adder" name={name} onSubmit={(event: Event): void => { void send(event); }}>
      {labels.map((label: string): JSX.Element => <input key={label} type="text" aria-label={label} placeholder={label} autocomplete="off" required />)}
      <button>Add</button>
    </form>
  );
}

interface ZoneProps {
  label: string;
  hint: string;
  take: (name: string, base64: string) => void;
  onProblem: (problem: string) => void;
}

/** A file input stretched over a box, which so takes both drops and clicks. */
export function FileZone({ label, hint, take, onProblem }: ZoneProps): JSX.Element {
  function read(event: Event): void {
    const input = event.target as HTMLInputElement;
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    if (file.size > maxFile) {
      onProblem(`${file.name} is larger than 10 MB.`);
      return;
    }
    base64Of(file).then((content: string): void => { take(file.name, content); }, (): void => { onProblem(`${file.name} cannot be read.`); });
  }

  return <label class="zone">{label}<small>{hint}</small><input type="file" onChange={read} /></label>;
}
