import { toHex } from "../bytes.ts";
import { TickwardenError } from "../error.ts";
import { start, step } from "../game/calls.ts";
import type { Frame } from "../game/frame.ts";
import type { Outcome, Setup, Simulation } from "../game/simulation.ts";
import { restore } from "../game/snapshot.ts";
import { Camera, type View } from "../view.ts";
import { Keyframes } from "./keyframes.ts";

export interface TimelineOptions<Picture> {
  /** With its assets, if it names any. */
  readonly setup: Setup;
  /** The timeline starts it, and must be alone in stepping it. */
  readonly simulation: Simulation;
  /** Those there are so far, from frame 1. */
  readonly frames?: readonly Frame[];
  /** Copies out what you draw. It is called only for the frames of a view. */
  readonly picture: (simulation: Simulation) => Picture;
  /** The most memory for keyframes; by default 32 MiB. */
  readonly keyframeBytes?: number;
  /** In milliseconds, for the time budget; by default `performance.now`. */
  readonly clock?: () => number;
}

const DEFAULT_KEYFRAME_BYTES = 32 * 1024 * 1024;
/** Half of a display frame at 60 Hz. */
const DEFAULT_BUDGET_MS = 8;

/**
 * A match that can be shown at any frame. On each display frame, `seek` to the position that you
 * want, `poll`, and draw `view()`.
 */
export class Timeline<Picture> {
  readonly setup: Setup;
  readonly #simulation: Simulation;
  readonly #frames: Frame[] = [];
  readonly #keyframes: Keyframes;
  readonly #camera: Camera<Picture>;
  readonly #clock: () => number;
  #frame = 0;
  #position = 0;
  #ending: { frame: number; outcome: Outcome } | undefined;
  #view: View<Picture> | undefined;

  /** Throws if the game refuses the setup. */
  constructor(options: TimelineOptions<Picture>) {
    this.setup = options.setup;
    this.#simulation = options.simulation;
    this.#keyframes = new Keyframes(options.keyframeBytes ?? DEFAULT_KEYFRAME_BYTES);
    this.#camera = new Camera(() => options.picture(this.#simulation));
    this.#clock = options.clock ?? (() => performance.now());
    start(this.#simulation, this.setup);
    this.append(options.frames ?? []);
  }

  /** The last frame that can be shown. A log runs on past its game's end, so it drops to that. */
  get length(): number {
    return this.#ending?.frame ?? this.#frames.length;
  }

  /** The frame at which the game stands, which trails `position` during a seek. */
  get frame(): number {
    return this.#frame;
  }

  /** Where it was last told to go, within `length`. */
  get position(): number {
    return Math.min(this.#position, this.length);
  }

  get isSeeking(): boolean {
    return this.#frame !== Math.ceil(this.position);
  }

  /** How the game ended, while it stands at that frame. */
  get outcome(): Outcome | undefined {
    return this.#ending?.frame === this.#frame ? this.#ending.outcome : undefined;
  }

  /** The memory that keyframes take now. */
  get keyframeBytes(): number {
    return this.#keyframes.bytes;
  }

  /** Of the state at `frame`, in hex. */
  hash(): string {
    return toHex(this.#simulation.hash());
  }

  /** Adds frames at the end. Those that it has already are skipped, and a gap throws. */
  append(frames: readonly Frame[]): void {
    const held = this.#frames.length + 1 - (frames[0]?.number ?? 1);
    for (const frame of frames.slice(Math.max(held, 0))) {
      const next = this.#frames.length + 1;
      if (frame.number !== next) {
        throw new TickwardenError("usage", `Frame ${next} is next, not ${frame.number}.`);
      }
      this.#frames.push(frame);
    }
  }

  /** Says where to go, in frames: 10.25 is a quarter of the way from frame 10 to 11. */
  seek(position: number): void {
    this.#position = position > 0 ? Math.min(position, this.length) : 0;
  }

  /**
   * Works towards `position`, and says whether it is there. It starts no further frame after
   * `budgetMs`. It throws if the game fails, and then stands at frame 0.
   */
  poll(budgetMs = DEFAULT_BUDGET_MS): boolean {
    const deadline = this.#clock() + budgetMs;
    this.#jump();
    while (this.isSeeking) {
      this.#step();
      if (this.#clock() >= deadline) break;
    }
    return !this.isSeeking;
  }

  /** The view at `position`. During a seek it is the last one given, if there was one. */
  view(): View<Picture> | undefined {
    if (!this.isSeeking) {
      this.#view = this.#camera.view(this.#frame, this.position - this.#frame + 1);
    }
    return this.#view;
  }

  /** Loads a keyframe if the way is back, or that is nearer. */
  #jump(): void {
    if (!this.isSeeking) return;
    const target = Math.ceil(this.position);
    // One before the target, since a view needs the picture of that frame too.
    const keyframe = this.#keyframes.atOrBefore(Math.max(target - 1, 0));
    if (target > this.#frame && (keyframe?.frame ?? 0) <= this.#frame) return;
    this.#frame = restore(this.#simulation, this.setup, keyframe);
    // A keyframe that does not load would send each poll of a long seek back to the start.
    if (keyframe && this.#frame === 0) this.#keyframes.disable();
  }

  #step(): void {
    const frame = this.#frames[this.#frame];
    if (!frame) return;
    if (frame.number === Math.ceil(this.position)) this.#camera.shoot(this.#frame);
    try {
      const outcome = step(this.#simulation, frame);
      this.#frame = frame.number;
      if (outcome) this.#ending = { frame: frame.number, outcome };
      else this.#keyframes.offer(frame.number, this.#simulation);
    } catch (thrown) {
      // Half a step is no state to show or to go on from.
      this.#position = this.#frame = restore(this.#simulation, this.setup);
      throw thrown;
    }
  }
}
