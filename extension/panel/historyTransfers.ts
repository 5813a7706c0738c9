// Moves things into and out of the history: files, Chrome's titles, and exports.
import { messageOf } from "../link/peer.ts";
import * as protocol from "../protocol.ts";
import { pagesCounted, type Reporter } from "./historyState.ts";
import { base64Of, offerFile } from "./files.ts";
import { call } from "./worker.ts";

/** In base64, a file of this size still fits in one message. */
const dropLimitMiB: number = 45;
const pieceBytes: number = 4 << 20;
const titlesAtOnce: number = 200;
const maxTitles: number = 100_000;

/** A file that is refused does not stop the others. */
export async function addFiles(files: File[], report: Reporter): Promise<void> {
  for (const file of files) {
    try {
      if (file.size > dropLimitMiB << 20) throw new Error(`It is over the panel's limit of ${String(dropLimitMiB)} MiB. \`errand add\` takes larger PDFs.`);
      await call(protocol.MethodHistoryAdd, { name: file.name, data: await base64Of(file) } satisfies protocol.DroppedFile);
      report(`Added ${file.name}.`);
    } catch (error) {
      const message = messageOf(error);
      report(message.includes(file.name) ? message : `${file.name}: ${message}`, true);
    }
  }
}

function bookmarksUnder({ url, title, dateAdded, children = [] }: chrome.bookmarks.BookmarkTreeNode): protocol.Visit[] {
  return url ? [{ url, title, seen: Math.round(dateAdded ?? 0) }] : children.flatMap(bookmarksUnder);
}

export async function importTitles(report: Reporter): Promise<void> {
  const visited = await chrome.history.search({ text: "", startTime: 0, maxResults: maxTitles });
  const all = [
    ...visited.map(({ url = "", title = "", lastVisitTime = 0 }: chrome.history.HistoryItem): protocol.Visit => ({ url, title, seen: Math.round(lastVisitTime) })),
    ...(await chrome.bookmarks.getTree()).flatMap(bookmarksUnder),
  ];
  let kept = 0;
  for (let at = 0; at < all.length; at += titlesAtOnce) kept += await call<number>(protocol.MethodHistoryTitles, all.slice(at, at + titlesAtOnce));
  report(`Took ${kept.toLocaleString()} of the ${all.length.toLocaleString()} titles in Chrome's history and bookmarks.`);
}

export async function exportAll(report: Reporter): Promise<void> {
  const pieces: Blob[] = [];
  const onProgress = (piece: string): void => { pieces.push(new Blob([Uint8Array.from(atob(piece), (byte: string): number => byte.charCodeAt(0))])); };
  const { pages } = await call<protocol.HistoryState>(protocol.MethodHistoryExport, null, { onProgress });
  offerFile("errand-history.jsonl", ...pieces);
  report(`Exported ${pagesCounted(pages)} to your downloads. The file is not encrypted.`);
}

export async function importExport(file: File, report: Reporter): Promise<void> {
  const upload = crypto.randomUUID();
  for (let at = 0, last = false; !last; at += pieceBytes) {
    last = at + pieceBytes >= file.size;
    await call(protocol.MethodHistoryImport, { upload, data: await base64Of(file.slice(at, at + pieceBytes)), last } satisfies protocol.ImportPiece);
  }
  report(`Imported ${file.name}.`);
}
