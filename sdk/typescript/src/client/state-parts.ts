/** A saved state, cut into the parts in which it travels. */

import { Writer } from "../bytes.ts";
import type { Snapshot } from "../game/snapshot.ts";
import type { StatePart } from "../generated/play_pb.ts";

type Part = Pick<StatePart, "frame" | "offset" | "bytes" | "isLast">;

const MAX_PART_BYTES = 16 * 1024;
const MAX_STATE_BYTES = 1024 * 1024;

/** None for a state that is too large to travel. */
export function toParts({ frame, bytes }: Snapshot): Part[] {
  if (bytes.length > MAX_STATE_BYTES) return [];
  const length = Math.max(Math.ceil(bytes.length / MAX_PART_BYTES), 1);
  return Array.from({ length }, (_, index) => {
    const offset = index * MAX_PART_BYTES;
    const part = bytes.subarray(offset, offset + MAX_PART_BYTES);
    return { frame, offset, bytes: part, isLast: index === length - 1 };
  });
}

export class StateAssembler {
  #state = new Writer();

  /** Gives the state with its last part. It throws a `RangeError` for a part that is amiss. */
  add({ frame, offset, bytes, isLast }: Part): Snapshot | undefined {
    if (offset === 0) this.#state = new Writer();
    if (offset !== this.#state.length) throw new RangeError("a part of a snapshot is missing");
    if (offset + bytes.length > MAX_STATE_BYTES) throw new RangeError("a snapshot is over 1 MiB");
    this.#state.put(bytes);
    if (!isLast) return undefined;
    const snapshot = { frame, bytes: this.#state.finish() };
    this.#state = new Writer();
    return snapshot;
  }
}
