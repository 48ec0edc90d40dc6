import { useEffect, useState } from "preact/hooks";

/** Something that runs at the display's rate until it is closed. */
export interface Running {
  advance(elapsedMs: number): void;
  close(): void;
}

/** Text and bars need not change as often as the canvas does. */
const RENDER_EVERY_MS = 100;
/** A longer gap is a hidden tab, across which nothing should be moved. */
const LONGEST_FRAME_MS = 250;

/**
 * Starts something, advances it on each display frame, and renders the caller often enough to show
 * how it stands. A new `start` closes it and starts another, as does the function that it gives.
 */
export function useDisplayFrames<T extends Running>(start: () => T): [T | undefined, () => void] {
  const [attempt, setAttempt] = useState(0);
  const [shown, show] = useState<{ running: T; start: () => T }>();
  useEffect(() => {
    const running = start();
    let [last, renderedAt] = [performance.now(), -Infinity];
    let request = requestAnimationFrame(function advance(now) {
      request = requestAnimationFrame(advance);
      running.advance(Math.max(0, Math.min(now - last, LONGEST_FRAME_MS)));
      last = now;
      if (now - renderedAt < RENDER_EVERY_MS) return;
      renderedAt = now;
      show({ running, start });
    });
    return () => {
      cancelAnimationFrame(request);
      running.close();
    };
  }, [start, attempt]);
  return [shown?.start === start ? shown.running : undefined, () => setAttempt(attempt + 1)];
}
