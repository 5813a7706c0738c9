import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../link/peer.ts";
import { MethodFindServers, type FoundModel } from "../protocol.ts";
import { choose, modelState } from "./models.ts";
import { call } from "./worker.ts";

/** An address's host if that is another machine, which the host program checks again. */
function remoteHostOf(address: string): string {
  const host = URL.parse(address)?.hostname.replace(/^\[|\]$/g, "") ?? "";
  return /^(localhost|::1|127\.[\d.]+)$/.test(host) ? "" : host;
}

export function OwnServer({ server, forget }: { server: string; forget: () => void }): JSX.Element {
  const [found, setFound] = useState<FoundModel[]>([]);
  const [remote, setRemote] = useState("");

  function use(typed: string): void {
    const address = typed.includes("://") ? typed : `http://${typed}`;
    const isRemote = remoteHostOf(address) !== "";
    setRemote(isRemote ? address : "");
    if (!typed) forget();
    else if (!isRemote) void choose({ model: address, remoteHost: "" });
  }

  function allow(): void {
    setRemote("");
    void choose({ model: remote, remoteHost: remoteHostOf(remote) });
  }

  function find(event: Event): void {
    event.preventDefault();
    setFound([]);
    modelState.update({ problem: undefined });
    call<FoundModel[]>(MethodFindServers, new FormData(event.target as HTMLFormElement).get("host"))
      .then(setFound, (error: unknown): void => { modelState.update({ problem: messageOf(error) }); });
  }

  return (
    <>
      <label>
        Your own server
        <input key={server} type="url" name="server" placeholder="http://127.0.0.1:8080/v1" defaultValue={server} onChange={(event: Event): void => { use((event.target as HTMLInputElement).value.trim()); }} />
        <small>llama-server, Ollama or LM Studio.</small>
      </label>
      {remote && <div class="remote"><p>{remoteHostOf(remote)} is another machine. Your tasks and pages would be sent to it.</p><button onClick={allow}>Send them there</button></div>}
      <form class="find-servers" onSubmit={find}>
        <input name="host" aria-label="Where to look for servers" placeholder="Here, or HOST:PORT" />
        <button>Find servers</button>
      </form>
      {found.map(({ name, server: kind, address }: FoundModel): JSX.Element => (
        <button key={address} class="found" onClick={(): void => { use(address); }}>Use {name} on {kind}</button>
      ))}
    </>
  );
}
