import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodEditProfile, MethodFillRequest, MethodProfiles, type Detail, type ProfileDetails, type ProfileEdit, type Profiles } from "../protocol.ts";
import { Message } from "./parts.tsx";
import { Adder, FileZone } from "./ProfileInputs.tsx";
import type { ViewProps } from "./view.ts";
import { call } from "./worker.ts";

export function ProfileView({ tasks }: ViewProps): JSX.Element {
  const [book, setBook] = useState<Profiles>();
  const [chosen, setChosen] = useState("");
  const [isDeleting, setDeleting] = useState(false);
  const [problem, setProblem] = useState("");
  const attempt = (work: Promise<unknown>): Promise<boolean> => work.then(
    (): boolean => { setProblem(""); return true; },
    (error: unknown): boolean => { setProblem(messageOf(error)); return false; },
  );
  useEffect((): void => { void attempt(call<Profiles>(MethodProfiles).then(setBook)); }, []);

  const alert = problem && <p class="problem" role="alert"><Message text={problem} /></p>;
  const shown = book?.profiles.find(({ name }: ProfileDetails): boolean => name === chosen) ?? book?.profiles[0];
  if (!book || !shown) return <section class="profile">{alert}</section>;

  const edit = (change: ProfileEdit): Promise<boolean> => attempt(call<Profiles>(MethodEditProfile, { profile: shown.name, ...change }).then(setBook));
  const save = async (box: HTMLInputElement, saved: string): Promise<void> => {
    // A refused value must not look saved. The message quotes it.
    if (!(await edit({ action: "set", key: box.name, value: box.value }))) box.value = saved;
  };
  const show = (name: string): void => { setChosen(name); setDeleting(false); };
  const task = (label: string, request: string, style: string = ""): JSX.Element => (
    <button class={style} disabled={tasks.running} onClick={(): void => { void tasks.run(request); }}>{label}</button>
  );

  return (
    <section class="profile" aria-label="Profile">
      {alert}
      <div class="row" role="group" aria-label="Profiles">
        {book.profiles.map(({ name }: ProfileDetails): JSX.Element => (
          <button key={name} class="chip" aria-pressed={name === shown.name} onClick={(): void => { show(name); }}>{name}</button>
        ))}
        <Adder name="new-profile" labels={["New profile"]} add={async ([name = ""]: string[]): Promise<boolean> => {
          const isAdded = await edit({ action: "add", profile: name });
          if (isAdded) show(name);
          return isAdded;
        }} />
      </div>
      <div class="row">
        {task("Fill this form", `fill the form with my ${shown.name} profile`, "primary fill")}
        {task("Preview", `preview the form with my ${shown.name} profile`, "preview")}
        {task("Undo", "undo the fill", "undo")}
      </div>
      <FileZone
        label="Fill from a document" hint="Drop or choose a vCard, JSON, text or PDF file." onProblem={setProblem}
        take={(name: string, base64: string): void => { void attempt(call<string>(MethodFillRequest, { name, base64 }).then(tasks.run)); }}
      />
      <h2>Details</h2>
      <div class="details" key={shown.name}>
        {shown.details.map(({ key, label, value }: Detail): JSX.Element => (
          <label key={key}>
            {label}
            <input
              type="text" name={key} defaultValue={value} data-saved={value} autocomplete="off" placeholder={key === "bday" ? "YYYY-MM-DD" : ""}
              onChange={(event: Event): void => { void save(event.target as HTMLInputElement, value); }}
            />
          </label>
        ))}
      </div>
      <FileZone
        label={`Import into ${shown.name}`} hint="A vCard, or JSON keyed by autocomplete tokens." onProblem={setProblem}
        take={(key: string, value: string): void => { void edit({ action: "import", key, value }); }}
      />
      <div class="row">
        <button disabled={shown === book.profiles[0]} onClick={(): void => { void edit({ action: "prefer" }); }}>{shown === book.profiles[0] ? "Default profile" : "Make default"}</button>
        <button class="stop" onClick={(): void => {
          if (isDeleting) void edit({ action: "delete" });
          setDeleting(!isDeleting);
        }}>{isDeleting ? `Delete ${shown.name} for good` : "Delete"}</button>
      </div>
      <h2>Facts</h2>
      {book.facts.length === 0 && <small>None yet. Say “remember that my member number is 4471”, or add one here.</small>}
      <ul>
        {book.facts.map(({ key, label, value }: Detail): JSX.Element => (
          <li key={key}>
            <span><small>{label}</small>{value}</span>
            <button aria-label={`Forget ${label}`} onClick={(): void => { void edit({ action: "forget", key: label }); }}>Forget</button>
          </li>
        ))}
      </ul>
      <Adder name="new-fact" labels={["What it is", "Value"]} add={([key, value]: string[]): Promise<boolean> => edit({ action: "remember", key, value })} />
      <h2>Access</h2>
      <label class="toggle">
        <input type="checkbox" name="openToMcp" checked={book.openToMcp} onChange={(): void => { void edit({ action: book.openToMcp ? "close" : "open" }); }} />
        <span>Let MCP clients fill forms<small>They can then read your details off the page, and many are cloud models.</small></span>
      </label>
      <small>Storage: {book.protection}. Passwords and card numbers are never kept.</small>
    </section>
  );
}
