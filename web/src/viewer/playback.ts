import type { Timeline } from "@tickwarden/client";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

/** A spectator's frames come in bursts, so following stays this many seconds short of the last. */
const CUSHION_S = 1.5;
/** Following jumps ahead when it is further behind than this, as after a hidden tab. */
const SLACK_S = 5;
/** A seek may take most of a display frame, since the picture stands still meanwhile anyway. */
const BUDGET_MS = 25;

/** Moves through a timeline: playing at a speed, paused, or following a live match. */
export class Playback {
  readonly timeline: Timeline<unknown>;
  /** Whether more frames may come. */
  isGrowing = false;
  #mode: "paused" | "playing" | "following" = "playing";
  #speed = 1;
  /** Following has run out of frames, and waits for a cushion of them. */
  #isStarved = false;
  #awaited: number | undefined;

  constructor(timeline: Timeline<unknown>) {
    this.timeline = timeline;
  }

  get isPlaying(): boolean {
    return this.#mode !== "paused";
  }

  get isFollowing(): boolean {
    return this.#mode === "following";
  }

  /** Whether it would play on, if the delay let it have the frames. */
  get isWaiting(): boolean {
    return this.isFollowing && this.#isStarved;
  }

  /** A frame that was asked for before it had come. It goes there when it can. */
  get awaited(): number | undefined {
    return this.#awaited;
  }

  get speed(): number {
    return this.#speed;
  }

  /** A file gives its own rate, which may be none. */
  get frameRate(): number {
    return Math.max(1, this.timeline.setup.frameRate);
  }

  get isAtEnd(): boolean {
    const { frame, length, isSeeking } = this.timeline;
    return !this.isGrowing && !isSeeking && frame === length;
  }

  setSpeed(speed: number): void {
    this.#speed = speed;
    if (this.isFollowing && speed !== 1) this.#mode = "playing";
  }

  /** Goes so many places up or down the list of speeds. */
  changeSpeed(steps: number): void {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.#speed) + steps] ?? this.#speed);
  }

  toggle(): void {
    if (this.isPlaying) {
      this.pauseAt(this.timeline.position);
      return;
    }
    if (this.isAtEnd) this.timeline.seek(0);
    [this.#mode, this.#awaited] = ["playing", undefined];
  }

  /** It stops on a whole frame, so that the picture is of the frame whose hash is shown. */
  pauseAt(position: number): void {
    this.#mode = "paused";
    this.#awaited = position > this.timeline.length ? Math.ceil(position) : undefined;
    this.timeline.seek(Math.ceil(position));
  }

  step(frames: number): void {
    this.pauseAt(Math.ceil(this.timeline.position) + frames);
  }

  seek(position: number): void {
    if (this.isFollowing) this.#mode = "playing";
    this.#awaited = undefined;
    this.timeline.seek(Math.round(position));
  }

  skip(seconds: number): void {
    this.seek(this.timeline.position + seconds * this.frameRate);
  }

  follow(): void {
    [this.#mode, this.#speed, this.#awaited] = ["following", 1, undefined];
    const { timeline } = this;
    timeline.seek(Math.max(timeline.position, timeline.length - CUSHION_S * this.frameRate));
  }

  advance(elapsedMs: number): void {
    const { timeline } = this;
    if (this.#awaited !== undefined) this.pauseAt(this.#awaited);
    const spareS = (timeline.length - timeline.position) / this.frameRate;
    if (!this.isGrowing) {
      this.#awaited = undefined;
      if (this.isFollowing) this.#mode = "playing";
      if (this.isAtEnd) this.pauseAt(timeline.length);
    } else if (this.isFollowing ? spareS > SLACK_S : this.isPlaying && spareS === 0) {
      this.follow();
    }
    this.#isStarved = this.#isStarved ? spareS < CUSHION_S : spareS === 0;

    // A machine that cannot keep up plays slower, and never runs up a debt of frames.
    if (this.isPlaying && !this.isWaiting && !timeline.isSeeking) {
      timeline.seek(timeline.position + (elapsedMs / 1000) * this.frameRate * this.#speed);
    }
    timeline.poll(BUDGET_MS);
  }
}
