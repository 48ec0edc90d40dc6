import { sha256 } from "@noble/hashes/sha2.js";
import type { Frame } from "./frame.ts";

/** What a game is told before its first frame. */
export interface Setup {
  readonly seed: bigint;
  /** Frames a second. */
  readonly frameRate: number;
  /** JSON, or empty. */
  readonly config: string;
  readonly seats: readonly SeatSetup[];
  /** The files that the match names, in its order. */
  readonly assets?: readonly Uint8Array[];
}

/** A setup as a server or a replay has it. If it names assets, {@link fetchAssets} adds them. */
export interface MatchSetup extends Setup {
  /** In hex. */
  readonly assetSha256s: readonly string[];
}

export interface SeatSetup {
  readonly team: number;
  /** The game plays this seat itself. */
  readonly isBot: boolean;
  /** Nobody has it until a `joined` event. */
  readonly isOpen?: boolean;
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

/**
 * A deterministic game: one that {@link Build.instantiate} gives, or your own, which the referee
 * runs through `serve`. A call that fails throws.
 */
export interface Simulation {
  /** Forgets any earlier match. It throws a {@link Refusal} for a setup that it cannot play. */
  start(setup: Setup): void;
  /** Runs the next frame, and gives the outcome if that ended the game. */
  step(frame: Frame): Outcome | undefined;
  /** 16 bytes, of the whole state. */
  hash(): Uint8Array;
  /** A snapshot, or undefined if the game cannot save. */
  save(): Uint8Array | undefined;
  /** Takes the state from a snapshot. In a match with assets, `start` has come first. */
  load(snapshot: Uint8Array): void;
  /** The state as JSON. It throws if the game cannot describe. */
  describe(): string;
  /**
   * A snapshot of only what `seat` may know, which `load` accepts and `step` can go on from. It must
   * change nothing. With it the game can be played with `netcode: streamed`.
   */
  view?(seat: number): Uint8Array | undefined;
  /** Set it if teammates always get the same view. A server then makes one for each team. */
  readonly teamsShareViews?: boolean;
}

/** What a game throws for a setup or a snapshot. For a setup, the matchmaker is told why. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

/** A value for {@link Simulation.hash}, from the bytes of the whole state. */
export function hashOf(state: Uint8Array): Uint8Array {
  return sha256(state).slice(0, 16);
}
