// Searches the history from the address bar, after the manifest's keyword.
import { messageOf } from "../link/peer.ts";
import { MethodHistorySearch, type HistoryQuery, type Passage } from "../protocol.ts";
import type { Call } from "./host.ts";

/** Chrome reads a description as XML. */
const asText = (text: string): string => text.toWellFormed().replace(/[\s\p{Cc}]+/gu, " ").replace(/[&<>]/g, (sign: string): string => `&#${String(sign.charCodeAt(0))};`);

function suggestion({ title, passage, url, link = "" }: Passage): chrome.omnibox.SuggestResult {
  return { content: link, description: `${asText(title)} <dim>${asText(passage.slice(0, 120))}</dim> <url>${asText(new URL(url).host)}</url>` };
}

export function searchFromAddressBar(call: Call): void {
  const search = async (text: string): Promise<Passage[]> =>
    (await call<Passage[]>(MethodHistorySearch, { text, limit: 6 } satisfies HistoryQuery)).filter(({ link }: Passage): boolean => Boolean(link));
  const say = (text: string): void => { void chrome.omnibox.setDefaultSuggestion({ description: asText(text) }); };
  let latest = "";

  chrome.omnibox.onInputChanged.addListener((text: string, suggest: (results: chrome.omnibox.SuggestResult[]) => void): void => {
    latest = text;
    search(text).then((found: Passage[]): void => {
      if (text !== latest) return;
      say(found[0] ? `Open the best match: ${found[0].title}` : text.trim() ? "Nothing that you have read matches" : "Search what you have read");
      suggest(found.map(suggestion));
    }, (error: unknown): void => { say(messageOf(error)); });
  });

  async function open(text: string, disposition: string): Promise<void> {
    // A chosen suggestion arrives as its link.
    const url = /^(https?|file):\/\/\S+$/.test(text) ? text : (await search(text))[0]?.link;
    if (url) await (disposition === "currentTab" ? chrome.tabs.update({ url }) : chrome.tabs.create({ url, active: disposition === "newForegroundTab" }));
  }
  chrome.omnibox.onInputEntered.addListener((text: string, disposition: string): void => { open(text, disposition).catch(console.warn); });
}
