import type { Tasks } from "./tasks.ts";

/** What each of the panel's views is given. Starting a task brings the chat into view. */
export interface ViewProps {
  tasks: Tasks;
}
