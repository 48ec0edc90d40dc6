import type { Simulation } from "../game/simulation.ts";
import type { Snapshot } from "../game/snapshot.ts";

/** Few enough steps from a keyframe for a seek to feel immediate. */
const FIRST_SPACING = 32;
/** What a keyframe costs beside its bytes, so that tiny ones are bounded too. */
const OVERHEAD_BYTES = 200;

/** Evenly spaced snapshots within a memory limit. When it is reached, every other one goes. */
export class Keyframes {
  readonly #maxBytes: number;
  readonly #snapshots = new Map<number, Uint8Array>();
  #spacing = FIRST_SPACING;
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Saves the game, which stands at `frame`, if a keyframe belongs there. */
  offer(frame: number, simulation: Simulation): void {
    if (frame % this.#spacing !== 0 || this.#snapshots.has(frame)) return;
    const bytes = simulation.save();
    if (!bytes) return;
    this.#snapshots.set(frame, bytes);
    this.#bytes += bytes.length + OVERHEAD_BYTES;
    while (this.#bytes > this.#maxBytes && this.#snapshots.size > 0) this.#thin();
  }

  atOrBefore(frame: number): Snapshot | undefined {
    for (let at = frame - (frame % this.#spacing); at > 0; at -= this.#spacing) {
      const bytes = this.#snapshots.get(at);
      if (bytes) return { frame: at, bytes };
    }
    return undefined;
  }

  /** Drops all keyframes, and takes no more. */
  disable(): void {
    this.#snapshots.clear();
    this.#bytes = 0;
    this.#spacing = Infinity;
  }

  #thin(): void {
    this.#spacing *= 2;
    for (const [frame, bytes] of this.#snapshots) {
      if (frame % this.#spacing === 0) continue;
      this.#snapshots.delete(frame);
      this.#bytes -= bytes.length + OVERHEAD_BYTES;
    }
  }
}
