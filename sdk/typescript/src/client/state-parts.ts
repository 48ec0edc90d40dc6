/** A saved state, compressed and cut into the parts in which it travels. */

import { deflateSync, Inflate } from "fflate";
import { Writer } from "../bytes.ts";
import type { Snapshot } from "../game/snapshot.ts";
import type { StatePart } from "../generated/play_pb.ts";

type Part = Pick<StatePart, "frame" | "offset" | "bytes" | "isLast" | "isDeflated">;

const MAX_PART_BYTES = 16 * 1024;
const MIB = 1024 * 1024;
const MAX_STATE_BYTES = 32 * MIB;
/** Of what comes from a server, and of what goes to one, with compression and without. */
const MAX_DOWNLOAD_BYTES = 8 * MIB;
const MAX_UPLOAD_BYTES = 2 * MIB;
const MAX_PLAIN_UPLOAD_BYTES = MIB;

/** None for a state that is too large to travel. */
export function toParts({ frame, bytes: state }: Snapshot, isDeflated: boolean): Part[] {
  if (state.length > MAX_STATE_BYTES) return [];
  const bytes = isDeflated ? deflateSync(state, { level: 2 }) : state;
  if (bytes.length > (isDeflated ? MAX_UPLOAD_BYTES : MAX_PLAIN_UPLOAD_BYTES)) return [];
  const length = Math.max(Math.ceil(bytes.length / MAX_PART_BYTES), 1);
  return Array.from({ length }, (_, index) => {
    const offset = index * MAX_PART_BYTES;
    const part = bytes.subarray(offset, offset + MAX_PART_BYTES);
    return { frame, offset, bytes: part, isLast: index === length - 1, isDeflated };
  });
}

/** Inflates each part as it comes, so that no poll waits for a whole state. */
export class StateAssembler {
  #state = new Writer();
  #received = 0;
  #inflate: Inflate | undefined;

  /** Gives the state with its last part. It throws for a part that is amiss. */
  add({ frame, offset, bytes, isLast, isDeflated }: Part): Snapshot | undefined {
    if (offset === 0) {
      [this.#state, this.#received] = [new Writer(), 0];
      this.#inflate = isDeflated ? new Inflate((inflated) => this.#append(inflated)) : undefined;
    }
    if (offset !== this.#received) throw new RangeError("a part of a snapshot is missing");
    this.#received += bytes.length;
    if (this.#received > MAX_DOWNLOAD_BYTES) throw new RangeError("a snapshot is too large");
    if (this.#inflate) this.#inflate.push(bytes, isLast);
    else this.#append(bytes);
    if (!isLast) return undefined;
    const snapshot = { frame, bytes: this.#state.finish() };
    [this.#state, this.#received] = [new Writer(), 0];
    return snapshot;
  }

  #append(bytes: Uint8Array): void {
    if (this.#state.length + bytes.length > MAX_STATE_BYTES)
      throw new RangeError("a snapshot is too large");
    this.#state.put(bytes);
  }
}
