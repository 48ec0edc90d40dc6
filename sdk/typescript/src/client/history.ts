import type { Snapshot } from "../game/snapshot.ts";

/** The confirmed game's latest states: to go back to after a failover, and to show if wrong. */
export class History {
  readonly #maxBytes: number;
  #snapshots: Snapshot[] = [];
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Adds the newest, and drops those that are before `oldestFrame` or do not fit. */
  add(snapshot: Snapshot, oldestFrame: number): void {
    this.#snapshots.push(snapshot);
    this.#bytes += snapshot.bytes.length;
    for (let [oldest] = this.#snapshots; oldest; [oldest] = this.#snapshots) {
      if (oldest.frame >= oldestFrame && this.#bytes <= this.#maxBytes) break;
      this.#bytes -= oldest.bytes.length;
      this.#snapshots.shift();
    }
  }

  atOrBefore(frame: number): Snapshot | undefined {
    return this.#snapshots.findLast((snapshot) => snapshot.frame <= frame);
  }

  atOrAfter(frame: number): Snapshot | undefined {
    return this.#snapshots.find((snapshot) => snapshot.frame >= frame);
  }

  cutAfter(frame: number): void {
    this.#snapshots = this.#snapshots.filter((snapshot) => snapshot.frame <= frame);
    this.#bytes = this.#snapshots.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }
}
