import { CatchingUp } from "./catch-up.ts";
import { JitterBuffer } from "./jitter.ts";
import { Playhead } from "./playhead.ts";
import { MAX_LEAD } from "./prediction.ts";

/** How far a client is with its frames. */
export interface Progress {
  readonly run: number;
  readonly held: number;
  /** The newest that the match is known to have. */
  readonly newest: number;
}

/** Further off than this, a playhead jumps rather than change its speed. */
const MAX_LAG_MS = 1000;

/** Decides which frame is due, for the confirmed game and for its prediction. */
export class Pacer {
  readonly buffer: JitterBuffer;
  readonly confirmed = new Playhead();
  /** At the frame in which a command given now will land. */
  readonly predicted = new Playhead();
  #catchingUp: CatchingUp | undefined;
  #movedAt: number | undefined;

  constructor(periodMs: number, maxBufferMs: number) {
    this.buffer = new JitterBuffer(periodMs, maxBufferMs);
  }

  get catchingUp(): CatchingUp | undefined {
    return this.#catchingUp;
  }

  /** Moves the playheads on, and gives the last frame that is due. */
  advance({ run, held, newest }: Progress, roundTripMs: number, now: number): number {
    const { periodMs, bufferMs } = this.buffer;
    const elapsed = (now - (this.#movedAt ?? now)) / periodMs;
    this.#movedAt = now;
    if ((newest - run) * periodMs > MAX_LAG_MS + bufferMs + periodMs) {
      this.#catchingUp ??= new CatchingUp(run, newest, now);
    }

    // With no schedule, as in a pause, the frames that are held play out.
    const target = Math.min(this.buffer.frameAt(now - bufferMs) ?? Infinity, held + 1);
    this.confirmed.follow(target, elapsed, held + 1);
    const least = this.#catchingUp ? target : Math.min(run, held + 1);
    this.confirmed.position = Math.max(this.confirmed.position, least);

    const landing = this.buffer.frameAt(now + roundTripMs + periodMs);
    if (landing !== undefined) this.#lead(Math.min(landing, run + MAX_LEAD + 1), elapsed, run);
    return Math.min(Math.floor(this.confirmed.position), held);
  }

  /** Notes how far the game got with the frames that were due. */
  ran({ run, held, newest }: Progress, due: number): void {
    if (run >= due && held >= newest) this.#catchingUp = undefined;
  }

  /** Forgets the schedule, for a new connection. */
  restart(periodMs: number): void {
    this.buffer.periodMs = periodMs;
    this.buffer.restart();
    if (this.#catchingUp) this.#catchingUp.hasAsked = false;
  }

  rewind(frame: number): void {
    for (const playhead of [this.confirmed, this.predicted]) {
      playhead.position = Math.min(playhead.position, frame + 1);
    }
  }

  #lead(target: number, elapsed: number, run: number): void {
    this.predicted.follow(target, elapsed, run + MAX_LEAD + 1);
    const isFarOff = Math.abs(target - this.predicted.position) * this.buffer.periodMs > MAX_LAG_MS;
    const isOvertaken = this.predicted.position < this.confirmed.position + 1;
    if (isFarOff || isOvertaken || this.#catchingUp) this.predicted.position = target;
  }
}
