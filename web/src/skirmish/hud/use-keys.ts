import { useLayoutEffect } from "preact/hooks";

import { isTaken } from "../steering.ts";

/** Acts on key presses that nothing else has a claim to. A letter is named in lower case. */
export function useKeys(acts: Partial<Record<string, (press: KeyboardEvent) => void>>): void {
  useLayoutEffect(() => {
    const listen = (press: KeyboardEvent): void => {
      const act = acts[press.key.length === 1 ? press.key.toLowerCase() : press.key];
      if (!act || isTaken(press) || press.ctrlKey || press.metaKey || press.altKey) return;
      press.preventDefault();
      act(press);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}
