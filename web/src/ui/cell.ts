import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives any one screen, and tells those that show it when it changes. */
export class Cell<T> {
  #value: T;
  readonly #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Gives the way to stop listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, show] = useState(cell.value);
  useLayoutEffect(() => {
    // A child's effect may have changed it since the render.
    show(cell.value);
    return cell.listen(() => show(cell.value));
  }, [cell]);
  return cell.value;
}
