import type { JSX } from "preact";
import type { ViewProps } from "./view.ts";

export function PlaybooksView(_: ViewProps): JSX.Element {
  return <section />;
}
