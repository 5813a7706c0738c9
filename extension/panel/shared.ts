// State that outlives the view that shows it.
import { useEffect, useState } from "preact/hooks";

export class Shared<T> {
  value: T;
  private readonly listeners: Set<(value: T) => void> = new Set();

  constructor(value: T) {
    this.value = value;
  }

  update(change: Partial<T>): void {
    this.value = { ...this.value, ...change };
    for (const listener of this.listeners) listener(this.value);
  }

  listen(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    listener(this.value);
    return (): void => { this.listeners.delete(listener); };
  }
}

export function useShared<T>(shared: Shared<T>): T {
  const [value, setValue] = useState(shared.value);
  useEffect((): (() => void) => shared.listen(setValue), [shared]);
  return value;
}
