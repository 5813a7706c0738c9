import type { Locale } from "../protocol.ts";

function months(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { month: "long" });
  return Array.from({ length: 12 }, (_: unknown, month: number): string => format.format(new Date(2000, month, 15)));
}

export function locale(): Locale {
  const order = new Intl.DateTimeFormat().formatToParts().map((part: Intl.DateTimeFormatPart): string => part.type);
  const language = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? "en";
  return { dayFirst: order.indexOf("day") < order.indexOf("month"), months: months(language) };
}
