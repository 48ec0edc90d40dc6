import { start } from "./calls.ts";
import type { Setup, Simulation } from "./simulation.ts";

/** A game's saved state after a frame. */
export interface Snapshot {
  readonly frame: number;
  readonly bytes: Uint8Array;
}

/** Puts a game at the snapshot, or at the start if there is none that loads. Gives its frame. */
export function restore(simulation: Simulation, setup: Setup, snapshot?: Snapshot): number {
  try {
    if (snapshot) {
      simulation.load(snapshot.bytes);
      return snapshot.frame;
    }
  } catch {
    // The log leads to the same state, only more slowly.
  }
  start(simulation, setup);
  return 0;
}
