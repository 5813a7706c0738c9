// Small pieces that several views share.
import type { JSX } from "preact";
import type { Download, Usage } from "../protocol.ts";

/** Shows text as text, with `commands` set apart. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`\n]+)`/).map((piece: string, index: number): JSX.Element | string => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

export function DownloadBar({ download: { name, done, total } }: { download: Download }): JSX.Element {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);
  const amount = total > 1 ? `${megabytes(done)} of ${megabytes(total)} MB` : `${(done * 100).toFixed(0)}%`;
  return <label class="download">Downloading {name}: {amount}<progress value={done} max={total} /></label>;
}

export function ContextMeter({ usage }: { usage?: Usage }): JSX.Element {
  return (
    <label class="context" title="How much of the model's window the last step took">
      Context <meter value={usage?.used ?? 0} max={usage?.window ?? 1} high={(usage?.window ?? 1) * 0.8} />
      {usage ? `${usage.used.toLocaleString()} / ${usage.window.toLocaleString()}` : "unused"}
    </label>
  );
}
