import type { Frame } from "./frame.ts";

/** What a game is told before its first frame. */
export interface Setup {
  readonly seed: bigint;
  /** Frames a second. */
  readonly frameRate: number;
  /** JSON, or empty. */
  readonly config: string;
  readonly seats: readonly SeatSetup[];
}

export interface SeatSetup {
  readonly team: number;
  /** The game plays this seat itself. */
  readonly isBot: boolean;
  /** JSON, or empty. */
  readonly data: string;
}

/** How a game ended. */
export interface Outcome {
  /** One for each team, from 1. */
  readonly places: readonly number[];
  /** JSON, or empty. */
  readonly summary: string;
}

/** A deterministic game, as {@link Build.instantiate} gives one. A call that fails throws. */
export interface Simulation {
  /** Forgets any earlier match. */
  start(setup: Setup): void;
  /** Runs the next frame, and gives the outcome if that ended the game. */
  step(frame: Frame): Outcome | undefined;
  /** 16 bytes, of the whole state. */
  hash(): Uint8Array;
  /** A snapshot, or undefined if the game cannot save. */
  save(): Uint8Array | undefined;
  /** Takes the state from a snapshot. */
  load(snapshot: Uint8Array): void;
  /** The state as JSON. It throws if the game cannot describe. */
  describe(): string;
}
