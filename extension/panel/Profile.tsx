import type { JSX } from "preact";
import type { ViewProps } from "./view.ts";

export function ProfileView(_: ViewProps): JSX.Element {
  return <section />;
}
