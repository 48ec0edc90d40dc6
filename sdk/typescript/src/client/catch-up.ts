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
  #trial: { gap: number; since: number };

  constructor(frame: number, target: number, now: number) {
    this.#firstFrame = frame;
    this.#trial = { gap: target - frame, since: now };
  }

  progress(frame: number, target: number): CatchUp {
    const fraction = (frame - this.#firstFrame) / Math.max(target - this.#firstFrame, 1);
    return { frame, target, fraction: Math.min(Math.max(fraction, 0), 1) };
  }

  /** Whether the gap would take long to close. Later frames cost more, so only the latest count. */
  isSlow(gap: number, now: number): boolean {
    const elapsed = now - this.#trial.since;
    if (elapsed < TRIAL_MS) return false;
    const closed = this.#trial.gap - gap;
    this.#trial = { gap, since: now };
    return gap * elapsed > closed * SLOW_MS;
  }
}
