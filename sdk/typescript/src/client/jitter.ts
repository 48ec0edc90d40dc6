/** The buffer covers all but one of this many delays. */
const WINDOW = 400;
/** How much slower than ours the server's clock may run, as a share of the time. */
const MAX_DRIFT = 0.02;
/** Frames that arrive closer together than this share of a period were held up together. */
const BURST_SHARE = 0.25;
/** So many evenly spaced frames that no buffer could cover mean that the schedule has shifted. */
const LATE_FRAMES_TO_SHIFT = 3;
/** RTP's weight for a new sample of jitter. */
const JITTER_GAIN = 1 / 16;

/** Learns when frames arrive at best, and how long to hold them so that they run evenly. */
export class JitterBuffer {
  periodMs: number;
  readonly #maxBufferMs: number;
  readonly #delays: number[] = [];
  /** When frame 0 would have arrived, with no delay. */
  #origin: number | undefined;
  #arrivedAt = -Infinity;
  #lastDelay = 0;
  #lateFrames = 0;
  #bufferMs = 0;
  #jitterMs = 0;

  constructor(periodMs: number, maxBufferMs: number) {
    this.periodMs = periodMs;
    this.#maxBufferMs = maxBufferMs;
  }

  get bufferMs(): number {
    return this.#bufferMs;
  }

  get jitterMs(): number {
    return this.#jitterMs;
  }

  /** The frame, with its fraction, that would arrive at `time` with no delay. */
  frameAt(time: number): number | undefined {
    return this.#origin === undefined ? undefined : (time - this.#origin) / this.periodMs;
  }

  /** Forgets the schedule, for when the server's clock has stood still. */
  restart(): void {
    this.#origin = undefined;
  }

  arrived(frame: number, now: number): void {
    const origin = now - frame * this.periodMs;
    const isInBurst = now - this.#arrivedAt < this.periodMs * BURST_SHARE;
    this.#arrivedAt = now;
    this.#origin = Math.min(origin, (this.#origin ?? origin) + this.periodMs * MAX_DRIFT);
    // One stall of a stream holds up many frames, and must count as one delay.
    if (isInBurst) return;

    const delay = origin - this.#origin;
    this.#lateFrames = delay > this.#maxBufferMs ? this.#lateFrames + 1 : 0;
    if (this.#lateFrames >= LATE_FRAMES_TO_SHIFT) this.#origin = origin;
    if (this.#lateFrames <= 1) this.#record(Math.min(delay, this.#maxBufferMs));
  }

  #record(delay: number): void {
    this.#jitterMs += (Math.abs(delay - this.#lastDelay) - this.#jitterMs) * JITTER_GAIN;
    this.#lastDelay = delay;
    if (this.#delays.push(delay) > WINDOW) this.#delays.shift();
    this.#bufferMs = this.#delays.toSorted((a, b) => b - a)[1] ?? 0;
  }
}
