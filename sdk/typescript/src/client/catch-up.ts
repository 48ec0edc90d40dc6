import type { CatchUp } from "./status.ts";

/** How long to run the log before judging its pace. */
const TRIAL_MS = 500;
/** A snapshot costs the referee a run, and is worth that only if the log would take longer. */
const SLOW_MS = 3000;

/** One spell of being far behind. */
export class CatchingUp {
  /** Whether this connection has asked for the referee's snapshot. */
  hasAsked = false;
  readonly #firstFrame: number;
  readonly #firstGap: number;
  readonly #since: number;

  constructor(frame: number, target: number, now: number) {
    this.#firstFrame = frame;
    this.#firstGap = target - frame;
    this.#since = now;
  }

  progress(frame: number, target: number): CatchUp {
    const fraction = (frame - this.#firstFrame) / Math.max(target - this.#firstFrame, 1);
    return { frame, target, fraction: Math.min(Math.max(fraction, 0), 1) };
  }

  /** Whether the gap would take long to close, at the pace so far. */
  isSlow(gap: number, now: number): boolean {
    const elapsed = now - this.#since;
    return elapsed >= TRIAL_MS && gap * elapsed > (this.#firstGap - gap) * SLOW_MS;
  }
}
